"""The frequencies of rotary positions (Su et al. 2021), as a config.json states them."""

import numpy as np

from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.pretrained.config import Config

_WIDEST_HEAD = 65536


def with_rotary_positions(design: Design, config: Config, width: int) -> Design:
    """Return the design with the angle by which each pair of a head's `width` units turns."""
    # Version 4 of transformers wrote rope_theta and rope_scaling, and version 5 rope_parameters.
    stated = dict(config.get("rope_scaling") or config.get("rope_parameters", {}))
    for key, value in stated.items():
        if isinstance(value, dict):  # each kind of layer has its own
            raise config.unsupported("rope_parameters", key)
    rope = config.overlaid(stated)
    rope.require(partial_rotary_factor=1, rope_interleaved=False)
    # "dynamic" rescales only beyond max_position_embeddings, which is more than is ever read.
    kinds = ("default", "dynamic", "linear", "llama3")
    kind = rope.choice("rope_type", stated.get("type", "default"), kinds)
    if width % 2 or width > _WIDEST_HEAD:
        raise ValueError("head_dim")
    theta = rope.number("rope_theta", 10_000)
    # θ^(−2m/d)
    frequencies = theta ** (-np.arange(0, width, 2) / width)
    if kind == "linear":
        frequencies /= rope.number("factor")
    elif kind == "llama3":
        frequencies = _llama3(frequencies, rope)
    return design._replace(
        rope_frequencies=tuple(frequencies.tolist()),
        rope_theta=theta,
        rope_type="default" if kind == "dynamic" else kind,
    )


def _llama3(frequencies: np.ndarray, rope: Config) -> np.ndarray:
    """Return the frequencies of Llama 3.1 (Grattafiori et al. 2024).

    The pairs that turn often within the original length keep their pace, those that turn seldom
    are slowed by `factor`, and those between are blended.
    """
    length = rope.count("original_max_position_embeddings", rope.get("max_position_embeddings"))
    low, high = rope.number("low_freq_factor"), rope.number("high_freq_factor")
    if low >= high:
        raise rope.unsupported("high_freq_factor", high)
    turns = length * frequencies / (2 * np.pi)
    kept = ((turns - low) / (high - low)).clip(0, 1)
    return frequencies * (kept + (1 - kept) / rope.number("factor"))
