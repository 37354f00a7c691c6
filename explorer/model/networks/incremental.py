"""Feeding a language model one token at a time, and going back to an earlier one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.network import Network
from explorer.model.networks.trace import require_fitting


class IncrementalDecoder:
    """A language model on the CPU, with the tokens that it has read so far in `ids`.

    A transformer keeps their keys and values, so a further token costs one step, and going back
    costs nothing. A recurrent network reads its tokens again after going back.
    """

    def __init__(self, network: Network) -> None:
        if not network.is_causal_lm:
            raise WordscopeError(_("Only a language model can continue a text."))
        require_torch()
        self.network = network
        self.ids: list[int] = []
        self._runner = architecture_of(network).runner(network)
        self._state: Any = None
        self._read = 0  # how many of the tokens the state holds

    def feed(self, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        """Read one or more further tokens, and return the next token's logits, (vocabulary,)."""
        if not len(ids):
            raise ValueError("There is no token to read.")
        if self.network.is_transformer:
            require_fitting(self.network, len(self.ids) + len(ids))
        written = [*self.ids, *map(int, ids)]
        runner = self._runner
        unread = runner.tensor([written[self._read :]])
        readout, self._state = runner.advance(self._read, unread, self._state)
        self.ids, self._read = written, len(written)
        return runner.logits(readout)[0].numpy()

    def rewind(self, length: int) -> None:
        """Forget all but the first `length` tokens."""
        if not 0 <= length <= len(self.ids):
            raise ValueError(f"It has read {len(self.ids)} tokens, and cannot keep {length}.")
        self.ids = self.ids[:length]
        if self.network.is_transformer:
            self._read = length
        elif length < self._read:
            self._state, self._read = None, 0
