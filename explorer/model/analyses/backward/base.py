"""What the analyses of a backward pass have in common."""

from dataclasses import dataclass

from explorer.model.analyses.inputs import NothingToAnalyseError
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import N_, _
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.analysis.descent import amplified
from explorer.model.networks.gradients import Gradients, backward, has_a_loss
from explorer.model.networks.inference import trace
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Change, Trace

_GAIN = Option(
    float,
    N_("Recurrent weights ×"),
    N_("Multiplies the weights on the previous state, in a copy. Try 3, to see gradients explode."),
    limits=(0, 10),
)


@dataclass(frozen=True, kw_only=True)
class BackwardAnalysis(NetworkAnalysis):
    """An analysis of the loss that the cursor names, perhaps in a copy with stronger weights."""

    gain: float = setting(1.0, _GAIN)

    @classmethod
    def suits(cls, network: Network) -> bool:
        return has_a_loss(network) and super().suits(network)

    def gradients_at(self, cursor: TraceCursor, only: int | None) -> Gradients:
        """Return the backward pass of the cursor's text, in a copy if the gain asks for one."""
        traced = cursor.trace
        if self.gain != 1 and not traced.network.is_transformer:
            traced = again(cursor, amplified(traced.network, self.gain))
        gradients = backward(traced, label_at(cursor), only)
        if not gradients.is_counted.any():
            raise NothingToAnalyseError(_("Type at least two tokens, so that one is predicted."))
        return gradients

    def copy_note(self, network: Network) -> str:
        """Return a sentence to begin with, if the numbers are not those of the network itself."""
        note = _("This is a copy whose recurrent weights are {gain:g} times as large.")
        return "" if self.gain == 1 or network.is_transformer else note.format(gain=self.gain) + " "


def again(cursor: TraceCursor, network: Network) -> Trace:
    """Return a copy's trace of the same text, with the same changes and the same decoded output."""
    before = cursor.trace
    written = before.outputs.tolist() if before.memory is not None else []
    dictated = (Change("decoder", at, "token", token) for at, token in enumerate(written))
    return trace(network, cursor.text, (*before.changes, *dictated))


def label_at(cursor: TraceCursor) -> str:
    """Return the label that a classifier's loss is of, or "" for any other network."""
    network = cursor.trace.network
    if not network.is_classifier:
        return ""
    return cursor.label or network.target.tokens[cursor.trace.outputs[-1]]
