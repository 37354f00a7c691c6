"""The word2vec kernel's random draws, made again."""

import numpy as np

from explorer.model.compute.kernel_random import random_bits
from explorer.model.embedding.methods.word2vec import spans


def windows_drawn(corpus, settings):
    """(words around, word in the middle, noise words), for the first epoch of a single span."""
    window = settings.window
    negatives = settings.negatives
    text = spans.text_of(corpus, 0)
    key = np.uint64(random_bits(~spans.plan_epoch(settings, 1, 0).key, 0))
    words = text.types[corpus.token_ids, 0]
    documents = np.repeat(range(corpus.documents), np.diff(corpus.document_tokens))
    found = []
    for middle, o in enumerate(words):
        first, *others = (
            random_bits(key, middle * (negatives + 1) + k) for k in range(negatives + 1)
        )
        reach = 1 + ((first >> 32) * window >> 32)
        drawn = [((bits >> 32) * len(text.noise) >> 32, bits % 2**30) for bits in others]
        noise = [n if chance < text.noise[n, 0] else text.noise[n, 1] for n, chance in drawn]
        apart = np.abs(np.arange(len(words)) - middle)
        is_paired = (apart > 0) & (apart <= reach) & (documents == documents[middle])
        found.append((words[is_paired].tolist(), o, noise))
    return found
