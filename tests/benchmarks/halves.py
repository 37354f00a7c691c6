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
        replace(corpus.records[0], start=start, end=end, position=at, metadata={"lot": str(lot)})
        for at, ((start, end), lot) in enumerate(zip(edges, lots, strict=True))
    ]
    return replace(corpus, records=records), lots


def joined(corpus, lots):
    """Each lot as one long document, whose number is the lot's."""
    ordered = corpus.of_documents(corpus.document_tokens, np.argsort(lots, kind="stable"))
    edges = ordered.document_tokens[np.append(0, np.bincount(lots).cumsum())]
    numbers = np.arange(len(edges) - 1)
    return replace(ordered, document_tokens=edges, document_lines=numbers, document_numbers=numbers)


def swapped(corpus, lots, pairs, share=1):
    """In lot 1, the words of each pair take each other's places, or this share of them."""
    other = np.arange(len(corpus.types), dtype=np.int32)
    for pair in pairs:
        ids = list(map(corpus.types.index, pair))
        other[ids] = ids[::-1]
    is_changed = np.repeat(lots, np.diff(corpus.document_tokens))
    is_changed = is_changed & (np.random.default_rng(0).random(len(is_changed)) < share)
    return replace(
        corpus, token_ids=np.where(is_changed, other[corpus.token_ids], corpus.token_ids)
    )
