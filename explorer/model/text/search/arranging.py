"""Putting hits in order, telling their forms apart, and showing where they fall."""

from typing import NamedTuple

import numpy as np

from explorer.model.text.columns import documents_meeting
from explorer.model.text.search.concordance import Occurrences

_LEVELS = 3  # tokens of context, that hits are sorted by
_MOST_FORMS = 300
STRETCHES = 100


def sorted_by_context(found: Occurrences, side: str) -> Occurrences:
    """Return the hits sorted by the tokens to their "left" or "right".

    The nearest token counts first, and tokens are compared in Unicode order.
    """
    corpus = found.corpus
    is_right = side == "right"
    edge = found.ends[is_right]
    places = edge[:, None] + np.arange(1, _LEVELS + 1) * (1 if is_right else -1)
    documents = found.documents[:, None]
    low, high = corpus.document_tokens[documents], corpus.document_tokens[documents + 1]
    ids = np.where(
        (low <= places) & (places < high), corpus.token_ids[places.clip(low, high - 1)], -1
    )
    present, labels = np.unique(ids, return_inverse=True)
    labels = labels.reshape(ids.shape)
    texts = [corpus.types[type_id] if type_id >= 0 else "" for type_id in present.tolist()]
    trims = np.zeros(len(found), int) if found.trims is None else found.trims[:, int(is_right)]
    for at in np.flatnonzero(trims).tolist():  # the rest of the hit's own token is nearer still
        own = corpus.types[corpus.token_ids[edge[at]]]
        labels[at] = [len(texts), *labels[at, :-1]]
        texts.append(own[-trims[at] :] if is_right else own[: trims[at]])
    ranks = np.unique(np.array(texts, "U24"), return_inverse=True)[1]
    return found[np.lexsort(ranks[labels].T[::-1])]


class Forms(NamedTuple):
    names: list[str]  # the commonest first
    counts: list[int]
    of_hits: np.ndarray  # (hits,) an index into those, or past them


def forms_of(found: Occurrences) -> Forms:
    """Return the forms that matched a wildcard, alternatives or a word's aliases, with counts.

    A phrase has no forms.
    """
    if found.trims is not None or found.tokens.shape[1] > 1 or not len(found):
        return Forms([], [], np.zeros(len(found), int))
    corpus = found.corpus
    first, last = found.ends
    kinds = np.zeros(len(found), np.int64)
    for at in range(int((last - first).max()) + 1):
        ids = np.where(first + at <= last, corpus.token_ids[np.minimum(first + at, last)], -1)
        keys = kinds * (len(corpus.types) + 1) + ids
        _keys, examples, kinds, counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
    order = np.argsort(-counts, kind="stable")
    tokens = (corpus.token_ids[first[at] : last[at] + 1] for at in examples[order[:_MOST_FORMS]])
    names = [" ".join(corpus.types[type_id] for type_id in ids) for ids in tokens]
    return Forms(names, counts[order[:_MOST_FORMS]].tolist(), np.argsort(order)[kinds])


def dispersion(found: Occurrences, where: str | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return positions in the corpus, and the number of hits at each.

    The positions are the chapters' numbers, or else the middle of each hundredth of the text.
    `where` is the slice that was searched.
    """
    corpus = found.corpus
    inside = documents_meeting(corpus, where)
    if corpus.document_chapters.any():
        counts = np.bincount(found.documents, minlength=corpus.documents)
        is_chapter = (corpus.document_chapters > 0) & inside
        return corpus.document_chapters[is_chapter], counts[is_chapter]
    stretches = found.tokens[:, 0].astype(np.int64) * STRETCHES // len(corpus.token_ids)
    edges = corpus.document_tokens * STRETCHES // len(corpus.token_ids)
    span = slice(edges[:-1][inside][0], edges[1:][inside][-1] + 1)
    return np.arange(STRETCHES)[span] + 0.5, np.bincount(stretches, minlength=STRETCHES)[span]
