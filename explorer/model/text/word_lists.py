"""Stop words and user dictionaries: an entry a line."""

from collections.abc import Iterable
from pathlib import Path

import regex

from explorer.model.files import read_lines
from explorer.model.paths import RESOURCES

# Function words of English and Simplified Chinese.
COMMON_WORDS = tuple(
    word
    for language in ("en", "zh")
    for word in (RESOURCES / "stop-words" / f"{language}.txt").read_text("utf-8").split()
)

# A jieba dictionary puts a frequency, a part of speech or both after a Chinese word.
_JIEBA_ENTRY = regex.compile(r"(\S*\p{Han}\S*)(?:\s+\d+)?(?:\s+[a-z]{1,4})?")


def parse_word_list(lines: Iterable[str]) -> tuple[str, ...]:
    entries = (" ".join(line.split("\t")[0].split()) for line in map(str.strip, lines) if line)
    return tuple(
        dict.fromkeys(
            match[1] if (match := _JIEBA_ENTRY.fullmatch(entry)) else entry for entry in entries
        )
    )


def read_word_list(path: Path) -> tuple[str, ...]:
    return parse_word_list(read_lines(path))
