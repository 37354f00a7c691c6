"""Every attention head of every layer at a glance."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import _
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.transformer.head import head_at
from explorer.model.networks.trace import Track
from explorer.model.project.entries import NETWORK
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Result, Statement

_MOST_CELLS = 64  # along a side. Beyond that, a cell shows the largest of several weights.


@dataclass(frozen=True, eq=False)
class HeadMaps(FigureData):
    """A small map of attention weights for each layer and head."""

    values: np.ndarray  # (layers, heads, queries, keys)
    layers: list[str]
    meaning: str
    marked: tuple[int, int] | None = None  # a layer and a head
    first_head: int = 0  # the cursor's index for the head in the first column


@dataclass(frozen=True, kw_only=True)
class HeadsAnalysis(NetworkAnalysis):
    """The attention `maps` of all the heads of a transformer's stack, under a `caption`."""

    name = "heads"
    view = InspectorView.BLOCKS

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        part, number = head_at(cursor.trace, cursor.stack, cursor.head)
        make = partial(_maps, cursor.track, part)
        maps = inputs.memos[NETWORK].value(self.name, make.args, make)
        caption = Statement(
            _("Each small map is one head's attention."), _("Click one to open it.")
        )
        maps = replace(maps, marked=(cursor.layer, number), first_head=cursor.head - number)
        return Result({"caption": caption, "maps": maps})


def _maps(track: Track, part: str) -> HeadMaps:
    return HeadMaps(
        np.stack([_max_pooled(layer[f"{part}_alpha"]) for layer in track.layers]),
        [_("Layer {number}").format(number=at + 1) for at in range(len(track.layers))],
        _("A column is a head. In a map, a row's token attends to a column's."),
        title=_("All heads"),
    )


def _max_pooled(alpha: np.ndarray) -> np.ndarray:
    for axis in (1, 2):
        size = alpha.shape[axis]
        alpha = np.maximum.reduceat(alpha, range(0, size, -(-size // _MOST_CELLS)), axis)
    return alpha
