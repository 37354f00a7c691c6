"""The logit lens: what a transformer would predict, if it stopped after each layer."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.trace import Trace, softmax

_CANDIDATES = 8


class Lens(NamedTuple):
    best: list[str]  # the likeliest token after each layer
    chances: np.ndarray  # (layers,) the probabilities of those tokens
    candidates: list[str]  # the likeliest tokens after the last layer
    probabilities: np.ndarray  # (layers, candidates)


def lens_of(trace: Trace, step: int) -> Lens:
    layers = trace.tracks[trace.output_stack].layers
    found = softmax(trace.logits_of(np.stack([layer["readout"][step] for layer in layers])))
    last = top_rows(found[-1], _CANDIDATES)
    tokens = trace.network.target.tokens
    best, candidates = (
        [shown(tokens[token_id]) for token_id in ids] for ids in (found.argmax(axis=1), last)
    )
    return Lens(best, found.max(axis=1), candidates, found[:, last])
