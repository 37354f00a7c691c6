"""The gradient of a loss at each block's input and output, by autograd in float64."""

from itertools import pairwise

import numpy as np
import torch

from explorer.model.base.language import _
from explorer.model.compute.devices import require_memory
from explorer.model.networks.architectures.transformer.runner import TransformerRunner
from explorer.model.networks.trace import Trace


def backward(trace: Trace, d_readout: np.ndarray) -> dict[str, list[dict[str, np.ndarray]]]:
    """Return δ of each block's input `x` and output `h`, by stack, given that of the readout."""
    network = trace.network
    # Autograd keeps a float64 copy of the weights, and the activations once more.
    held = 8 * network.parameters + sum(array.nbytes for array in trace.activations.values())
    require_memory(held, _("This text"), _("Cut it, or close other programs."))
    runner = TransformerRunner(network, exact=True, changes=trace.changes)
    ids = {stack: runner.tensor(read.ids[None]) for stack, read in trace.stacks.items()}
    layers = {"encoder": runner.forward("encoder", runner.embed(ids["encoder"]).requires_grad_())}
    if "decoder" in ids:
        x = runner.embed(ids["decoder"], "target_embedding").requires_grad_()
        caches = runner.caches_of(layers["encoder"][-1])
        is_token = torch.ones_like(ids["encoder"], dtype=torch.bool)
        layers["decoder"] = runner.forward("decoder", x, 0, caches, is_token)
    readout = runner.readouts(layers[trace.output_stack][-1])
    values = [x for stack in layers.values() for x in stack]
    found = iter(torch.autograd.grad(readout, values, torch.from_numpy(d_readout)[None]))
    deltas = {stack: [next(found)[0].numpy() for _x in xs] for stack, xs in layers.items()}
    return {stack: [{"x": x, "h": h} for x, h in pairwise(each)] for stack, each in deltas.items()}
