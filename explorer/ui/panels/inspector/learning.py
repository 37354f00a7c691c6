"""A training's curves and its network's output: live while it runs, and with a slider after."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QSlider

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.learning import LearningAnalysis, LearningResult
from explorer.model.base.language import _
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, column, label, row
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.table import TableView

_MOMENT_MILLISECONDS = 650
_OUTPUT_LINES = 4  # so that what is below does not jump as a continuation changes


class LearningTab(TraceTab[LearningAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(LearningAnalysis(), workspace)
        self._live = workspace.trainings.live
        self.is_playing = False
        self._next = QTimer(self, singleShot=True, interval=_MOMENT_MILLISECONDS)
        self.play = button(_("Play"), self._play_or_pause, "primary")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(_("Moment of the training"))
        self.slider.valueChanged.connect(self._drag_to)
        self._next.timeout.connect(lambda: self._go_to(self.slider.value() + 1))
        self._replay = boxed(row(self.play, self.slider, grow=self.slider))
        self.moment, task = label(role="heading"), label(role="muted")
        note = label(role="muted", wrap=True)
        self.output = label(role="heading", wrap=True)
        self.output.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.output.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.loss, self.accuracy = Plot(), Plot()
        self.probabilities = TableView(_("Prediction"))
        self.alignment = HeatMap(_("Alignment"))
        self.display(moment=self.moment, loss=self.loss, task=task, output=self.output)
        self.display_if_present(note=note, accuracy=self.accuracy)
        self.display_if_present(probabilities=self.probabilities, alignment=self.alignment)
        curves = column(self.moment, self.loss, self.accuracy)
        reading = column(task, self.output, self.probabilities, self.alignment)
        for figure in (self.loss, self.accuracy, self.probabilities, self.alignment):
            figure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for layout, shares in ((curves, (0, 3, 2)), (reading, (0, 0, 1, 1))):
            for at, share in enumerate(shares):
                layout.setStretch(at, share)
        reading.addStretch(0)
        both = row(curves, reading)
        both.setSpacing(16)
        both.setStretch(0, 5)
        both.setStretch(1, 4)
        self._both = boxed(both)
        self.set_content(self._replay, note, self.advice, self._both, grow=self._both)
        self.show_result(None)
        self._live.changed.connect(self._start_afresh)
        self._live.advanced.connect(self.invalidate)
        workspace.network_changed.connect(self._start_afresh)

    def inputs(self) -> Inputs | None:
        """Return the inputs, with a watched training's snapshot for the network."""
        live, cursor = self._live, self.inspection.cursor
        if live.request is None:
            return super().inputs()
        if live.network is None or (cursor and cursor.trace.network is not live.first):
            return None
        names = {NETWORK: live.request.name}
        return Inputs(items={NETWORK: live.network}, names=names, cursor=cursor)

    def refresh(self) -> None:
        if self._live.request is None:
            super().refresh()
        elif inputs := self.inputs():
            timed, run = self._live.timed, self.settings.run
            self.lane.ask(lambda: timed(run(inputs)), self._on_result, self._on_error)
        elif not self.result:
            self._advise(_("The curves will appear when the training begins."))

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        if self._live.network and self.is_in_view:
            self._live.rest()
        epochs = result.epochs if isinstance(result, LearningResult) else []
        self._replay.setVisible(len(epochs) > 1)
        self.loss.setVisible(result is not None)
        if not isinstance(result, LearningResult):
            return
        lines = 1 if "accuracy" in result.parts else _OUTPUT_LINES
        self.output.setMinimumHeight(lines * self.output.fontMetrics().lineSpacing())
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(epochs) - 1)
                self.slider.setValue(epochs.index(result.epoch))
        self._set_playing(self.is_playing and result.epoch < epochs[-1])
        if self.is_playing:  # only now, so that a slow network skips no moment
            self._next.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._set_playing(False)

    def _start_afresh(self) -> None:
        self._set_playing(False)
        self.lane.forget()
        self._on_error(None)
        self.use_settings(LearningAnalysis())

    def _go_to(self, at: int) -> None:
        if isinstance(self.result, LearningResult):
            self.edit(epoch=self.result.epochs[min(at, len(self.result.epochs) - 1)])

    def _drag_to(self, at: int) -> None:
        self._set_playing(False)
        self._go_to(at)

    def _play_or_pause(self) -> None:
        self._set_playing(not self.is_playing)
        if self.is_playing:
            at = self.slider.value()
            is_over = self.settings.epoch is None or at == self.slider.maximum()
            self._go_to(0 if is_over else at + 1)

    def _set_playing(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        self._next.stop()
        self.play.setText(_("Pause") if is_playing else _("Play"))
