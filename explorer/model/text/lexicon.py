"""Finding the word that someone typed, or saying why it is not there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, ngettext
from explorer.model.base.scripts import simplified
from explorer.model.text.settings import TOKENIZER_VERSION, CorpusSettings
from explorer.model.text.tokenizing.spelling import normalise
from explorer.model.text.tokenizing.tokenizer import Tokenizer

# Completions and near spellings come from this many of the most frequent words.
_SEARCHED_WORDS = 100_000
_FOLDED_TOGETHER = 500  # words: one at a time is slow, and all at once would hold the GIL
_SEPARATOR = "\x1f"


class MissingWordError(WordscopeError):
    def __init__(self, word: str, reason: str, suggestions: list[str]) -> None:
        offer = _("Did you mean: {words}?").format(words=", ".join(suggestions))
        super().__init__(f"{reason} {offer}" if suggestions else reason)
        self.word = word
        self.reason = reason
        self.suggestions = suggestions


@dataclass(frozen=True, eq=False)
class Origin:
    """How the corpus was read, and the words below its minimum count. A shared model has none."""

    settings: CorpusSettings
    min_count: int
    dropped_words: list[str]
    dropped_counts: np.ndarray

    @cached_property
    def dropped_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.dropped_words)}


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A lookup from typed words to rows. The words are in row order, most frequent first."""

    words: Sequence[str]
    counts: np.ndarray | None = None
    origin: Origin | None = None
    tokenizer_version: int = TOKENIZER_VERSION  # for typed text, where no origin names one

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def find(self, typed: str) -> int | None:
        """Return the row of a typed word, or None.

        The word is tried as typed, then as the corpus would spell it, then in any case or script.
        """
        spelled = self.spelled(typed)
        for word in (typed, spelled):
            if word in self.rows:
                return self.rows[word]
        loose = _loose(spelled)
        row = self.rows.get(loose, self._loose_rows.get(loose))
        return None if row is None or self._dropped_count(spelled) else row

    def row(self, typed: str) -> int:
        row = self.find(typed)
        if row is None:
            raise MissingWordError(typed, self._why_missing(typed), self._near_spellings(typed))
        return row

    def rows_in(self, text: str) -> list[int]:
        """Return the rows of a text's known words, in order."""
        found = map(self.find, self.tokenizer.tokenize(text))
        return [row for row in found if row is not None]

    def completions(self, start: str, limit: int = 10) -> list[str]:
        starts = (start, self.spelled(start) or start)
        words = islice(self.words, _SEARCHED_WORDS)
        return list(islice((word for word in words if word.startswith(starts)), limit))

    @cached_property
    def _loose_rows(self) -> dict[str, int]:
        """The row for each spelling folded in case and script.

        Plain lower-case words are left out, since their folded spelling is in `rows` already.
        """
        found: dict[str, int] = {}
        rows = [at for at, word in enumerate(self.words) if not (word.isascii() and word.islower())]
        for start in range(0, len(rows), _FOLDED_TOGETHER):
            part = rows[start : start + _FOLDED_TOGETHER]
            joined = _SEPARATOR.join(self.words[row].replace(_SEPARATOR, " ") for row in part)
            for row, word in zip(part, _loose(joined).split(_SEPARATOR), strict=True):
                found.setdefault(word, row)
        return found

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if self.origin:
            return Tokenizer(self.origin.settings)
        return Tokenizer(CorpusSettings(keep_case=True, tokenizer_version=self.tokenizer_version))

    def spelled(self, typed: str) -> str:
        return self.tokenizer.merged(self.tokenizer.spelled(typed))

    def _dropped_count(self, word: str) -> int:
        if self.origin is None or word not in self.origin.dropped_rows:
            return 0
        return int(self.origin.dropped_counts[self.origin.dropped_rows[word]])

    def _why_missing(self, typed: str) -> str:
        word = self.spelled(typed)
        count = self._dropped_count(word)
        tokens = self.tokenizer.tokenize(typed)
        if not word:
            return _("No word was given. Type one.")
        if self.origin is None:
            return _("“{word}” is not among these vectors.").format(word=typed.strip())
        if count:
            message = ngettext(
                "“{word}” was seen once, below the minimum count of {minimum}.",
                "“{word}” was seen {count} times, below the minimum count of {minimum}.",
                count,
            )
        elif self.tokenizer.is_stop_word(word):
            message = _("“{word}” is a stop word, so it was left out.")
        elif self.tokenizer.drops_as_punctuation(word):
            message = _("“{word}” is punctuation, so it was left out.")
        elif len(tokens) > 1:
            message = _(
                "“{word}” was never seen as one word: it is read as {tokens}. "
                "To keep it whole, add it to the user dictionary."
            )
        elif self.origin.min_count > 1 and not self.origin.dropped_words:
            message = _("“{word}” did not reach the minimum count of {minimum} in the corpus.")
        else:
            message = _("“{word}” was never seen in the corpus.")
        return message.format(
            word=typed.strip(),
            count=count,
            minimum=self.origin.min_count,
            tokens=" | ".join(tokens),
        )

    def _near_spellings(self, typed: str) -> list[str]:
        word = self.spelled(typed)
        near = process.extract(
            word, self.words[:_SEARCHED_WORDS], scorer=OSA.normalized_similarity, score_cutoff=0.5
        )
        return [match[0] for match in near]


def _loose(word: str) -> str:
    return simplified(normalise(word))
