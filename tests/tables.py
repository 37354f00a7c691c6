"""Corpora that are given by their columns."""

from explorer.model import read_corpus, run
from explorer.model.text.sources import Contents, text_part


class _Columns:
    name = "table"
    paths = ()

    def __init__(self, columns):
        self.columns = columns

    def contents(self, settings):
        rows = zip(*self.columns.values(), strict=True)
        cells = (dict(zip(self.columns, map(str, row), strict=True)) for row in rows)
        parts = [text_part(str(at), f"row {at}\n", row) for at, row in enumerate(cells)]
        return Contents(parts, "file")


def corpus_with(**columns):
    return run(read_corpus(_Columns(columns)))
