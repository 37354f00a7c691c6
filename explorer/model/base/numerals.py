"""Reading a number as people and spreadsheets write it. Every reader uses this one rule."""

import math
import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal

# A number as a program writes it. It is for files of vectors, whose lines are matched whole.
NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:nan|inf(?:inity)?))"

# What R, pandas, Excel, SQL and 问卷星 write into an empty cell.
BLANKS = frozenset(
    {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "\\N"}
    | {"(空)", "(跳过)", "（空）", "（跳过）"}
)
# What people write for an unknown number or date. Among words, these are words.
_UNKNOWN = re.compile(
    r"[-—–?？./\s]*|n\.?[ad]\.?|none|null|nan|unknown|missing|#\S+[!?]|无|無|未知|不详|不詳", re.I
)
_LONGEST = 40  # characters
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩]|USD|EUR|GBP|RMB|CNY|CHF|元|円)"
_SCALES = {"k": 3, "K": 3, "千": 3, "万": 4, "萬": 4, "M": 6, "亿": 8, "億": 8}
_FORMS = {
    mark: re.compile(
        rf"(?P<open>\()?(?P<sign>[-+])?(?:{_CURRENCY} ?(?P<inner_sign>-)?)?"
        # Indian groups have two digits, but for the last.
        rf"(?P<whole>[1-9]\d{{0,2}}(?P<gap>[{gap} '’_])(?:\d{{2,3}}(?P=gap))*\d{{3}}|\d*)"
        rf"(?:[{mark}](?P<fraction>\d+))?(?:[eE](?P<power>[-+]?\d{{1,3}}))?"
        rf"(?P<scale>[{''.join(_SCALES)}])?\+?(?: ?(?:%|{_CURRENCY}))?(?(open)\))",
        re.ASCII,
    )
    for mark, gap in (".,", ",.")
}


def is_missing(cell: str) -> bool:
    """Return whether a cell among numbers or dates stands for no value."""
    return cell in BLANKS or bool(_UNKNOWN.fullmatch(cell))


def read_number(text: str, decimal_mark: str = ".") -> float | None:
    """Return the value of `1,200.5`, `−3`, `$4`, `45%` or `1.2万`, or None for other text.

    A whole number is an int, so that long ids stay apart.
    """
    if len(text) > _LONGEST:
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    elif text.isdecimal():
        return int(text)
    found = _FORMS[decimal_mark].fullmatch(text.strip())
    if not found or not (found["whole"] or found["fraction"]):
        return None
    whole = found["whole"].replace(found["gap"] or " ", "")
    power = int(found["power"] or 0) + _SCALES.get(found["scale"], 0)
    sign = "-" if found["open"] or found["inner_sign"] or found["sign"] == "-" else ""
    value = Decimal(f"{sign}{whole}.{found['fraction'] or 0}e{power}")
    if not math.isfinite(value):
        return None
    return int(value) if value == int(value) else float(value)


def read_either_way(text: str, decimal_mark: str = ".") -> float | None:
    """Return the value by this decimal mark, or by the other if only that one fits."""
    value = read_number(text, decimal_mark)
    return read_number(text, "," if decimal_mark == "." else ".") if value is None else value


def is_number(text: str) -> bool:
    return read_either_way(text) is not None


def decimal_mark_of(cells: Collection[str]) -> tuple[str, str]:
    """Return a column's decimal mark, and a cell such as 1,200 if nothing settles its reading."""
    votes = {".": 0, ",": 0}
    plain: list[float] = []
    doubtful: dict[str, tuple[float, float]] = {}
    for cell in cells:
        point, comma = read_number(cell, "."), read_number(cell, ",")
        if point is None or comma is None:
            votes["."] += point is not None
            votes[","] += comma is not None
        elif point == comma:
            plain.append(abs(point))
        else:
            doubtful[cell] = (point, comma)
    if any(votes.values()) or not doubtful:
        return max(votes, key=votes.__getitem__), ""
    example, (point, comma) = next(iter(doubtful.items()))
    # Whoever writes 1.200 as a fraction also writes 35.000, and fractions are seldom dwarfed by
    # the whole numbers beside them.
    is_padded = any(max(map(abs, readings)) % 10 == 0 for readings in doubtful.values())
    if plain and (is_padded or max(plain) >= 100):
        return "." if abs(point) > abs(comma) else ",", ""
    return ".", example
