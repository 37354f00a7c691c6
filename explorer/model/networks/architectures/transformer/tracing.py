"""Tracing a transformer: recording every head and layer by name, and exporting it as JSON."""

from typing import Any

import numpy as np
import torch

from explorer.model.base.language import _
from explorer.model.base.numbers import sum_of_products
from explorer.model.compute.devices import require_memory
from explorer.model.networks.architectures.transformer.design import design_of
from explorer.model.networks.architectures.transformer.head import Head, head_at
from explorer.model.networks.architectures.transformer.notation import lines_of, stages_of
from explorer.model.networks.architectures.transformer.runner import TransformerRunner
from explorer.model.networks.decoding import greedy
from explorer.model.networks.network import Network
from explorer.model.networks.trace import (
    Attending,
    Change,
    Stage,
    Tokens,
    Trace,
    TracePosition,
    WorkedEquation,
    decoder_input,
)

_MOST_IN_FLOAT64 = 300_000_000  # parameters; a larger model is traced in float32, to save memory
_KEPT = 20  # how many numbers a trace keeps for each unit, token and layer, in a GPT-2 block


class TransformerTrace(Trace):
    """A transformer's trace, with names like "encoder.0.self_q". A block's output is "h".

    With rotary positions, "rope.angles" takes the place of "encoder.positions". "self_q" and
    "self_k" are then as they enter the scores, after "self_q_projected" and any "self_q_normed".
    """

    @property
    def stages(self) -> tuple[Stage, ...]:
        return stages_of(self.network)

    @property
    def focus(self) -> int:
        blanks = np.flatnonzero(self.source.ids == self.network.source.blank)
        return int(blanks[0]) if len(blanks) else super().focus

    def seen_from(self, step: int) -> int:
        return step + 1 if self.network.is_causal_lm else len(self.source.ids)

    def heads(self, stack: str) -> list[str]:
        titles = [_("Head {number}")]
        if stack == "decoder":
            titles = [_("Head {number}, to the source"), _("Head {number}, to the output")]
        numbers = range(1, design_of(self.network).heads + 1)
        return [title.format(number=number) for title in titles for number in numbers]

    def lines(self, at: TracePosition) -> list[WorkedEquation]:
        return lines_of(Head(self, at))

    def attending(self, at: TracePosition) -> Attending:
        head = Head(self, at)
        is_to_itself = head.part == "self"
        terms = sum_of_products(head["q"][at.step], head["k"][head.key])
        masked = " − ∞" if head.mask[at.step, head.key] else ""
        return Attending(
            head.keys if is_to_itself else self.output_names(),
            head.keys,
            head["alpha"],
            at.step,
            head.key,
            head.scores(at.step) + head.mask[at.step],
            f"score = q_i·k_j / √d + mask = ({terms}) / √{head.width}{masked}",
            is_to_itself,
        )

    def interventions(self, at: TracePosition) -> dict[str, str]:
        part = head_at(self, at.stack, at.head)[0]
        found = {
            f"{part}_head": _("Silence this head"),
            f"{part}_link": _("Cut its link to"),
            "positions": _("Take the positions away"),
        }
        return found | ({"token": _("Force the output to be")} if at.stack == "decoder" else {})

    def _json(self, layer: int, with_weights: bool) -> dict[str, Any]:
        outputs = [self.network.target.tokens[token_id] for token_id in self.outputs]
        result = {"tokens": self.source.tokens, "layers": self._layers(self.output_stack)}
        if self.memory is None:
            result["predictions"] = outputs
        else:
            result |= {"source": self.source.tokens, "target": outputs}
            result["encoder"] = self._layers(self.input_stack)
        if with_weights:
            stack = self.output_stack
            own = self.network.weights.items()
            prefix = f"{stack}.{layer}."
            weights = {
                name.removeprefix(prefix): w.tolist() for name, w in own if name.startswith(prefix)
            }
            values = {
                name: array.tolist() for name, array in self.tracks[stack].layers[layer].items()
            }
            return result | {"weights": weights, "values": values}
        return dict(result)

    def _layers(self, stack: str) -> list[Any]:
        names = {"alpha": "self_alpha", "cross": "cross_alpha", "output": "h"}
        return [
            {key: layer[name].tolist() for key, name in names.items() if name in layer}
            for layer in self.tracks[stack].layers
        ]


def _kept_of_a_token(network: Network, tokens: int) -> int:
    """Return about how many numbers a trace keeps for each token in each block."""
    design = design_of(network)
    kept = design.heads * tokens + _KEPT * network.record.settings["hidden"]
    if design.gated:  # the gate before and after silu, up, and the further forms of Q and K
        kept += 3 * len(network.weights["encoder.0.feed.W_down"])
        kept += 2 * len(network.weights["encoder.0.self.W_O"])
    return kept


def trace(
    network: Network, tokens: list[str], ids: np.ndarray, changes: tuple[Change, ...]
) -> Trace:
    exact = network.parameters <= _MOST_IN_FLOAT64
    needed = (8 if exact else 4) * network.layers * len(ids) * _kept_of_a_token(network, len(ids))
    require_memory(needed, _("This text"), _("Cut it, or close other programs."))
    runner = TransformerRunner(network, exact=exact, changes=changes)
    stacks = {"encoder": Tokens(tokens, ids)}
    source = runner.tensor(ids[None])
    lengths = runner.tensor([len(ids)])
    found = {}
    if network.kind == "seq2seq":
        memory = runner.encode(source, lengths)
        forced = {change.step: int(change.value) for change in changes if change.name == "token"}
        outputs = greedy(runner, memory, forced)[0][0].numpy()
        stacks["decoder"] = decoder_input(network, outputs)
        found["memory"] = memory.h[0].numpy()
    runner.seen = found
    for stack, read in stacks.items():
        if stack == "encoder":
            layers = runner.forward(stack, runner.embed(source))
        else:  # decode again in one pass, which gives the same values
            x = runner.embed(runner.tensor(read.ids[None]), "target_embedding")
            layers = runner.forward(stack, x, 0, memory.start, memory.is_token)
        for at, h in enumerate(layers[1:]):
            found[f"{stack}.{at}.h"] = h[0].numpy()
    for at, h in enumerate(layers[1:]):
        # The logit lens: each layer's output is read as the last one's is.
        h = h if at == network.layers - 1 else runner.final_norm(stack, h)
        readout = runner.readouts(h)
        found["readout"] = found[f"{stack}.{at}.readout"] = readout[0].numpy()
    if not network.predicts:
        outputs = ids[:0]
    elif network.kind != "seq2seq":
        pieces = readout[0].split(256)
        outputs = torch.cat([runner.logits(piece).argmax(dim=-1) for piece in pieces]).numpy()
    return TransformerTrace(network, stacks, found, outputs, changes)
