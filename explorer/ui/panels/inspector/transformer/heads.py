"""Every head of every layer at a glance."""

from PySide6.QtCore import Signal

from explorer.model.analyses.networks.heads import HeadsAnalysis
from explorer.model.base.language import _
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row
from explorer.ui.widgets.diagrams.small_maps import SmallMaps
from explorer.ui.widgets.legend import Legend


class HeadsTab(TraceTab[HeadsAnalysis]):
    """A small map of each head's attention, which opens that head when it is clicked."""

    opened = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(HeadsAnalysis(), workspace)
        self.legend = Legend()
        self.maps = SmallMaps(_("All heads"), self.legend)
        caption = label(role="muted", wrap=True)
        self.display(caption=caption, maps=self.maps)
        self.set_content(row(caption, self.legend, grow=caption), self.maps, grow=self.maps)
        self.maps.picked.connect(self._open)

    def _open(self, layer: int, head: int) -> None:
        self.inspection.go(layer=layer, head=head)
        self.opened.emit()
