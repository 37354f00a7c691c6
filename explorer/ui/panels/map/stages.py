"""The workers that lay a map out, paint it and measure it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from explorer.model.analyses.map.layout import Forming, project
from explorer.model.analyses.map.picture import Painting, Picture, paint
from explorer.model.analyses.map.subject import Subject
from explorer.model.analyses.memo import Memo
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import MapSettings, Scope, WordMap
from explorer.model.text.lexicon import Lexicon
from explorer.ui.panel import Panel
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import button, label, row


class StageBar(QWidget):
    """The progress of a slow stage. It takes no room while there is none."""

    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self.cancel_button = button(_("Cancel"), cancel, "chip")
        self.setLayout(row(self._stage, self._bar, self.cancel_button, grow=self._bar))
        self.hide()

    def show_progress(self, progress: Progress | None) -> None:
        """Show the progress, or hide the bar for None."""
        self.setVisible(progress is not None)
        if progress:
            self._stage.setText(progress.stage)
            self._bar.setMaximum(0 if progress.fraction is None else 100)
            self._bar.setValue(round(100 * (progress.fraction or 0)))


class MapStages(QObject):
    """Runs the map's stages, each on its own worker and only when its inputs have changed."""

    painted = Signal(object, bool)  # a picture, and whether its points are still on their way
    measured = Signal()
    failed = Signal(object)  # the error that stopped the layout

    def __init__(self, panel: Panel, bar: StageBar) -> None:
        super().__init__(panel)
        self._panel = panel
        self._bar = bar
        self.shown: WordMap | None = None
        self.kept: float | None = None  # the share of true neighbours
        self.finished = MapSettings()  # the settings of the last finished map
        self._asked: tuple[Subject, MapSettings, Painting] | None = None
        self._laid_out: object = None
        self._painted: object = None
        self._lexicon: Lexicon | None = None  # of the last picture
        self._is_forming = False
        self._memo = Memo()
        self._painting = Lane(self)
        self._measuring = Lane(self)

    def ask(self, subject: Subject, layout: MapSettings, painting: Painting) -> None:
        """Lay out and paint a map, skipping any stage whose inputs have not changed."""
        self._asked = (subject, layout, painting)
        is_slow = layout.method in TITLES and layout.scope is not Scope.QUERY
        points = (subject.points, subject.topics)
        question = (points, subject.is_in_training, layout, is_slow or subject.answer)
        if question == self._laid_out:
            self._paint()
            return
        self._laid_out = question

        def progressed(progress: Progress) -> None:
            if layout.method in TITLES:
                self._panel.set_empty(False)
                self._bar.show_progress(progress)
            if isinstance(progress, Forming) and progress.so_far:
                self._take(progress.so_far, is_forming=True)

        home = self._panel.workspace.project
        work = partial(project, subject, layout, home, self.shown, is_watched=True)
        self._panel.lane.ask(work, partial(self._take, is_forming=False), self._fail, progressed)

    def is_as_asked(self, shown: WordMap) -> bool:
        """Return whether this is the layout that was last asked for, and no other is coming."""
        is_asked = self._asked is not None and shown.settings == self._asked[1]
        return is_asked and shown is self.shown and not self._panel.lane.current

    def paint_again(self) -> None:
        """Make the next request paint the map, even if nothing has changed."""
        self._painted = None

    def forget(self) -> None:
        """Drop the map, and all work on it."""
        for lane in (self._panel.lane, self._painting, self._measuring):
            lane.forget()
        if self._asked:
            self._bar.show_progress(None)
        self.shown = self._asked = self._laid_out = self._painted = None
        self._memo = Memo()

    def _fail(self, error: WordscopeError) -> None:
        self._laid_out = None
        self.failed.emit(error)

    def _take(self, shown: WordMap, *, is_forming: bool) -> None:
        self._is_forming = is_forming
        if shown is not self.shown:
            self.shown = shown
            self.kept = None
            self._measuring.forget()
            if not (is_forming or self._panel.workspace.trainings.watched):
                work = partial(neighbours_kept, shown.vectors, shown.rows, shown.positions)
                self._measuring.ask(work, self._keep, self._panel.notice.say)
        if not is_forming:
            self.finished = shown.settings
            self._bar.show_progress(None)
            self.paint_again()
        self._paint()

    def _keep(self, kept: float | None) -> None:
        self.kept = kept
        if not self._painting.current:  # or the picture in sight may be of the map before
            self.measured.emit()

    def _paint(self) -> None:
        shown, is_forming = self.shown, self._is_forming
        if shown is None or self._asked is None:
            return
        subject, _layout, painting = self._asked
        question = (subject, shown, painting.while_forming() if is_forming else painting)
        if shown.vectors is not subject.points.vectors or question == self._painted:
            return
        self._painted = question

        def finished(picture: Picture) -> None:
            self._lexicon = shown.vectors.lexicon
            if not (is_forming or self._panel.lane.current):
                self._bar.show_progress(None)
            self.painted.emit(picture, is_forming)

        def failed(error: WordscopeError) -> None:
            self.paint_again()
            self._bar.show_progress(None)
            self._panel.notice.say(error)

        work = partial(paint, *question, self._memo, self._lexicon)
        self._painting.ask(work, finished, failed, self._bar.show_progress)
