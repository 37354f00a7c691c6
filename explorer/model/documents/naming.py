"""Naming groups of documents by words that most of their documents hold."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.documents.space import DocumentSpace
from explorer.model.maps.regions import BETWEEN_WORDS
from explorer.model.text.tokenizing.content_words import has_content


class Name(NamedTuple):
    text: str
    words: list[str]
    coverage: float


@dataclass(frozen=True, eq=False)
class Namer:
    words: list[str]
    held: Any
    df: np.ndarray

    @classmethod
    def of(cls, space: DocumentSpace) -> "Namer":
        words = space.term_names[: space.tfidf.words]
        columns = [at for at, word in enumerate(words) if has_content(word)] or range(len(words))
        held = (space.terms[:, list(columns)] > 0).astype(np.float32)
        return cls([words[at] for at in columns], held, held.sum(axis=0))

    def names(self, members: list[np.ndarray]) -> list[Name]:
        names: list[Name] = []
        for rows in members:
            held = self.held[rows]
            share = held.sum(axis=0) / len(rows)
            best = top_rows(share * np.log((share + 1e-9) * self.held.shape[0] / (self.df + 1)), 10)
            words = [self.words[at] for at in best]
            text = BETWEEN_WORDS.join(words[:3])
            if any(text == name.text for name in names):
                text += f" ({len(names) + 1})"
            names.append(Name(text, words, float((held[:, best[:3]].sum(axis=1) > 0).mean())))
        return names
