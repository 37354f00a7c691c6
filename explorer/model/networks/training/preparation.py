"""Preparing to build a network: its memory check, input vectors, label column and tokens."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.compute.devices import require_memory
from explorer.model.embedding.vectors import Vectors
from explorer.model.networks.architectures.registry import ARCHITECTURES
from explorer.model.networks.data.dataset import Dataset
from explorer.model.networks.data.vocabulary import TokenVocabulary
from explorer.model.text.columns import labels_in
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.tables.columns import Columns, find_column, guess_label_column
from explorer.model.text.readers.tables.names import ABOUT, LABEL, ends_in
from explorer.model.text.values.notation import key

_COPIES = 7  # of each weight: itself, its gradient, Adam's two, the best so far, and two in passing
_LIBRARY_BYTES = 150 * 2**20  # what torch allocates at its first step
_CODES = {"code", "coding", "theme", "annotation", "tag", "编码", "主题", "标注"}
_REMARKS = {"note", "memo", "remark", "comment", "flag", "备注", "说明"}


def bytes_needed(settings: Any, dataset: Dataset) -> int:
    """Return the host memory that training needs. A GPU raises its own error if it runs out."""
    weights, activations = ARCHITECTURES[settings.architecture].footprint(settings, dataset)
    on_host = activations if settings.device == "cpu" else 0
    return _LIBRARY_BYTES + 4 * (_COPIES * weights + on_host)


def require_room(settings: Any, dataset: Dataset) -> None:
    remedy = _("Use fewer units, a smaller batch, shorter texts or a smaller vocabulary.")
    require_memory(bytes_needed(settings, dataset), _("This network"), remedy)


def with_input_size(settings: Any, vectors: Vectors) -> Any:
    most = settings.options()["dim"].within(vectors.dim)
    if vectors.dim > most:
        message = _("These vectors have {dim:,} dimensions, and a network takes at most {most:,}.")
        raise WordscopeError(message.format(dim=vectors.dim, most=most))
    return replace(settings, **{"hidden" if settings.is_transformer else "dim": vectors.dim})


def input_vectors(vectors: Vectors | None, dataset: Dataset, seed: int) -> np.ndarray | None:
    """Return the given vectors in the order of the network's tokens.

    A token that has no vector starts from a small random one.
    """
    if vectors is None:
        return None
    rows = [vectors.lexicon.find(token) for token in dataset.source.tokens]
    known = [at for at, row in enumerate(rows) if row is not None]
    if not known:
        message = _(
            "These vectors have none of the corpus's tokens. Choose vectors of its language."
        )
        raise WordscopeError(message)
    given = vectors.matrix[[row for row in rows if row is not None]]
    matrix = np.random.default_rng(seed).normal(0, given.std() / 4, (len(rows), vectors.dim))
    matrix[known] = given
    note = _("{known:,} of {tokens:,} tokens started from the given vectors.")
    dataset.notes.append(note.format(known=len(known), tokens=len(rows)))
    return matrix.astype(np.float32)


def answer_column(corpus: Corpus, wanted: str | None, as_text: bool) -> str:
    if wanted := wanted or corpus.settings.label_column:
        return find_column(corpus.all_columns, wanted, corpus.name, "--label-column")
    cells_in = Corpus.column if as_text else labels_in
    columns: Columns = {name: cells_in(corpus, name) for name in corpus.columns}
    if not as_text:
        columns = _being_coded(columns) or columns
    if not (columns or as_text):
        columns = {name: corpus.column(name) for name in corpus.added}
    if (found := guess_label_column(columns, as_text)) is None:
        message = _(
            "{name} has only text, and this task needs a second column beside it. "
            "Open a table, with tabs or commas between its columns. If it is one, give the number "
            "of its text column (--text-column)."
        )
        raise WordscopeError(message.format(name=corpus.name))
    return found


def _being_coded(columns: Columns) -> Columns:
    """Return the columns that a person seems to be coding: they label some rows, and not all.

    A column that the sheet came with is full, or nearly. It stays the choice if it is called
    "label", or if it has another name of a label and the partly filled column has none.
    """
    named = {}
    unnamed = {}
    for name, values in columns.items():
        filled = [value for value in values if value]
        kinds = len(set(filled))
        is_unfinished = not any(values[-max(len(values) // 20, 5) :])
        if ends_in(name, LABEL | _CODES):
            if filled and (is_unfinished or len(filled) < 0.9 * len(values)):
                named[name] = values
        elif ends_in(name, ABOUT | _REMARKS) or len(filled) < 10:
            continue
        elif 2 <= kinds <= len(filled) // 2 and (is_unfinished or 2 * len(filled) <= len(values)):
            unnamed[name] = values
    rivals = {key(name) for name, values in columns.items() if name not in named and any(values)}
    if rivals & {"label", "标签"}:
        return {}
    return named or ({} if rivals & LABEL else unnamed)


def columns_note(corpus: Corpus, column: str, as_text: bool) -> list[str]:
    if corpus.text_column is None:
        return [_("The labels are the files' folders.")] if column == "folder" else []
    message = (
        _(
            "Sources are from the column “{text}” (--text-column), "
            "and targets from “{answer}” (--label-column)."
        )
        if as_text
        else _(
            "Texts are from the column “{text}” (--text-column), "
            "and labels from “{answer}” (--label-column)."
        )
    )
    return [message.format(text=corpus.text_column, answer=column)]


def answered_rows(corpus: Corpus, cells: list[str]) -> Work[tuple[list[str], list[str], int]]:
    """Return the texts with an answer in `cells`, those answers, and how many rows lack either."""
    texts = []
    answers = []
    ticker = Ticker()
    for document, answer in enumerate(cells):
        if answer:
            texts.append(corpus.document_text(document))
            answers.append(answer)
        if ticker.due():
            yield Progress(_("Preparing"), document / corpus.documents)
    return texts, answers, corpus.empty_rows + corpus.documents - len(texts)


def split_all(
    vocabulary: TokenVocabulary, texts: Sequence[str], most: int
) -> Work[list[list[str]]]:
    """Return each text's first `most` tokens, and one more if it is longer."""
    found = []
    ticker = Ticker()
    for text in texts:
        found.append(vocabulary.split(text[: 40 * most])[: most + 1])
        if ticker.due():
            yield Progress(_("Cutting into tokens"), len(found) / len(texts))
    return found
