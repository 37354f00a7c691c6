"""A corpus as the table that it came from, with the columns that have been added since."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from explorer.model.results.table import Column, Lazily, Table
from explorer.model.text.corpus import DOCUMENT, FILE, TEXT, Corpus, PartRecord
from explorer.model.text.search.browsing import whole_texts
from explorer.model.text.sources import SourceRow


class _Row(NamedTuple):
    cells: Mapping[str, str]  # those that its records do not hold as they were written
    records: Sequence[PartRecord] = ()  # none, if it has no text
    number: int = -1  # of its document


def document_table(corpus: Corpus) -> Table:
    """Return the person's table as it was written, and then the added columns.

    It has every row, even one without text or set aside by Keep only, so it lines up with their
    sheet. If the documents are no rows of a table, it lists each with its number, file and text.
    """
    parts = {record.position for record in corpus.records + corpus.filtered_out}
    are_rows = corpus.document_unit == "file" or corpus.totals[0] == len(parts)
    columns = _of_rows(corpus) if corpus.text_column and are_rows else _of_documents(corpus)
    return Table(corpus.name, columns)


def _of_documents(corpus: Corpus) -> list[Column]:
    names = [name for name in corpus.all_columns if name not in corpus.added]
    names.sort(key=lambda name: (name != DOCUMENT, name != FILE))
    columns = [Column(name, corpus.column(name)) for name in names]
    columns += [
        Column(corpus.text_column or TEXT, Lazily(text, np.arange(corpus.documents)))
        for text in whole_texts(corpus).values()
    ]
    return [*columns, *(Column(name, corpus.column(name)) for name in corpus.added)]


def _of_rows(corpus: Corpus) -> list[Column]:
    rows, repeats = _rows(corpus)
    order = np.repeat(np.arange(len(rows)), repeats)

    def cell(name: str, at: int) -> str:
        cells, records, _number = rows[at]
        if name in cells or not records:
            return cells.get(name, "")
        if name == corpus.text_column and name not in records[0].metadata:
            return "".join(corpus.text_between(piece.start, piece.end) for piece in records).strip()
        return corpus.cell(records[0], name)

    # A corpus that an earlier release saved has no header.
    names = [*corpus.header, *corpus.columns, corpus.text_column or TEXT]
    names += [FILE] if FILE in corpus.shown_columns else []
    columns = [Column(name, Lazily(partial(cell, name), order)) for name in dict.fromkeys(names)]
    numbers = np.array([row.number for row in rows])[order]
    for name, added in corpus.added.items():
        cells = np.array(added.cells(numbers), object)
        columns.append(Column(name, np.where(numbers < 0, "", cells).tolist()))
    return columns


def _rows(corpus: Corpus) -> tuple[list[_Row], list[int]]:
    """Return the table's rows, and how often each stands, since blank ones may be a million."""
    kept = (corpus.records[at].position for at in corpus.document_parts.tolist())
    numbers = dict(zip(kept, corpus.document_numbers.tolist(), strict=True))
    every = sorted(corpus.records + corpus.filtered_out, key=attrgetter("position", "piece"))
    rows, repeats = [], []
    following = 0  # the number of the next document
    for position, group in groupby(every, attrgetter("position")):
        records = list(group)
        number = numbers.get(position, -1)
        texts = (corpus.text_between(piece.start, piece.end) for piece in records)
        if number < 0 and "".join(texts).replace("\ufeff", "").strip():  # it was set aside
            number = following
        following = max(following, number + 1)
        for written in records[0].rows or [SourceRow({})]:
            own = _Row(written.cells, records, number) if written.has_text else _Row(written.cells)
            rows += [_Row({}), own]
            repeats += [written.blank_above, 1]
    return rows, repeats
