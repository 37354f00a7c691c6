"""What a language model writes after a text, and what a pretrained one fills into its blanks."""

from dataclasses import dataclass

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.analysis.results import result_rows
from explorer.model.networks.inference import with_blanks_filled, write_on
from explorer.model.networks.network import MASKED_LM, Network
from explorer.model.networks.pretrained.folder import PretrainedNetwork
from explorer.model.networks.sampling import HIGHEST_TEMPERATURE
from explorer.model.results.result import Result, Statement

_WRITTEN = {"word": 120, "character": 400, "piece": 50}  # tokens
_LONGEST_FILLED = 2000  # characters
TEMPERATURE = Option(
    float,
    N_("Temperature"),
    N_("0 always takes the likeliest token; higher is bolder."),
    (0, HIGHEST_TEMPERATURE),
)


@dataclass(frozen=True, kw_only=True)
class WritingAnalysis(NetworkAnalysis):
    """An analysis whose view can also have a language model continue a text."""

    temperature: float = setting(0.8, TEMPERATURE)

    def continuation(self, network: Network, text: str, seed: int) -> Work[str]:
        """Return what the model appends to the text, with a line for each document it starts."""
        unit = network.target.unit
        written = yield from write_on(network, text, _WRITTEN[unit], self.temperature, seed)
        return f" {written}" if unit == "word" else written


@dataclass(frozen=True, kw_only=True)
class UsesAnalysis(WritingAnalysis):
    """A `summary` of a pretrained model's sizes, and any text with its blanks `filled`."""

    name = "uses"

    @classmethod
    def suits(cls, network: Network) -> bool:
        return network.is_pretrained and not network.is_classifier

    def compute(self, inputs: Inputs) -> Result:
        network, cursor = inputs.network, inputs.cursor
        parts = {"summary": Statement("  ·  ".join(map(" ".join, result_rows(network))))}
        if not network.is_causal_lm:
            parts["filled"] = Statement(_filled(network, cursor))
        unchanged = _("Here the model is as it was published, without the changes of What if.")
        return Result(parts, cautions=[unchanged] if cursor and cursor.trace.changes else [])


def _filled(network: Network, cursor: TraceCursor | None) -> str:
    if isinstance(network, PretrainedNetwork) and network.refused_head:
        return network.refused_head
    if network.kind != MASKED_LM:
        return _("This model predicts nothing: it only gives vectors.")
    if cursor and network.source.blank in cursor.original.source.ids:
        hint = _("Each ___ is filled with one token, which in Chinese is one character.")
        return f"{with_blanks_filled(cursor.original, cursor.text[:_LONGEST_FILLED])}\n{hint}"
    return _("This model fills blanks. Put ___ in the place of a token.")
