"""Project Gutenberg's header and licence, around one book or between several."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

_START_OF_HEADER = re.compile(r"\W*(?:The )?Project Gutenberg(?:['’]s| e-?(?:book|text))\b", re.I)
START_OF_BOOK = re.compile(
    r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\*.{0,5}SMALL PRINT", re.I
)
_END_OF_BOOK = re.compile(r"\s*(?:\*{3} ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.I)
_OF_THE_LICENCE = re.compile(
    r"gutenberg|electronic works?\b|\bebooks?\b|full license|^(?:\*{3} ?END|terms)\b", re.I
)
_END_OF_LICENCE = re.compile(r"\bnew eBooks\.\s*$", re.I)
_POSTSCRIPT = re.compile(r"Each eBook is in a subdirectory|\*{3} ?END: FULL LICENSE")
_LONGEST_HEADER = 1000  # lines
_LONGEST_GAP = 60  # lines of the licence that have none of its own words


class _Stretch(Enum):
    HEADER = auto()
    BOOK = auto()
    LICENCE = auto()
    ELSEWHERE = auto()


def without_licence(lines: Iterable[str]) -> Iterator[str]:
    """Yield the books and any other text. Blank lines stand for the rest, to keep line numbers."""
    place = _Stretch.HEADER
    held: list[str] = []  # lines that a later one may show to be a header's or a licence's
    for line in lines:
        if place is _Stretch.BOOK and not _END_OF_BOOK.match(line):
            yield line
            continue
        if _START_OF_HEADER.match(line) and not any(
            "gutenberg" in earlier.lower() for earlier in held
        ):
            yield from held
            place, held = _Stretch.HEADER, [line]
            continue
        held.append(line)
        if place is _Stretch.BOOK or _POSTSCRIPT.match(line):
            place = _Stretch.LICENCE
        elif START_OF_BOOK.search(line):
            place = _Stretch.BOOK
        elif place is _Stretch.LICENCE and _END_OF_LICENCE.search(line):
            place = _Stretch.ELSEWHERE
        elif not (place is _Stretch.LICENCE and _OF_THE_LICENCE.search(line)):
            most = {_Stretch.HEADER: _LONGEST_HEADER, _Stretch.LICENCE: _LONGEST_GAP}.get(place, 0)
            if len(held) > most:
                yield from held
                place, held = _Stretch.ELSEWHERE, []
            continue
        yield from "\n" * len(held)
        held = []
    yield from held
