"""The device, and the running jobs with their controls."""

import gc
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QDockWidget, QProgressBar, QStatusBar, QWidget

from explorer.desktop.warm_up import warm_up
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import clock_time
from explorer.model.compute.gpus import describe_device
from explorer.model.training.placement import Placement
from explorer.model.training.record import TrainingProgress
from explorer.ui.state.jobs import Job, JobQueue, Lane, slow_lanes
from explorer.ui.widgets.basics import ElidedLabel, button, label, row, tooltip
from explorer.ui.widgets.forms.dialogs import tell

_STEPS = 1000
_WIDEST_STAGE = 300  # pixels
_ENTRY_STRETCH = 100  # the entries take their width before the messages do
_REASON_MILLISECONDS = 20_000


class JobControls(QWidget):
    """One entry of the status bar: what a job is doing, its time left, and its buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs: JobQueue | None = None
        self._others = 0
        self.stage = ElidedLabel()
        self.stage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.time_left = label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(80)
        self.pause_button = button(_("Pause"), self._toggle_pause)
        tip = _("End now, and keep the model so far.")
        self.stop_button = button(_("Stop"), self._stop, tip=tip)
        tip = _("End now, and keep nothing.")
        self.cancel_button = button(_("Cancel"), self.cancel, tip=tip)
        buttons = (self.pause_button, self.stop_button, self.cancel_button)
        for control in buttons:  # or a change of layout gives one the focus, and Space then cancels
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(self.stage, self.time_left, self.bar, *buttons, grow=self.stage))
        self._clock = QTimer(self, interval=500)  # a job may report nothing for a long time
        self._clock.timeout.connect(self._show_job)
        self.hide()

    def follow(self, jobs: JobQueue | None, others: int = 0) -> None:
        """Show the running job of this queue. `others` counts further jobs that have no room."""
        if self.jobs:
            self.jobs.changed.disconnect(self._show_job)
        self.jobs = jobs
        self._others = others
        if jobs:
            jobs.changed.connect(self._show_job)
        self._show_job()

    def cancel(self) -> None:
        if self.jobs:
            self.jobs.cancel()

    def _stop(self) -> None:
        if self.jobs:
            self.jobs.stop()

    def _toggle_pause(self) -> None:
        if self.jobs:
            self.jobs.toggle_pause()

    @Slot()
    def _show_job(self) -> None:
        jobs = self.jobs
        job = jobs.current if jobs else None
        self.setVisible(job is not None)
        if jobs is None or job is None:
            self._clock.stop()
            return
        self._clock.start()
        self.stage.setText(self._stage_of(jobs, job))
        self.stage.setToolTip(tooltip(self.stage.text()))
        fraction = job.progress.fraction if job.progress and not job.is_stopping else None
        self.bar.setRange(0, 0 if fraction is None else _STEPS)
        self.bar.setValue(round((fraction or 0) * _STEPS))
        self.time_left.setText("" if jobs.is_paused or job.is_stopping else _time_of(job))
        self.pause_button.setText(_("Resume") if jobs.is_paused else _("Pause"))
        self.pause_button.setVisible(not isinstance(jobs, Lane))
        self.stop_button.setVisible(job.stop is not None)
        self.stop_button.setEnabled(not job.is_stopping)
        # The entry asks for the width of its text, and gives it up when the bar is crowded.
        text = min(self.fontMetrics().horizontalAdvance(self.stage.text()) + 4, _WIDEST_STAGE)
        self.setMaximumWidth(self.minimumSizeHint().width() + text)

    def _stage_of(self, jobs: JobQueue, job: Job) -> str:
        stage = job.progress.stage if job.progress else job.title or _("Working")
        if job.is_stopping:
            stage = _("Stopping, and keeping the model so far")
        if jobs.is_paused:
            stage = _("Paused")
        if isinstance(jobs, Lane):
            stage = " · ".join(filter(None, (_panel_title(jobs), stage)))
            if self._others:
                stage += " " + _("(+{count} more)").format(count=self._others)
        elif jobs.waiting:
            stage += " " + _("(+{count} waiting)").format(count=jobs.waiting)
        return stage


def _time_of(job: Job) -> str:
    """Return the time left, or the time taken where a stage cannot tell how far it has got."""
    if job.seconds_left is not None:
        return _("{time} left").format(time=clock_time(job.seconds_left))
    taken = time.monotonic() - job.started
    return _("{time} so far").format(time=clock_time(taken)) if taken >= 1 else ""


def _panel_title(lane: Lane) -> str:
    owner: QObject | None = lane
    while owner and not isinstance(owner, QDockWidget):
        owner = owner.parent()
    return owner.windowTitle() if isinstance(owner, QDockWidget) else ""


class StatusBar(QStatusBar):
    cards_found = Signal(object)  # device → description, where there are several

    def __init__(self, jobs: JobQueue, trainings: JobQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self.setSizeGripEnabled(False)
        self.is_warm = False
        self.device = label(_("Starting…"), "muted")
        self.device.setContentsMargins(8, 3, 8, 3)
        self.question = JobControls()  # of the view that has been waiting longest
        self.job = JobControls()
        self.training = JobControls()
        for controls, queue in (
            (self.question, None),
            (self.job, jobs),
            (self.training, trainings),
        ):
            self.addPermanentWidget(controls, _ENTRY_STRETCH)
            controls.follow(queue)
        slow_lanes.changed.connect(self._follow_slowest_lane)
        self.addPermanentWidget(self.device)
        self._trainings = trainings
        self._placement: Placement | None = None
        self._why_no_gpu: str | None = None
        trainings.changed.connect(self._show_placement)

    def warm_up(self) -> None:
        JobQueue(self).submit(Job(warm_up, self._show_device, self._show_failure))

    @Slot()
    def _follow_slowest_lane(self) -> None:
        lanes = slow_lanes.lanes
        self.question.follow(lanes[0] if lanes else None, others=len(lanes[1:]))

    def _show_placement(self) -> None:
        job = self._trainings.current
        progress = job.progress if job else None
        placement = progress.placement if isinstance(progress, TrainingProgress) else None
        if placement and placement is not self._placement:
            self._placement = placement
            self.device.setText(placement.name)
            self.device.setToolTip(tooltip(placement.reason))
            if placement.reason != self._why_no_gpu:  # the lack of a GPU is already known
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
