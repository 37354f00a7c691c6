"""Chinese that was wrapped at a fixed width, which cuts through its words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

_SAMPLE = 16_000  # characters
_WIDTHS = range(20, 200)  # columns, of which a Chinese character takes two
_HAN = re.compile(r"[\u3400-\u9fff]")
_PUNCTUATION = re.compile(r"[，。．、；：！？,]")
_SENTENCE_ENDS = tuple('。．！？：…”’」』）.!?:"')
_HEADING = re.compile(r"\s*第.{1,9}?[回章卷节節](?:\s|$|[：:、])")


def width(line: str) -> int:
    return len(line.rstrip().encode("gb18030", "replace"))


def is_heading(line: str) -> bool:
    return bool(_HEADING.match(line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@dataclass(frozen=True)
class Wrapping:
    columns: int
    indent: int  # of a line that goes on
    gap: int  # blank lines between two lines of one paragraph

    def joined(self, lines: Iterable[str]) -> Iterator[str]:
        """The same text, without the line ends that the wrapping made."""
        held: list[str] = []  # the end of a line that may go on, and the blank lines after it
        last = ""
        for line in lines:
            if held and line.isspace() and len(held) <= self.gap:
                held.append(line)
                continue
            is_next = len(held) > self.gap and line.strip() and _indent(line) <= self.indent
            if is_next and not is_heading(line):
                yield " " * (last.isascii() and line.lstrip()[0].isascii())
                text = line.lstrip()
            else:
                yield from held
                text = line
            held = []
            if line.endswith("\n") and self._may_go_on(line):
                held = ["\n"]
                text = text.rstrip()
                last = text[-1]
            yield text
        yield from held

    def _may_go_on(self, line: str) -> bool:
        """Old files change their width midway, so one that stops in mid-sentence needs less."""
        share = width(line) / self.columns
        has_stopped = line.rstrip().endswith(_SENTENCE_ENDS)
        is_full = 0.9 <= share <= 1.1 if has_stopped else share >= 0.7
        return is_full and not is_heading(line)


def find_wrapping(head: str) -> Wrapping | None:
    """Most lines are as wide as the widest, and those stop in mid-sentence, as verse does not."""
    sample = head[-_SAMPLE:]  # past the contents page
    if sample.isascii():
        return None
    lines = sample.split("\n")[len(head) > _SAMPLE :]
    chinese = {at: width(line) for at, line in enumerate(lines) if _HAN.search(line)}
    widths = sorted(chinese.values())
    columns = widths[len(widths) * 4 // 5] if widths else 0
    full = [at for at, each in chinese.items() if 0.9 * columns <= each <= 1.1 * columns]
    cut = [at for at in full if _HAN.match(lines[at].rstrip()[-1]) and at + 2 < len(lines)]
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
    stopped = sum(each.rstrip().endswith(_SENTENCE_ENDS) for each in last_lines)
    if 2 * stopped < len(last_lines) or not any(mark in sample for mark in "。．"):
        return None
    gap = int(2 * sum(not lines[at + 1].strip() for at in cut) > len(cut))
    indent = Counter(_indent(lines[at + 1 + gap]) for at in cut).most_common(1)[0][0]
    return Wrapping(columns, indent, gap)
