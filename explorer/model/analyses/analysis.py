"""An analysis is a frozen set of settings, which turns inputs into a result."""

import dataclasses
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from types import NoneType, UnionType
from typing import Any, ClassVar, Self, get_args, get_origin, get_type_hints

from explorer.model.analyses.inputs import Inputs
from explorer.model.base.errors import WordscopeError
from explorer.model.base.progress import Work
from explorer.model.base.settings import Settings
from explorer.model.results.result import Result
from explorer.model.write_up import methods_paragraph


@dataclass(frozen=True, kw_only=True)
class Analysis(Settings):
    """The settings of one view. Projects and lessons store `name` and the names of the fields."""

    name: ClassVar[str]
    uses: ClassVar[tuple[str, ...]] = ()  # which inputs; the first is what the result is of
    word_fields: ClassVar[tuple[str, ...]] = ()  # which a lesson's `words` fills, in this order
    accompanies: ClassVar[tuple[str, ...]] = ()  # if any, a report has it only beside one of these
    # A setting → those that return to their defaults when a person changes it
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def compute(self, inputs: Inputs) -> Work[Result] | Result:
        """Return the result, or work that gives it. Bad input raises `WordscopeError`."""
        raise NotImplementedError

    def run(self, inputs: Inputs) -> Work[Result]:
        """Return the result of `compute`, with its source and its methods paragraph."""
        inputs = inputs.only(self.uses)
        found = self.compute(inputs)
        result = (yield from found) if isinstance(found, Generator) else found
        subject = next(iter(self.uses), "")
        name = inputs.names.get(subject, "")
        return replace(
            result,
            source=result.source or (inputs.cursor.source(name) if inputs.cursor else name),
            write_methods=result.write_methods
            or partial(methods_paragraph, inputs.items.get(subject)),
        )

    def edited(self, **values: Any) -> Self:
        """Return these settings after a person's change, without those that it outdates."""
        changed = (name for name, value in values.items() if value != getattr(self, name))
        outdated = {other for name in changed for other in self.resets.get(name, ())}
        return replace(self, **{name: getattr(type(self), name) for name in outdated} | values)

    def with_words(self, texts: Sequence[str]) -> Self:
        """Return these settings with a text in each field of words, and any others emptied."""
        remaining = iter([*texts, *[""] * 8])
        values = {}
        for name in self.word_fields:
            usual = getattr(type(self), name)
            is_one = isinstance(usual, str)
            values[name] = next(remaining) if is_one else tuple(next(remaining) for _box in usual)
        return self.edited(**values)

    def with_saved(self, saved: Mapping[str, Any]) -> Self:
        """Return these settings with saved values in their place, but for any that is unfit."""
        settings = self
        for name, value in saved.items():
            with suppress(KeyError, TypeError, WordscopeError):
                settings = settings.with_value(name, value)
        return settings

    def with_value(self, name: str, value: Any) -> Self:
        """Return these settings with one value from JSON or TOML. An unfit one raises an error."""
        kind = _field_types(type(self))[name]
        return replace(self, **{name: _from_json(kind, value)})

    def to_json(self) -> dict[str, Any]:
        """Return the value of every field."""
        return dataclasses.asdict(self)


def _field_types(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind)}


def _from_json(kind: Any, value: Any) -> Any:
    """Return the value as the annotated type, with lists as tuples, or raise TypeError."""
    arguments = get_args(kind)
    if isinstance(kind, UnionType):  # of one type and None
        (other,) = set(arguments) - {NoneType}
        return None if value is None else _from_json(other, value)
    if get_origin(kind) is tuple and isinstance(value, list | tuple):
        kinds = arguments[:1] * len(value) if ... in arguments else arguments
        if len(kinds) == len(value):
            return tuple(map(_from_json, kinds, value))
    elif isinstance(kind, type) and issubclass(kind, Settings) and isinstance(value, dict):
        return kind.from_json(value)
    elif type(value) is (get_origin(kind) or kind) or (kind is float and type(value) is int):
        return value
    raise TypeError(f"{value!r} is no {kind}")
