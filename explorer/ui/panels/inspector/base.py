"""What the Inspector's tabs have in common."""

from typing import TypeVar

from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.networks.network import Network
from explorer.ui.panel import AnalysisTab
from explorer.ui.state.workspace import Workspace

N = TypeVar("N", bound=NetworkAnalysis)


class TraceTab(AnalysisTab[N]):
    """A tab of the Inspector. Its clicks move the cursor, which `inspection` holds."""

    def __init__(self, settings: N, workspace: Workspace) -> None:
        super().__init__(settings, workspace)
        self.inspection = workspace.inspection

    def suits(self, network: Network) -> bool:
        """Return whether the Inspector offers this tab for the network."""
        return self.settings.suits(network)
