"""What a family's function returns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.model.networks.architectures.transformer.design import Design

Arrays = dict[str, np.ndarray]


class Conversion(NamedTuple):
    """A pretrained model in the terms of `blocks.py`.

    A matrix there is (inputs, outputs), which is the transpose of a `torch.nn.Linear`'s weight.
    W_y alone has a row for each output, like the embedding that it may be tied to.
    """

    design: Design
    layers: int
    max_positions: int
    ends: Arrays  # the weights before and after the blocks
    block: Callable[[int], Arrays]  # reads the weights of the block with this number
