"""Reports of the saved views, and handouts of a lesson's steps."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QProgressDialog

from explorer.model.analyses.running import results_at
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.lessons.lesson import Step
from explorer.model.project.places import VIEWS, Place
from explorer.model.project.project import Project, why_not_shown
from explorer.model.results.result import Statement
from explorer.ui.files.report import ReportSection, report_of, section_of
from explorer.ui.shell.lessons.player import LessonPlayer
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.waiting import Waiter, is_idle
from explorer.ui.widgets.diagrams.formula import marked_up
from explorer.ui.widgets.forms.dialogs import tell


class Reporting(QObject):
    def __init__(self, window: Workbench, player: LessonPlayer) -> None:
        super().__init__(window)
        self._main = window
        self._player = player
        self._steps: Iterator[None] = iter(())
        self._waiter = Waiter(self, self._is_still, self._go_on)

    def choose(self) -> None:
        window = self._main
        project = window.workspace.project
        if project.notes(VIEWS):
            window.exports.ask_where(window.projects.name, {"HTML": ".html"}, self.write)
        else:
            tell(window, _("A report is made of saved views. Use Save This View first."))

    def choose_handout(self) -> None:
        window = self._main
        window.exports.ask_where(window.lessons.lesson.title, {"HTML": ".html"}, self.write_handout)

    def write(self, path: Path) -> None:
        workspace = self._main.workspace
        project = workspace.project
        loaded = workspace.items_in_view

        def sections() -> Work[list[ReportSection]]:
            found = []
            for name, view in dict(project.notes(VIEWS)).items():
                note = escape(view.get("note", ""))
                if problem := why_not_shown(project, name):
                    found.append(ReportSection(name, note, [Statement(problem)]))
                else:
                    results = yield from results_at(project, view.get("place", {}), loaded)
                    found.append(section_of(name, note, results))
            return found

        self._export(self._main.projects.name, sections, path)

    def write_handout(self, path: Path) -> None:
        self._steps = self._play_through(path)
        self._go_on()

    def _play_through(self, path: Path) -> Iterator[None]:
        """Play each step, since it may need a model trained, and note the place where it ends."""
        window = self._main
        lesson, step = window.lessons.lesson, window.lessons.steps.step
        before = window.places.now()
        dialog = QProgressDialog(_("Going through them"), _("Cancel"), 0, len(lesson.steps), window)
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.setWindowTitle("Wordscope")
        dialog.canceled.connect(self._go_on, Qt.ConnectionType.QueuedConnection)
        dialog.show()
        places: list[Place | WordscopeError] = []
        while len(places) < len(lesson.steps) and not dialog.wasCanceled():
            dialog.setValue(len(places))
            problems: list[WordscopeError | None] = []
            self._player.play(lesson.scene(len(places)), problems.append)
            yield
            places.append(next(filter(None, problems), None) or window.places.now())
        if not dialog.wasCanceled():
            sections = partial(_handout, window.workspace.project, lesson.steps, places)
            self._export(lesson.title, sections, path)
        dialog.deleteLater()
        if step >= 0:
            window.lessons.steps.go(step)
        else:
            window.places.go_to(before)

    def _export(
        self, title: str, sections: Callable[[], Work[list[ReportSection]]], path: Path
    ) -> None:
        sheet = self._main.exports.usual_sheet

        def work() -> Work[None]:
            content = yield from report_of(title, (yield from sections()), sheet)
            with replacing(path) as file:
                file.write(content)

        self._main.workspace.export(work, path)

    def _go_on(self) -> None:
        self._waiter.stop()
        if next(self._steps, self) is not self:
            self._waiter.start()

    def _is_still(self) -> bool:
        apart = (self._waiter, self._main.workspace.trainings.queue)
        return is_idle(self._main, ignoring=apart) and not self._player.is_training


def _handout(
    project: Project, steps: list[Step], places: list[Place | WordscopeError]
) -> Work[list[ReportSection]]:
    """Return a section for each step. A question is shown as asked, with a line for the answer."""
    sections = []
    for number, (step, place) in enumerate(zip(steps, places, strict=True), 1):
        note = marked_up(step["say"])
        if "ask" in step:
            choices = [f"☐ {escape(choice)}" for choice in step["ask"].get("choices", [])]
            note += "<br><br>" + ("&emsp;".join(choices) or "_" * 30)
        title = _("Step {number}").format(number=number)
        if isinstance(place, WordscopeError):
            sections.append(ReportSection(title, note, [place]))
            continue
        results = (yield from results_at(project, place)) if step.keys() & {"show", "view"} else {}
        section = section_of(title, note, results)
        parts = [part for part in section.parts if not isinstance(part, Statement)]
        sections.append(section._replace(parts=parts, methods=()))
    return sections
