"""The result of an analysis, which the window, a report and a script all read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple, TypeVar

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.results.figures import FigureData
from explorer.model.results.table import Table

T = TypeVar("T")

SUBSCRIPT = regex.compile(r"_(?:\[([^\]]+)\]|([A-Za-z0-9]+))")
BOLD = regex.compile(r"\*([^*]+)\*")


class Statement(NamedTuple):
    """A sentence or two about a result."""

    text: str
    advice: str = ""  # on using the window, which a report leaves out


class Formula(NamedTuple):
    """An equation with its numbers. In the template, x_t has a subscript and *stars* make bold."""

    template: str
    values: Mapping[str, object]  # for the template's {names}; they are never taken for markup
    advice: str = ""

    @property
    def text(self) -> str:
        """The filled-in equation as plain text."""
        return BOLD.sub(r"\1", self._plain).format(**self.values)

    @property
    def result(self) -> str:
        """The value that it arrives at, which is the last one between stars."""
        return str(["", *BOLD.findall(self._plain)][-1].format(**self.values))

    @property
    def _plain(self) -> str:
        return str(SUBSCRIPT.sub(lambda found: found[1] or found[2], self.template))


# An error stands in for a part that could not be made, where the other parts still hold.
ResultPart = Table | FigureData | Formula | Statement | WordscopeError


@dataclass(frozen=True, eq=False)
class Result:
    """What an analysis found. `result[name]` gives one of its parts."""

    parts: Mapping[str, ResultPart]  # in the order of reading
    _: KW_ONLY
    cautions: Sequence[str] = ()
    source: str = ""  # the name of what was analysed
    # What each setting that was left open came to, and the values that these data allow for some.
    chosen: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Mapping[Any, str] | range] = field(default_factory=dict)
    write_methods: Callable[[], str] | None = field(default=None, repr=False)

    def __getitem__(self, name: str) -> Any:
        return self.parts[name]

    def of_kind(self, kind: type[T]) -> dict[str, T]:
        """Return the parts of one type, by name."""
        return {name: part for name, part in self.parts.items() if isinstance(part, kind)}

    @property
    def tables(self) -> dict[str, Table]:
        """Its tables, by name."""
        return self.of_kind(Table)

    @property
    def figures(self) -> dict[str, FigureData]:
        """The data of its figures, by name."""
        return self.of_kind(FigureData)

    @property
    def answer(self) -> str:
        """The number or word that it comes to, or "". Most often that is its formula's result."""
        return next((formula.result for formula in self.of_kind(Formula).values()), "")

    @property
    def methods(self) -> str:
        """How it was made, as a paragraph for a methods section."""
        return self.write_methods() if self.write_methods else ""
