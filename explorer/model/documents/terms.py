"""The terms of documents: their words, and the characters of Chinese words, weighted by TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.base.scripts import simplified
from explorer.model.documents.exclusion import Exclusion
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.tokenizing.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Terms:
    """A corpus's terms. The words come first, and then the characters, in Simplified script.

    The corpus's stop words are no terms. Its minimum count does not apply, since a rare word is
    often the one that a person searches for.
    """

    names: list[str]
    words: int  # how many of the terms are words
    idf: np.ndarray  # (terms,)
    weights: Any  # sparse (documents, terms): (1 + log TF) · idf, at unit length
    tokenizer: Tokenizer

    def of_text(self, text: str) -> np.ndarray:
        """Return the (terms,) weights of a new text, which are zeros if it has no known term."""
        tf = np.zeros(len(self.names), np.float32)
        for word in _words(self.tokenizer, self.tokenizer.tokenize(text)):
            np.add.at(tf, self._word_columns.get(_loose(word), []), 1)
            for character in HAN.findall(simplified(word)):
                np.add.at(tf, self._character_columns.get(character, []), 1)
        held = np.flatnonzero(tf)
        tf[held] = (1 + np.log(tf[held])) * self.idf[held]
        return tf / (np.linalg.norm(tf) or 1)

    @cached_property
    def _word_columns(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for column, word in enumerate(self.names[: self.words]):
            columns.setdefault(_loose(word), []).append(column)
        return columns

    @cached_property
    def _character_columns(self) -> dict[str, list[int]]:
        return {self.names[at]: [at] for at in range(self.words, len(self.names))}


def count_terms(corpus: Corpus, exclusion: Exclusion) -> Work[Terms]:
    """Return the terms of the corpus's documents, without what is excluded."""
    tokenizer = Tokenizer(corpus.settings)
    columns = {word: column for column, word in enumerate(corpus.vocabulary.words)}

    @cache
    def columns_in(piece: str) -> list[int]:
        words = _words(tokenizer, tokenizer.split_piece(piece))
        return [columns.setdefault(word, len(columns)) for word in words]

    stage = _("Counting words in documents")
    ticker = Ticker()
    tokens = np.asarray(corpus.token_ids)
    edges = corpus.document_tokens.tolist()
    documents = []
    for document in range(corpus.documents):
        if ticker.due():
            yield Progress(stage, document / corpus.documents)
        text = corpus.document_text(document)
        if (kept := exclusion.applied(text)) == text:
            own = corpus.vocabulary.ranks[tokens[edges[document] : edges[document + 1]]]
            documents.append(own[own >= 0])
        else:
            found = [column for piece in tokenizer.pieces(kept) for column in columns_in(piece)]
            documents.append(np.array(found, np.int32))
    return (yield from uninterruptible(lambda: _weigh(documents, list(columns), tokenizer), stage))


def _words(tokenizer: Tokenizer, tokens: list[str]) -> list[str]:
    return list(filter(tokenizer.keeps, map(tokenizer.merged, tokens)))


def _loose(word: str) -> str:
    return simplified(word.lower())


def _weigh(documents: list[np.ndarray], words: list[str], tokenizer: Tokenizer) -> Terms:
    from scipy.sparse import hstack

    tf = _counts(documents, len(words))
    used = np.flatnonzero(np.bincount(tf.indices, minlength=len(words)))
    tf, words = tf[:, used], [words[column] for column in used.tolist()]
    characters: dict[str, int] = {}
    spellings = [
        [characters.setdefault(han, len(characters)) for han in HAN.findall(simplified(word))]
        for word in words
    ]
    if characters and tokenizer.settings.tokenizer != "characters":
        tf = hstack([tf, tf @ _counts(spellings, len(characters))], "csr")
    else:
        characters = {}
    df = np.bincount(tf.indices, minlength=tf.shape[1])
    idf = (np.log((1 + len(documents)) / (1 + df)) + 1).astype(np.float32)
    tf.data = (1 + np.log(tf.data)) * idf[tf.indices]
    tf.data /= np.repeat(np.sqrt(tf.power(2).sum(axis=1)), np.diff(tf.indptr))
    tf.sort_indices()
    return Terms([*words, *characters], len(words), idf, tf, tokenizer)


def _counts(rows: Sequence[Any], width: int) -> Any:
    """Return a sparse (rows, width) array of how often each row lists each column."""
    from scipy.sparse import csr_array

    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.concatenate(rows, dtype=np.int32, casting="unsafe")
    counts = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))
    counts.sum_duplicates()
    return counts
