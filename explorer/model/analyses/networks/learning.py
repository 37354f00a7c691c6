"""How a network learnt: its curves, and what it made of a text at one moment of its training."""

from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.curves import accuracy_chart, loss_chart
from explorer.model.analyses.trace.base import NetworkAnalysis, weight_text
from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.networks.analysis.replay import (
    epochs_done,
    network_at,
    own_epoch,
    replayed_epochs,
)
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import trace
from explorer.model.networks.network import Network
from explorer.model.networks.timeline import MOST_BYTES, moments_for
from explorer.model.networks.trace import Trace, softmax
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

_CANDIDATES = 10
_TEMPERATURE = 0.7  # at 0, a young network writes one word over and over
_CONTINUED = {"word": 24, "character": 60}  # tokens at the most
_LONGEST_OUTPUT = 300  # characters


@dataclass(frozen=True, eq=False)
class LearningResult(Result):
    """One moment of a training, with the epochs of all those that can be shown."""

    epochs: list[float]
    epoch: float

    @property
    def answer(self) -> str:
        """What the network of that moment makes of the text."""
        return self["output"].text if "output" in self.parts else ""


@dataclass(frozen=True, kw_only=True)
class LearningAnalysis(NetworkAnalysis):
    """The `loss` and `accuracy` of a training against its baselines, and one `moment` of it.

    That is the moment nearest to `epoch`, or by default the one whose weights were kept. Given a
    text, it adds that network's `output`, with the `probabilities` or the `alignment` behind it.
    """

    name = "learning"

    epoch: float | None = None

    @classmethod
    def suits(cls, network: Network) -> bool:
        return not network.is_pretrained

    def compute(self, inputs: Inputs) -> Result:
        network, cursor = inputs.network, inputs.cursor
        epochs = replayed_epochs(network)
        wanted = own_epoch(network.record) if self.epoch is None else self.epoch
        epoch = epochs[int(np.abs(np.subtract(epochs, wanted)).argmin())]
        parts: dict[str, ResultPart] = {
            "moment": Statement(_moment(network, epoch)),
            "loss": loss_chart(network, epoch),
        }
        if accuracy := accuracy_chart(network):
            parts["accuracy"] = accuracy
        if cursor:
            parts |= _reading(network_at(network, epoch), cursor.text, epoch)
        if network.record.best_epoch and network.record.results and not network.timeline:
            parts["note"] = Statement(_why_no_timeline(network))
        unchanged = _("The replay is of the network as it was, without the changes of What if.")
        cautions = [unchanged] if cursor and cursor.trace.changes else []
        return LearningResult(parts, epochs, epoch, cautions=cautions)


def _moment(network: Network, epoch: float) -> str:
    record = network.record
    is_kept = record.best_epoch and epoch == own_epoch(record)
    last = epochs_done(record) if record.best_epoch else record.settings["epochs"]
    place = _("After {epoch} of {epochs} epochs").format(
        epoch=_rounded(epoch), epochs=_rounded(last)
    )
    if is_kept:
        return f"{place} · {_('the weights that were kept')}"
    return place if epoch else _("Before training")


def _rounded(epoch: float) -> str:
    return f"{round(epoch, 3 if epoch < 0.1 else 2):g}"


def _why_no_timeline(network: Network) -> str:
    if moments_for(network.weights):
        return _("Its earlier moments did not come with it. Train a network to replay one.")
    message = _("It is too large to replay: two copies of its weights would exceed {size} MB.")
    return message.format(size=MOST_BYTES // 1_000_000)


def _reading(network: Network, text: str, epoch: float) -> dict[str, ResultPart]:
    """Return what the network makes of the text."""
    traced = trace(network, text)
    if network.is_classifier:
        task, output = _("Its label for the text"), traced.output_names()[traced.focus]
    elif network.kind == "lm":
        task, output = _("How it continues the text"), _continuation(traced)
    else:
        task, output = _("What it turns the text into"), network.target.decode(traced.outputs)
    parts: dict[str, ResultPart] = {
        "task": Statement(task),
        "output": Statement(output[:_LONGEST_OUTPUT] or "—"),
    }
    if traced.memory is None:
        return parts | {"probabilities": _candidates(traced)}
    if traced.attention or network.is_transformer:
        return parts | {"alignment": _alignment(traced, epoch)}
    chosen = softmax(traced.logits_of(traced.readout)).max(axis=1)
    return parts | {"probabilities": _table(_("Prediction"), traced.output_names(), chosen)}


def _continuation(traced: Trace) -> str:
    """Return what a language model writes next, up to the end of a document.

    Every moment has the same seed, so only the network's own change alters what is drawn.
    """
    from explorer.model.networks.forward import continuation

    network, target = traced.network, traced.network.target
    runner = architecture_of(network).runner(network)
    tokens = continuation(runner, traced.source.ids, _TEMPERATURE, seed=1)
    first = next(tokens)  # if that ends the text's document, the next one is shown
    rest = takewhile(lambda token: token != target.end, islice(tokens, _CONTINUED[target.unit] - 1))
    return target.decode([first, *rest])


def _candidates(traced: Trace) -> Table:
    """Return the likeliest next tokens or labels. A few labels keep their order as they change."""
    target = traced.network.target
    probabilities = traced.probabilities(traced.focus)
    best = top_rows(probabilities, _CANDIDATES)
    if len(target) <= _CANDIDATES:
        best = np.sort(best)
    title = _("Label") if traced.network.is_classifier else _("Next token")
    return _table(title, [shown(target.tokens[at]) for at in best], probabilities[best])


def _table(title: str, names: list[str], probabilities: np.ndarray) -> Table:
    bars = Column(_("Probability"), probabilities, "{:.1%}".format, 1)
    return Table(_("Prediction"), [Column(title, names), bars])


def _alignment(traced: Trace, epoch: float) -> Grid:
    """Return the attention to the source. A transformer's is the mean of its last layer's heads."""
    if traced.attention:
        alpha = traced.attention["alpha"]
    else:
        alpha = traced.tracks["decoder"].layers[-1]["cross_alpha"].mean(axis=0)
    return Grid(
        alpha,  # (outputs, sources)
        traced.output_names(),
        traced.names(),
        Scale(),  # the same for every moment
        weight_text,
        meaning=_("Rows are the output, and columns the source that it attends to."),
        title=_("Alignment"),
        detail=f"{_('epoch')} {_rounded(epoch)}",
    )
