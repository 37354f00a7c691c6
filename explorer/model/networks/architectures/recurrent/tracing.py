"""Tracing a recurrent network: recording every gate and state by name, and exporting it as JSON."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from explorer.model.base.language import _
from explorer.model.base.numbers import log_total, softmax_share, sum_of_products
from explorer.model.networks.architectures.recurrent.notation import (
    GATES,
    SCORES,
    STAGES,
    score_terms,
    unit_values,
    written_out,
)
from explorer.model.networks.architectures.recurrent.runner import RecurrentRunner, Watcher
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


class RecurrentTrace(Trace):
    @property
    def stages(self) -> tuple[Stage, ...]:
        return STAGES[self.network.cell]

    def lines(self, at: TracePosition) -> list[WorkedEquation]:
        values = unit_values(self, at.stack, at.layer, at.step, at.unit)
        now = [change for change in self.changes if change.applies(at.stack, at.step, at.layer)]
        forced = {change.name for change in now if change.unit in (None, at.unit)}
        lines = self._attention_lines(at) if self.attention and at.stack == "decoder" else []
        for stage in self.stages:
            symbols, numbers = written_out(stage, values, self.network.has_biases)
            numbers = _("forced") if stage.name in forced else numbers
            lines.append(
                WorkedEquation(
                    stage.name, f"{stage.symbol} = {symbols}", numbers, values[stage.name]
                )
            )
        return lines

    def _attention_lines(self, at: TracePosition) -> list[WorkedEquation]:
        assert self.memory is not None
        found = self.attending(at)
        alpha = found.alpha[at.step]
        score = found.scores[found.key]
        equation = SCORES[self.network.record.settings["attention"]]
        terms = sum_of_products(*score_terms(self, at.step, found.key), 1)
        softmax = softmax_share(score, found.scores)
        if any(change.name == "alpha" and change.step == at.step for change in self.changes):
            softmax = _("forced")
        logits = self.logits(at.step)
        total = log_total(logits)
        return [
            WorkedEquation("score", f"score_j = {equation}", terms, score),
            WorkedEquation("alpha", "α_j = exp(score_j) / Σ exp(score)", softmax, alpha[found.key]),
            WorkedEquation(
                "context",
                "context = Σ_j α_j·h_j",
                sum_of_products(alpha, self.memory[:, at.unit], 1),
                self.attention["context"][at.step, at.unit],
            ),
            WorkedEquation(
                "output",
                "ŷ = softmax(W_s·tanh(W_c·[context, s_i]))",
                softmax_share(logits.max(), logits),
                np.exp(logits.max() - total),
            ),
        ]

    def attending(self, at: TracePosition) -> Attending:
        step = at.step if at.stack == "decoder" else 0
        alpha = self.attention["alpha"]
        key = int(alpha[step].argmax()) if at.key is None else min(at.key, alpha.shape[1] - 1)
        equation = SCORES[self.network.record.settings["attention"]]
        score = f"score(s_i, h_j) = {equation} = {sum_of_products(*score_terms(self, step, key))}"
        scores = self.attention["scores"][step]
        return Attending(self.output_names(), self.names(), alpha, step, key, scores, score)

    def interventions(self, at: TracePosition) -> dict[str, str]:
        found = {}
        if at.stack == "decoder":
            found["token"] = _("Force the output to be")
            found |= {"alpha": _("Move the attention to")} if self.attention else {}
        for stage in (stage for stage in self.stages if stage.name in GATES):
            found[f"{stage.name}=0"] = _("{gate} shut (0)").format(gate=_(stage.title))
            found[f"{stage.name}=1"] = _("{gate} open (1)").format(gate=_(stage.title))
        return found | {"h=0": _("Silenced (h = 0)")}

    def _json(self, layer: int, with_weights: bool) -> dict[str, Any]:
        network = self.network
        outputs = [network.target.tokens[token_id] for token_id in self.outputs]
        result: dict[str, Any] = {"cell": network.cell}
        if self.memory is None:
            result |= {"tokens": self.source.tokens, "steps": _by_step(self.source.layers[layer])}
            result["predictions"] = outputs
            weights = _with_zero_biases(network.cell_weights("encoder", layer))
        else:
            decoder = self.tracks["decoder"].layers
            steps = _by_step({**decoder[layer], "s": decoder[-1]["h"], **self.attention})
            result |= {"source": self.source.tokens, "target": outputs, "steps": steps}
            result["encoder"] = self.memory.tolist()
            result["attention"] = network.record.settings["attention"]
            weights = {
                name: network.weights[name]
                for name in ("W_a", "v_a", "W_c")
                if name in network.weights
            }
        if with_weights:
            result["weights"] = {name: array.tolist() for name, array in weights.items()}
            result |= result["weights"] if self.memory is not None else {}
        return result


def _by_step(arrays: Mapping[str, np.ndarray]) -> list[dict[str, list[float]]]:
    lists = {name: array.tolist() for name, array in arrays.items()}
    return [dict(zip(lists, step, strict=True)) for step in zip(*lists.values(), strict=True)]


def _with_zero_biases(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return the weights with zeros for missing biases, so that one equation checks any cell."""
    zeros = np.zeros(len(next(iter(weights.values()))))
    names = ["b" + name[1:].replace("_x", "") for name in weights if name[0] == "W"]
    return {**{name: zeros for name in names if name != "b_h" or "W_z" in weights}, **weights}


def trace(
    network: Network, tokens: list[str], ids: np.ndarray, changes: tuple[Change, ...]
) -> Trace:
    watcher = Watcher(changes)
    runner = RecurrentRunner(network, exact=True, watcher=watcher)
    source = runner.tensor(ids[None])
    stacks = {"encoder": Tokens(tokens, ids)}
    found: dict[str, np.ndarray] = {}
    if network.cell_weights("decoder", 0):
        memory = runner.encode(source, runner.tensor([len(ids)]))
        forced = {change.step: int(change.value) for change in changes if change.name == "token"}
        outputs, readout = (tensor[0].numpy() for tensor in greedy(runner, memory, forced))
        if network.cell_weights("backward", 0):
            stacks["backward"] = Tokens(tokens[::-1], ids[::-1])
        stacks["decoder"] = decoder_input(network, outputs)
        found["memory"] = memory.h[0].numpy()
        for name, values in watcher.arrays("attention", 0).items():
            found[f"attention.{name}"] = values
    else:
        last = runner.read(runner.embed(source))[-1][0]
        readout = last.numpy()
        outputs = torch.cat(
            [runner.logits(chunk).argmax(dim=-1) for chunk in last.split(256)]
        ).numpy()
    for stack in stacks:
        for layer, state in enumerate(memory.start if stack == "decoder" else runner.start(1)):
            found[f"{stack}.{layer}.start"] = state[0][0].numpy()
            for name, values in watcher.arrays(stack, layer).items():
                found[f"{stack}.{layer}.{name}"] = values
    found["readout"] = readout
    return RecurrentTrace(network, stacks, found, outputs, changes)
