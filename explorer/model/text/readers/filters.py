"""Keeping only some documents, by their columns: `party = Democratic; year < 1900`."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.readers.tables.columns import find_column
from explorer.model.text.readers.tables.names import is_number, key
from explorer.model.text.sources import Part

if TYPE_CHECKING:
    from explorer.model.text.corpus import Corpus

Test = Callable[[Mapping[str, str]], bool]

_CONDITION = regex.compile(r"(.+?)\s*(<=|>=|!=|==|[=<>≤≥≠＝])\s*(.*)")
_ORDERS = {"<": operator.lt, ">": operator.gt}
_ORDERS |= dict.fromkeys(("<=", "≤"), operator.le) | dict.fromkeys((">=", "≥"), operator.ge)


def kept_parts(parts: Sequence[Part], conditions: str | None, owner: str) -> list[bool]:
    if not conditions:
        return [True] * len(parts)
    columns = list(dict.fromkeys(name for part in parts for name in part.metadata))
    written = filter(None, map(str.strip, regex.split("[;；]", conditions)))
    tests = [_test(each, columns, owner) for each in written]
    kept = [all(test(part.metadata) for test in tests) for part in parts]
    if not any(kept):
        message = _("No document of {name} meets “{conditions}”. Loosen the condition (--where).")
        raise WordscopeError(message.format(name=owner, conditions=conditions))
    return kept


def two_halves(corpus: "Corpus") -> tuple[str, str] | None:
    """Conditions to start from: either side of a round number, or the two commonest values."""
    records = corpus.records + corpus.filtered_out
    for name in corpus.columns:
        values = [
            each for r in records[:: len(records) // 500 + 1] if (each := r.metadata.get(name))
        ]
        kinds = [value for value, _count in Counter(values).most_common()]
        if len(kinds) > 2 and all(map(str.isdecimal, kinds)):
            numbers = sorted(map(int, values))
            middle = numbers[len(numbers) // 2]
            cut = round(middle, -2 if numbers[-1] - numbers[0] > 200 else 0)
            return f"{name} < {cut}", f"{name} >= {cut}"
        if 2 <= len(kinds) <= 20:
            return f"{name} = {kinds[0]}", f"{name} = {kinds[1]}"
    return None


def _test(condition: str, columns: list[str], owner: str) -> Test:
    found = _CONDITION.fullmatch(condition)
    if found is None:
        message = _("“{condition}” is no condition. Write one like: year < 1900; party = Whig")
        raise WordscopeError(message.format(condition=condition))
    column = find_column(columns, found[1], owner, "--where")
    sign = found[2]
    wanted = found[3]
    if sign not in _ORDERS:
        options = {key(each) for each in wanted.split("|")}
        return lambda metadata: (key(metadata.get(column, "")) in options) != (sign in ("!=", "≠"))

    def is_in_order(metadata: Mapping[str, str]) -> bool:
        pair = (metadata.get(column, ""), wanted)
        if all(map(is_number, pair)):
            return _ORDERS[sign](*(float(each.replace(",", ".")) for each in pair))
        return bool(pair[0]) and _ORDERS[sign](
            *map(key, pair)
        )  # right for dates such as 1999-12-31

    return is_in_order
