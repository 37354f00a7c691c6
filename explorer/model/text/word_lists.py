"""Stop words, user dictionaries and merge lists: an entry a line."""

from collections.abc import Iterable
from pathlib import Path

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import read_lines
from explorer.model.base.language import _
from explorer.model.base.paths import RESOURCES

# Function words of English and Simplified Chinese.
COMMON_WORDS = tuple(
    word
    for language in ("en", "zh")
    for word in (RESOURCES / "stop-words" / f"{language}.txt").read_text("utf-8").split()
)

# A jieba dictionary puts a frequency, a part of speech or both after a Chinese word.
_JIEBA_ENTRY = regex.compile(r"(\S*\p{Han}\S*)(?:\s+\d+)?(?:\s+[a-z]{1,4})?")
_MERGE_SEPARATOR = regex.compile(r"[=＝,，、;；\t]")
_LONGEST_PHRASE = 20  # words


def read_list(path: Path) -> list[str]:
    """Refuses prose and vectors, which as phrases would take minutes to compile."""
    lines = read_lines(path)
    for number, line in enumerate(lines, 1):
        if line.count(" ") >= _LONGEST_PHRASE and any(
            each.count(" ") >= _LONGEST_PHRASE for each in merge_group(line)
        ):
            message = _(
                "{path} is not a list of words: line {number:,} has an entry of over {most} words. "
                "Put one word or phrase on each line."
            )
            raise WordscopeError(message.format(path=path, number=number, most=_LONGEST_PHRASE))
    return lines


def parse_word_list(lines: Iterable[str]) -> tuple[str, ...]:
    entries = (" ".join(line.split("\t")[0].split()) for line in map(str.strip, lines) if line)
    return tuple(
        dict.fromkeys(
            match[1] if (match := _JIEBA_ENTRY.fullmatch(entry)) else entry for entry in entries
        )
    )


def merge_group(line: str) -> list[str]:
    """The word that a line of a merge list makes, and then the other ways of writing it."""
    return [" ".join(entry.split()) for entry in _MERGE_SEPARATOR.split(line) if entry.strip()]


def parse_merge_list(lines: Iterable[str]) -> tuple[str, ...]:
    groups = filter(None, map(merge_group, lines))
    return tuple(f"{name} = {', '.join(aliases)}" if aliases else name for name, *aliases in groups)
