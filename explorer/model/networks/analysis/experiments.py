"""Two experiments that train several networks and set their results side by side."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.networks.network import Network
from explorer.model.networks.tasks.recall import Recall
from explorer.model.networks.tasks.scores import quality
from explorer.model.networks.tasks.seq2seq import Seq2Seq
from explorer.model.networks.training.settings import TITLES, RecallSettings, Seq2SeqSettings
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import TrainingProgress

DISTANCES = (5, 10, 20, 50, 100, 200)
COMPARED: dict[str, dict[str, Any]] = {
    **{cell: {"cell": cell} for cell in ("rnn", "lstm", "gru")},
    "transformer": {"architecture": "transformer"},
}
_GRADIENT_EXAMPLES = 32
_LENGTH_GROUPS = 6


class Curve(NamedTuple):
    x: list[float]
    y: list[float]


@dataclass(frozen=True)
class Experiment:
    """The curves of the memory or the bottleneck experiment, with its settings."""

    kind: str  # "memory" or "bottleneck"
    settings: Mapping[str, Any]
    plots: dict[str, dict[str, Curve]] = field(default_factory=dict)  # plot → model → its curve
    facts: dict[str, Any] = field(default_factory=dict)

    def with_curve(self, plot: str, model: str, curve: Curve) -> "Experiment":
        return replace(self, plots={**self.plots, plot: {**self.plots.get(plot, {}), model: curve}})

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Experiment":
        plots = {
            plot: {model: Curve(*curve) for model, curve in curves.items()}
            for plot, curves in values["plots"].items()
        }
        return cls(**{**values, "plots": plots})


@dataclass(frozen=True)
class ExperimentProgress(Progress):
    so_far: Experiment | None = None
    part: str = ""


def memory_experiment(
    settings: RecallSettings, distances: tuple[int, ...] = DISTANCES
) -> Work[Experiment]:
    """Train each kind of network on the recall task at each distance, and return the curves.

    The gradient curves, before and after training, are those for the longest distance.
    """
    found = Experiment("memory", settings.to_json())
    runs = list(product(distances, COMPARED))
    effort = np.cumsum([0, *(distance + 30 for distance, _cell in runs)])
    for (distance, cell), share in zip(runs, pairwise(effort / effort[-1]), strict=True):
        own = replace(settings, distance=distance, **COMPARED[cell])
        stage = _("{cell} at distance {distance}").format(cell=_(TITLES[cell]), distance=distance)
        network = yield from _part(Recall(own).run(), stage, share, found)
        results = network.record.results
        x, y = found.plots.get("accuracy", {}).get(cell, ([], []))
        found = found.with_curve("accuracy", cell, Curve([*x, distance], [*y, results["accuracy"]]))
        facts = {"chance": results["chance"], "gates": network.record.settings["gates"]}
        found = replace(found, facts=facts)
        if distance == distances[-1]:
            fresh = yield from _part(Recall(own).untrained(), stage, (share[1], share[1]), found)
            found = found.with_curve("before", cell, _gradient_curve(fresh))
            found = found.with_curve("after", cell, _gradient_curve(network))
    return found


def _gradient_curve(network: Network) -> Curve:
    """Return the median gradient norm of the right answer's logit at each distance back."""
    from explorer.model.networks.forward import gradient_reach

    examples = network.examples[:_GRADIENT_EXAMPLES]
    source = network.source
    ids = np.array([source.encode(source.split(example.text)) for example in examples])
    answers = network.target.encode(example.answer for example in examples)
    reach = np.median(gradient_reach(network, ids, answers), axis=0)[::-1]
    return Curve(list(range(len(reach))), reach.tolist())


def bottleneck_experiment(
    corpus: Corpus, settings: Seq2SeqSettings
) -> Work[tuple[Experiment, list[Network]]]:
    """Train a translator with attention and one without, on the same pairs, split and seed."""
    found = Experiment("bottleneck", settings.to_json())
    networks = []
    kinds = ("general" if settings.attention == "none" else settings.attention, "none")
    for at, kind in enumerate(kinds):
        stage = _("Training without attention") if at else _("Training with attention")
        trainer = Seq2Seq(corpus, replace(settings, attention=kind))
        network = yield from _part(trainer.run(), stage, (at / 2, (at + 1) / 2), found)
        networks.append(network)
        curves = yield from uninterruptible(lambda: quality_by_length(networks[-1]), stage)
        for measure, curve in curves.items():
            found = found.with_curve(measure, kind, curve)
        facts = {**network.record.results, "epochs": len(network.record.validation)}
        found = replace(found, facts={**found.facts, "corpus": corpus.name, kind: facts})
    return found, networks


def quality_by_length(network: Network) -> dict[str, Curve]:
    """Return BLEU and exact match on the test split, as curves over source length.

    The examples are put in groups of about equal size, each plotted at its mean source length.
    """
    tested = [example for example in network.examples if example.predicted is not None]
    lengths = np.array([len(network.source.split(example.text)) for example in tested])
    edges = np.quantile(lengths, np.linspace(0, 1, _LENGTH_GROUPS + 1)[1:-1], method="lower")
    groups = np.searchsorted(edges, lengths)
    curves = {"bleu": Curve([], []), "exact": Curve([], [])}
    for group in np.unique(groups):
        own = [tested[at] for at in np.flatnonzero(groups == group)]
        scores = quality(
            [example.predicted or "" for example in own], [example.answer for example in own]
        )
        for measure, curve in curves.items():
            curve.x.append(float(lengths[groups == group].mean()))
            curve.y.append(scores[measure])
    return curves


def _part(
    work: Work[Network], stage: str, share: tuple[float, float], so_far: Experiment
) -> Work[Network]:
    done = 0.0
    (low, high) = share

    def as_a_share(progress: Progress) -> list[Progress]:
        nonlocal done
        if isinstance(progress, TrainingProgress):
            done = progress.fraction or 0
        return [ExperimentProgress(_("Experimenting"), low + done * (high - low), so_far, stage)]

    return relayed(work, as_a_share)
