"""The slider that plays a training again on the map."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QVariantAnimation, Signal
from PySide6.QtWidgets import QSlider, QWidget

from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.base.progress import Work
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.timeline import Timeline
from explorer.model.maps.projection import WordMap
from explorer.model.maps.replay import Moment, Replay, answers_along, replay_on
from explorer.model.maps.scene import Scene
from explorer.model.results.colours import Key
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panels.map.scenes import with_answer
from explorer.ui.panels.map.subject import Subject
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import ElidedLabel, button, column, label, row

_STEPS = 20  # of the slider, from one moment to the next
_MILLISECONDS = 550  # likewise
_MOST_TRAILS = 12


class ReplayBar(QWidget):
    moved = Signal(object)  # to this scene
    began = Signal()
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lane = Lane(self)
        self._played: tuple[WordMap, Replay] | None = None
        self._scene = Scene.empty()  # of the map's words that the timeline has
        self._moments: list[Moment] = []
        self._followed: list[int] = []
        self._hint = ""
        self._words = 0  # in the timeline
        self.paused_at: float | None = None  # a share of the slider, to open at instead of playing
        self.play_button = button(_("Play"), self._play_or_pause)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(_STEPS // 4)
        self.slider.setPageStep(_STEPS)
        self.slider.setAccessibleName(_("Moment of the training"))
        self.epoch = label(role="muted")
        self.epoch.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 18))
        self.standing = ElidedLabel("heading")
        self.nearest = ElidedLabel()
        self._playing = QVariantAnimation(self)
        self._playing.valueChanged.connect(self.slider.setValue)
        self._playing.stateChanged.connect(self._name_the_button)
        self.slider.valueChanged.connect(self._show)
        self.slider.actionTriggered.connect(self._playing.stop)
        top = row(self.play_button, self.slider, self.epoch, grow=self.slider)
        self.setLayout(column(top, self.standing, self.nearest))
        self.hide()

    @property
    def share(self) -> float:
        is_coming = self._played is None and self.paused_at is not None
        return (self.paused_at or 0) if is_coming else self.slider.value() / self.slider.maximum()

    @property
    def caption(self) -> str:
        if self._played is None:
            return ""
        text = _("{moment}. The timeline keeps the {count:,} most frequent words, and no others.")
        return text.format(moment=self.epoch.text(), count=self._words)

    def follow(self, subject: Subject, timeline: Timeline, shown: WordMap, scene: Scene) -> None:
        """From the start, unless it is under way."""
        played = self._played
        answer = subject.answer

        def work() -> Work[tuple[Replay, list[Moment]]]:
            is_known = played and played[0] is shown
            replay = played[1] if played and is_known else (yield from replay_on(shown, timeline))
            lexicon = shown.vectors.lexicon
            return replay, (yield from answers_along(timeline, lexicon, answer)) if answer else []

        def take(found: tuple[Replay, list[Moment]]) -> None:
            replay, self._moments = found
            self._played = (shown, replay)
            self._words = timeline.unit.shape[1]
            self._take_scene(scene, replay)
            lacking = _("Only the {count:,} most frequent words can be followed.")
            self._hint = _("Ask for a word or an analogy, to follow its answers.")
            self._hint = lacking.format(count=timeline.unit.shape[1]) if answer else self._hint
            self.slider.setMaximum(_STEPS * (len(replay.epochs) - 1))
            self.play_button.setEnabled(True)
            if played is None:
                self.began.emit()
                self.slider.setValue(
                    round(min(max(self.paused_at or 0, 0), 1) * self.slider.maximum())
                )
                if self.paused_at is None:
                    self._play_or_pause()
                self.paused_at = None
            self._show()

        if played is None:
            self.play_button.setEnabled(False)
            self.standing.setText(_("Preparing"))
            self.nearest.clear()
            self.epoch.clear()
        self.show()
        self._lane.ask(work, take, self.failed.emit)

    def stop(self) -> None:
        self._lane.forget()
        self._playing.stop()
        self._played = None
        self.hide()

    def _take_scene(self, scene: Scene, replay: Replay) -> None:
        count = replay.positions.shape[1]
        regions = scene.regions and replace(
            scene.regions, districts=scene.regions.districts[:count]
        )
        self._scene = Scene(
            replay.positions[-1],
            scene.keys[:count],
            scene.name,
            colouring=scene.colouring and scene.colouring.first(count),
            marked=scene.marked[scene.marked < count],
            axes=scene.axes,
            columns=scene.columns,
            regions=regions,
            frame=replay.positions[-1] if regions else np.concatenate(replay.positions[:, :500]),
        )
        words = [scene.name(key) for key in self._scene.keys[:1000].tolist()]
        usual = content_rows(words, 10 * _MOST_TRAILS)[::10]
        chosen = self._scene.marked if len(self._scene.marked) else usual
        self._followed = chosen[:_MOST_TRAILS].tolist()

    def _play_or_pause(self) -> None:
        if self._playing.state() == QVariantAnimation.State.Running:
            self._playing.stop()
            return
        end = self.slider.maximum()
        start = self.slider.value() % end
        with QSignalBlocker(self._playing):
            self._playing.setStartValue(start)
            self._playing.setEndValue(end)
            self._playing.setDuration((end - start) * _MILLISECONDS // _STEPS)
        self._playing.start()

    def _name_the_button(self, state: QVariantAnimation.State) -> None:
        is_running = state == QVariantAnimation.State.Running
        self.play_button.setText(_("Pause") if is_running else _("Play"))

    def _show(self) -> None:
        if self._played is None:
            return
        shown, replay = self._played
        moment = self.slider.value() / _STEPS
        epoch = float(np.interp(moment, range(len(replay.epochs)), replay.epochs))
        of = _("Epoch {epoch} of {epochs}")
        self.epoch.setText(of.format(epoch=digits(epoch, 2), epochs=digits(replay.epochs[-1], 3)))
        scene = replace(self._scene, positions=replay.at(moment))
        followed = self._followed
        if self._moments:
            now, rank = self._moments[round(moment)]
            best = self._moments[-1].answer.ranking[0][0]
            scene = with_answer(scene, shown, now)
            places = map(shown.index, [*(term.word for term in now.terms), best])
            followed = [at for at in places if at is not None and at < len(scene.keys)]
            standing = _(
                "“{word}” is at rank {rank:,}, and will end up first "
                "of the {count:,} most frequent words"
            )
            self.standing.setText(standing.format(word=best, rank=rank, count=self._words))
            heading = _("Nearest to {query}").format(query=format_expression(now.terms))
            self.nearest.setText(f"{heading}:  " + "  ".join(word for word, _score in now.ranking))
        else:
            self.standing.setText(self._hint)
            self.nearest.clear()
        past = replay.positions[: int(moment) + 1]
        trails = {at: np.vstack([past[:, at], scene.positions[at]]) for at in followed}
        keys = [*scene.explained, Key(_("where a word has been"), "muted", "line")]
        lit = {**dict.fromkeys(followed, "text"), **scene.lit}
        self.moved.emit(replace(scene, lit=lit, trails=trails, explained=keys))
