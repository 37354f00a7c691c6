"""A word's vector as the mean of its own and its character n-grams' (Bojanowski et al. 2017)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.vectors import Vectors, WordVector
from explorer.model.text.lexicon import Lexicon, MissingWordError

_SYLLABIC = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


def pieces_of(word: str) -> list[str]:
    """Return the word's distinct character n-grams, with < and > marking its ends.

    They have 3 to 6 characters, or 1 or 2 in a script where a character is a syllable.
    """
    marked = f"<{word}>"
    lengths = (1, 2) if _SYLLABIC.search(word) else (3, 4, 5, 6)
    found = (
        marked[at : at + length] for length in lengths for at in range(len(marked) - length + 1)
    )
    return [piece for piece in dict.fromkeys(found) if piece not in ("<", ">")]


@dataclass(frozen=True, eq=False)
class Subwords:
    """Where each piece's vector is, in a matrix that starts with the words' own.

    Pieces that occur in just the same words would take just the same steps, so they share a row.
    A piece of only one word has that word's.
    """

    pieces: Sequence[str]
    rows: np.ndarray  # (pieces,)
    examples: np.ndarray  # (pieces,) the most frequent word that has it

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {piece: at for at, piece in enumerate(self.pieces)}

    def known_in(self, word: str) -> list[int]:
        return [self._numbers[piece] for piece in pieces_of(word) if piece in self._numbers]

    def rows_of(self, word: str, own: int | None) -> np.ndarray:
        """Return the rows whose mean is the word's vector. A row may occur more than once."""
        rows = self.rows[self.known_in(word)]
        return rows if own is None else np.append(own, rows)


def find_subwords(words: Sequence[str]) -> Work[tuple[Subwords, Any]]:
    """Return the words' pieces, and the sparse (words, rows) array that averages their rows.

    Multiplying the matrix of pieces by that array gives the words' vectors.
    """
    from scipy.sparse import csr_array

    numbers: dict[str, int] = {}
    listed: list[int] = []
    counts = []
    for at, word in enumerate(words):
        if at % 4096 == 0:
            yield Progress(_("Finding subwords"), at / len(words))
        pieces = pieces_of(word)
        counts.append(len(pieces))
        listed += [numbers.setdefault(piece, len(numbers)) for piece in pieces]
    own = np.arange(len(words))
    owners = np.repeat(own, counts)
    members = np.array(listed, np.intp)
    # The sum of their words' random keys tells which pieces have the same words.
    keys = np.random.default_rng(0).integers(2**64, size=len(words), dtype=np.uint64)
    sums = np.zeros(len(numbers), np.uint64)
    np.add.at(sums, members, keys[owners])
    _sums, first, sets = np.unique(np.append(keys, sums), return_index=True, return_inverse=True)
    rows = np.argsort(np.argsort(first))[sets[len(words) :]].astype(np.int32)
    examples = owners[np.unique(members, return_index=True)[1]].astype(np.int32)
    places = (np.append(own, owners), np.append(own, rows[members]))
    shares = (1 / np.add(counts, 1)).astype(np.float32)[places[0]]
    return Subwords(list(numbers), rows, examples), csr_array((shares, places))


class Piece(NamedTuple):
    text: str
    share: float  # of the word's vector, measured along it. They add up to 1.
    example: str


class SubwordVectors(Vectors):
    def __init__(
        self, lexicon: Lexicon, matrix: np.ndarray, subwords: Subwords, pieces: np.ndarray
    ) -> None:
        super().__init__(lexicon, matrix)
        self._subwords = subwords
        self._pieces = pieces

    def vector_for(self, typed: str) -> WordVector:
        try:
            return super().vector_for(typed)
        except MissingWordError as missing:
            word = self.lexicon.spelled(typed)
            rows = self._subwords.rows_of(word, None)
            if len(typed.split()) != 1 or not len(rows):
                raise
            return WordVector(word, self._pieces[rows].mean(axis=0), None, missing)

    def made_of(self, typed: str) -> list[Piece]:
        """Return the pieces of a word with their shares of its vector, the largest share first."""
        word, vector, own, _missing = self.vector_for(typed)
        subwords = self._subwords
        known = subwords.known_in(word)
        texts = [subwords.pieces[at] for at in known]
        examples = subwords.examples[known].tolist()
        if own is not None:
            texts.insert(0, _("(its own)"))
            examples.insert(0, own)
        along = self._pieces[subwords.rows_of(word, own)] @ vector
        shares = (along / (along.sum() or 1)).tolist()
        found = map(Piece, texts, shares, (self.words[at] for at in examples))
        return sorted(found, key=lambda piece: -piece.share)
