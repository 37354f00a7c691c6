"""Choosing documents by their columns: `party = Democratic; year < 1900`."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.tables.columns import find_column
from explorer.model.text.readers.tables.names import is_number, key

_CONDITION = regex.compile(r"(.+?)\s*(<=|>=|!=|==|[=<>≤≥≠＝])\s*(.*)", regex.DOTALL)
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "＝": "="}
ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
# A value in quotation marks may hold a separator. Two marks inside it stand for one.
_QUOTED = r'(?<=(?:^|[=≠＝|])\s*)"(?:[^"]|"")*"(?=\s*(?:$|[;；|]))'


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    values: tuple[str, ...]  # any of which will do for =, and none for !=

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {' | '.join(map(_quoted, self.values))}"

    def holds(self, value: str) -> bool:
        if self.sign not in ORDERS:
            return (key(value) in self._keys) == (self.sign == "=")
        pair = (value, self.values[0])
        if all(map(is_number, pair)):
            return ORDERS[self.sign](*map(as_number, pair))
        return bool(value) and ORDERS[self.sign](*map(key, pair))  # right for 1999-12-31

    @cached_property
    def _keys(self) -> set[str]:
        """A cell may have quotation marks of its own."""
        return {key(form) for each in self.values for form in (each, f'"{each}"')}


def as_number(text: str) -> float:
    return float(text.replace(",", "."))


def parse_conditions(text: str | None, columns: Sequence[str], owner: str) -> list[Condition]:
    conditions = []
    for typed in filter(None, _split(text or "", ";；")):
        found = _CONDITION.fullmatch(typed)
        if found is None:
            message = _(
                "“{condition}” is no condition. Write some like: "
                "party = Whig; year >= 1800; year <= 1850"
            )
            raise WordscopeError(message.format(condition=typed))
        if key(found[1]) == "chapter" and "chapter" not in map(key, columns):
            message = _("To choose chapters, first make a document a chapter (--document).")
            raise WordscopeError(message)
        column = find_column(columns, found[1], owner, "--where")
        sign = _SIGNS.get(found[2], found[2])
        values = [found[3]] if sign in ORDERS else map(_unquoted, _split(found[3], "|"))
        conditions.append(Condition(column, sign, tuple(values)))
    return conditions


def written(conditions: Iterable[Condition]) -> str:
    return "; ".join(map(str, conditions))


def short_name(conditions: Sequence[Condition]) -> str:
    """Such as 1790–1860, or Whig."""
    signs = [each.sign for each in conditions]
    values = [" | ".join(each.values) for each in conditions]
    if signs == [">=", "<="] and conditions[0].column == conditions[1].column:
        return "–".join(dict.fromkeys(values))
    if len(signs) == 1:
        return f"{signs[0]} {values[0]}".removeprefix("= ")
    return written(conditions) or _("All")


def nothing_meets(conditions: str | None, owner: str) -> WordscopeError:
    message = _("No document of {name} meets “{conditions}”. Loosen the condition (--where).")
    return WordscopeError(message.format(name=owner, conditions=conditions))


def _split(text: str, separators: str) -> list[str]:
    return [each.strip() for each in regex.split(f"{_QUOTED}(*SKIP)(*FAIL)|[{separators}]", text)]


def _quoted(value: str) -> str:
    return '"{}"'.format(value.replace('"', '""')) if regex.search('[;；|"]', value) else value


def _unquoted(value: str) -> str:
    return value[1:-1].replace('""', '"') if regex.fullmatch(_QUOTED, value) else value
