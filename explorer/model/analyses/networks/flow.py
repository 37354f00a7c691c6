"""Gathering a transformer's flow from its trace: the vectors, the attention and the predictions."""

from itertools import pairwise

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.architectures.transformer.design import design_of, is_causal
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.networks.architectures.transformer.lens import Lens
from explorer.model.networks.architectures.transformer.stages import primes
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.trace import Trace, softmax
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.flow import (
    MOST_ROWS,
    FlowAttention,
    FlowColumn,
    FlowPredictions,
    Rotations,
    Strip,
    TokenFlow,
)

_CANDIDATES = 6
_MOST_LAYERS = 12  # that each get a column. In a deeper model, several layers share one.
_SHARED_COLUMNS = 4
_STRIDE = 8  # The window moves by so many tokens at a time, so most steps reuse its predictions.


def window_of(cursor: TraceCursor) -> range:
    """Return the steps around the cursor that the flow holds."""
    start = cursor.step // _STRIDE * _STRIDE
    stop = min(start + _STRIDE + MOST_ROWS, len(cursor.track.tokens))
    return range(max(start - MOST_ROWS, 0), stop)


def predictions_of(trace: Trace, original: Trace, stack: str, window: range) -> FlowPredictions:
    """Return the likeliest outputs at these steps, or for an encoder the decoder's first ones."""
    is_shared = trace.network.is_classifier or stack != trace.output_stack
    steps = np.array([0] if is_shared else window)
    found = softmax(trace.logits_of(trace.readout[steps]))
    best = np.stack([top_rows(row, _CANDIDATES) for row in found])
    originals = None
    if trace.changes:
        originals = np.full(best.shape, np.nan)  # a changed decoder may write more tokens
        shared_steps = steps[steps < len(original.readout)]
        for at, row in enumerate(softmax(original.logits_of(original.readout[shared_steps]))):
            if row.argmax() not in best[at]:
                best[at, -1] = row.argmax()  # what it would have said stays in sight
            originals[at] = row[best[at]]
    tokens = trace.network.target.tokens
    labels = [[shown(tokens[token_id]) for token_id in row] for row in best.tolist()]
    probabilities = np.take_along_axis(found, best, 1)
    readers = {"first": 0, "last": len(trace.source.ids) - 1}
    reader = readers.get(design_of(trace.network).classifier_pooling)
    return FlowPredictions(labels, probabilities, originals, is_shared, reader)


def flow_of(
    cursor: TraceCursor,
    head: Head,
    lens: Lens | None,
    predictions: FlowPredictions | None,
    numbers: Grid | Rotations,
) -> TokenFlow:
    """Return the flow around the cursor, with `numbers` in its stage if one is open."""
    trace = cursor.trace
    window = window_of(cursor)
    rows = slice(window.start, window.stop)
    is_output = cursor.stack == trace.output_stack
    notes = lens.best if lens and is_output else [""] * trace.network.layers
    return TokenFlow(
        trace.names(cursor.stack),
        window,
        cursor.step,
        _columns(head, rows, notes),
        _layer_title(cursor.layer),
        _attention(head, rows),
        predictions,
        {"stack": trace.input_stack} if cursor.stack == "decoder" else None,
        cursor.stage_name,
        numbers if cursor.stage_name else None,
        title=_("The whole model"),
        detail=cursor.place,
    )


def _layer_title(layer: int) -> str:
    return _("Layer {number}").format(number=layer + 1)


def _strip(symbol: str, values: np.ndarray, sign: str = "") -> Strip:
    """Return a strip whose scale ignores a few huge units, which would pale the rest."""
    high = float(np.quantile(np.abs(values), 0.97)) or float(np.abs(values).max()) or 1
    return Strip(symbol, values, Scale(high, signed=True), sign)


def _stage_strips(head: Head, rows: slice) -> dict[str, list[Strip]]:
    trace, design, block = head.trace, head.design, head.block
    entering = trace.under(head.at.stack)

    def of_head(names: str, form: str = "", marks: str = "") -> list[Strip]:
        return [_strip(name.upper() + marks, head[name + form][rows]) for name in names]

    strips = {
        "input": [_strip("E", entering["tokens"][rows])],
        "norm": [_strip("N", block[f"{head.part}_read"][rows])],
        # The K and V of cross-attention belong to the source's tokens, which have no rows here.
        "qkv": of_head("q" if head.part == "cross" else "qkv"),
        "sum": [_strip("Z", head["context"][rows])],
        "add": [_strip("X′", block[f"{head.part}_after"][rows], "⊕")],
        "feed": [_strip("X″", block["feed_after"][rows], "⊕")],
        "pooler": [_strip("h", trace.readout[:1])._replace(only=0)],
    }
    if design.is_rotary:
        projected = of_head("qk", "_projected") + of_head("v")
        strips["qkv"] = projected[:1] if design.group_size > 1 else projected
        strips["shared"] = projected[1:]
        strips["rotary"] = of_head("qk", marks=primes(design))
    else:
        first = trace.tracks[head.at.stack].layers[0]["self_before"]
        strips["input"] += [
            _strip("P", entering["positions"][rows], "+"),
            _strip("X", first[rows], "="),
        ]
    if design.qk_norm:
        strips["qk_norm"] = of_head("qk", "_normed", "′")
    if design.gated:
        strips["gate"] = [_strip("G", block["feed_inner"][rows])]
    else:
        strips["feed"].insert(0, _strip("gelu", block["feed_inner"][rows]))
    return strips


def _spans(layers: range, total: int) -> list[range]:
    """Return these layers one by one or, in a deep model, in a few runs of about equal length."""
    count = len(layers)
    if total > _MOST_LAYERS and layers:
        count = max(round(_SHARED_COLUMNS * count / total), 1)
    ends = np.linspace(layers.start, layers.stop, count + 1).round().astype(int).tolist()
    return [range(start, stop) for start, stop in pairwise(ends)]


def _columns(head: Head, rows: slice, notes: list[str]) -> list[FlowColumn]:
    """Return the input, the earlier layers, this layer's stages, the later ones and the output."""
    trace, at = head.trace, head.at
    total = trace.network.layers
    strips = _stage_strips(head, rows)

    def other_layers(span: range) -> FlowColumn:
        first, last = span[0], span[-1]
        output = _strip("", trace.tracks[at.stack].layers[last]["feed_after"][rows])
        title, short = _layer_title(last), [str(last + 1)]
        if first < last:
            title = _("Layers {first} to {last}").format(first=first + 1, last=last + 1)
            short = [f"{first + 1}–{last + 1}", f"…{last + 1}", *short]
        return FlowColumn("layer", title, short, {"layer": last}, [output], notes[last])

    shorter = {"input": [_("Input")], "sum": [_("Sum")], "feed": ["MLP"], "shared": ["K, V", "KV"]}
    shorter |= {"rotary": [_("Turn")], "qk_norm": ["RMS"]}
    shorter["norm"] = ["RMS"] if head.design.rms_norm else []
    columns = []
    for index, stage in enumerate(trace.stages):
        own = strips.get(stage.name, [])
        symbol = own[-1].symbol if own else stage.symbol
        short = [*shorter.get(stage.name, []), "↺" if stage.name == "rotary" else symbol]
        column = FlowColumn(stage.name, _(stage.title), short, {"stage": index}, own)
        if stage.name == "input":
            columns += [column, *map(other_layers, _spans(range(at.layer), total))]
        elif stage.name == "feed":
            later = _spans(range(at.layer + 1, total), total)
            columns += [column._replace(note=notes[at.layer]), *map(other_layers, later)]
        elif stage.name == "output" and at.stack != trace.output_stack:
            onwards = {"stack": trace.output_stack, "step": 0, "stage": None}
            columns.append(column._replace(title=_("Decoder"), position=onwards))
        else:
            columns.append(column)
    return columns


def _attention(head: Head, rows: slice) -> FlowAttention:
    trace, at = head.trace, head.at
    is_cross = head.part == "cross"
    cuts = np.isinf(head.mask[rows])
    if not is_cross and is_causal(trace.network, at.stack):
        cuts = np.tril(cuts, rows.start)  # the causal mask is no cut
    if window := head.design.sliding_window(at.layer):
        cuts = np.triu(cuts, rows.start - window + 1)  # and nor is a sliding window
    heads = trace.heads(at.stack)
    weights = head["alpha"][rows]
    return FlowAttention(head.keys, weights, cuts, heads, at.head, is_cross, head.is_silenced)
