"""Backpropagation through time, over a trace's steps, layers and stacks. It is all in float64."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from explorer.model.networks.architectures.recurrent.attention_backward import (
    AttentionGradients,
    attend,
)
from explorer.model.networks.architectures.recurrent.cells_backward import (
    BACKWARD_STEPS,
    Arrays,
    weight_terms,
)
from explorer.model.networks.trace import Trace

Layers = list[dict[str, np.ndarray]]  # for each layer, a name → its δ as (steps, units)


def backward(trace: Trace, d_readout: np.ndarray) -> dict[str, Layers]:
    """Return the gradient of every gate and state, by stack, given that of the readout."""
    if trace.memory is None:
        return {"encoder": _through_a_stack(trace, "encoder", d_readout)}
    attention = _attention(trace, d_readout)
    decoder = _through_a_stack(trace, "decoder", attention.s)
    return {**_through_the_encoder(trace, attention.h, _d_start(decoder)), "decoder": decoder}


def routes_to_the_source(
    trace: Trace, d_readout: np.ndarray, decoder: Layers
) -> tuple[np.ndarray, np.ndarray]:
    """Return δx of the source's tokens in two parts: through attention, and the last state."""
    d_memory, d_start = _attention(trace, d_readout).h, _d_start(decoder)
    by_attention = _through_the_encoder(trace, d_memory, [0 * d for d in d_start])
    by_last_state = _through_the_encoder(trace, 0 * d_memory, d_start)
    return _d_source(by_attention), _d_source(by_last_state)


def forward_values(trace: Trace, stack: str, layer: int) -> dict[str, np.ndarray]:
    """Return a layer's values at every step, with the states that each step started from."""
    track = trace.tracks[stack]
    values = dict(track.layers[layer])
    for state in values.keys() & {"h", "c"}:
        values[f"{state}_before"] = np.vstack([track.before(layer, state, 0), values[state][:-1]])
    return values


def weight_gradients(
    trace: Trace, d_readout: np.ndarray, deltas: Mapping[str, Layers]
) -> dict[str, np.ndarray]:
    """Return ∂L/∂W for every weight below the output layer: the sum of every step's share."""
    network = trace.network
    found = {} if trace.memory is None else _attention(trace, d_readout).weights
    for stack, layers in deltas.items():
        for layer, d in enumerate(layers):
            values = forward_values(trace, stack, layer)
            for name, weight in network.cell_weights(stack, layer).items():
                d_sums, inputs = weight_terms(network.cell, name, values, d)
                found[f"{stack}.{layer}.{name}"] = (d_sums.T @ inputs).reshape(weight.shape)
        table = "target_embedding" if stack == "decoder" else "embedding"
        rows = found.setdefault(table, np.zeros(network.weights[table].shape))
        np.add.at(rows, trace.stacks[stack].ids, layers[0]["x"])
    return found


def _through_a_stack(
    trace: Trace, stack: str, d_top: np.ndarray, d_last: Sequence[np.ndarray] = ()
) -> Layers:
    """Go back through a stack, given δ of its top layer's h, and of each layer's last h."""
    layers: Layers = []
    for layer in reversed(range(trace.network.layers)):
        from_above = layers[0]["x"] if layers else d_top
        from_later = d_last[layer] if d_last else np.zeros(from_above.shape[1])
        layers.insert(0, _through_a_layer(trace, stack, layer, from_above, from_later))
    return layers


def _through_a_layer(
    trace: Trace, stack: str, layer: int, from_above: np.ndarray, from_later: np.ndarray
) -> dict[str, np.ndarray]:
    cell = trace.network.cell
    w = _in_float64(trace.network.cell_weights(stack, layer))
    values = forward_values(trace, stack, layer)
    seen: dict[str, list[np.ndarray]] = defaultdict(list)

    def tap(name: str, delta: np.ndarray) -> np.ndarray:
        seen[name].append(delta)
        # A forced value depends on nothing, so the gradient ends there.
        for change in trace.changes:
            if change.name == name and change.applies(stack, step, layer):
                delta = delta.copy()
                delta[slice(None) if change.unit is None else change.unit] = 0
        return delta

    later = (from_later, np.zeros_like(from_later))[: 2 if cell == "lstm" else 1]
    for step in reversed(range(len(from_above))):
        # δh_t = what the output or the layer above sends + what step t + 1 sends back
        d_h = from_above[step] + tap("from_later", later[0])
        now = {name: array[step] for name, array in values.items()}
        d_x, later = BACKWARD_STEPS[cell](w, now, (d_h, *later[1:]), tap)
        tap("x", d_x)
    return {"from_above": from_above} | {name: np.stack(d[::-1]) for name, d in seen.items()}


def _through_the_encoder(
    trace: Trace, d_memory: np.ndarray, d_start: Sequence[np.ndarray]
) -> dict[str, Layers]:
    """Go back through the encoder. Read both ways, each way has half of every vector."""
    if "backward" not in trace.stacks:
        return {"encoder": _through_a_stack(trace, "encoder", d_memory, d_start)}
    forwards, backwards = np.split(d_memory, 2, axis=1)
    firsts, seconds = zip(*(np.split(d, 2) for d in d_start), strict=True)
    return {
        "encoder": _through_a_stack(trace, "encoder", forwards, firsts),
        "backward": _through_a_stack(trace, "backward", backwards[::-1], seconds),
    }


def _attention(trace: Trace, d_readout: np.ndarray) -> AttentionGradients:
    assert trace.memory is not None
    network = trace.network
    names = network.weights.keys() & {"W_a", "v_a", "W_c"}
    w = _in_float64({name: network.weights[name] for name in names})
    s = trace.tracks["decoder"].layers[-1]["h"]
    values = {"s": s, "h": trace.memory, "readout": trace.readout, **trace.attention}
    forced = [change for change in trace.changes if change.name == "alpha"]
    is_forced = [any(each.applies("attention", at, 0) for each in forced) for at in range(len(s))]
    return attend(w, network.record.settings["attention"], values, d_readout, np.array(is_forced))


def _d_start(decoder: Layers) -> list[np.ndarray]:
    return [layer["h_before"][0] for layer in decoder]


def _d_source(encoder: Mapping[str, Layers]) -> np.ndarray:
    d_x = encoder["encoder"][0]["x"]
    return d_x + encoder["backward"][0]["x"][::-1] if "backward" in encoder else d_x


def _in_float64(weights: Arrays) -> dict[str, np.ndarray]:
    return {name: array.astype(float) for name, array in weights.items()}
