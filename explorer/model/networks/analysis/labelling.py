"""Labelling the documents of a corpus, or of new files, with a trained classifier."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.networks.trace import most_tokens
from explorer.model.networks.training.preparation import split_all
from explorer.model.text.added_columns import PREDICTIONS
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.settings import CorpusSettings

_LONGEST_TOKEN = 40  # characters


class Labelled(NamedTuple):
    corpus: Corpus
    texts: list[str]
    labels: list[str]  # empty for a text of which the network knows no token
    confidences: np.ndarray
    note: str = ""  # on the texts that were too long for a pretrained model


def label_files(network: Network, paths: list[Path]) -> Work[Labelled]:
    """Return the classifier's label and confidence for each document of the files.

    The files are read like any corpus.
    """
    corpus = yield from read_corpus(Files(tuple(paths)), CorpusSettings(tokenizer="whitespace"))
    return (yield from label_corpus(network, corpus))


def prediction_column(network: Network, name: str, corpus: Corpus) -> Work[dict[str, Any]]:
    """Return the arguments of `Corpus.with_column` that add a named classifier's predictions."""
    found = yield from label_corpus(network, corpus)
    methods = _("The labels were predicted by “{name}”.").format(name=name)
    if network.record.corpus_hash == corpus.text_hash:
        methods += " " + _("It learnt from these documents, so agreement with them flatters it.")
    methods = f"{methods} {found.note}".strip()
    wanted = _("{column} by network").format(column=network.label_column or _("label"))
    column = corpus.free_column_name(wanted)
    return {"name": column, "cells": found.labels, "kind": PREDICTIONS, "methods": methods}


def label_corpus(network: Network, corpus: Corpus) -> Work[Labelled]:
    """Return each document's label and confidence. Long texts are truncated as in training."""
    require_torch()
    from explorer.model.networks.forward import final_logits, surest

    texts = list(map(corpus.document_text, range(corpus.documents)))
    note = ""
    if isinstance(network.source, Pieces):
        inputs, known, note = yield from _as_pieces(network.source, texts, most_tokens(network))
    else:
        longest = network.record.settings.get("length") or 5000
        tokens = yield from split_all(network.source, texts, longest)
        inputs = [network.source.encode_typed(text_tokens[:longest]) for text_tokens in tokens]
        known = [at for at, ids in enumerate(inputs) if (ids != UNKNOWN).any()]
    if not known:
        message = _("The network knows no token of {name}. Choose text in its language.")
        raise WordscopeError(message.format(name=corpus.name))
    runner = architecture_of(network).runner(network)
    chosen, sure = surest(
        (yield from final_logits(runner, Ragged.of([inputs[at] for at in known])))
    )
    labels = dict(
        zip(known, (network.target.tokens[label_id] for label_id in chosen.tolist()), strict=True)
    )
    confidences = np.zeros(len(texts))
    confidences[known] = sure
    cells = [labels.get(at, "") for at in range(len(texts))]
    return Labelled(corpus, texts, cells, confidences, note)


def _as_pieces(
    pieces: Pieces, texts: list[str], longest: int
) -> Work[tuple[list[np.ndarray], list[int], str]]:
    """Return each text's ids, which texts have a known token, and a note on any that were cut."""
    inputs, known, cut = [], [], 0
    unread = [pieces.unknown, *pieces.encodings([""])[0].ids]  # with those around every text
    for at, text in enumerate(texts):
        if at % 50 == 0:
            yield Progress(_("Cutting into tokens"), at / len(texts))
        ids = pieces.read(text[: _LONGEST_TOKEN * longest])[1]
        cut += len(ids) > longest
        inputs.append(pieces.truncated(ids, longest))
        if set(inputs[-1].tolist()).difference(unread):
            known.append(at)
    note = _("Texts of which only the first {length:,} tokens were read: {count:,}.")
    return inputs, known, note.format(length=longest, count=cut) if cut else ""
