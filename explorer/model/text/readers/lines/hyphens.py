"""Whether a hyphen at the end of a line breaks a word (govern-ment) or joins two (well-known)."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

HYPHENS = ("-", "\u2010", "\xad")
_LETTERS = r"[^\W\d_]"
_WORD = re.compile(rf"{_LETTERS}++(?:[-\u2010]{_LETTERS}++)*+")
_BROKEN = re.compile(rf"(?<!{_LETTERS})({_LETTERS}++)[-\u2010\xad][ \t]*+\n\s*+({_LETTERS}++)")
_LONGEST = 60  # characters of a word
# These start far more English compounds than plain words.
_FIRST_PARTS = re.compile(
    r"well|self|half|long|short|high|low|full|ill|old|cross|two|three|four|five"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)


class Hyphens:
    """A text's own spelling, as the evidence for the words at its line ends."""

    def __init__(self, text: str) -> None:
        self._text = text

    def joinable(self, line: str, following: str) -> str:
        """Return a line that ends in a hyphen as it should stand right before the next line."""
        before = _WORD.match(line[-2:-_LONGEST:-1])
        after = _WORD.match(following[:_LONGEST])
        if line.endswith("\xad"):
            return line[:-1]
        if not (before and after):  # a dash, or a range of numbers
            return line if line[-2:-1].isalnum() else line + " "
        left, right = before[0][::-1], after[0]
        first, second = _parts(left)[-1], _parts(right)[0]
        is_compound = self._attested(first, second)
        if is_compound is None:
            if right in ("and", "or"):  # as in pre- and post-war
                return line + " "
            is_name = right[0].isupper() and not left.isupper()
            is_compound = is_name or self._is_likely(first, second)
        return line if is_compound else line[:-1]

    def _attested(self, first: str, second: str) -> bool | None:
        """Return whether the text prefers the hyphen elsewhere, or None if it has neither form."""
        apart, together = self._counts[f"{first}-{second}"], self._counts[first + second]
        return apart > together if apart or together else None

    def _is_likely(self, first: str, second: str) -> bool:
        if not self._breaks_words:
            return True
        is_word = len(second) > 3 and second in self._counts
        if _FIRST_PARTS.fullmatch(first):
            return is_word or not re.fullmatch(r"ish\w*|e[rd]s?|est|ly|ness|ing\w*|en\w*", second)
        return is_word and len(first) > 3 and first in self._counts

    @cached_property
    def _breaks_words(self) -> bool:
        """Many programs wrap a line at a compound's hyphen, and never put in one of their own."""
        found = [self._attested(*pair) for pair in _BROKEN.findall(self._text.lower())]
        return found.count(True) < 3 + 10 * found.count(False)

    @cached_property
    def _counts(self) -> Counter[str]:
        """The words, and the pairs of them around a hyphen, that stand within a line."""
        counts = Counter[str]()
        for word, count in Counter(_WORD.findall(_BROKEN.sub(" ", self._text))).items():
            parts = _parts(word)
            counts.update(dict.fromkeys([*parts, *map("-".join, pairwise(parts))], count))
        return counts


def _parts(word: str) -> list[str]:
    return word.lower().replace("\u2010", "-").split("-")
