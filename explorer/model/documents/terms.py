"""The terms of documents: their words, and the characters of Chinese words, weighted by TF-IDF."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.base.scripts import simplified
from explorer.model.documents.exclusion import Exclusion
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.tokenizing.content_words import has_content
from explorer.model.text.tokenizing.tokenizer import Tokenizer

_FUNCTION_WORD = 0.4  # its weight among the features, beside a content word's 1
# A stem is the start of a word without an English ending, which serves other alphabets fairly too.
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|ly|e|(?<!s)s)$")
_STEM_LETTERS = 6
_AT_A_TIME = 500  # words are folded, since one at a time is slow


@dataclass(frozen=True, eq=False)
class Terms:
    """A corpus's terms: its words, and then its Chinese characters, in Simplified script.

    The corpus's stop words are no terms. Its minimum count does not apply, since a rare word is
    often the one that a person searches for. Documents are compared by their features, which are
    the terms and then the words' stems, with less weight on function words.
    """

    names: list[str]
    words: int  # how many of the terms are words
    has_content: np.ndarray  # (terms,) bool
    weights: Any  # sparse (documents, terms): (1 + log TF) · idf, at unit length
    features: Any  # sparse (documents, features): (1 + log TF) · `scale`, at unit length
    scale: np.ndarray  # (features,)
    tokenizer: Tokenizer
    columns: dict[str, list[int]]  # the features by loose spelling; a part has a space before it

    def features_of(self, text: str) -> np.ndarray:
        """Return a new text's (features,) weights, or zeros if none of its content is known."""
        tf = np.zeros(len(self.scale), np.float32)
        words = list(map(_loose, _words(self.tokenizer, self.tokenizer.tokenize(text))))
        is_known = not any(map(has_content, words))
        for word in words:
            columns = [*self.columns.get(word, [])]
            for part in (*HAN.findall(word), stem(word)):
                columns += self.columns.get(f" {part}", [])
            np.add.at(tf, columns, 1)
            is_known |= bool(columns) and (has_content(word) or word[0].isdigit())
        held = np.flatnonzero(tf)
        tf[held] = (1 + np.log(tf[held])) * self.scale[held]
        return tf * is_known / (np.linalg.norm(tf) or 1)


def stem(word: str) -> str:
    """Return what a content word shares with its other forms, or "" for any other or Chinese."""
    if HAN.search(word) or not has_content(word):
        return ""
    return _ENDING.sub("", word.lower().removesuffix("'s"))[:_STEM_LETTERS]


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
    is_segmented = tokenizer.settings.tokenizer != "characters"
    batches = (words[start : start + _AT_A_TIME] for start in range(0, len(words), _AT_A_TIME))
    loose = [word for batch in batches for word in _loose("\n".join(batch)).split("\n")]
    characters, in_characters = _parts([HAN.findall(w) if is_segmented else [] for w in loose])
    stems, in_stems = _parts([stem(word).split() for word in words])
    tf = hstack([tf, tf @ in_characters, tf @ in_stems], "csr")
    tf.sort_indices()  # so that equal documents are summed alike, to the last digit
    tf.data = 1 + np.log(tf.data)
    names = [*words, *characters]
    df = np.bincount(tf.indices, minlength=tf.shape[1])
    idf = (np.log((1 + len(documents)) / (1 + df)) + 1).astype(np.float32)
    is_content = np.array(list(map(has_content, names)), bool)
    scale = idf.copy()
    scale[: len(names)][~is_content] *= _FUNCTION_WORD
    weights, features = _scaled(tf[:, : len(names)], idf), _scaled(tf, scale)
    columns: dict[str, list[int]] = {}
    parts = (f" {part}" for part in (*characters, *stems))
    for column, name in enumerate((*loose, *parts)):
        columns.setdefault(name, []).append(column)
    return Terms(names, len(words), is_content, weights, features, scale, tokenizer, columns)


def _parts(of_words: list[list[str]]) -> tuple[list[str], Any]:
    """Return the distinct parts of words, and a sparse (words, parts) array of their counts."""
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(part, len(columns)) for part in parts] for parts in of_words]
    return list(columns), _counts(rows, len(columns))


def _scaled(tf: Any, scale: np.ndarray) -> Any:
    """Return the array with each column multiplied by its scale, and each row at unit length."""
    weights = tf.copy()
    weights.data *= scale[weights.indices]
    weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)), np.diff(weights.indptr))
    return weights


def _counts(rows: Sequence[Any], width: int) -> Any:
    """Return a sparse (rows, width) array of how often each row lists each column."""
    from scipy.sparse import csr_array

    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.concatenate([*rows, []], dtype=np.int32, casting="unsafe")
    counts = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))
    counts.sum_duplicates()
    return counts
