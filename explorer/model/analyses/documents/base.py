"""What the analyses of documents share: how the documents are read, and how they are listed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import LIBRARY, TEXT, Inputs
from explorer.model.analyses.kept_vectors import kept_vectors
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.documents.space import DocumentSpace, document_space, encode_documents
from explorer.model.maps.documents import require_few_enough
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.project.entries import CORPUS, NETWORK, Entry
from explorer.model.results.table import Column, Lazily, Table
from explorer.model.text.columns import column_title
from explorer.model.text.corpus import CHAPTER, DOCUMENT, Corpus
from explorer.model.text.search.browsing import whole_texts

_SHOWN_BYTES = 2400  # of a document in a list


@dataclass(frozen=True, kw_only=True)
class DocumentAnalysis(Analysis):
    """An analysis of the documents' vectors, which leave out the words in `exclude`.

    In a project, `encoder` is the id of the pretrained model that reads the documents. A script
    gives the model itself. Without one, the vectors come from the documents' words.
    """

    uses = (CORPUS, NETWORK)

    encoder: str = ""
    exclude: tuple[str, ...] = ()

    def space(self, inputs: Inputs) -> Work[DocumentSpace]:
        """Return the documents' vectors, which are worked out once for all these analyses."""
        space, _notes = yield from self.read(inputs)
        return space

    def read(self, inputs: Inputs) -> Work[tuple[DocumentSpace, list[str]]]:
        """Return the documents' vectors, and any cautions about the model that read them."""
        require_few_enough(inputs.corpus)
        key = (self.encoder, self.exclude)
        return inputs.memos[TEXT].work("space", key, partial(self._read, inputs))

    def _read(self, inputs: Inputs) -> Work[tuple[DocumentSpace, list[str]]]:
        corpus = inputs.corpus
        network = yield from self._network(inputs)
        if network is None:
            return (yield from document_space(corpus, self.exclude)), []
        key = ("documents", encoder_of(network).fingerprint, *sorted(self.exclude))
        reading = partial(encode_documents, network, corpus, self.exclude)
        encoded, notes = yield from kept_vectors(inputs, self._entry(inputs), key, reading)
        space = yield from document_space(corpus, self.exclude, network, encoded)
        return space, [*network.record.notes, *notes]

    def _entry(self, inputs: Inputs) -> Entry | None:
        return inputs.project.entry(self.encoder) if inputs.project else None

    def _network(self, inputs: Inputs) -> Work[Network | None]:
        if inputs.project is None:
            return inputs.network if NETWORK in inputs.items else None
        if not self.encoder:
            return None
        if (entry := self._entry(inputs)) is None:
            raise WordscopeError(_("The model that read these documents has been deleted."))

        def load() -> Work[Network]:
            return uninterruptible(partial(inputs.load, entry), _("Reading"))

        return (yield from inputs.memos[LIBRARY].work("encoder", entry, load))


def listing(
    corpus: Corpus, documents: Sequence[int] | np.ndarray, title: str, *columns: Column
) -> Table:
    """Return a table of documents: their numbers and texts, `columns`, and the corpus's own.

    The values of the first column are the documents' indices.
    """
    rows = np.asarray(documents, int)
    whole = whole_texts(corpus).get(_("Text"), corpus.document_name)
    numbers = Lazily(corpus.document_label, rows)
    own = [Column(title, Lazily(cell, rows)) for title, cell in cells_of(corpus)]
    return Table(
        title,
        [
            Column(_("Document"), rows, corpus.document_label, exported=numbers),
            Column(
                _("Text"), Lazily(partial(_opening, corpus), rows), exported=Lazily(whole, rows)
            ),
            *columns,
            *own,
        ],
    )


def cells_of(corpus: Corpus) -> list[tuple[str, Callable[[int], str]]]:
    """Return the title of each column but the numbering, and what gives a document's cell in it."""

    def cell(name: str, document: int) -> str:
        if name in corpus.added:
            return corpus.added[name].cells(corpus.document_numbers[[document]])[0]
        return corpus.cell(corpus.records[corpus.document_parts[document]], name)

    names = (n for n in corpus.shown_columns if n in corpus.columns or n not in (CHAPTER, DOCUMENT))
    return [(column_title(name), partial(cell, name)) for name in names]


def _opening(corpus: Corpus, document: int) -> str:
    """Return a document's text, or its start if it is too long for a list."""
    start, end = corpus.document_bytes[document : document + 2].tolist()
    text = corpus.text_between(start, min(end, start + _SHOWN_BYTES)).strip()
    return text + "…" if end - start > _SHOWN_BYTES else text
