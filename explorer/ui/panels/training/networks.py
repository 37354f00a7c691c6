"""Training networks."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from explorer.model.base.errors import WordscopeError, without_flags
from explorer.model.base.language import _
from explorer.model.base.progress import Work, clock_time
from explorer.model.catalogue import TASKS
from explorer.model.networks.analysis.results import score_rows, scores_in_words, verdict
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.project.entries import EMBEDDING, NETWORK, Entry
from explorer.model.results.figures import Series
from explorer.model.text.corpus import DOCUMENT
from explorer.ui.panels.training.base import TrainingBase
from explorer.ui.state.waiting import Debounce
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    LayoutItem,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
)
from explorer.ui.widgets.forms.fold import Fold


class NetworkTrainingPanel(TrainingBase):
    content = NETWORK
    kinds = TASKS

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("network_training", _("Training"), workspace, parent)
        self._estimated: object = None
        self._typing = Debounce(self, self._estimate, 600)
        self.presets = QMenu(self)
        for key, preset in PRESETS.items():
            self.presets.addAction(_(preset.title), partial(self.run_preset, key))
        self.presets.addSeparator()
        self.presets.addAction(_("Experiments") + "…", partial(self.wants.emit, "experiments"))
        presets = button(
            _("Samples"), lambda: None, tip=_("Train on a sample, in a few minutes at most.")
        )
        presets.setMenu(self.presets)
        self.open_button = button(_("Open…"), self._open_dataset, "chip")
        self.vectors = narrow(
            choice(_("What the input vectors start from"), {}, self._typing.start)
        )
        self._vectors_row = boxed(
            row(label(_("Start from"), "muted"), self.vectors, grow=self.vectors)
        )
        self.estimate = label(role="muted", wrap=True)
        self.scores = label(wrap=True)
        self.verdict = label(role="caution", wrap=True)
        self.verdict.setMargin(4)
        self.settings = Fold(_("Settings"), *self.forms.values(), self._vectors_row)
        starting: list[LayoutItem] = [
            narrow(self.method),
            row(self.corpus_name, self.open_button, grow=self.corpus_name),
            row(presets, self.train_button),
            self.estimate,
        ]
        self.set_body(column(self.lay_out(starting, [self.verdict, self.scores, self.loss])), "")
        self.keep(vectors=self.vectors)
        self.start_from(None)
        workspace.library_changed.connect(partial(self.start_from, None))
        workspace.columns_changed.connect(self.invalidate)
        self.set_empty(False)
        for form in self.forms.values():
            form.changed.connect(self._typing.start)

    @property
    def can_train(self) -> bool:
        return super().can_train or not TASKS[self.kind].reads

    def train(self) -> None:
        self.lane.forget()  # timing would take cores from the training
        self._estimated = None
        super().train()

    def starting_vectors(self) -> Entry | None:
        chosen = self.vectors.currentData() if TASKS[self.kind].reads else None
        return self.workspace.project.entry(chosen)

    def start_from(self, vectors: str | None) -> None:
        entries = self.workspace.project.listed(EMBEDDING)
        set_options(
            self.vectors,
            {"": _("Random vectors"), **{entry.id: entry.name for entry in entries}},
            vectors,
        )

    def train_with(self, kind: str, settings: Mapping[str, Any]) -> None:
        self.start_from("")
        super().train_with(kind, settings)

    def run_preset(self, key: str, **changed: Any) -> None:
        preset = PRESETS[key]
        train = partial(self.train_with, preset.kind, {**preset.settings, **changed})
        if preset.sample:
            self.workspace.open_sample(preset.sample, train)
        else:
            train()

    def refresh(self) -> None:
        super().refresh()
        workspace = self.workspace
        reads = TASKS[self.kind].reads
        columns = workspace.corpus.shown_columns if workspace.corpus else []
        self.forms[self.kind].offer_columns([name for name in columns if name != DOCUMENT])
        self._vectors_row.setVisible(bool(reads))
        self.open_button.setVisible(bool(reads))
        if not reads or not self.can_train:
            none = _("Open some text, or choose a sample.")
            self.corpus_name.setText(none if reads else _("It makes up its own examples."))
        run = workspace.trainings.first(NETWORK)
        self.scores.setVisible(
            bool(run.progress if run else workspace.network and not workspace.pretrained)
        )
        self.verdict.setText(verdict(workspace.network) if workspace.network and not run else "")
        self.verdict.setVisible(bool(self.verdict.text()))
        if self._question() != self._estimated and not workspace.trainings.runs:
            self._typing.start()

    def show_progress(self, kind: str, progress: Any, *more: Series) -> None:
        super().show_progress(kind, progress, _validation_curve(progress.validation))
        rows = [row for scores in progress.validation[-1:] for row in scores_in_words(scores)]
        if kind == "classifier":
            rows.insert(0, (_("Label column"), f"“{progress.label_column}”"))
        self._show_scores(_("On validation: {scores}"), rows)

    def show_record(self, record: Any, *more: Series) -> None:
        super().show_record(record, _validation_curve(record.validation))
        network = self.workspace.network
        self._show_scores(_("On held-out text: {scores}"), score_rows(network) if network else [])

    @property
    def has_curves(self) -> bool:
        """Whether it draws the loss, which it leaves to the Inspector while that shows the run."""
        trainings = self.workspace.trainings
        return not ((run := trainings.first(NETWORK)) and trainings.is_watched(run))

    def _show_scores(self, template: str, rows: Sequence[tuple[str, str]]) -> None:
        found = "".join(f"\n{name} {value}" for name, value in rows)
        self.scores.setText(template.format(scores=found) if found else "")

    def _open_dataset(self) -> None:
        reads = TASKS[self.kind].reads
        self.wants.emit("open" if reads == "text" else f"open_{reads}")

    def _question(self) -> tuple[object, ...]:
        return self.kind, self.workspace.corpus, self.starting_vectors()

    def _estimate(self) -> None:
        """Estimate the training time from a few real steps, unless a training would skew it."""
        workspace = self.workspace
        task = TASKS[self.kind]
        vectors = self.starting_vectors()
        self.lane.forget()
        self.estimate.clear()
        if not (self.is_in_view and self.can_train) or workspace.trainings.runs:
            self._estimated = None
            return
        self._estimated = self._question()
        corpus = workspace.corpus
        load = workspace.loader(vectors) if vectors else None
        try:
            settings = self.forms[self.kind].value()
        except WordscopeError as error:
            self.estimate.setText(without_flags(error))
            return

        def work() -> Work[tuple[float, str | None]]:
            trainer = task.make(corpus, settings, load().vectors if load else None)
            seconds = yield from trainer.estimate()
            return seconds, getattr(trainer.settings, "label_column", None)

        def show(found: tuple[float, str | None]) -> None:
            seconds, learnt = found
            text = _("These settings will take up to about {time} here.")
            sentences = [text.format(time=clock_time(max(seconds, 1)))]
            if learnt:
                sentences.insert(0, _("It will learn the column “{column}”.").format(column=learnt))
            self.estimate.setText(" ".join(sentences))

        self.lane.ask(work, show, lambda error: self.estimate.setText(without_flags(error)))


def _validation_curve(scores: Sequence[dict[str, float]]) -> Series:
    losses = [epoch["loss"] for epoch in scores]
    return Series(range(1, len(losses) + 1), losses, "highlight", "marked", _("validation"))
