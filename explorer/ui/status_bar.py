"""The device, and the running job with its controls."""

import gc

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from explorer.model.progress import clock_time
from explorer.model.translation import _
from explorer.model.warm_up import warm_up
from explorer.ui.jobs import JobQueue, Lane
from explorer.ui.widgets.basics import STRETCH, boxed, button, label, row, tooltip

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, jobs: JobQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.setSizeGripEnabled(False)
        self.device = label(_("Starting…"), "muted")
        self.device.setContentsMargins(8, 3, 8, 3)
        self.stage, self.time_left = label(), label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(170)
        self.pause_button = button(_("Pause"), jobs.toggle_pause)
        self.stop_button = button(
            _("Stop"), jobs.stop, tip=_("End now, and keep the model so far.")
        )
        self.cancel_button = button(_("Cancel"), jobs.cancel, tip=_("End now, and keep nothing."))
        buttons = (self.pause_button, self.stop_button, self.cancel_button)
        self._controls = boxed(row(STRETCH, self.stage, self.time_left, self.bar, *buttons))
        self.addPermanentWidget(self._controls)
        self.addPermanentWidget(self.device)
        self.is_warm = False
        jobs.changed.connect(self._show_job)
        self._show_job()

    def warm_up(self) -> None:
        Lane(self).ask(warm_up, self._show_device, lambda error: self.device.setText(str(error)))

    def _show_device(self, found: tuple[str, str | None]) -> None:
        self.device.setText(found[0])
        self.device.setToolTip(tooltip(found[1] or ""))
        self.is_warm = True
        gc.freeze()  # walking the libraries' objects would stall every later collection

    def _show_job(self) -> None:
        jobs, job = self._jobs, self._jobs.current
        self._controls.setVisible(job is not None)
        if job is None:
            return
        progress = job.progress
        stage = _("Paused") if jobs.is_paused else progress.stage if progress else job.title
        if jobs.waiting:
            stage += " " + _("(+{count} waiting)").format(count=jobs.waiting)
        self.stage.setText(self.fontMetrics().elidedText(stage, Qt.TextElideMode.ElideMiddle, 420))
        fraction = progress.fraction if progress else None
        self.bar.setRange(0, 0 if fraction is None else _STEPS)
        self.bar.setValue(round((fraction or 0) * _STEPS))
        left = job.seconds_left
        self.time_left.setText(
            "" if left is None else _("{time} left").format(time=clock_time(left))
        )
        self.pause_button.setText(_("Resume") if jobs.is_paused else _("Pause"))
        self.stop_button.setVisible(job.stop is not None)
