"""Closing up Chinese that has a space after every character, as OCR gives it."""

import re
from itertools import accumulate, pairwise

import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.tokenizing.chinese import HAN, frequency, is_noun, known_words

# Every line of every text is searched for these, and re is far quicker at it than regex.
_CHARACTER = re.compile("[一-鿿]")
_APART = re.compile(r"[一-鿿][ \u3000]+(?=[一-鿿])")
_TOGETHER = re.compile("[一-鿿][一-鿿]")
# Beside a Chinese character, or between two others that stand alone, as in 2 0 2 0.
_NEEDLESS_SPACE = regex.compile(
    r"(?<=\p{Han})[ \u3000]+|[ \u3000]+(?=\p{Han})|(?<!\S\S)(?<=\S)[ \u3000](?=\S(?!\S))"
)
# Where wrapped lines have been joined, two characters stand together even in such a text.
_APART_FOR_EACH_TOGETHER = 12
# Standards of segmentation differ on whether 不想, 这是 and 三个 are one word or two.
_DISPUTED = re.compile(
    "[不没很太在这那每各我你他她它一两二三四五六七八九十几][^们么]|.[的了着过是在到上下里中]"
)
# Counts in the segmenter's dictionary. 狗鱼 comes by chance and 看书 may, unlike 地图 or 我们.
_RARE, _COMMON_NOUN, _COMMON = 30, 200, 4000
_ENOUGH_EVIDENCE = 2
_CHARACTERS_FOR_EACH_EVIDENCE = 10


def close_up(text: str) -> str:
    """Return the text without the spaces in those of its lines that were spaced by character."""
    if not ((" " in text or "\u3000" in text) and _CHARACTER.search(text)):
        return text
    if "\n" not in text.strip():
        return _NEEDLESS_SPACE.sub("", text) if _is_spaced_by_character(text) else text
    lines = text.split("\n")
    # A short line says little by itself, so it goes with the rest where they are all alike.
    is_spaced = HAN.search if _is_spaced_by_character(text) else _is_spaced_by_character
    return "\n".join(_NEEDLESS_SPACE.sub("", line) if is_spaced(line) else line for line in lines)


def _is_spaced_by_character(text: str) -> bool:
    """Return whether nearly all its characters stand alone, and the spaces cut through words.

    A segmented line may hold only words of one character too, but those seldom spell longer ones.
    """
    too_many = len(text) // (2 * _APART_FOR_EACH_TOGETHER) + 1  # counting further is wasted
    together = len(_TOGETHER.split(text, too_many)) - 1
    fewest = max(2, _APART_FOR_EACH_TOGETHER * together)
    if 2 * fewest > len(text) or (apart := len(_APART.findall(text))) < fewest:
        return False
    pieces = simplified(text).split()
    words = known_words("".join(pieces))
    cuts = set(accumulate(map(len, pieces)))
    spans = pairwise(accumulate(map(len, words), initial=0))
    evidence = sum(
        _evidence(word)
        for word, (start, end) in zip(words, spans, strict=True)
        if HAN.match(word) and cuts.intersection(range(start + 1, end))
    )
    return evidence >= max(_ENOUGH_EVIDENCE, apart / _CHARACTERS_FOR_EACH_EVIDENCE)


def _evidence(word: str) -> int:
    """Return 0, 1 or 2, for how surely a segmented text would have no space within this word."""
    if _DISPUTED.fullmatch(word):
        return 0
    count = frequency(word)
    is_sure = len(word) > 2 or count >= (_COMMON_NOUN if is_noun(word) else _COMMON)
    return 2 if is_sure else int(count >= _RARE)
