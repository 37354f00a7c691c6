"""A person's labels, how each document came to be labelled, and the column that keeps both."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.text.added_columns import LABELS, AddedColumn
from explorer.model.text.columns import labels_in
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.tables.columns import find_column

DIGITS = "1234567890"


class Offer(NamedTuple):
    """A document to be labelled. Only one that was drawn at random can test the classifier."""

    document: int
    is_random: bool = False


@dataclass(frozen=True, eq=False)
class Labels:
    """The labels in a column of the table, if any, and those given since.

    The table is never changed. Documents are recorded by their numbers, which Keep only preserves.
    """

    corpus: Corpus
    start: str  # the table's column, or ""
    given: np.ndarray  # (documents,) its cells, as objects
    own: Mapping[int, str] = field(default_factory=dict)  # the newest last
    random: frozenset[int] = frozenset()  # drawn at random, and then labelled or skipped
    skipped: frozenset[int] = frozenset()
    last_keys: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: Corpus, column: str = "") -> "Labels":
        """Return the labels that start from a column, or with "" from nothing.

        The name of a column of one's own labels stands for the column that they started from.
        """
        start = column and find_column(corpus.all_columns, column, corpus.name, "--label-column")
        start = starts_in(corpus).get(start, start)
        given = labels_in(corpus, start) if start else [""] * corpus.documents
        labels = cls(corpus, start, np.array(given, object))
        if (saved := corpus.added.get(labels.name)) is None:
            return labels
        record = saved.settings
        numbers = np.flatnonzero(saved.codes >= 0)
        cells = dict(zip(numbers.tolist(), saved.cells(numbers), strict=True))
        own = {number: cells[number] for number in record.get("order", ()) if number in cells}
        random, skipped = (frozenset(record.get(name, ())) for name in ("random", "skipped"))
        keys = record.get("keys", {})
        return replace(labels, own=own | cells, random=random, skipped=skipped, last_keys=keys)

    @property
    def stem(self) -> str:
        """What the names of its columns start with."""
        return self.start or "my_label"

    @cached_property
    def name(self) -> str:
        """The name of the added column that holds the labels given here."""
        saved = {start: name for name, start in starts_in(self.corpus).items()}
        wanted = f"{self.start}_mine" if self.start else self.stem
        return saved.get(self.start) or self.corpus.free_column_name(wanted)

    @cached_property
    def cells(self) -> np.ndarray:
        """Each document's label, or "", as (documents,) objects."""
        return self._over(self.given)

    @cached_property
    def labelled(self) -> np.ndarray:
        """The indices of the documents that have a label, rising."""
        return np.flatnonzero(self.cells != "")

    @cached_property
    def is_random(self) -> np.ndarray:
        """Which documents may be tested on: those drawn at random, and those the table labels."""
        return self.among(self.random) | (self.given != "")

    @cached_property
    def classes(self) -> list[str]:
        """The labels in use, in natural order."""
        return list(AddedColumn.of(self.cells[self.labelled], "", "", None).values)

    @cached_property
    def keys(self) -> dict[str, str]:
        """The label that each digit gives. A label keeps its digit when others come and go.

        A digit belongs to the label that starts with it, and to none if several do. The others go
        to the commonest labels.
        """
        starting = {key: [c for c in self.classes if c[0] == key] for key in DIGITS}
        keys = {key: labels[0] for key, labels in starting.items() if len(labels) == 1}
        free = [key for key in DIGITS if not starting[key]]
        waiting = [label for label in self.classes if label not in keys.values()]
        kept = {key: self.last_keys[key] for key in free if self.last_keys.get(key) in waiting}
        waiting = [label for label in waiting if label not in kept.values()]
        free = [key for key in free if key not in kept]
        counts = Counter(self.cells[self.labelled])
        commonest = sorted(waiting, key=counts.__getitem__, reverse=True)[: len(free)]
        keys |= kept | dict(zip(free, (c for c in waiting if c in commonest), strict=False))
        return {key: keys[key] for key in DIGITS if key in keys}

    @cached_property
    def fingerprint(self) -> str:
        """What changes whenever a classifier would have to learn again."""
        record = [self.start, sorted(self.own.items()), sorted(self.random & self.own.keys())]
        return hashlib.sha256(json.dumps(record).encode()).hexdigest()[:16]

    @property
    def newest_first(self) -> np.ndarray:
        """The indices of the labelled documents: those labelled here, and then the table's."""
        own = self._indices()[0][::-1]
        return np.concatenate([own, np.setdiff1d(self.labelled, own)])

    @property
    def column(self) -> dict[str, Any]:
        """The arguments of `Corpus.with_column` that save these labels."""
        record = {
            "start": self.start,
            "order": list(self.own),
            "random": sorted(self.random),
            "skipped": sorted(self.skipped),
            "keys": self.keys,
        }
        return {
            "name": self.name,
            "cells": self._over(np.full(len(self.given), "", object)).tolist(),
            "kind": LABELS,
            "methods": _("The documents were read and labelled one by one."),
            "settings": record,
        }

    def among(self, numbers: frozenset[int] | Mapping[int, str]) -> np.ndarray:
        """Return which documents have one of these numbers, as (documents,) bools."""
        return np.isin(self.corpus.document_numbers, list(numbers))

    def with_label(self, offer: Offer, label: str) -> "Labels":
        """Return these labels with one more, or with "" without the one that was given here."""
        number = int(self.corpus.document_numbers[offer.document])
        own = {other: cell for other, cell in self.own.items() if other != number}
        return replace(
            self,
            own=own | {number: label} if label else own,
            random=self.random | {number} if offer.is_random else self.random,
            skipped=self.skipped - {number} if label else self.skipped | {number},
            last_keys=self.keys,
        )

    def skipping(self, offer: Offer) -> "Labels":
        """Return these labels with a document that is not to be offered again."""
        return self if self.cells[offer.document] else self.with_label(offer, "")

    def _indices(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the indices and own labels of the documents that Keep only has not set aside."""
        numbers = np.fromiter(self.own, int)
        is_kept = np.isin(numbers, self.corpus.document_numbers)
        indices = np.searchsorted(self.corpus.document_numbers, numbers[is_kept])
        return indices, np.array(list(self.own.values()), object)[is_kept]

    def _over(self, cells: np.ndarray) -> np.ndarray:
        indices, labels = self._indices()
        cells = cells.copy()
        cells[indices] = labels
        return cells


def starts_in(corpus: Corpus) -> dict[str, str]:
    """Return the column that each column of one's own labels started from, by its name."""
    records = {name: own.settings for name, own in corpus.added.items() if own.kind == LABELS}
    return {name: record["start"] for name, record in records.items() if "start" in record}
