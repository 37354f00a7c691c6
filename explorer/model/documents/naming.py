"""Naming groups of documents by words that most of their documents hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.base.scripts import simplified
from explorer.model.documents.space import DocumentSpace
from explorer.model.documents.terms import stem
from explorer.model.maps.regions import BETWEEN_WORDS
from explorer.model.text.tokenizing.chinese import HAN

_USUAL, _LONGEST, _LISTED = 3, 6, 10  # words: in a name, in a name at most, and of a topic
_KEPT = 2
_CANDIDATES = 30  # of each kind
_CHARACTER_LIFT = 2.5
_MOSTLY = 0.6
_SEVERAL, _TELLING = 3, 100  # a character must be part of so many of so many telling words
# Many words share these by accident: sounds of foreign names, reporting verbs, surnames, affixes.
_MEANINGLESS = frozenset(
    "斯尔克特拉德尼卡罗巴阿姆夫奇洛伊萨塔纳诺维里利亚马布格莱兰曼蒂迪西基科奥瓦娃娜莉兹茨森逊顿美"
    "称说曰道表示指谈言"
    "陈张李王刘赵杨吴"
    "员者子化性名行"
)
_ENOUGH = 0.5  # of a topic's documents
# The least score and share of a word beside the best one's, unless it is needed to reach enough.
_WEAKEST, _RAREST = 0.12, 0.2
# Such a name is in the words' own script, and not in the language of the interface, because a
# person's renames and merges are saved under it.
_MIXED = ("Mixed: {}", "混合：{}")
_REPEAT = 0.4  # what a document counts for, once it holds a word of the name


class Name(NamedTuple):
    text: str
    words: list[str]  # those of the name, and then more
    covered: np.ndarray  # (documents,) whether each holds a word of the name


class _Candidates(NamedTuple):
    terms: list[str]  # the best first
    holds: np.ndarray  # (terms, documents) bool
    scores: np.ndarray
    is_character: np.ndarray

    def coverage(self, chosen: list[int]) -> float:
        return float(self.holds[chosen].any(axis=0).mean())

    def without_fragments(self) -> "_Candidates":
        """Return these without the characters that stand for one word, as 苹 does for 苹果."""
        counts = self.holds.sum(axis=1)
        kept = np.ones(len(counts), bool)
        for at in np.flatnonzero(self.is_character).tolist():
            has_it = [len(term) > 1 and self.terms[at] in term for term in self.terms]
            kept[at] = counts[has_it].max(initial=0) < _MOSTLY * counts[at]
        terms = list(compress(self.terms, kept))
        return _Candidates(terms, self.holds[kept], self.scores[kept], self.is_character[kept])


@dataclass(frozen=True, eq=False)
class Namer:
    """The terms that can go into a name, and which documents hold them."""

    terms: list[str]
    weights: Any  # sparse (rows, terms) TF-IDF
    overall: np.ndarray  # (terms,) the mean of those
    is_character: np.ndarray  # (terms,)

    @classmethod
    def of(cls, space: DocumentSpace) -> "Namer":
        names, words = space.term_names, space.tfidf.words
        is_used = space.tfidf.has_content.copy()
        if not is_used.any():
            is_used[:] = True
        if words < len(names):  # a word of one character is there again among the characters
            characters = set(names[words:])
            is_used[:words] &= [name not in characters for name in names[:words]]
        columns = np.flatnonzero(is_used)
        weights = space.terms[:, columns]
        terms = [names[at] for at in columns.tolist()]
        return cls(terms, weights, weights.sum(axis=0) / weights.shape[0], columns >= words)

    def names(self, groups: Sequence[np.ndarray]) -> list[Name]:
        """Return a different name for each group of rows.

        A name that fewer than half of the documents bear out is marked as mixed.
        """
        names: list[Name] = []
        taken: set[frozenset[str]] = set()
        for number, rows in enumerate(groups, 1):
            candidates = self._candidates(rows)
            terms = candidates.terms
            chosen = _choose(candidates)
            is_spare = (candidates.scores > 0) & ~candidates.is_character
            spare = [at for at in np.flatnonzero(is_spare).tolist() if at not in chosen]
            while spare and frozenset(terms[at] for at in chosen) in taken:
                chosen.append(spare.pop(0))
            words = [terms[at] for at in chosen]
            covered = candidates.holds[chosen].sum(axis=0) > 0
            text = BETWEEN_WORDS.join(words)
            if covered.mean() < _ENOUGH:
                text = _MIXED[bool(HAN.search(text))].format(text).rstrip(": ")
            if frozenset(words) in taken:
                text += f" ({number})"
            taken.add(frozenset(words))
            words += [terms[at] for at in spare]
            names.append(Name(text, words[:_LISTED], covered))
        return names

    def _candidates(self, rows: np.ndarray) -> _Candidates:
        """Return a group's most telling terms, and its commonest words.

        A term's score is √(share · weight) · log(lift), from the share of the group that holds it,
        its mean TF-IDF weight there, and that weight divided by its mean in all the documents.
        """
        weights = self.weights[rows]
        columns, places, counts = np.unique(
            weights.indices, return_inverse=True, return_counts=True
        )
        shares = counts / len(rows)
        means = np.bincount(places, weights.data) / len(rows)
        lifts = means / self.overall[columns]
        if len(rows) == self.weights.shape[0]:  # there is nothing to set it apart from
            lifts[:] = np.e
        scores = np.sqrt(shares * means) * np.log(lifts)
        is_character = self.is_character[columns]
        # A character says little unless it is the group's own. A large group allows no high lift.
        is_own = lifts >= min(_CHARACTER_LIFT, 0.7 * self.weights.shape[0] / len(rows))
        words = np.flatnonzero(~is_character & is_own & (counts > 1))
        telling = columns[words[top_rows(scores[words], _TELLING)]]
        meaningful = _shared_characters([self.terms[at] for at in telling.tolist()])
        is_own[is_character] &= np.array(
            [self.terms[at] in meaningful for at in columns[is_character].tolist()], bool
        )
        lists = [
            np.flatnonzero(kind)[top_rows(by[kind], _CANDIDATES)]
            for kind, by in (
                (~is_character, scores),
                (~is_character & (lifts > 0.99), shares),
                (is_character & is_own, scores),
            )
        ]
        best = np.unique(np.concatenate(lists))
        if len(rows) > _LONGEST:  # a word of one document says nothing of so many
            best = best[counts[best] > 1]
        best = best[np.argsort(-scores[best], kind="stable")]
        terms = [self.terms[at] for at in columns[best].tolist()]
        holds = weights[:, columns[best]].T.toarray() > 0
        return _Candidates(
            terms, holds, scores[best].clip(0), is_character[best]
        ).without_fragments()


def _shared_characters(words: list[str]) -> set[str]:
    """Return the characters that give several words their meaning, as 股 does 股市 and 港股."""
    uses = Counter(character for word in words for character in set(simplified(word)))
    return {character for character, count in uses.items() if count >= _SEVERAL} - _MEANINGLESS


def _choose(candidates: _Candidates) -> list[int]:
    """Return the terms of the most telling name that enough documents bear out.

    If the best words fall short, the first two stay, and the rest give way to terms that reach more
    documents. Few Chinese headlines share a word, but many share a character such as 股 or 考.
    """
    scores, shares = candidates.scores, candidates.holds.mean(axis=1)
    of_words = scores * ~candidates.is_character
    names = [_greedy(candidates, of_words, [])]
    for worth in (of_words, scores, shares * (scores > 0), shares):
        if candidates.coverage(names[-1]) >= _ENOUGH:
            break
        names.append(_greedy(candidates, worth, names[0][:_KEPT], is_reaching=True))
    if candidates.coverage(names[-1]) >= _ENOUGH:
        return names[-1]
    return names[1] or names[2] or names[-1]  # a mixed name has no need of characters


def _greedy(
    candidates: _Candidates, worth: np.ndarray, start: list[int], is_reaching: bool = False
) -> list[int]:
    """Return `start` and more terms, each the one worth most among the documents not yet covered.

    A name that `is_reaching` for enough documents may be longer, and have two forms of one word.
    """
    terms, holds = candidates.terms, candidates.holds
    chosen = [*start]
    left = worth.copy()
    left[chosen] = 0
    if not is_reaching and terms:
        counts = holds.sum(axis=1)
        left[(worth < _WEAKEST * worth.max()) | (counts < _RAREST * counts[worth.argmax()])] = 0
    while len(chosen) < (_LONGEST if is_reaching else _USUAL):
        if is_reaching and candidates.coverage(chosen) >= _ENOUGH:
            break
        fresh = holds[:, ~holds[chosen].any(axis=0)].sum(axis=1) / holds.sum(axis=1)
        gains = left * (fresh if is_reaching else _REPEAT + (1 - _REPEAT) * fresh)
        if not gains.any():
            break
        best = int(gains.argmax())
        left[best] = 0
        is_akin = any(_are_akin(terms[best], terms[at]) for at in chosen)
        if not is_akin or (is_reaching and fresh[best] > 0.5):
            chosen.append(best)
    return chosen


def _are_akin(a: str, b: str) -> bool:
    """Return whether two terms are as alike as card and cards, or 考 and 高考."""
    return (a in b or b in a) if HAN.search(a + b) else stem(a) == stem(b) != ""
