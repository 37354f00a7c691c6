"""What a PDF prints in its margins: running heads, running feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

_MARGIN = 0.18  # of the page
_MOST_LINES = 3
_MOST_NUMBERS = 12
_NEARBY = (-2, -1, 1, 2)  # pages; left and right pages have different heads
_WOBBLE = 0.015  # of the page, by which a scan's lines move
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(r"\W*(?:\d{1,4}|[ivx]{1,6})\W*")
_PAGE_OF_PAGES = re.compile(
    r"\W*(?:(?:page|p\.|seite)\d+(?:(?:of|/|von)\d+)?|\d+(?:of|/)\d+"
    r"|(?:共\d+[页頁]\W?)?第\d+[页頁](?:\W?共\d+[页頁])?)\W*"
)
_CHAPTER = re.compile(r"chapter\d|第\d+[回章卷节節]")


@dataclass(frozen=True, eq=False)
class Block:
    """A block of lines on a page. Its edges are fractions of the page, from the top left."""

    text: str
    size: float  # the font size
    top: float
    bottom: float
    left: float
    right: float
    is_vertical: bool = False


def without_margins(pages: list[list[Block]]) -> list[list[Block]]:
    """Return the pages without page numbers, and without what is repeated outside their text."""
    repeated = _repeated(pages)
    bodies = []
    for page in pages:
        others = [block for block in page if block not in repeated]
        numbers = {block for block in others if _is_page_number(block, others)}
        body = [block for block in others if block not in numbers]
        margins = numbers | {
            block for block in page if block in repeated and _is_outside(block, body)
        }
        bodies.append([block for block in page if block not in margins])
    return bodies if any(bodies) else pages


def _repeated(pages: list[list[Block]]) -> set[Block]:
    """Return the blocks in the margins that a page nearby has too, at the same height."""
    sizes = Counter[float]()
    places: dict[Hashable, dict[int, Block]] = defaultdict(dict)
    for number, page in enumerate(pages):
        for block in page:
            sizes[round(block.size)] += len(block.text)
            for key in _keys(block, number) if _is_in_a_margin(block) else ():
                places[key, block.top < 0.5][number] = block
    usual = max(sizes, key=sizes.__getitem__, default=0)
    return {
        block
        for found in places.values()
        for number, block in found.items()
        for other in filter(None, (found.get(number + step) for step in _NEARBY))
        if abs(other.top - block.top) < _WOBBLE
        # Large type is a heading, unless it is the same on most pages.
        and (block.size < 1.2 * usual or (other.text == block.text and 2 * len(found) > len(pages)))
    }


def _keys(block: Block, page: int) -> Iterator[Hashable]:
    """Yield keys by which a block can match those of other pages.

    They are its text, and its text with each number in turn taken as an offset from the page
    number.
    """
    text = _squeezed(block)
    yield text
    numbers = list(_NUMBER.finditer(text))
    for number in numbers[-_MOST_NUMBERS:]:
        if not (number is numbers[0] and _CHAPTER.match(text)):
            yield text[: number.start()], int(number[0]) - page, text[number.end() :]


def _is_in_a_margin(block: Block) -> bool:
    near, far = (block.left, block.right) if block.is_vertical else (block.top, block.bottom)
    return block.text.count("\n") < _MOST_LINES and (far < _MARGIN or near > 1 - _MARGIN)


def _is_outside(block: Block, body: list[Block]) -> bool:
    """Return whether no text is further out. A head may share its line with a section's name."""
    if block.is_vertical:
        middle = (block.left + block.right) / 2
        return all(other.right > middle for other in body) or all(
            other.left < middle for other in body
        )
    middle = (block.top + block.bottom) / 2
    return all(other.bottom > middle for other in body) or all(other.top < middle for other in body)


def _is_page_number(block: Block, page: list[Block]) -> bool:
    """Return whether a block is a page number.

    A bare number must be alone on its line, unlike a number in a table.
    """
    text = _squeezed(block)
    if "\n" in block.text:
        return False
    if _PAGE_OF_PAGES.fullmatch(text):
        return _is_outside(block, page)
    return bool(_PAGE_NUMBER.fullmatch(text) and not block.text.isupper()) and (
        all(other.top >= block.bottom for other in page if other is not block)
        or all(other.bottom <= block.top for other in page if other is not block)
    )


def _squeezed(block: Block) -> str:
    return "".join(block.text.casefold().split())
