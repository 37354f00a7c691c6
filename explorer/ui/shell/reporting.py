"""Going through the saved views or a lesson's steps, and taking what each shows into a report."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QLabel, QLineEdit, QProgressDialog, QWidget

from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.lessons.answers import answer_rows
from explorer.model.project.places import VIEWS
from explorer.model.text.corpus import Corpus
from explorer.model.write_up import methods_paragraph
from explorer.ui.files.report import Numbers, Picture, ReportSection, Typeset, report_of
from explorer.ui.shell.lesson_player import LessonPlayer
from explorer.ui.shell.lesson_scene import from_the_top, pointed_at
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.waiting import Waiter, is_idle
from explorer.ui.widgets.basics import Caption
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.formula import Formula, marked_up
from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.forms.dialogs import tell
from explorer.ui.widgets.table import Table
from explorer.ui.widgets.text.quotations import Quotations

_LEFT_OUT = ("library", "lessons", "training", "network_training")

_Visit = Iterator[ReportSection | None]  # it sets the window up, waits, and then gives its section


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
        window.layouts.add("lessons")
        window.exports.ask_where(window.lessons.lesson.title, {"HTML": ".html"}, self.write_handout)

    def choose_answers(self) -> None:
        self._main.layouts.add("lessons")
        name = f"{_('My answers')} {Path.home().name} {date.today()}"  # a teacher collects many
        self._main.exports.ask_where(name, {"CSV": ".csv"}, self.write_answers)

    def write_answers(self, path: Path) -> None:
        panel = self._main.lessons
        panel.progress.read_again()
        self._main.exports.save_rows(list(answer_rows(panel.lessons, panel.progress.answers)), path)

    def write(self, path: Path) -> None:
        window = self._main
        project = window.workspace.project
        views = dict(project.notes(VIEWS))
        before = window.places.now()

        def visit(name: str) -> _Visit:
            note = escape(views[name].get("note", ""))
            place = views[name].get("place", {})
            if not (problem := window.places.why_not_shown(name)):
                window.places.go_to(place)
            yield None
            if problem:
                yield ReportSection(name, note, [problem], [])
            else:
                yield ReportSection(
                    name, note, self._parts(), self._methods(place.get("items", []))
                )

        back = partial(window.places.go_to, before)
        self._start(window.projects.name, list(map(visit, views)), path, back)

    def write_handout(self, path: Path) -> None:
        """A question is shown as it is asked, with a line for the answer."""
        panel = self._main.lessons
        lesson = panel.lesson
        step = panel.step

        def visit(at: int) -> _Visit:
            own = lesson.steps[at]
            self._player.play(lesson.scene(at))
            yield None
            note = marked_up(own["say"])
            if "ask" in own:
                choices = [f"☐ {escape(each)}" for each in own["ask"].get("choices", [])]
                note += "<br><br>" + ("&emsp;".join(choices) or "_" * 30)
            parts = [e for e in self._parts() if not isinstance(e, str)] if "show" in own else []
            view = self._player.view
            formula = pointed_at(self._main, view, "formula") if parts else None
            worked: list[Any] = [Typeset(formula.typeset)] if isinstance(formula, Formula) else []
            is_aside = own.get("point") in ("equations", "prediction", "outcome")
            if is_aside and not self._is_stepping:
                target = pointed_at(self._main, view, own["point"])
                worked += filter(None, [target and self._part(target)])
            yield ReportSection(
                _("Step {number}").format(number=at + 1), note, [*parts, *worked], []
            )

        before = self._main.places.now()
        back = partial(panel.go, step) if step >= 0 else partial(self._main.places.go_to, before)
        self._start(lesson.title, list(map(visit, range(len(lesson.steps)))), path, back)

    def _start(
        self, title: str, visits: list[_Visit], path: Path, back: Callable[[], None]
    ) -> None:
        self._steps = self._go_through(title, visits, path, back)
        self._go_on()

    def _go_through(
        self, title: str, visits: list[_Visit], path: Path, back: Callable[[], None]
    ) -> Iterator[None]:
        """It yields until the window has come to rest."""
        dialog = QProgressDialog(_("Going through them"), _("Cancel"), 0, len(visits), self._main)
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.setWindowTitle("Wordscope")
        dialog.canceled.connect(self._go_on, Qt.ConnectionType.QueuedConnection)
        dialog.show()
        sections: list[ReportSection] = []
        for visit in visits:
            if dialog.wasCanceled():
                break
            next(visit)
            yield
            sections += filter(None, visit)
            dialog.setValue(len(sections) - 1)

        def work() -> Work[None]:
            content = yield from report_of(title, sections)
            with replacing(path) as file:
                file.write(content)

        if not dialog.wasCanceled():
            self._main.workspace.export(work, path)
        dialog.deleteLater()
        back()

    def _go_on(self) -> None:
        self._waiter.stop()
        if next(self._steps, self) is not self:
            self._waiter.start()

    def _is_still(self) -> bool:
        apart = (self._waiter, self._main.workspace.trainings.queue)
        return is_idle(self._main, ignoring=apart) and not self._player.is_training

    @property
    def _is_stepping(self) -> bool:
        inspector = self._main.inspector
        return inspector.cell.isVisible() or inspector.overview.isVisible()

    def _parts(self) -> list[Picture | Numbers | str]:
        """Return what the layout's main panel shows, and then the others, each from the top."""
        window = self._main
        has_use = {"query": window.map.is_in_view, "step": self._is_stepping}
        names = (
            name for name in window.layouts.in_front if has_use.get(name, name not in _LEFT_OUT)
        )
        panels = [window.panels[name] for name in window.layouts.main_first(names)]
        inspector = window.inspector
        unwanted = inspector.why.isVisible() or inspector.results.isVisible()
        skipped = inspector.strip if unwanted else None
        parts: list[Any] = []
        for panel in panels:
            if panel.is_empty:
                parts += [_("There was nothing to show.")] * (panel is panels[0])
                continue
            shown = (each for each in from_the_top(panel) if each is not skipped)
            found = list(filter(None, map(self._part, shown)))
            is_main = panel is panels[0]
            parts += found if is_main or any(not isinstance(each, str) for each in found) else []
        return parts

    def _part(self, widget: QWidget) -> Picture | Numbers | str | None:
        if isinstance(widget, Table):
            return (
                Numbers(widget.accessibleName(), widget.rows(), widget.columns)
                if widget.columns
                else None
            )
        if isinstance(widget, Figure | Plot):
            drawing = widget.drawing()
            return Picture(drawing, self._main.exports.sheet_for(widget)) if drawing else None
        if isinstance(widget, Formula | Caption):
            return widget.statement
        if isinstance(widget, Quotations):
            return widget.toPlainText()
        if isinstance(widget, QLineEdit) and not isinstance(widget.parent(), QAbstractSpinBox):
            return widget.text() and f"{widget.accessibleName()}: {widget.text()}"
        return widget.text() if isinstance(widget, QLabel) and widget.wordWrap() else None

    def _methods(self, ids: list[str]) -> list[str]:
        """A model's paragraph tells of its corpus too."""
        window = self._main
        compare = window.study.compare
        if compare.isVisible() and compare.study and compare.study.methods:
            return [compare.study.methods]
        items = [item for key, item in window.workspace.items_in_view.items() if key in ids]
        models = [each for each in items if not isinstance(each, Corpus)]
        is_of_documents = window.map.is_in_view and window.map.controls.shown.is_of_documents
        return list(
            filter(None, map(methods_paragraph, items if is_of_documents else models or items))
        )
