"""Leaving @handles, web addresses and chosen words out of a text."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.tokenizing.chinese import HAN, known_words
from explorer.model.text.tokenizing.spelling import normalise
from explorer.model.text.word_lists import merge_group

_LETTER = r"[\w--\p{Han}]"
_ADDRESS = r"(?:https?://|(?<![a-z\d])(?:www\.|pic\.twitter\.com/))[!-~]+"
# A name with Chinese in it ends at a space or a mark, as on Weibo. An e-mail address is no handle.
_HANDLE = (
    rf"(?<!{_LETTER})[@＠](?:\p{{Han}}[\w\-·]{{0,19}}(?![\w\-·])|[\w\-]{{1,20}}(?=[:：])"
    rf"|{_LETTER}+(?:[.\-@]{_LETTER}+)*(?:['’]s\b)?)"
)
_ALWAYS = regex.compile(f"{_ADDRESS}|{_HANDLE}", regex.V1 | regex.IGNORECASE)
_SIGNS = ("@", "＠", "/", "ww.", "WW.")  # every handle and address holds one
_IS_LETTER = regex.compile(_LETTER, regex.V1).match
_CONTEXT = 6  # characters on each side of a Chinese word, by which it is segmented


class Exclusion:
    """What is left out of every text: handles, addresses, and the given words or phrases.

    A word matches in any case and in both Chinese scripts, and so do its aliases in the corpus's
    merge list.
    """

    def __init__(self, words: Iterable[str], settings: CorpusSettings) -> None:
        typed = [words] if isinstance(words, str) else words
        self.words = tuple(dict.fromkeys(filter(None, map(str.strip, typed))))
        entries = set(map(_folded, self.words))
        for line in settings.merges:
            group = list(map(_folded, merge_group(line)))
            if group and group[0] in entries:
                entries.update(group)
        longest_first = sorted(filter(None, entries), key=lambda entry: (-len(entry), entry))
        either = "|".join(map(_pattern, longest_first))
        self._chosen = regex.compile(either, regex.V1 | regex.IGNORECASE) if either else None

    def applied(self, text: str) -> str:
        """Return the text without what is excluded. A text with none of that is unchanged."""
        if any(sign in text for sign in _SIGNS):
            text = _without(text, [match.span() for match in _ALWAYS.finditer(text)])
        if self._chosen is None:
            return text
        plain = normalise(text, keep_case=True)
        folded = simplified(plain)
        spans = [match.span() for match in self._chosen.finditer(folded)]
        spans = [span for span in spans if _is_a_word(folded, *span)]
        return _without(plain, spans) if spans else text


def _folded(entry: str) -> str:
    return " ".join(simplified(normalise(entry)).replace("_", " ").split())


def _pattern(entry: str) -> str:
    """Return the expression for a word or phrase, with any # before it and any 's after it."""
    # Chinese that was segmented beforehand may have spaces anywhere.
    gap = " ?" if all(map(HAN.match, entry)) else ""
    body = r"[\s_\-]+".join(gap.join(map(regex.escape, word)) for word in entry.split())
    before = rf"(?<!{_LETTER}['’]?)#?" if _IS_LETTER(entry[0]) else ""
    after = rf"(?:'s)?(?!'?{_LETTER})" if _IS_LETTER(entry[-1]) else ""
    return before + body + after


def _is_a_word(text: str, start: int, end: int) -> bool:
    """Return whether a match is more than a chance run of characters, as 和服 is in 产品和服务.

    A name counts within a longer word, as 宝玉 does in 贾宝玉, but a single character does not.
    """
    if not HAN.search(text, start, end):
        return True
    low = max(start - _CONTEXT, 0)
    lengths = map(len, known_words(text[low : end + _CONTEXT]))
    for first, last in pairwise(accumulate(lengths, initial=low)):
        is_cut = first < start < last or first < end < last
        if is_cut and not (end - start > 1 and first <= start and end <= last):
            return False
    return True


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    if not spans:
        return text
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    kept = (text[low:high].strip() for low, high in zip(edges[::2], edges[1::2], strict=True))
    return " ".join(filter(None, kept))
