"""The logit lens: what a transformer would predict, if it stopped after each layer."""

from typing import NamedTuple

import numpy as np

from explorer.model.base.ranking import top_rows
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.trace import Trace, softmax

_CANDIDATES = 8


class Lens(NamedTuple):
    best: list[str]  # after each layer
    chances: np.ndarray  # (layers,) of those
    candidates: list[str]  # the likeliest in the end
    probabilities: np.ndarray  # (layers, candidates)


def lens_of(trace: Trace, step: int) -> Lens:
    layers = trace.tracks[trace.output_stack].layers
    found = softmax(trace.logits_of(np.stack([each["readout"][step] for each in layers])))
    last = top_rows(found[-1], _CANDIDATES)
    tokens = trace.network.target.tokens
    best, candidates = ([shown(tokens[n]) for n in each] for each in (found.argmax(axis=1), last))
    return Lens(best, found.max(axis=1), candidates, found[:, last])
