"""The slider that plays a training again on the map."""

from PySide6.QtCore import QSignalBlocker, Qt, QVariantAnimation, Signal
from PySide6.QtWidgets import QSlider, QWidget

from explorer.model.analyses.map.playback import STEPS, Playback, ReplayFrame
from explorer.model.base.language import _
from explorer.ui.widgets.basics import ElidedLabel, button, column, label, row

_MILLISECONDS = 550  # from one kept moment to the next


class ReplayBar(QWidget):
    moved = Signal(float)  # the slider's position, from 0 to 1

    def __init__(self) -> None:
        super().__init__()
        self.is_open = False
        self.plays_at_once = False  # whether to start playing when the bar next opens
        self.play_button = button(_("Play"), self._play_or_pause)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(STEPS // 4)
        self.slider.setPageStep(STEPS)
        self.slider.setAccessibleName(_("Moment of the training"))
        self.epoch = label(role="muted")
        self.epoch.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 18))
        self.standing = ElidedLabel("heading")
        self.nearest = ElidedLabel()
        self._playing = QVariantAnimation(self)
        self._playing.valueChanged.connect(self.slider.setValue)
        self._playing.stateChanged.connect(self._name_the_button)
        self.slider.valueChanged.connect(lambda step: self.moved.emit(step / self.slider.maximum()))
        self.slider.actionTriggered.connect(self._playing.stop)
        top = row(self.play_button, self.slider, self.epoch, grow=self.slider)
        self.setLayout(column(top, self.standing, self.nearest))
        self.hide()

    def open(self, playback: Playback, share: float) -> None:
        """Show the bar at this share of the replay. A replay that is playing goes on."""
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(playback.steps)
            self.slider.setValue(playback.step_at(share))
        if self.plays_at_once:
            self._play_or_pause()
        self.plays_at_once = False
        self.is_open = True
        self.show()

    def show_frame(self, frame: ReplayFrame) -> None:
        """Say which moment the map shows, and how the answers stood then."""
        self.epoch.setText(frame.epoch)
        self.standing.show_part(frame.standing)
        self.nearest.show_part(frame.nearest)

    def stop(self) -> None:
        self._playing.stop()
        self.is_open = False
        self.hide()

    def _play_or_pause(self) -> None:
        if self._playing.state() == QVariantAnimation.State.Running:
            self._playing.stop()
            return
        end = self.slider.maximum()
        start = self.slider.value() % end
        with QSignalBlocker(self._playing):
            self._playing.setStartValue(start)
            self._playing.setEndValue(end)
            self._playing.setDuration((end - start) * _MILLISECONDS // STEPS)
        self._playing.start()

    def _name_the_button(self, state: QVariantAnimation.State) -> None:
        is_running = state == QVariantAnimation.State.Running
        self.play_button.setText(_("Pause") if is_running else _("Play"))
