"""Joining lines that were wrapped at a fixed width, which in Chinese cuts through words."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

_SAMPLE = 16_000  # characters
_WIDTHS = range(20, 200)  # columns, of which a Chinese character takes two
HAN = re.compile(r"[\u3400-\u9fff]")
_PUNCTUATION = re.compile(r"[，。．、；：！？,]")
_SENTENCE_ENDS = tuple('。．！？：…”’」』）.!?:"')
_HEADING = re.compile(r"\s*第.{1,9}?[回章卷节節](?:\s|$|[：:、])")


def width(line: str) -> int:
    return len(line.rstrip().encode("gb18030", "replace"))


def is_heading(line: str) -> bool:
    return bool(_HEADING.match(line))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


@dataclass(frozen=True)
class Wrapping(ABC):
    columns: int
    indent: int  # of a line that goes on
    gap: int  # blank lines between two lines of one paragraph

    @property
    def characters(self) -> int:
        return self.columns

    @abstractmethod
    def joinable(self, line: str, following: str, gap: int) -> str | None:
        """Return the line as it should stand right before the next, or None if it ends there."""

    def joined(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield the same text, without the line ends that the wrapping made."""
        held = ""  # a line that may go on
        skipped = 0  # its indent, if it goes on from the line before
        blanks: list[str] = []
        for line in lines:
            is_blank = not line or line.isspace()
            if held and is_blank and len(blanks) <= self.gap:
                blanks.append(line)
                continue
            is_next = held.endswith("\n") and not is_blank and len(blanks) >= self.gap
            if is_next and (start := self.joinable(held, line, len(blanks))) is not None:
                yield start[skipped:]
                skipped = indent_of(line)
            else:
                yield held[skipped:] + "".join(blanks) + (line if is_blank else "")
                skipped = 0
            held, blanks = "" if is_blank else line, []
        yield held[skipped:] + "".join(blanks)


class ChineseWrapping(Wrapping):
    @property
    def characters(self) -> int:
        return self.columns // 2

    def joinable(self, line: str, following: str, gap: int) -> str | None:
        is_in_line = gap == self.gap and indent_of(following) <= self.indent
        if not (is_in_line and self._may_go_on(line)) or is_heading(following):
            return None
        line = line.rstrip()
        return line + " " if line[-1].isascii() and following.lstrip()[0].isascii() else line

    def _may_go_on(self, line: str) -> bool:
        """Return whether a line is full enough to continue on the next.

        Old files change their width midway, so a line that stops in mid-sentence may be shorter.
        """
        share = width(line) / self.columns
        has_stopped = line.rstrip().endswith(_SENTENCE_ENDS)
        is_full = 0.9 <= share <= 1.1 if has_stopped else share >= 0.7
        return is_full and not is_heading(line)


def find_wrapping(head: str) -> Wrapping | None:
    """Return how Chinese text was hard-wrapped, or None if it was not.

    In wrapped text, most lines are as wide as the widest, and those stop in mid-sentence, as verse
    does not.
    """
    sample = head[-_SAMPLE:]  # past the contents page
    if sample.isascii():
        return None
    lines = sample.split("\n")[len(head) > _SAMPLE :]
    chinese = {at: width(line) for at, line in enumerate(lines) if HAN.search(line)}
    widths = sorted(chinese.values())
    columns = widths[len(widths) * 4 // 5] if widths else 0
    full = [at for at, size in chinese.items() if 0.9 * columns <= size <= 1.1 * columns]
    cut = [at for at in full if HAN.match(lines[at].rstrip()[-1]) and at + 2 < len(lines)]
    if (
        columns not in _WIDTHS
        or "\t" in "".join(lines[at].strip() for at in full)
        or 5 * len(full) < 2 * len(chinese)
        or 2 * len(cut) < max(len(full), 4)
        or 2 * sum(bool(_PUNCTUATION.search(lines[at])) for at in full) < len(full)
    ):
        return None
    # In a list of titles or remarks, the short lines lack a full stop as the long ones do.
    before = set(full)
    last_lines = [lines[b] for a, b in pairwise(chinese) if a in before and b not in before]
    stopped = sum(line.rstrip().endswith(_SENTENCE_ENDS) for line in last_lines)
    if 2 * stopped < len(last_lines) or not any(mark in sample for mark in "。．"):
        return None
    gap = int(2 * sum(not lines[at + 1].strip() for at in cut) > len(cut))
    indent = Counter(indent_of(lines[at + 1 + gap]) for at in cut).most_common(1)[0][0]
    return ChineseWrapping(columns, indent, gap)
