"""Finding the user's own words in text, before any segmenter can split them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import regex

# A character of a spaced language. An entry never starts or ends between two of these.
LETTER = r"[\p{L}\p{M}\p{N}_--\p{Han}]"
_INSIDE_WORD = regex.compile(f"(?<={LETTER}){LETTER}", regex.V1)


class Dictionary:
    """The user's words and phrases, to be found in text.

    Entries and text must be spelled alike: normalised, and folded to Simplified.
    """

    def __init__(self, entries: Iterable[str]) -> None:
        phrases = [words for entry in entries if (words := entry.split())]
        self.words = {"_".join(words) for words in phrases}
        lengths = defaultdict(set)
        for word in self.words:
            lengths[word[0]].add(len(word))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}
        spaced = [" ".join(words) for words in phrases if len(words) > 1]
        self.has_phrases = bool(spaced)
        edge = f"(?!(?<={LETTER}){LETTER})"
        self._phrases = regex.compile(rf"{edge}\L<phrases>{edge}", regex.V1, phrases=spaced)

    def join_phrases(self, text: str, folded: str) -> str:
        """Return the text with its listed phrases joined, so that new york becomes new_york.

        The words of `text` must be separated by single spaces. `folded` is the same text in
        Simplified script.
        """
        joined = list(text)
        for match in self._phrases.finditer(folded):
            joined[match.start() : match.end()] = text[match.start() : match.end()].replace(
                " ", "_"
            )
        return "".join(joined)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the spans of entries from the left, the longest where several start together."""
        start = 0
        while self.words and start < len(text):
            end = self._entry_end(text, start)
            if end:
                yield start, end
            start = end or start + 1

    def _entry_end(self, text: str, start: int) -> int | None:
        for length in self._lengths.get(text[start], ()):
            end = start + length
            if (
                end <= len(text)
                and text[start:end] in self.words
                and not _INSIDE_WORD.match(text, start)
                and not _INSIDE_WORD.match(text, end)
            ):
                return end
        return None
