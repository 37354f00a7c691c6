"""The senses on a map of one word, as a column of the corpus."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.map.documents import DocumentRequest, place_documents
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.maps.occurrences import MOST_OCCURRENCES, named_senses, nearest_senses, sampled
from explorer.model.networks.pretrained.vectors import vectors_in_context
from explorer.model.project.entries import NETWORK
from explorer.model.text.added_columns import SENSES
from explorer.model.text.search.concordance import hits
from explorer.model.text.search.finding import find


def sense_column(request: DocumentRequest, inputs: Inputs) -> Work[dict[str, Any]]:
    """Return the arguments of `Corpus.with_column` that give each document the word's sense in it.

    Every occurrence counts, and not only those on the map. A document with several takes their
    commonest sense, or of equally common ones the first. One without the word has no value.
    """
    corpus = inputs.corpus
    placed = yield from place_documents(request, inputs)
    assert placed.read is not None
    mapped = placed.read.vectors[request.layer - 1]
    naming = partial(named_senses, placed.documents, request.senses)
    groups, names = yield from uninterruptible(naming, _("Finding the senses"))
    found = find(corpus, request.word)
    senses = np.zeros(len(found), int)
    senses[sampled(len(found))] = groups
    others = np.setdiff1d(np.arange(len(found)), sampled(len(found)))
    for start in range(0, len(others) if len(names) > 1 else 0, MOST_OCCURRENCES):
        some = others[start : start + MOST_OCCURRENCES]
        sentences = [(line.left, line.match, line.right) for line in hits(found[some])]
        reading = vectors_in_context(inputs.network, sentences)
        vectors = yield from relayed(reading, partial(_of_all, start, len(some), len(others)))
        senses[some] = nearest_senses(mapped, groups, vectors[request.layer - 1])
    votes = defaultdict[int, Counter[int]](Counter)
    for document, sense in zip(found.documents.tolist(), senses.tolist(), strict=True):
        votes[document][sense] += 1
    cells = [""] * corpus.documents
    for document, counts in votes.items():
        cells[document] = names[counts.most_common(1)[0][0]]
    methods = _(
        "The {count:,} occurrences of “{word}” were grouped into senses by k-means of their "
        "vectors in layer {layer} of {model}, fitted to {mapped:,} of them. Each document was "
        "given the commonest sense among its own."
    ).format(
        count=len(found),
        word=request.word,
        layer=request.layer,
        model=inputs.names[NETWORK],
        mapped=len(mapped),
    )
    name = corpus.free_column_name(_("sense of {word}").format(word=request.word))
    return {"name": name, "cells": cells, "kind": SENSES, "methods": methods}


def _of_all(done: int, now: int, total: int, progress: Progress) -> list[Progress]:
    return [Progress(progress.stage, (done + now * (progress.fraction or 0)) / total)]
