"""Corpora where the truth is known: documents dealt to lots at random, with or without a change."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from explorer import model as ws
from explorer.model.text.samples.bundled import SAMPLES


def speeches():
    return ws.run(ws.read_corpus(SAMPLES["sotu"]))


def novel(data):
    settings = ws.CorpusSettings(document="chapter")
    return ws.run(ws.read_corpus(data / "corpora" / "zh-novel.txt.xz", settings))


def dealt(corpus, seed, count=2):
    """With the column `lot`, and each document's lot."""
    lots = np.random.default_rng(seed).permutation(corpus.documents) % count
    edges = pairwise(corpus.document_bytes.tolist())
    records = [
        replace(corpus.records[0], start=start, end=end, metadata={"lot": str(lot)})
        for (start, end), lot in zip(edges, lots, strict=True)
    ]
    return replace(corpus, records=records), lots


def swapped(corpus, lots, pairs):
    """In lot 1, the words of each pair stand in each other's places."""
    other = np.arange(len(corpus.types), dtype=np.int32)
    for pair in pairs:
        ids = list(map(corpus.types.index, pair))
        other[ids] = ids[::-1]
    is_changed = np.repeat(lots, np.diff(corpus.document_tokens))
    return replace(
        corpus, token_ids=np.where(is_changed, other[corpus.token_ids], corpus.token_ids)
    )
