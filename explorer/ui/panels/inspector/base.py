"""What the Inspector's tabs have in common."""

from typing import TypeVar

from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Trace
from explorer.ui.panel import AnalysisTab, Tab
from explorer.ui.state.workspace import Workspace

N = TypeVar("N", bound=NetworkAnalysis)


class TraceTab(AnalysisTab[N]):
    """A tab of the Inspector. Its clicks move the cursor, which `inspection` holds."""

    def __init__(self, settings: N, title: str, workspace: Workspace) -> None:
        super().__init__(settings, title, workspace)
        self.inspection = workspace.inspection

    def suits(self, network: Network) -> bool:
        """Return whether the Inspector offers this tab for the network."""
        return self.settings.suits(network)


class InspectorTab(Tab):
    view: InspectorView | None = None  # None if it suits every network

    def __init__(self, title: str, workspace: Workspace) -> None:
        super().__init__(title, workspace)
        self.inspection = workspace.inspection
        self._drawn_for: object = None
        self.inspection.moved.connect(self.invalidate)

    def suits(self, network: Network) -> bool:
        return self.view is None or self.view in architecture_of(network).views(network)

    def show_trace(self, trace: Trace) -> None:
        """Called at every move, so whatever is slow should first ask `is_new`."""

    def is_new(self, *question: object) -> bool:
        before = self._drawn_for
        self._drawn_for = question
        return before != question

    def refresh(self) -> None:
        trace = self.inspection.trace
        if trace and self.suits(trace.network):
            self.show_trace(trace)
        else:
            self._drawn_for = None
            self.withdraw()
