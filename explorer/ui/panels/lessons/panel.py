"""Guided experiments, a step at a time."""

import html
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.paths import class_files
from explorer.model.lessons.answers import StudentAnswer
from explorer.model.lessons.lesson import (
    ACTIONS,
    TOPIC,
    Lesson,
    lesson_files,
    lesson_text,
    read_lesson,
)
from explorer.ui.panel import Panel
from explorer.ui.panels.lessons.progress import LessonProgress
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    Chips,
    boxed,
    button,
    choice,
    column,
    label,
    menu_button,
    narrow,
    row,
    scrolled,
    set_options,
    switch,
)
from explorer.ui.widgets.diagrams.formula import marked_up


class LessonsPanel(Panel):
    """A lesson beside the picture. A step's text is shown only once its scene has been set."""

    stepped = Signal(object)  # a step, or what follows its question, to be carried out
    rewritten = Signal()  # it may need another height

    def __init__(self, workspace: Workspace, preferences: Preferences, parent: QWidget) -> None:
        super().__init__("lessons", _("Lessons"), workspace, parent)
        self.lessons: list[Lesson] = []
        self.step = -1  # before the start
        self.progress = LessonProgress(preferences)
        self._listed_for: object = None
        self._waiting: str | None = None  # the awaited job's name, or "" for just the scene
        self._given: str | None = None  # an answer that is being checked
        self._answer: StudentAnswer | None = None
        self.title = narrow(choice(_("Lesson"), {}, self._take_up))
        self.title.setMaxVisibleItems(20)
        self.back = button(_("Previous"), lambda: self.go(self.step - 1))
        self.forward = button(_("Next"), self._go_forward, "primary")
        self.more = menu_button(_("More"), self._fill_menu)
        self.place = label(role="muted")
        self.place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        tip = _("Also show the tabs, and the parts that this step does not speak of.")
        self.everything = switch(_("Show everything"), tip=tip)
        self.text = label(role="lesson", wrap=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.choices = Chips()
        self.typed = QLineEdit(placeholderText=_("Your answer"), maxLength=200)
        self.typed.setAccessibleName(_("Your answer"))
        self.check = button(_("Check"), self._check_the_typed, "primary")
        self._typing = boxed(row(self.typed, self.check, grow=self.typed))
        asking = (self.choices, self._typing)
        self._content = boxed(column(self.text, *asking, self.everything, STRETCH))
        self._area = scrolled(self._content)
        self._area.setMinimumHeight(self.fontMetrics().height() * 3)
        choosing = row(self.title, self.more, grow=self.title)
        stepping = row(self.back, self.place, self.forward, grow=self.place)
        self.set_body(column(choosing, stepping, self._area, grow=self._area), "")
        self.set_empty(False)
        self.choices.picked.connect(self.answer)
        self.typed.returnPressed.connect(self._check_the_typed)
        workspace.library_changed.connect(self._follow_the_project)

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.title.currentIndex()]

    def refresh(self) -> None:
        self._list_lessons()
        steps = self.lesson.steps
        step = steps[self.step] if self.step >= 0 else {}
        is_asking = "ask" in step and self._waiting is None and self._answer is None
        choices = step["ask"].get("choices", []) if is_asking else []
        self.text.setText(self._said(step))
        self.choices.offer(choices)
        self._typing.setVisible(is_asking and not choices)
        self.place.setText(f"{self.step + 1} / {len(steps)}" if step else "")
        self.back.setVisible(self.step > 0)
        is_answered = self._answer is not None
        scene = self.lesson.scene(self.step, is_answered) if step else {}
        self.everything.setVisible(scene.get("has_a_focus", False))
        is_last = self.step == len(steps) - 1
        has_more = self.title.currentIndex() + 1 < len(self.lessons)
        if not step:
            onwards = _("Continue") if self._resumed_at() else _("Start")
        elif is_asking:
            onwards = _("Show me")
        else:
            onwards = _("Next lesson") if is_last else _("Next")
        self.forward.setText(onwards)
        self.forward.setVisible(has_more or is_asking or not is_last)
        self.rewritten.emit()

    def wanted_height(self) -> int:
        needed = self._content.heightForWidth(self._area.width() - self.fontMetrics().height())
        return self.height() - self._area.height() + needed

    def go(self, step: int, is_jump: bool = True) -> None:
        lesson = self.lesson
        self.step = step
        self._given = self._answer = None
        self.typed.clear()
        self.progress.reach(lesson.name, step)
        self._area.verticalScrollBar().setValue(0)
        # A step that only talks leaves the window as the person has it.
        is_talk = not (is_jump or lesson.steps[step].keys() & ACTIONS.keys())
        self.stepped.emit(lesson.steps[step] if is_talk else lesson.scene(step))
        self.invalidate()

    def show_again(self) -> None:
        if "show" in self.lesson.steps[self.step]:
            self.stepped.emit(self.lesson.scene(self.step, is_answered=self._answer is not None))

    def answer(self, given: str) -> None:
        self._given = given
        self.stepped.emit(self.lesson.scene(self.step, is_answered=True))

    def show_waiting(self, job: str) -> None:
        if job != self._waiting:
            self._waiting = job
            self.invalidate()

    def show_scene(self, found: str) -> None:
        """Show the step, now that its scene is set. `found` is the model's answer, if any."""
        self._waiting = None
        if self._given is not None:
            self._answer = StudentAnswer(self._given, found)
            self.progress.answer(self.lesson.name, self.step, self._answer)
        self._given = None
        steps = self.lesson.steps
        if self.step == len(steps) - 1 and (self._answer or "ask" not in steps[-1]):
            self.progress.finish(self.lesson.name)
        self.invalidate()

    def open_file(self, path: Path) -> None:
        """Start a lesson file, and store it in the project so that it travels with it."""
        project = self.workspace.project

        def work() -> None:
            text = lesson_text(path)
            read_lesson(path, text)
            project.note(TOPIC, path.name, text)

        def start() -> None:
            self._list_lessons()
            names = [lesson.name for lesson in self.lessons]
            set_options(self.title, self._titles(), names.index(path.name))
            self.go(0)

        self.notice.dismiss()
        self.workspace.change_project(work, start, self.notice.say)

    def _said(self, step: dict[str, Any]) -> str:
        if self._waiting is not None and step:
            waiting = _("Waiting for “{job}”…") if self._waiting else _("Setting the scene…")
            if self._waiting and len(self.workspace.trainings.runs) > 1:
                waiting += " " + _("Another training is ahead of it. You can cancel that below.")
            return html.escape(waiting.format(job=self._waiting))
        if not step:
            return html.escape(_("Choose a lesson, or go on with this one."))
        if (answer := self._answer) is None:
            return marked_up(step["say"])
        verdict = _("The answer is {found}.")
        if answer.given:
            verdict = _("✓ Yes, {found}.") if answer.is_right else _("✗ Not {given}, but {found}.")
        told = html.escape(verdict.format(given=answer.given, found=answer.found or "—"))
        return f"<b>{told}</b> {marked_up(step['ask']['say'])}"

    def _follow_the_project(self) -> None:
        if self._listed_for not in (None, self.workspace.project.notes(TOPIC)):
            self.invalidate()

    def _list_lessons(self) -> None:
        """List the lessons. One in the project replaces a file of the same name."""
        texts = self.workspace.project.notes(TOPIC)
        if texts != self._listed_for:
            self._listed_for = texts
            before = self.lesson if self.lessons else None
            self.lessons = []
            paths = {file.name: file for file in lesson_files()} | {
                name: Path(name) for name in texts
            }
            for name, path in paths.items():
                try:
                    self.lessons.append(read_lesson(path, texts.get(name)))
                except WordscopeError as error:
                    self.notice.say(error)
            names = [lesson.name for lesson in self.lessons]
            latest = [before.name] if before and self.step >= 0 else reversed(self.progress.steps)
            wanted = (*latest, *(file.name for file in class_files()))
            chosen = next((names.index(name) for name in wanted if name in names), 0)
            set_options(self.title, self._titles(), chosen)
            self.step = self.step if self.lesson == before else -1
        for at, title in self._titles().items():
            self.title.setItemText(at, title)

    def _titles(self) -> dict[int, str]:
        return {
            at: f"{at + 1}. {lesson.title}"
            + (" ✓" if lesson.name in self.progress.finished else "")
            for at, lesson in enumerate(self.lessons)
        }

    def _resumed_at(self) -> int:
        """Return the step to resume at, which is 0 for a lesson that was finished."""
        step = self.progress.steps.get(self.lesson.name, 0)
        return step if step < len(self.lesson.steps) - 1 else 0

    def _take_up(self) -> None:
        self.go(self._resumed_at())

    def _check_the_typed(self) -> None:
        if given := self.typed.text().strip():
            self.answer(given)

    def _go_forward(self) -> None:
        steps = self.lesson.steps
        if self.step < 0:
            self._take_up()
        elif "ask" in steps[self.step] and self._answer is None and self._waiting is None:
            self.answer(self.typed.text().strip())
        elif self.step + 1 < len(steps):
            self.go(self.step + 1, is_jump=self._waiting is not None)
        else:
            self.title.setCurrentIndex(self.title.currentIndex() + 1)

    def _fill_menu(self, menu: QMenu) -> None:
        name = self.lesson.name
        project = self.workspace.project

        def start_again() -> None:
            self.progress.forget(name)
            self.go(0)

        menu.addAction(_("Export the Lesson as a Handout…"), partial(self.wants.emit, "handout"))
        menu.addAction(_("Export My Answers…"), partial(self.wants.emit, "answers"))
        menu.addAction(_("Start Again, Without My Answers"), start_again)
        if name in project.notes(TOPIC):
            remove = partial(
                self.workspace.change_project, partial(project.note, TOPIC, name, None)
            )
            menu.addAction(_("Remove the Lesson from the Project"), lambda: remove())
