"""The device, and the running jobs with their controls."""

import gc

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from explorer.desktop.warm_up import warm_up
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import clock_time
from explorer.model.compute.gpus import describe_device
from explorer.model.training.placement import Placement
from explorer.model.training.record import TrainingProgress
from explorer.ui.state.jobs import JobQueue, Lane
from explorer.ui.widgets.basics import STRETCH, button, label, row, tooltip
from explorer.ui.widgets.forms.dialogs import tell

_STEPS = 1000
_REASON_MILLISECONDS = 20_000


class JobControls(QWidget):
    def __init__(self, jobs: JobQueue) -> None:
        super().__init__()
        self._jobs = jobs
        self.stage = label()
        self.time_left = label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(120)
        self.pause_button = button(_("Pause"), jobs.toggle_pause)
        self.stop_button = button(
            _("Stop"), jobs.stop, tip=_("End now, and keep the model so far.")
        )
        self.cancel_button = button(_("Cancel"), jobs.cancel, tip=_("End now, and keep nothing."))
        buttons = (self.pause_button, self.stop_button, self.cancel_button)
        self.setLayout(row(STRETCH, self.stage, self.time_left, self.bar, *buttons))
        jobs.changed.connect(self._show_job)

    def _show_job(self) -> None:
        jobs = self._jobs
        job = self._jobs.current
        self.setVisible(job is not None)
        if job is None:
            return
        progress = job.progress
        doing = progress.stage if progress else job.title
        stage = _("Paused") if jobs.is_paused else doing
        if jobs.waiting:
            stage += " " + _("(+{count} waiting)").format(count=jobs.waiting)
        self.stage.setText(self.fontMetrics().elidedText(stage, Qt.TextElideMode.ElideMiddle, 230))
        fraction = progress.fraction if progress else None
        self.bar.setRange(0, 0 if fraction is None else _STEPS)
        self.bar.setValue(round((fraction or 0) * _STEPS))
        left = job.seconds_left
        self.time_left.setText(
            "" if left is None else _("{time} left").format(time=clock_time(left))
        )
        self.pause_button.setText(_("Resume") if jobs.is_paused else _("Pause"))
        self.stop_button.setVisible(job.stop is not None)


class StatusBar(QStatusBar):
    cards_found = Signal(object)  # device → description, where there are several

    def __init__(self, jobs: JobQueue, trainings: JobQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self.setSizeGripEnabled(False)
        self.is_warm = False
        self.device = label(_("Starting…"), "muted")
        self.device.setContentsMargins(8, 3, 8, 3)
        self.job = JobControls(jobs)
        self.training = JobControls(trainings)
        for controls in (self.job, self.training):
            self.addPermanentWidget(controls)
            controls.hide()
        self.addPermanentWidget(self.device)
        self._trainings = trainings
        self._placement: Placement | None = None
        self._why_no_gpu: str | None = None
        trainings.changed.connect(self._show_placement)

    def warm_up(self) -> None:
        Lane(self).ask(warm_up, self._show_device, self._show_failure)

    def _show_placement(self) -> None:
        job = self._trainings.current
        progress = job.progress if job else None
        placement = progress.placement if isinstance(progress, TrainingProgress) else None
        if placement and placement is not self._placement:
            self._placement = placement
            self.device.setText(placement.name)
            self.device.setToolTip(tooltip(placement.reason))
            if placement.reason != self._why_no_gpu:  # which is no news
                self.showMessage(placement.reason, _REASON_MILLISECONDS)

    def _show_device(self, found: tuple[dict[str, str], str | None, str | None]) -> None:
        gpus, self._why_no_gpu, advice = found
        if len(gpus) > 1:
            self.cards_found.emit(gpus)
        if not self._placement:
            choice = _("Each training is tried briefly on both, and runs where it is faster.")
            self.device.setText(" + ".join([describe_device("cpu"), *list(gpus.values())[:1]]))
            self.device.setToolTip(tooltip(self._why_no_gpu or choice))
        if advice:
            self.showMessage(advice)
        self.is_warm = True
        gc.freeze()  # walking the libraries' objects would stall every later collection

    def _show_failure(self, error: WordscopeError) -> None:
        self._show_device(({}, str(error), None))
        tell(self.window(), str(error))
