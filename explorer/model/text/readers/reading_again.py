"""Taking a corpus's added columns along when its text is read again."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.added_columns import AddedColumn
from explorer.model.text.corpus import Corpus
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source


def columns_for_keep_only(source: Source, settings: CorpusSettings) -> Mapping[str, AddedColumn]:
    """Return the added columns by which Keep only chooses, numbered as the new reading will be."""
    if not (isinstance(source, Corpus) and (used := source.added_in(settings.where))):
        return {}
    if not _is_cut_alike(source, settings):
        message = _(
            "Keep only uses the column “{name}”, which is of the documents as they are cut now. "
            "Clear that condition to cut them otherwise."
        )
        raise WordscopeError(message.format(name=used[0]))
    return {name: _renumbered(source, source.added[name]) for name in used}


def with_columns_of(earlier: Source, corpus: Corpus) -> Corpus:
    """Return a corpus with the added columns of its source, if the two have the same documents."""
    if not isinstance(earlier, Corpus):
        return corpus
    # Every cut lies between the one into lines and the one into files. So if either of these gives
    # as many documents as another cut, it gives the same ones.
    is_nested = not {"line", "file"}.isdisjoint([earlier.document_unit, corpus.document_unit])
    present = earlier.totals[0] if earlier.filtered_out else earlier.documents
    if present != corpus.totals[0] or not (is_nested or _is_cut_alike(earlier, corpus.settings)):
        return corpus
    added = {name: _renumbered(earlier, column) for name, column in earlier.added.items()}
    return corpus.with_added(added)


def _is_cut_alike(corpus: Corpus, settings: CorpusSettings) -> bool:
    unit = settings.document_unit(corpus.usual_document)
    return (unit, settings.heading) == (corpus.document_unit, corpus.settings.heading)


def _renumbered(corpus: Corpus, column: AddedColumn) -> AddedColumn:
    """Return the column without the gaps that packing leaves where it drops documents."""
    if corpus.filtered_out or corpus.documents == corpus.totals[0]:
        return column
    if not column.is_computed:  # the settings of labels name documents by their old numbers
        column = replace(column, settings={})
    return column.moved(corpus.document_numbers, np.arange(corpus.documents), corpus.documents)
