"""Stop words, user dictionaries and merge lists: as people write them."""

import io
from collections.abc import Iterable
from pathlib import Path

import regex

from explorer.model.base.decoding import open_text
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.paths import RESOURCES

# Function words of English and Simplified Chinese.
COMMON_WORDS = tuple(
    word
    for language in ("en", "zh")
    for word in (RESOURCES / "stop-words" / f"{language}.txt").read_text("utf-8").split()
)

# A jieba dictionary puts a frequency, a part of speech or both after a word, in either order.
_JIEBA_ENTRY = (
    r"(?<word>{word})(?:{gap}(?<count>\d+(?:\.\d+)?)(?:{gap}(?<tag>{tag}))?"
    r"|{gap}(?<tag>{tag})(?:{gap}(?<count>\d+))?)"
)
_PART_OF_SPEECH = r"[a-z]|n[grstz]|nr(?:fg|t)|v[dgn]|a[dgn]|eng|PER|LOC|ORG"
_CHINESE_ENTRY = regex.compile(
    _JIEBA_ENTRY.format(word=r"\S*?\p{Han}\S*?", gap="(?: |, ?)", tag="[a-z]{1,4}|PER|LOC|ORG")
)
_OTHER_ENTRY = regex.compile(_JIEBA_ENTRY.format(word=".+?", gap="(?: |, ?)", tag=_PART_OF_SPEECH))
_ENTRY_SEPARATOR = regex.compile(r"(?<!\d)[,，、;；|]|[,，、;；|](?!\d)")
_QUOTED = regex.compile(r"""[\[{(]?\s*(?:"(.+?)"|'(.+?)')\s*,?\s*[\]})]?""")
_CHINESE_WORDS = regex.compile(r"\p{Han}+(?: \p{Han}+){2,}")
_FEW_LINES = 3
_MERGE_SEPARATOR = regex.compile(r"[=＝,，、;；\t]")
_LONGEST_PHRASE = 20  # words
_LONGEST_LIST = 30_000_000  # characters


def read_list(path: Path) -> list[str]:
    """Return the lines of a word list's file.

    Prose and files of vectors are refused, since as phrases they would take minutes to compile.
    """
    with open_text(path) as opened:
        text = opened.stream.read(_LONGEST_LIST + 1)
    if len(text) > _LONGEST_LIST:
        message = _("{path} is not a list of words: it has over {most:,} characters.")
        raise WordscopeError(message.format(path=path, most=_LONGEST_LIST))
    lines = [line.lstrip("\ufeff").strip() for line in io.StringIO(text)]
    is_short = sum(map(bool, lines)) <= _FEW_LINES
    for number, line in enumerate(lines, 1):
        if (
            line.count(" ") >= _LONGEST_PHRASE
            and (not is_short or regex.search(r"\w[.!?]|\d{2}", line))
            and any(entry.count(" ") >= _LONGEST_PHRASE for entry in merge_group(line))
        ):
            message = _(
                "{path} is not a list of words: line {number:,} has an entry of over {most} words. "
                "Put one word or phrase on each line."
            )
            raise WordscopeError(message.format(path=path, number=number, most=_LONGEST_PHRASE))
    return lines


def parse_word_list(lines: Iterable[str], several: int = 3) -> tuple[str, ...]:
    """Return the distinct entries of a word list, without a jieba dictionary's counts and tags.

    A line with a comma is split only if that gives at least `several` entries, since a saying may
    hold a comma.
    """
    filled = [line for line in map(str.strip, lines) if line]
    is_short = len(filled) <= _FEW_LINES
    entries = [entry for line in filled for entry in _entries(line, several, is_short)]
    found = [_CHINESE_ENTRY.fullmatch(entry) or _OTHER_ENTRY.fullmatch(entry) for entry in entries]
    # Apollo 11 and vitamin c are phrases, unless the list around them is a jieba dictionary.
    is_surely = [
        bool(match and (match.re is _CHINESE_ENTRY or (match["count"] and match["tag"])))
        for match in found
    ]
    is_jieba = 2 * sum(bool(match and match["count"]) for match in found) > len(found) and (
        any(is_surely) or (len(found) > _FEW_LINES and all(found))
    )
    words = (
        match["word"] if match and (is_sure or is_jieba) else entry
        for entry, match, is_sure in zip(entries, found, is_surely, strict=True)
    )
    return tuple(dict.fromkeys(words))


def parse_stop_words(lines: Iterable[str]) -> tuple[str, ...]:
    return parse_word_list(lines, several=2)


def _entries(line: str, several: int, is_short: bool) -> list[str]:
    cells = [" ".join(cell.split()) for cell in line.split("\t") if cell.strip()]
    if is_short and len(cells) > 2 and not any(map(str.isdecimal, cells)):
        return cells
    line = cells[0]
    if _CHINESE_ENTRY.fullmatch(line) or _OTHER_ENTRY.fullmatch(line):
        return [line]
    pieces = [piece for piece in map(str.strip, _ENTRY_SEPARATOR.split(line)) if piece]
    is_saying = len(pieces) < several and ("，" in line or ", " in line)
    if not is_saying and any(map(str.isalnum, line)):
        entries = [
            match[1] or match[2] if (match := _QUOTED.fullmatch(piece)) else piece
            for piece in pieces
        ]
    else:
        entries = [line]
    most_spaces = _LONGEST_PHRASE // 3 if several > 2 else 1
    if _CHINESE_WORDS.fullmatch(line) or (
        is_short and len(entries) == 1 and line.count(" ") > most_spaces
    ):
        return line.split()
    return entries


def merge_group(line: str) -> list[str]:
    """Return the word that a line of a merge list defines, followed by its aliases."""
    return [" ".join(entry.split()) for entry in _MERGE_SEPARATOR.split(line) if entry.strip()]


def parse_merge_list(lines: Iterable[str]) -> tuple[str, ...]:
    groups = filter(None, map(merge_group, lines))
    return tuple(f"{name} = {', '.join(aliases)}" if aliases else name for name, *aliases in groups)
