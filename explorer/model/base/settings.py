"""Frozen settings that describe themselves. Forms and command flags are built from them."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _


@dataclass(frozen=True)
class Option:
    """How one setting is shown and checked. A setting whose default is None is automatic."""

    kind: type  # bool, int, float, str, or tuple for a list of words
    label: str
    help: str = ""
    limits: tuple[float, float] | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)  # value → label
    free_text: bool = False  # the choices are suggestions
    pattern: str = ""  # of values that are allowed beside the choices
    built_in: tuple[str, ...] = ()  # a ready-made word list on offer
    parse_lines: Callable[[Iterable[str]], tuple[str, ...]] = tuple  # for a list
    advanced: bool = False
    from_corpus: bool = False  # it concerns columns, so a form shows it only where there are some
    is_condition: bool = False  # on the documents of a corpus
    is_repeatable: bool = False  # its flag may be given again, and the values are joined by ;
    only_with: tuple[str, object] | None = None  # another setting's value, without which it is idle

    def allows(self, choice: object) -> bool:
        is_patterned = bool(self.pattern and re.fullmatch(self.pattern, str(choice)))
        return choice in self.choices or self.free_text or is_patterned

    def within(self, value: Any) -> Any:
        return min(max(value, self.limits[0]), self.limits[1]) if self.limits else value


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def setting(default: object, option: Option) -> Any:
    return field(default=default, metadata={"option": option})


@dataclass(frozen=True, kw_only=True)
class Settings:
    @classmethod
    def options(cls) -> dict[str, Option]:
        """Return the fields that a user can set. Other fields get no form field and no flag."""
        fields = dataclasses.fields(cls)
        return {member.name: member.metadata["option"] for member in fields if member.metadata}

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            value = getattr(self, name)
            if value is None and getattr(type(self), name) is None:
                continue
            _check(option, value)
            object.__setattr__(self, name, option.kind(value))

    @classmethod
    def in_force(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values, without the settings that the others make irrelevant."""
        options = cls.options()

        def is_idle(name: str) -> bool:
            other, needed = options[name].only_with or (None, None)
            return other is not None and values.get(other, getattr(cls, other)) != needed

        return {name: value for name, value in values.items() if not is_idle(name)}

    def to_json(self) -> dict[str, Any]:
        """Return the value of each option."""
        return {name: getattr(self, name) for name in self.options()}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)


def _check(option: Option, value: Any) -> None:
    if option.kind is tuple and isinstance(value, str):
        allowed = _("a list of words")
    elif option.kind is int and value != value // 1:
        allowed = _("a whole number")
    elif option.limits and not option.limits[0] <= value <= option.limits[1]:
        allowed = _("between {low:,} and {high:,}").format(
            low=option.limits[0], high=option.limits[1]
        )
    elif option.choices and not option.allows(value):
        allowed = _("one of {choices}").format(choices=", ".join(map(str, option.choices)))
    else:
        return
    raise WordscopeError(
        _("“{label}” must be {allowed}, not {value}.").format(
            label=_(option.label), allowed=allowed, value=str(value).removesuffix(".0")
        )
    )
