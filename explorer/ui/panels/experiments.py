"""The memory experiment and the bottleneck experiment."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.learning.experiments import GATE_STARTS, ExperimentAnalysis
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.catalogue import KINDS
from explorer.model.networks.analysis.experiments import (
    DISTANCES,
    bottleneck_experiment,
    memory_experiment,
)
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.networks.training.settings import RecallSettings, Seq2SeqSettings
from explorer.model.project.entries import CORPUS, EXPERIMENT
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.in_view import Added
from explorer.ui.state.trainings import Run
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    Offstage,
    button,
    column,
    label,
    narrow,
    row,
)
from explorer.ui.widgets.charts.plot import Plot

# The row and column of each chart, and how many of each it spans
_PLACES = {
    "accuracy": (0, 0, 1, 2),
    "before": (1, 0, 1, 1),
    "after": (1, 1, 1, 1),
    "bleu": (2, 0, 1, 1),
    "exact": (2, 1, 1, 1),
}


class ExperimentsPanel(AnalysisPanel[ExperimentAnalysis]):
    """Starts an experiment, and shows its curves as they come, or those of the one in view."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(ExperimentAnalysis(), _("Experiments"), workspace, parent)
        self.gates = self.choice_for("gates")
        self.pairs = self.choice_for("pairs")
        self.memory_button = button(_("Run the memory experiment"), self.run_memory, "primary")
        self.bottleneck_button = button(
            _("Run the bottleneck experiment"), self.run_bottleneck, "primary"
        )
        self.ready_button = button(_("Add the Demo Models"), partial(self.wants.emit, "demos"))
        self.title = label(role="title")
        self.caption = label(role="muted", wrap=True)
        self.plots = {name: Plot() for name in _PLACES}
        self.display(caption=self.caption)
        self.display_if_present(**self.plots)
        grid = QGridLayout()
        for name, place in _PLACES.items():
            grid.addWidget(self.plots[name], *place)
        self._spare = QWidget()
        memory = row(self.memory_button, narrow(self.gates), grow=self.gates)
        bottleneck = row(self.bottleneck_button, narrow(self.pairs), grow=self.pairs)
        both = row(memory, bottleneck)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        running = Offstage(both)
        self.set_body(
            column(
                running, self.title, self.caption, row(self.ready_button, None), grid, grow=grid
            ),
            "",
        )
        grid.addWidget(self._spare, 3, 0)
        self.set_empty(False)
        self._reached: object = None  # how far the running experiment had got when last drawn
        workspace.library_changed.connect(self.invalidate)
        workspace.trainings.changed.connect(self._on_progress)

    @property
    def offered(self) -> list[str]:
        """None, since it is not about the network in view."""
        return []

    @property
    def _run(self) -> Run | None:
        """The experiment under way, unless the person has turned to another's results."""
        run = self.workspace.trainings.first(EXPERIMENT)
        return run if run and (run.is_awaited or not self.workspace.experiment) else None

    def run_memory(self, distances: tuple[int, ...] = DISTANCES) -> None:
        workspace = self.workspace
        name = _("Memory") + " · " + _(GATE_STARTS[self.settings.gates])
        settings = RecallSettings(gates=self.settings.gates)

        def work() -> Work[Added]:
            found = yield from memory_experiment(settings, distances)
            return (yield from workspace.add(found, name, None))

        workspace.trainings.other("memory", name, "experiments", work)

    def run_bottleneck(self, **changed: Any) -> None:
        if (chosen := self.get_state()["pairs"]) == CORPUS:
            self._compare_on_the_corpus(Seq2SeqSettings(**changed))
        else:
            settings = Seq2SeqSettings(**PRESETS[chosen].settings | changed)
            self.workspace.open_sample(chosen, partial(self._compare_on_the_corpus, settings))

    def inputs(self) -> Inputs | None:
        """Return the inputs, with a running experiment's results in place of those in view."""
        inputs = super().inputs()
        if not (inputs and (run := self._run)):
            return inputs
        items = {**inputs.items, EXPERIMENT: run.progress and run.progress.so_far}
        return replace(
            inputs,
            items={content: item for content, item in items.items() if item is not None},
            names={**inputs.names, EXPERIMENT: run.request.name},
        )

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        run = self._run
        self.title.setText(result.source if result else "")
        if run:
            self.caption.setText(run.progress.part + "…" if run.progress else _("Waiting"))
        self.ready_button.setVisible(not (run or self.workspace.experiment))
        self._spare.setVisible(not (result and result.figures))

    def _on_progress(self) -> None:
        run = self._run
        reached = run and run.progress and (run.progress.part, run.progress.so_far)
        if reached != self._reached:
            self._reached = reached
            self.invalidate()

    def _compare_on_the_corpus(self, settings: Seq2SeqSettings) -> None:
        workspace = self.workspace
        corpus = self.workspace.corpus
        entry = self.workspace.entry(CORPUS)
        if corpus is None or entry is None:
            return
        name = _("Bottleneck") + f" · {entry.name}"

        def work() -> Work[Added]:
            found, networks = yield from bottleneck_experiment(corpus, settings)
            for network in networks:
                used = Seq2SeqSettings.from_json(network.record.settings)
                title = KINDS[network.kind].model_name(used, entry.name)
                yield from workspace.add(network, title, entry)
            return (yield from workspace.add(found, name, entry))

        workspace.trainings.other("bottleneck", name, "experiments", work)
