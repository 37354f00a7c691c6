"""The memory experiment and the bottleneck experiment."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work
from explorer.model.catalogue import KINDS
from explorer.model.networks.analysis.experiments import (
    DISTANCES,
    Curve,
    Experiment,
    bottleneck_experiment,
    memory_experiment,
)
from explorer.model.networks.analysis.results import scores_in_words
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.networks.training.settings import TITLES, RecallSettings, Seq2SeqSettings
from explorer.model.project.entries import CORPUS, EXPERIMENT
from explorer.model.results.colours import SERIES
from explorer.model.results.figures import Series
from explorer.ui.panel import Panel
from explorer.ui.state.in_view import Added
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    Offstage,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
)
from explorer.ui.widgets.charts.plot import Plot

_STARTS = {"long": N_("gates set for long memory"), "plain": N_("gate biases near 0")}


class ExperimentsPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("experiments", _("Experiments"), workspace, parent)
        self.gates = choice(
            _("Gates start"), {key: _(each) for key, each in _STARTS.items()}, lambda: None
        )
        self.pairs = choice(_("Pairs to train on"), {}, lambda: None)
        self.memory_button = button(_("Run the memory experiment"), self.run_memory, "primary")
        self.bottleneck_button = button(
            _("Run the bottleneck experiment"), self.run_bottleneck, "primary"
        )
        self.ready_button = button(_("Add the Demo Models"), partial(self.wants.emit, "demos"))
        self.title = label(role="title")
        self.caption = label(role="muted", wrap=True)
        self.plots = {
            "accuracy": Plot(_("distance in tokens"), _("accuracy (%)"), log_x=True),
            "before": Plot(_("distance in tokens"), _("gradient before training"), log_y=True),
            "after": Plot(_("distance in tokens"), _("gradient after training"), log_y=True),
            "bleu": Plot(_("source length in tokens"), "BLEU"),
            "exact": Plot(_("source length in tokens"), _("exactly right (%)")),
        }
        grid = QGridLayout()
        places = ((0, 0, 1, 2), (1, 0, 1, 1), (1, 1, 1, 1), (2, 0, 1, 1), (2, 1, 1, 1))
        for plot, place in zip(self.plots.values(), places, strict=True):
            grid.addWidget(plot, *place)
            plot.hide()
        for name in ("accuracy", "bleu", "exact"):
            self.plots[name].setYRange(0, 100, padding=0.04)
        self._spare = QWidget()
        memory = row(self.memory_button, narrow(self.gates), grow=self.gates)
        bottleneck = row(self.bottleneck_button, narrow(self.pairs), grow=self.pairs)
        running = Offstage(row(memory, bottleneck))
        self.set_pages(
            column(
                running, self.title, self.caption, row(self.ready_button, None), grid, grow=grid
            ),
            "",
        )
        grid.addWidget(self._spare, 3, 0)
        self.set_empty(False)
        for signal in (workspace.library_changed, workspace.trainings.changed):
            signal.connect(self.invalidate)
        self.keep(gates=self.gates, pairs=self.pairs)
        self._shown: Experiment | None = None

    def run_memory(self, distances: tuple[int, ...] = DISTANCES) -> None:
        workspace = self.workspace
        name = _("Memory") + f" · {self.gates.currentText()}"
        settings = RecallSettings(gates=self.gates.currentData())

        def work() -> Work[Added]:
            found = yield from memory_experiment(settings, distances)
            return (yield from workspace.add(found, name, None))

        workspace.trainings.other("memory", name, "experiments", work)

    def run_bottleneck(self, **changed: Any) -> None:
        if (chosen := self.pairs.currentData()) == CORPUS:
            self._compare_on_the_corpus(Seq2SeqSettings(**changed))
        else:
            settings = Seq2SeqSettings(**PRESETS[chosen].settings | changed)
            self.workspace.open_sample(chosen, partial(self._compare_on_the_corpus, settings))

    def refresh(self) -> None:
        workspace = self.workspace
        run = self.workspace.trainings.first(EXPERIMENT)
        corpus = workspace.entry(CORPUS)
        pairs = {"reverse": _("Reversal"), "pinyin": _("Characters to pinyin")}
        if corpus and workspace.corpus and workspace.corpus.columns:
            pairs[CORPUS] = _("on {corpus}").format(corpus=corpus.name[:24])
        set_options(self.pairs, pairs)
        shown = (run.progress and run.progress.so_far) if run else workspace.experiment
        entry = workspace.entry(EXPERIMENT)
        named = run.request if run else entry
        self.title.setText(named.name if named else "")
        if run:
            self.caption.setText(run.progress.part + "…" if run.progress else _("Waiting"))
        else:
            is_ready_made = bool(shown and shown.facts.get("is_ready_made"))
            ready = _("These results came with the program.") + " "
            advice = _("Press Run, and it trains them again.")
            self.caption.tell(ready * is_ready_made + _caption(shown), advice * is_ready_made)
        self.ready_button.setVisible(not (run or shown))
        if shown is not self._shown:
            self._shown = shown
            self._draw(shown)

    def _draw(self, shown: Experiment | None) -> None:
        self._spare.setVisible(not (shown and shown.plots))
        for name, plot in self.plots.items():
            curves = shown.plots.get(name, {}) if shown else {}
            plot.setVisible(bool(curves))
            series = list(map(partial(_series, shown, name), curves.items(), SERIES))
            if shown and curves and name == "accuracy":
                chance = [100 * shown.facts["chance"]] * 2
                series.append(
                    Series([DISTANCES[0], DISTANCES[-1]], chance, "point", "dashes", _("By chance"))
                )
            plot.draw(*series)

    def _compare_on_the_corpus(self, settings: Seq2SeqSettings) -> None:
        workspace = self.workspace
        corpus = self.workspace.corpus
        entry = self.workspace.entry(CORPUS)
        if corpus is None or entry is None:
            return
        name = _("Bottleneck") + f" · {entry.name}"

        def work() -> Work[Added]:
            found, networks = yield from bottleneck_experiment(corpus, settings)
            for each in networks:
                used = Seq2SeqSettings.from_json(each.record.settings)
                yield from workspace.add(each, KINDS[each.kind].model_name(used, entry.name), entry)
            return (yield from workspace.add(found, name, entry))

        workspace.trainings.other("bottleneck", name, "experiments", work)


def _series(
    experiment: Experiment | None, plot: str, named: tuple[str, Curve], colour: str
) -> Series:
    assert experiment is not None
    model, (x, y) = named
    if experiment.kind == "memory":
        start = (
            _("small random weights") if model == "rnn" else _(_STARTS[experiment.facts["gates"]])
        )
        name = _(TITLES[model]) + f": {start}" * (plot == "accuracy" and model != "transformer")
    else:
        name = _("without attention") if model == "none" else _("with attention")
    if plot in ("before", "after"):
        return Series(x, [each or float("nan") for each in y], colour, name=name)
    return Series(x, [each * (1 if plot == "bleu" else 100) for each in y], colour, "marked", name)


def _caption(experiment: Experiment | None) -> str:
    memory = _(
        "The memory experiment trains an RNN, an LSTM, a GRU and a transformer to recall a cue "
        "across 5 to 200 distractors. The gradient is that of the right answer, at the longest "
        "distance."
    )
    bottleneck = _(
        "The bottleneck experiment trains on the same pairs and seed with attention and without. "
        "Without it, the whole source must fit in the encoder's last state."
    )
    if experiment is None or experiment.kind == "memory":
        return memory if experiment else f"{memory}\n\n{bottleneck}"
    lines = [
        (_("without attention") if kind == "none" else _("with attention"))
        + ": "
        + " · ".join(map(" ".join, scores_in_words(experiment.facts[kind])))
        for kind in experiment.plots["bleu"]
    ]
    return "\n".join([bottleneck, *lines])
