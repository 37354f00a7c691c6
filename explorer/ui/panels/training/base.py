"""Choosing a method and its settings, starting it, and watching its loss."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import short_number
from explorer.model.base.progress import Ticker, clock_time
from explorer.model.project.entries import CORPUS, Entry
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.training.record import (
    TrainingProgress,
    TrainingRecord,
    divergence_notice,
    fallback_notice,
)
from explorer.model.training.trainer import Trainer
from explorer.ui.panel import Panel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    LayoutItem,
    boxed,
    button,
    choice,
    column,
    label,
    scrolled,
)
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.setting_fields import Choice
from explorer.ui.widgets.forms.settings_form import SettingsForm

_SECONDS_WITHOUT_CURVES = 1  # between two redrawings of the numbers, which cost a training too


class TrainingBase(Panel):
    content: str  # the kind of item that the panel trains
    kinds: Mapping[str, type[Trainer[Any, Any]]]
    settings: Fold

    def __init__(self, name: str, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(name, title, workspace, parent)
        self.forms: dict[str, SettingsForm[Any]] = {
            kind: SettingsForm(trainer.settings_type, columns=2)
            for kind, trainer in self.kinds.items()
        }
        titles = {kind: _(trainer.title) for kind, trainer in self.kinds.items()}
        self.method = choice(_("Method"), titles, self.invalidate)
        self.corpus_name = ElidedLabel("muted")
        self.train_button = button(_("Train"), self.train, "primary")
        self.shown = label(role="heading", wrap=True)
        self.status = label(role="muted", wrap=True)
        self.loss = Plot()
        self.loss.setFixedHeight(190)
        self._explained: object = None
        self._ticker = Ticker(_SECONDS_WITHOUT_CURVES)
        self.keep(method=self.method, **self.forms)
        for form in self.forms.values():
            form.changed.connect(self.notice.dismiss_error)
        workspace.library_changed.connect(self.invalidate)
        workspace.trainings.changed.connect(self._on_trainings_changed)

    @property
    def kind(self) -> str:
        return self.method.currentData()

    @property
    def can_train(self) -> bool:
        return self.workspace.entry(CORPUS) is not None

    @property
    def has_curves(self) -> bool:
        return True

    def lay_out(self, starting: list[LayoutItem], results: list[LayoutItem]) -> QScrollArea:
        """Return the layout: a new training's controls, above the model training or in view."""
        rule = QFrame()
        rule.setObjectName("rule")
        heading = label(_("New training"), "heading")
        parts = (heading, *starting, self.settings, rule, self.shown, self.status, *results)
        return scrolled(boxed(column(*parts, STRETCH)))

    def starting_vectors(self) -> Entry | None:
        return None

    def train(self) -> None:
        try:
            settings = self.forms[self.kind].value()
        except WordscopeError as error:
            self.notice.say(error)
            self.settings.unfold()
            return
        self.notice.dismiss()
        self.raise_()
        if self.can_train:
            self.workspace.trainings.start(self.kind, settings, self.starting_vectors())

    def set_up(self, kind: str, settings: Mapping[str, Any]) -> None:
        self.method.setCurrentIndex(self.method.findData(kind))
        self.forms[kind].set_value(self.kinds[kind].settings_again(settings))

    def train_with(self, kind: str, settings: Mapping[str, Any]) -> None:
        """Train with these settings and defaults for the rest, as a lesson or a sample does."""
        self.set_up(kind, settings)
        self.train()

    def offer_cards(self, cards: Mapping[str, str]) -> None:
        for form in self.forms.values():
            if isinstance(field := form.fields.get("device"), Choice):
                field.offer(cards)

    def refresh(self) -> None:
        workspace = self.workspace
        corpus = self.workspace.entry(CORPUS)
        self.corpus_name.setText(_("on {corpus}").format(corpus=corpus.name) if corpus else "")
        self.train_button.setVisible(self.can_train)
        self.train_button.setText(_("Queue") if workspace.trainings.runs else _("Train"))
        for kind, form in self.forms.items():
            form.setVisible(kind == self.kind)
        run = workspace.trainings.first(self.content)
        model = workspace.item(self.content)
        entry = workspace.entry(self.content)
        in_view = _("In view: {name}").format(name=entry.name) if entry else ""
        is_next = run and run.job is workspace.trainings.queue.current
        doing = _("Training now: {name}") if is_next else _("Queued: {name}")
        self.shown.setText(doing.format(name=run.request.name) if run else in_view)
        if run and run.progress:
            self.show_progress(run.request.kind, run.progress)
        elif run:
            self.show_curves([], 1, [_("Preparing") if is_next else _("Waiting")])
        elif model and model.record and model.kind in self.kinds:
            self.show_record(model.record)
        elif model:
            self.show_curves([], 1, [_("It was trained elsewhere.")])
        else:
            self.show_curves([], 1, [_("Press Train, and watch the loss fall.")])
        if model is not self._explained:
            self._explained = model
            record = model.record if model else None
            if notice := record and (divergence_notice(record) or fallback_notice(record)):
                self.notice.caution(notice)

    def _on_trainings_changed(self) -> None:
        if self.has_curves or self._ticker.due():
            self.invalidate()

    def show_progress(self, kind: str, progress: TrainingProgress, *more: Series) -> None:
        epochs = progress.epochs
        epoch = min(int((progress.fraction or 0) * epochs) + 1, epochs)
        position = _("Epoch {epoch} of {epochs}").format(epoch=epoch, epochs=epochs)
        speed = _(self.kinds[kind].speed).format(speed=short_number(progress.per_second))
        self.show_curves(progress.curve, epochs, [position, speed], *more)

    def show_record(self, record: TrainingRecord, *more: Series) -> None:
        is_whole = record.completed == 1
        done = _("Trained in {time}") if is_whole else _("Stopped at {part:.0%}, after {time}")
        outcome = done.format(time=clock_time(max(record.seconds, 1)), part=record.completed)
        self.show_curves(record.curve, len(record.loss) or 1, [outcome], *more)

    def show_curves(
        self, curve: Sequence[tuple[float, float]], epochs: int, facts: list[str], *more: Series
    ) -> None:
        if curve:
            facts.append(_("loss {loss:.3f}").format(loss=curve[-1][1]))
        self.status.setText(" · ".join(facts))
        curve = curve if self.has_curves else ()
        x, y = ([point[side] for point in curve] for side in (0, 1))
        self.loss.setVisible(bool(curve))
        series = [Series(x, y, name=_("training") if more else ""), *more]
        chart = Chart(series, ChartAxis(_("epoch"), limits=(0, epochs)), ChartAxis(_("loss")))
        self.loss.show_part(chart if curve else None)
