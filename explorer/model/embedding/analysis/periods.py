"""A corpus divided into periods or groups, and the units that a test shuffles among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.counts.passages import N_PASSAGES, cut_into_passages, effective_documents
from explorer.model.counts.slices import Size, document_lengths
from explorer.model.text.columns import conditions_on, divided, documents_meeting
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.conditions import short_name

MOST_PERIODS = 12
_PASSAGE_TOKENS = (100, 2000)  # the least and the most that a passage is meant to hold


class Units(NamedTuple):
    """The stretches of text that count as independent: documents, or else passages of them."""

    edges: np.ndarray  # (units + 1,) offsets into the corpus's tokens
    periods: np.ndarray  # (units,) the index of each one's period, or −1
    passages: int  # how many units the periods hold if any document was cut, or else 0


def conditions_by(corpus: Corpus, by: str, count: int) -> list[str]:
    """Return the conditions of so many periods of a column, or of its largest groups."""
    _require_count(count)
    return divided(corpus, by, count)


def document_periods(corpus: Corpus, conditions: Sequence[str]) -> np.ndarray:
    """Return the index of each document's period, or −1 for a document that is in none."""
    _require_count(len(conditions))
    periods = np.full(corpus.documents, -1)
    for at, condition in enumerate(conditions):
        meets = documents_meeting(corpus, condition)
        if (other := periods[meets].max()) >= 0:
            message = _("Some documents meet both “{one}” and “{other}”. Make them part.")
            raise WordscopeError(message.format(one=conditions[other], other=condition))
        periods[meets] = at
    return periods


def period_sizes(corpus: Corpus, conditions: Sequence[str]) -> list[Size]:
    """Return each period's short name, with its numbers of documents and tokens."""
    periods = document_periods(corpus, conditions)
    lengths = document_lengths(corpus)
    names = [short_name(conditions_on(corpus, condition)) for condition in conditions]
    return [
        Size(name, int((periods == at).sum()), int(lengths[periods == at].sum()))
        for at, name in enumerate(names)
    ]


def units_of(corpus: Corpus, conditions: Sequence[str], fewest: int) -> Units:
    """Return the documents, or passages if a period has under `fewest` of them.

    So too if a few hold most of its text, and leave it under half as many effective documents.
    All periods are cut alike, since a shuffle must exchange like for like.
    """
    periods = document_periods(corpus, conditions)
    edges = corpus.document_tokens
    lengths = [np.diff(edges)[periods == at] for at in range(len(conditions))]
    if all(min(len(own), 2 * effective_documents(own)) >= fewest for own in lengths):
        return Units(edges, periods, 0)
    length = np.clip(min(map(np.sum, lengths)) // N_PASSAGES, *_PASSAGE_TOKENS)
    edges, documents = cut_into_passages(edges, int(length))
    count = int((periods[documents] >= 0).sum())
    return Units(edges, periods[documents], count if count > (periods >= 0).sum() else 0)


def size_lines(periods: Sequence[Size], left_out: int) -> list[str]:
    """Return a line for each period's size, and one for any documents that are in none."""
    rest = _("Documents in none of these: {count:,}").format(count=left_out)
    return [*map(str, periods), *([rest] if left_out else [])]


def passage_note(passages: int) -> str:
    """Return the sentence which says that passages were the unit, or "" if there were none."""
    note = _(
        "The documents are few, so the test compares {count:,} passages cut from them. It speaks "
        "of these texts, and not of others like them."
    )
    return note.format(count=passages) if passages else ""


def _require_count(count: int) -> None:
    if not 2 <= count <= MOST_PERIODS:
        message = _("Compare from 2 to {most} periods or groups (--periods).")
        raise WordscopeError(message.format(most=MOST_PERIODS))
