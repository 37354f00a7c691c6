"""Labelling the documents of new files with a trained classifier."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.networks.training.preparation import split_all
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.settings import CorpusSettings


class Labelled(NamedTuple):
    corpus: Corpus
    texts: list[str]
    labels: list[str]  # empty for a text of which the network knows no token
    confidences: np.ndarray


def label_files(network: Network, paths: list[Path]) -> Work[Labelled]:
    """Return the classifier's label and confidence for each document of the files.

    The files are read like any corpus, and long texts are truncated as they were in training.
    """
    corpus = yield from read_corpus(Files(tuple(paths)), CorpusSettings(tokenizer="whitespace"))
    require_torch()
    from explorer.model.networks.forward import final_logits, surest

    texts = list(map(corpus.document_text, range(corpus.documents)))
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
    return Labelled(corpus, texts, [labels.get(at, "") for at in range(len(texts))], confidences)
