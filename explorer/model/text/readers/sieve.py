"""Applying the Keep only conditions as a source is read.

Documents are numbered whether they are kept or not.
"""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.model.text.added_columns import AddedColumn
from explorer.model.text.corpus import CHAPTER, DOCUMENT, with_built_in
from explorer.model.text.readers.conditions import (
    Condition,
    nothing_meets,
    parse_conditions,
    types_by_column,
)
from explorer.model.text.readers.reading_again import columns_for_keep_only
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Part, Source
from explorer.model.text.tokenizing.documents import Passage
from explorer.model.text.values.typed_column import type_column


class Sieve:
    def __init__(
        self, parts: Sequence[Part], settings: CorpusSettings, unit: str, source: Source
    ) -> None:
        owner = source.name
        self.documents = 0  # so far
        self.chapters = 0
        self.chapter = 0  # of the latest document, if it is one
        where = settings.where
        named = parts if where or settings.column_type else ()
        own = list(dict.fromkeys(name for part in named for name in part.metadata))
        added = columns_for_keep_only(source, settings)
        conditions = parse_conditions(where, [*with_built_in(own, unit), *added], owner)
        stated = types_by_column(settings.column_type, with_built_in(own, unit), owner)
        counted = {CHAPTER, DOCUMENT}.difference(own)
        self._on_documents = [
            (condition.column, condition.test_of_counts())
            for condition in conditions
            if condition.column in counted
        ]
        self._on_documents += [
            (DOCUMENT, _test_of_numbers(condition, added[condition.column]))
            for condition in conditions
            if condition.column in added
        ]
        self.keeps_part = [True] * len(parts)
        # A stated type that fits no cell is refused here, before anything is read.
        for name in dict.fromkeys([*stated, *(condition.column for condition in conditions)]):
            if name in counted or name in added:
                continue
            cells = [p.metadata.get(name, "") if name in own else p.file or p.name for p in parts]
            column = type_column(name, cells, stated.get(name))
            for condition in (candidate for candidate in conditions if candidate.column == name):
                met = condition.cells_meeting(column, cells)
                self.keeps_part = [
                    is_kept and cell in met
                    for is_kept, cell in zip(self.keeps_part, cells, strict=True)
                ]
        if where and not any(self.keeps_part):
            raise nothing_meets(where, owner)

    @property
    def divides_parts(self) -> bool:
        return bool(self._on_documents)

    def keeps(self, part: int, start: Passage) -> bool:
        """Count a document, and return whether it is kept. Call it for every one, in order."""
        self.documents += 1
        self.chapters += start.is_chapter
        self.chapter = self.chapters if start.is_chapter else 0
        if not self._on_documents:
            return self.keeps_part[part]
        counts = {DOCUMENT: self.documents - 1, CHAPTER: self.chapter or np.nan}
        return self.keeps_part[part] and all(
            test(counts[name]) for name, test in self._on_documents
        )


def _test_of_numbers(condition: Condition, column: AddedColumn) -> Callable[[int], bool]:
    """Return a condition on an added column as a test of a document's number."""
    cells = column.cells(np.arange(len(column.codes)))
    met = condition.cells_meeting(column.typed(condition.column), cells)
    return {number for number, cell in enumerate(cells) if cell in met}.__contains__
