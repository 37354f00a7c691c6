"""Reading a date as people and programs write it. dateutil does the parsing."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

_LONGEST = 60  # characters
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d./-])")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?)\.?)?)?(?=$|[ ,T_])")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_NAMED_MONTH = re.compile(r"(?i)(?<![a-z])(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)")
# 18.11 and 18.11.05, as Excel writes a time in Finland, Denmark, Indonesia and elsewhere
_DOTTED_TIME = re.compile(r"(?<![\d.:])\d\d?(?:\.[0-5]\d){1,2}(?![\d:]|\.\d)")
_REWRITTEN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\(?(?:星期|周|週)[一二三四五六日天]\)?", " "),
        (r"(\d) ?[年년] ?(?=\d)|(\d) ?[月월] ?(?=\d)", r"\1\2-"),
        (r"(\d) ?[时時点點] ?(?=\d)|(\d) ?分 ?(?=\d)", r"\1\2:"),
        (r"(\d) ?[时時点點]", r"\1:00"),
        (r"(\d) ?[年月日号號分秒년월일]", r"\1 "),
        (r"(?:上午|凌晨|清晨|早上|午前) ?([\d:]+)", r" \1 am"),
        (r"(?:下午|中午|傍晚|晚上|午后|午後) ?([\d:]+)", r" \1 pm"),
        # dateutil takes GMT+1 for an hour behind, as POSIX does.
        (r"(?:GMT|UTC) ?(?=[-+]\d)", ""),
        (r"^([A-Za-z]{3})-(\d\d)$", r"1 \1 \2"),  # Excel's Mar-21
    )
]
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)
_EARLIEST, _LATEST = datetime(1, 1, 1), datetime(4, 12, 28, 23, 59, 59)


def read_date(text: str, day_first: bool | None = False) -> datetime | None:
    """Return the moment at which a date starts, with its time zone if it names one.

    `day_first` says how to read 3/4/2021. A bare number is no date.
    """
    if text[4:5] == text[7:8] == "-" and text[13:14] != ".":  # to ISO, 18.11 is a fraction
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return None if text.isdecimal() else _parsed(text, day_first, _EARLIEST)


def read_span(text: str, day_first: bool = False) -> tuple[datetime, datetime] | None:
    """Return the start of the year, month, day or minute that is named, and that of the next."""
    start, last = (_parsed(text, day_first, default) for default in (_EARLIEST, _LATEST))
    if start is None or last is None:
        return None
    # The coarsest field that the two defaults filled in differently was not given.
    steps = {"month": "years", "day": "months", "hour": "days", "minute": "hours"}
    steps |= {"second": "minutes"}
    step = next(
        (steps[name] for name in steps if getattr(start, name) != getattr(last, name)), "seconds"
    )
    try:
        return start, start + relativedelta(**{step: 1})
    except (ValueError, OverflowError):
        return start, datetime.max.replace(tzinfo=start.tzinfo)


def date_of_number(text: str) -> datetime | None:
    """Return the date for 2021, 202103, 20210314, Excel's 44269, or Unix time in s or ms."""
    whole, _point, fraction = text.partition(".")
    if not (whole + fraction).isdecimal():
        return None
    with suppress(ValueError):
        match len(whole):
            case 4 | 6 | 8 | 14 if not fraction.strip("0") and 1000 <= int(whole[:4]) < 2200:
                return datetime.strptime(whole, "%Y%m%d%H%M%S"[: len(whole) - 2])
            case 5:
                return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400))
            case 9 | 10:
                return _UNIX_EPOCH + timedelta(seconds=float(text))
            case 12 | 13:
                return _UNIX_EPOCH + timedelta(milliseconds=float(text))
    return None


def is_day_first(cells: Iterable[str]) -> tuple[bool | None, str]:
    """Return whether a column's dates put the day first, and an ambiguous cell if it cannot tell.

    The first value is None if no cell is written like 3/4/2021.
    """
    every = ((cell, _YEAR_LAST.match(_plain(cell[:_LONGEST]))) for cell in cells)
    matches = {cell: match for cell, match in every if match}
    found = list(matches.values())
    if not found:
        return None, ""
    firsts, seconds, years = ({int(match[at]) for match in found} for at in (1, 3, 4))
    readings = ((cell, {read_date(cell, way) for way in (True, False)}) for cell in matches)
    example = next((cell for cell, dates in readings if len(dates - {None}) > 1), "")
    days_first, days_second = (max(numbers, default=0) > 12 for numbers in (firsts, seconds))
    if days_first or days_second:
        return days_first, example if days_first and days_second else ""
    if all(match[2] == "." for match in found):  # nobody writes the month first with full stops
        return True, ""
    # Monthly figures fall on the first of each month, and not in the first days of each January.
    if len(years) > 1 and {1} in (firsts, seconds) and len(firsts | seconds) > 3:
        return firsts == {1}, ""
    return False, example


def _plain(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip()


def _parsed(text: str, day_first: bool | None, default: datetime) -> datetime | None:
    if len(text) > _LONGEST:
        return None
    text = _plain(text)
    if not text.isascii() or any(map(str.isalpha, text)):
        for pattern, replacement in _REWRITTEN:
            text = pattern.sub(replacement, text).strip()
    with suppress(ValueError, OverflowError):
        # dateutil swaps a day and a month that do not fit, so numbers are put in order for it.
        if found := _YEAR_LAST.match(text):
            day, month = found.group(1, 3) if day_first else found.group(3, 1)
            year = int(found[4]) if found[4][2:] else parser.parserinfo().convertyear(int(found[4]))
        elif found := _YEAR_FIRST.match(text):
            year, month, day = int(found[1]), found[2], found[3]
        elif found := _MONTH_AND_YEAR.fullmatch(text):
            year, month, day = int(found[2]), found[1], None
        if _NAMED_MONTH.search(text):
            moment = parser.parse(_with_colons(text), default=default, tzinfos=_offset)
            return moment if moment.year != default.year else None
        if found:
            date = default.replace(year, int(month or default.month), int(day or default.day))
            time = _with_colons(text[found.end() :].lstrip(" ,T_"))
            if time and day and (":" in time or time[-1] in "mM"):
                return datetime.combine(date, _with_time(time, default).timetz())
            return None if time.strip("Z") else date
    return None


def _with_colons(text: str) -> str:
    return _DOTTED_TIME.sub(lambda time: time[0].replace(".", ":"), text)


@lru_cache(1 << 12)
def _with_time(time: str, default: datetime) -> datetime:
    return parser.parse(time, default=default, tzinfos=_offset)


def _offset(_name: str | None, seconds: int | None) -> int | None:
    """Return only a stated UTC offset, since a zone name such as CST has several meanings."""
    return seconds
