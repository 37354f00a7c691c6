"""What the analyses of a network's trace have in common."""

from dataclasses import dataclass
from typing import ClassVar

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import READING, Inputs, NothingToAnalyseError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.network import Network
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result


@dataclass(frozen=True, kw_only=True)
class NetworkAnalysis(Analysis):
    """An analysis of a network, which most often reads the cursor `inputs.reading`."""

    uses: ClassVar[tuple[str, ...]] = (NETWORK, READING)
    view: ClassVar[InspectorView | None] = None  # what the architecture must offer, if anything

    @classmethod
    def suits(cls, network: Network) -> bool:
        """Return whether this analysis can be made of the network."""
        return cls.view is None or cls.view in architecture_of(network).views(network)

    def run(self, inputs: Inputs) -> Work[Result]:
        """Return the result, or raise `NothingToAnalyseError` for a network that does not suit."""
        if not self.suits(inputs.network):
            message = _("The analysis “{name}” does not apply to this kind of network.")
            raise NothingToAnalyseError(message.format(name=self.name))
        return (yield from super().run(inputs))


def weight_text(alpha: float) -> str:
    """Return an attention weight to two decimals, or nothing if it rounds to zero."""
    return fixed(alpha, 2) if alpha >= 0.005 else ""
