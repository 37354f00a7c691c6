"""The results of the memory experiment, or of the bottleneck experiment, as charts."""

from dataclasses import dataclass

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import Inputs
from explorer.model.base.language import N_, _
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.experiments import DISTANCES, Experiment
from explorer.model.networks.analysis.results import scores_in_words
from explorer.model.networks.training.settings import TITLES
from explorer.model.project.entries import CORPUS, EXPERIMENT
from explorer.model.results.colours import SERIES, network_colours
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement

GATE_STARTS = {"long": N_("gates set for long memory"), "plain": N_("gate biases near 0")}

_PAIRS = {"reverse": N_("Reversal"), "pinyin": N_("Characters to pinyin"), CORPUS: N_("Corpus")}


@dataclass(frozen=True, kw_only=True)
class ExperimentAnalysis(Analysis):
    """An experiment's `caption` and charts. Given no experiment, it only describes the two.

    The memory experiment has `accuracy`, and the gradients `before` and `after` training. The
    bottleneck experiment has `bleu` and `exact`. The settings are those of the next experiment
    that the window starts, and change no chart.
    """

    name = "experiments"
    uses = (EXPERIMENT, CORPUS)

    gates: str = setting("long", Option(str, N_("Gates start"), choices=GATE_STARTS))
    pairs: str = setting("reverse", Option(str, N_("Pairs to train on"), choices=_PAIRS))

    def compute(self, inputs: Inputs) -> Result:
        experiment = inputs.require(EXPERIMENT) if EXPERIMENT in inputs.items else None
        parts: dict[str, ResultPart] = {"caption": _caption(experiment)}
        for plot, (x, y) in _axes().items():
            if experiment and experiment.plots.get(plot):
                parts[plot] = Chart(_series(experiment, plot), x, y)
        offered = {key: _(title) for key, title in _PAIRS.items() if key != CORPUS}
        if CORPUS in inputs.items and inputs.corpus.columns:
            offered[CORPUS] = _("on {corpus}").format(corpus=inputs.names[CORPUS][:24])
        pairs = self.pairs if self.pairs in offered else next(iter(offered))
        return Result(parts, chosen={"pairs": pairs}, options={"pairs": offered})


def _axes() -> dict[str, tuple[ChartAxis, ChartAxis]]:
    distance = ChartAxis(_("distance in tokens"))
    length = ChartAxis(_("source length in tokens"))
    full = (0, 100)
    return {
        "accuracy": (distance._replace(is_log=True), ChartAxis(_("accuracy (%)"), limits=full)),
        "before": (distance, ChartAxis(_("gradient before training"), is_log=True)),
        "after": (distance, ChartAxis(_("gradient after training"), is_log=True)),
        "bleu": (length, ChartAxis("BLEU", limits=full)),
        "exact": (length, ChartAxis(_("exactly right (%)"), limits=full)),
    }


def _series(experiment: Experiment, plot: str) -> list[Series]:
    series = []
    curves = experiment.plots[plot]
    colours = network_colours(list(curves)) if experiment.kind == "memory" else SERIES
    for (model, (x, y)), colour in zip(curves.items(), colours, strict=False):
        name = _(TITLES[model]) if experiment.kind == "memory" else _attention_name(model)
        if plot == "accuracy" and model == "rnn":
            name += ": " + _("small random weights")
        elif plot == "accuracy" and model != "transformer":
            name += ": " + _(GATE_STARTS[experiment.facts["gates"]])
        if plot in ("before", "after"):  # a gradient of 0 has no place on a logarithmic axis
            series.append(Series(x, [value or float("nan") for value in y], colour, name=name))
        else:
            percent = y if plot == "bleu" else [100 * share for share in y]
            series.append(Series(x, percent, colour, "marked", name))
    if plot == "accuracy":
        ends = [DISTANCES[0], DISTANCES[-1]]
        chance = [100 * experiment.facts["chance"]] * 2
        series.append(Series(ends, chance, "point", "dashes", _("By chance")))
    return series


def _attention_name(attention: str) -> str:
    return _("without attention") if attention == "none" else _("with attention")


def _caption(experiment: Experiment | None) -> Statement:
    memory = _(
        "The memory experiment trains an RNN, an LSTM, a GRU and a transformer to recall a cue "
        "across 5 to 200 distractors. The gradient is that of the right answer, at the longest "
        "distance."
    )
    bottleneck = _(
        "The bottleneck experiment trains on the same pairs and seed with attention and without. "
        "Without it, the whole source must fit in the encoder's last state."
    )
    if experiment is None:
        return Statement(f"{memory}\n\n{bottleneck}")
    lines = [memory if experiment.kind == "memory" else bottleneck]
    for attention in experiment.plots.get("bleu", {}):
        scores = " · ".join(map(" ".join, scores_in_words(experiment.facts[attention])))
        lines.append(f"{_attention_name(attention)}: {scores}")
    text = "\n".join(lines)
    if experiment.facts.get("is_ready_made"):
        ready_made = _("These results came with the program.")
        return Statement(f"{text}\n{ready_made}")
    return Statement(text)
