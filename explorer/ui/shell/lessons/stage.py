"""The window as the Lessons panel's stage: a player that also says what it shows."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.lessons.lesson import Step
from explorer.model.lessons.views import step_at
from explorer.model.project.entries import EMBEDDING, NETWORK
from explorer.ui.shell.lessons.player import LessonPlayer
from explorer.ui.shell.places import ASIDE
from explorer.ui.state.analysis_view import AnalysisView
from explorer.ui.state.view import View
from explorer.ui.widgets.picture import WIDEST_PICTURE
from explorer.ui.widgets.theme import named


class WindowStage(LessonPlayer):
    def answer(self, source: str) -> str:
        cursor, answer = self._workspace.inspection.cursor, self._workspace.selection.answer
        if source == "query" and answer and answer.ranking:
            return answer.ranking[0][0]
        if source in ("prediction", "attention") and cursor:
            return cursor.predicted if source == "prediction" else cursor.attended
        return _result_of(self.view) if source == "formula" else ""

    def answers_in_view(self) -> dict[str, str]:
        front = self._main.layouts.in_front
        panels = {"query": "query", "prediction": "inspector", "attention": "inspector"}
        found = {source: self.answer(source) for source, panel in panels.items() if panel in front}
        found["formula"] = _result_of(self._main.main_view)
        return {source: text for source, text in found.items() if text.strip()}

    def view_as_step(self) -> Step:
        workspace = self._workspace
        content = self._main.layouts.preset.content
        is_training = content in (EMBEDDING, NETWORK) and workspace.watched_request(content)
        if is_training or workspace.is_opening:
            raise WordscopeError(_("What is in view is not ready. Add the step once it is."))
        return step_at(self._main.places.in_view(with_any_text=False), workspace.project)

    def picture(self) -> QImage:
        window = self._main
        panels = [window.panels[name] for name in window.layouts.in_front if name not in ASIDE]
        panels.sort(key=lambda panel: panel.mapToGlobal(QPoint()).x())
        sizes = [panel.size() for panel in panels]
        whole = QSize(sum(size.width() for size in sizes), max(size.height() for size in sizes))
        image = QImage(whole, QImage.Format.Format_RGB32)
        image.fill(named("window"))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            left = 0
            for panel, size in zip(panels, sizes, strict=True):
                panel.resize(
                    size.width(), whole.height()
                )  # which the lesson takes from one of them
                painter.drawPixmap(left, 0, panel.grab())
                panel.resize(size)
                left += size.width()
        if max(image.width(), image.height()) <= WIDEST_PICTURE:
            return image
        keep, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        return image.scaled(WIDEST_PICTURE, WIDEST_PICTURE, keep, smooth)


def _result_of(view: View) -> str:
    return view.result.answer if isinstance(view, AnalysisView) and view.result else ""
