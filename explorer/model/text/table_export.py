"""A corpus as the table that it came from, with the columns that have been added since."""

import numpy as np

from explorer.model.results.table import Column, Lazily, Table
from explorer.model.text.corpus import Corpus


def document_table(corpus: Corpus) -> Table:
    """Return the person's table: their columns and their text, and then the added columns."""
    columns = [Column(name, corpus.column(name)) for name in corpus.columns]
    texts = Lazily(corpus.document_text, np.arange(corpus.documents))
    columns.append(Column(corpus.text_column or "text", texts))
    columns += [Column(name, corpus.column(name)) for name in corpus.added]
    return Table(corpus.name, columns)
