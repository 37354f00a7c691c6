"""English and other spaced text that was wrapped at a fixed width, between words or at hyphens."""

import re
from collections import Counter
from dataclasses import dataclass

from explorer.model.text.readers.lines.hyphens import HYPHENS, Hyphens
from explorer.model.text.readers.lines.wrapping import HAN, Wrapping, indent_of

_WIDTHS = range(28, 160)  # characters
_NARROW = 55  # below which verse and captions are about as even as wrapped prose
_FULL = 0.85  # of the width, with the next word; a line that was set in type varies so much
_MOSTLY_FULL = 0.6  # which is enough in mid-sentence, as a quotation is set narrower
_SMALL_WORD = re.compile(r" (?:an?|the|of|to|in|by|and|or)$")
_STOP = re.compile(r"""[.!?:…]["'”’)\]_*]*$""")
_SENTENCES = re.compile(r"""[a-zß-ÿа-яα-ώ][.!?]["'”’)]*(?:\s+["'“‘(]?[^\W\d_a-z]|\s*\Z)""")
_ITEM = re.compile(r"[-*•·#>]+\s|\(?(?:\d{1,3}|[a-z])[.)]\s")
_SPEAKER_OR_CHAPTER = re.compile(r"(?:[A-Z][\w.]* ?){1,3}:\s|(?:CHAPTER|Chapter) ")


@dataclass(frozen=True)
class WordWrapping(Wrapping):
    hyphens: Hyphens
    has_sentences: bool  # with full stops, so that a line without one is unfinished
    marks_paragraphs: bool  # with blank lines or indents, so that a full stop need not end one

    def joinable(self, line: str, following: str, gap: int) -> str | None:
        line, start = line.rstrip(), following.lstrip()
        share = _reach(line, start) / self.columns
        has_stopped = _STOP.search(line[-8:])
        if gap > self.gap:  # old files have stray blank lines, as where a page ended
            is_cut = _is_cut(line, start) or _SMALL_WORD.search(line[-5:])
            goes_on = self.has_sentences and share > _FULL and is_cut and not _ITEM.match(start)
        elif has_stopped:
            goes_on = (
                share > (_FULL if self.marks_paragraphs else 1)
                and indent_of(following) <= self.indent
                and not (_ITEM.match(start) or _SPEAKER_OR_CHAPTER.match(start))
            )
        else:
            least = _MOSTLY_FULL if start[0].islower() else _FULL
            goes_on = share > least and not _ITEM.match(start)
        if not goes_on or len(line) > 1.5 * self.columns:
            return None
        return self.hyphens.joinable(line, start) if line.endswith(HYPHENS) else line + " "


def find_word_wrapping(head: str) -> WordWrapping | None:
    """Find lines that stop in mid-sentence only where they are full, as no list or verse does."""
    lines = list(map(str.rstrip, head.split("\n")))
    lengths = sorted(filter(None, map(len, lines)))
    columns = lengths[len(lengths) * 9 // 10] if lengths else 0
    if columns not in _WIDTHS or lengths[len(lengths) * 97 // 100] > 1.25 * columns:
        return None
    long = [at for at, line in enumerate(lines[:-1]) if len(line) > 0.7 * columns]
    gap = int(10 * sum(not lines[at + 1] for at in long) > 9 * len(long))
    pairs = [(a, b) for a, b in zip(lines, lines[1 + gap :], strict=False) if a and b]
    cut = [(a, b) for a, b in pairs if _is_cut(a, b.lstrip())]
    if len(cut) < max(len(lengths) / 5, 2):
        return None
    full = [(a, b) for a, b in pairs if _reach(a, b.lstrip()) > _FULL * columns]
    full_and_cut = [(a, b) for a, b in full if _is_cut(a, b.lstrip())]
    first_words = Counter(b.split(None, 1)[0] for _a, b in cut)
    has_sentences = 20 * len(_SENTENCES.findall(head)) >= len(cut)
    if (
        len(full_and_cut) < max(0.75 * len(cut), 0.35 * len(full))
        or max(first_words.values()) > 1 + len(cut) / 3  # as records start alike
        or 2 * sum(map(_is_prose, (a for a, _b in cut))) <= len(cut)
        or not _was_wrapped(lines, cut, columns, has_sentences)
    ):
        return None
    indent = Counter(indent_of(b) for _a, b in cut).most_common(1)[0][0]
    text = head.strip()
    starts = text.count("\n" * (2 + gap)) + sum(indent_of(b) > indent for _a, b in pairs)
    short = sum(_reach(a, b.lstrip()) <= _FULL * columns for a, b in pairs)
    return WordWrapping(
        columns, indent, gap, Hyphens(head), has_sentences, marks_paragraphs=starts >= short
    )


def _was_wrapped(
    lines: list[str], cut: list[tuple[str, str]], columns: int, has_sentences: bool
) -> bool:
    """Tell wrapped lines from remarks in lower case that happen to be of about one length."""
    widest = max((len(a) for a, _b in cut if len(a) <= 1.1 * columns), default=columns)
    no_room = sum(_reach(a, b.lstrip()) > widest for a, b in cut) >= 0.9 * len(cut)
    has_paragraphs = not all(line[:1].islower() for line in lines if line)
    if (has_paragraphs or no_room) and has_sentences:
        broken = sum(a.endswith(HYPHENS) and a[-2:-1].isalpha() for a, _b in cut)
        return columns >= _NARROW or no_room or 20 * broken >= len(cut)
    is_ragged = 2 * sum(len(a) == widest for a, _b in cut) < len(cut)
    return columns >= _NARROW and no_room and is_ragged and len(cut) >= 10


def _reach(line: str, following: str) -> int:
    """Return the length that the line would have with the first word of the next."""
    return len(line) + 1 + len(following.partition(" ")[0])


def _is_cut(line: str, following: str) -> bool:
    return following[0].islower() and (line[-1].isalnum() or line.endswith(HYPHENS))


def _is_prose(line: str) -> bool:
    words = line.split()
    return (
        "\t" not in line.lstrip()
        and 2 * sum(word.strip(",.;").isalpha() for word in words) > len(words) > 2
        and not HAN.search(line)
    )
