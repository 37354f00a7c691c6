"""Every head of every layer at a glance."""

import numpy as np
from PySide6.QtCore import Signal

from explorer.model.base.language import _
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.transformer.head import head_at
from explorer.model.networks.trace import Trace
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row
from explorer.ui.widgets.diagrams.small_maps import Maps, SmallMaps
from explorer.ui.widgets.legend import Legend

_MOST_CELLS = 64  # along a side. Beyond that, a cell shows the largest of several weights.


class HeadsTab(InspectorTab):
    view = InspectorView.BLOCKS
    opened = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Heads"), workspace)
        self._first = 0  # of the heads in view
        self.maps = SmallMaps(_("All heads"))
        self.legend = Legend()
        caption = label(
            _("Each small map is one head's attention."),
            "muted",
            wrap=True,
            advice=_("Click one to open it."),
        )
        self.set_content(row(caption, self.legend, grow=caption), self.maps, grow=self.maps)
        self.maps.picked.connect(self._open)

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        stack = at.stack
        part, number = head_at(trace, stack, at.head)
        self._first = at.head - number

        def work() -> Maps:
            layers = trace.tracks[stack].layers
            values = np.stack([_shrunk(each[f"{part}_alpha"]) for each in layers])
            names = [_("Layer {number}").format(number=n + 1) for n in range(len(layers))]
            numbers = [str(each + 1) for each in range(values.shape[1])]
            meaning = _("A column is a head. In a map, a row's token attends to a column's.")
            return Maps(values, names, numbers, meaning)

        def show(maps: Maps) -> None:
            self.maps.show_maps(maps)
            self.legend.show_entries(maps.legend()[:1])
            self.maps.mark(at.layer, at.head - self._first)

        if self.is_new(trace, stack, part):
            self.ask(work, show)
        self.maps.mark(at.layer, number)

    def clear(self) -> None:
        self.maps.show_maps(None)

    def _open(self, layer: int, head: int) -> None:
        self.inspection.go(layer=layer, head=self._first + head)
        self.opened.emit()


def _shrunk(alpha: np.ndarray) -> np.ndarray:
    for axis in (1, 2):
        size = alpha.shape[axis]
        alpha = np.maximum.reduceat(alpha, range(0, size, -(-size // _MOST_CELLS)), axis)
    return alpha
