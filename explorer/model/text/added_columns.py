"""Columns that Wordscope adds to a corpus: topics, labels, predictions and a word's senses."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.model.text.values.typed_column import (
    CATEGORY,
    NUMBER,
    Groups,
    TypedColumn,
    type_column,
)

TOPICS, LABELS, PREDICTIONS, SENSES = "topics", "labels", "predictions", "senses"
_COMPUTED = (TOPICS, PREDICTIONS, SENSES)


@dataclass(frozen=True, eq=False)
class AddedColumn:
    """A category for each document, by the document's number, and how they were arrived at."""

    codes: np.ndarray  # (documents, with those set aside,) int32 indices into `values`, or −1
    values: Sequence[str]  # in natural order; each is some document's, and none is ""
    kind: str = ""
    methods: str = ""  # a sentence or two for a paper
    settings: Mapping[str, Any] = field(default_factory=dict)  # JSON, for whoever made it

    @classmethod
    def of(
        cls, cells: Sequence[str], kind: str, methods: str, settings: Mapping[str, Any] | None
    ) -> "AddedColumn":
        """Return the column that has these cells, where "" stands for no value."""
        values = sorted(map(str, set(cells) - {""}), key=_natural_order)
        code_of = {value: code for code, value in enumerate(values)} | {"": -1}
        codes = np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells))
        # By way of JSON, the settings are the same before and after saving.
        return cls(codes, values, kind, methods, json.loads(json.dumps(settings or {})))

    @property
    def is_computed(self) -> bool:
        """Whether one run of a method gave all its values, so that another's cannot join them."""
        return self.kind in _COMPUTED

    @property
    def checksum(self) -> str:
        """A hash of its cells, by which a result knows whether it still rests on them."""
        return hashlib.sha256(self.codes.tobytes() + json.dumps(self.values).encode()).hexdigest()

    def cells(self, numbers: np.ndarray) -> list[str]:
        """Return the value of each document with one of these numbers, or "" if it has none."""
        return np.array([*self.values, ""], object)[self.codes[numbers]].tolist()

    def typed(self, name: str) -> TypedColumn:
        """Return it as categories, whatever its values look like, unless its settings say not."""
        if self.settings.get("type") == NUMBER:
            column = type_column(name, self.values, f"{NUMBER}-point")
            return replace(column, missing=int((self.codes < 0).sum()))
        values = {value: value for value in self.values}
        return TypedColumn(name, CATEGORY, values, int((self.codes < 0).sum()), is_exact=True)

    def groups(self, numbers: np.ndarray) -> Groups:
        """Return the documents with these numbers, grouped by their values."""
        own = self._with(self.codes[numbers], self.values)
        return Groups(list(own.values), own.codes.astype(int) % (len(own.values) + 1), None)

    def goes_beyond(self, numbers: np.ndarray) -> bool:
        """Return whether any document but those with these numbers has a value."""
        has_value = self.codes >= 0
        return len(numbers) < len(has_value) and has_value[numbers].sum() < has_value.sum()

    def equals(self, other: "AddedColumn") -> bool:
        facts = ("values", "kind", "methods", "settings")
        return all(getattr(self, fact) == getattr(other, fact) for fact in facts) and (
            np.array_equal(self.codes, other.codes)
        )

    def moved(self, before: np.ndarray, after: np.ndarray, total: int) -> "AddedColumn":
        """Return a column of `total` documents, of which those `after` have the values `before`."""
        codes = np.full(total, -1, np.int32)
        codes[after] = self.codes[before]
        return self._with(codes, self.values)

    def over(self, earlier: "AddedColumn", numbers: np.ndarray) -> "AddedColumn":
        """Return this column for the documents with these numbers, and the earlier for the rest."""
        values = sorted({*self.values, *earlier.values}, key=_natural_order)
        code_of = {value: code for code, value in enumerate(values)}
        own, codes = (
            np.array([*map(code_of.__getitem__, column.values), -1], np.int32)[column.codes]
            for column in (self, earlier)
        )
        codes[numbers] = own[numbers]
        return self._with(codes, values)

    def _with(self, codes: np.ndarray, values: Sequence[str]) -> "AddedColumn":
        """Return the column with these codes, and only those of the values that they use."""
        used = np.flatnonzero(np.bincount(codes + 1, minlength=len(values) + 1)[1:])
        new_codes = np.full(len(values) + 1, -1, np.int32)
        new_codes[used] = np.arange(len(used))
        return replace(self, codes=new_codes[codes], values=[values[at] for at in used.tolist()])


def _natural_order(value: str) -> tuple[list[int | str], str]:
    """Return a sort key by which topic 2 comes before topic 10."""
    pieces = re.split(r"([0-9]{1,18})", value.casefold())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], value
