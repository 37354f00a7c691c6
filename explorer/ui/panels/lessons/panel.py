"""The Lessons panel: which lesson, whose answers, and whether it is being taken or written."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.lessons.draft import Draft
from explorer.model.lessons.files import all_lessons, lesson_text, read_lesson, shipped_files
from explorer.model.lessons.lesson import Lesson
from explorer.model.lessons.record import Student
from explorer.model.project.notes import LESSONS
from explorer.ui.panel import Panel
from explorer.ui.panels.lessons.editor import Editor
from explorer.ui.panels.lessons.progress import Progress, SavedProgress
from explorer.ui.panels.lessons.sign_in import SignIn
from explorer.ui.panels.lessons.stage import Stage
from explorer.ui.panels.lessons.steps import Steps
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    ElidedLabel,
    boxed,
    button,
    choice,
    column,
    menu_button,
    narrow,
    row,
    set_options,
)

TAKING, SIGNING_IN, WRITING, TRYING = "taking", "signing in", "writing", "trying"


class LessonsPanel(Panel):
    rewritten = Signal()  # it may need another height

    def __init__(self, workspace: Workspace, preferences: Preferences, parent: QWidget) -> None:
        super().__init__("lessons", _("Lessons"), workspace, parent)
        self.lessons: list[Lesson] = []
        self.mode = TAKING
        self.commands: list[QAction] = []  # of the window's Lessons menu, which More repeats
        self.progress = SavedProgress(preferences, workspace.chores, self.notice.caution)
        self._shipped = [path.name for path in shipped_files()]
        self._listed_for: object = None
        self._after_signing_in: Callable[[], object] | None = None
        self.title = narrow(choice(_("Lesson"), {}, self.start))
        self.title.setMaxVisibleItems(24)
        self.more = menu_button(_("More"), lambda menu: menu.addActions(self.commands))
        self._choosing = boxed(row(self.title, self.more, grow=self.title))
        self.who = ElidedLabel("muted")
        self.leave = button(_("Not you?"), self._leave, "quiet")
        self._identity = boxed(row(self.who, self.leave, grow=self.who))
        self.steps, self.sign_in = Steps(workspace), SignIn()
        self.editor = Editor(workspace, self.notice)
        layout = column(self._choosing, self._identity)
        for page in (self.steps, self.sign_in, self.editor):
            layout.addWidget(page, 1)
        self.set_body(layout, "")
        self.set_empty(False)
        self.steps.changed.connect(self._arrange)
        self.steps.start_wanted.connect(self.start)
        self.steps.ended.connect(self._go_beyond_the_end)
        self.sign_in.signed_in.connect(self._on_signed_in)
        self.editor.changed.connect(self.rewritten)
        self.editor.try_wanted.connect(self._try_out)
        self.editor.pack_wanted.connect(lambda: self.wants.emit("pack_lesson"))
        self.editor.done.connect(self.stop_writing)
        workspace.library_changed.connect(self._follow_the_project)

    def use_stage(self, stage: Stage) -> None:
        self.steps.stage = self.editor.stage = stage

    @property
    def lesson(self) -> Lesson:
        """The lesson that is being written, or else the one that is chosen."""
        if self.mode in (WRITING, TRYING):
            return self.editor.draft.lesson
        return self.listed()[self.title.currentIndex()]

    def listed(self) -> list[Lesson]:
        """Return the lessons, which are read when they are first needed."""
        texts = self.workspace.project.notes(LESSONS)
        if texts != self._listed_for:
            self._listed_for = texts
            before = self.lessons[self.title.currentIndex()] if self.lessons else None
            found = list(all_lessons(self.workspace.project))
            self.lessons = [lesson for lesson in found if isinstance(lesson, Lesson)]
            for error in (error for error in found if isinstance(error, WordscopeError)):
                self.notice.say(error)
            self._choose(before.name if before and self.steps.step >= 0 else "")
            if self.mode in (TAKING, SIGNING_IN) and self.lesson != before:
                self._stand_before(self.lesson)
        return self.lessons

    def is_shipped(self, lesson: Lesson) -> bool:
        return lesson.name in self._shipped

    def refresh(self) -> None:
        self.listed()
        (self.editor if self.mode == WRITING else self.steps).refresh()
        self._arrange()

    @property
    def must_be_whole(self) -> bool:
        return self.mode == SIGNING_IN or self.steps.checked.isVisibleTo(self)

    def wanted_height(self) -> int:
        if self.mode == SIGNING_IN:
            return super().wanted_height()
        return self.height() + (self.editor if self.mode == WRITING else self.steps).missing_height

    def keep_what_is_typed(self) -> None:
        self.steps.keep_the_words()
        self.editor.keep_the_title()

    def start(self, name: str | None = None) -> None:
        """Begin or resume the chosen lesson, or the one of this name, once it is known for whom."""
        self.keep_what_is_typed()
        self.listed()
        self.mode = TAKING
        if name:
            self._choose(name)
        lesson, progress = self.lesson, self.progress
        self._stand_before(lesson)
        is_unknown = not progress.is_known and bool(progress.last_student.name)
        if (self._is_a_lab(lesson) and not progress.student.name) or is_unknown:
            self.ask_who()
        else:
            self.steps.resume()

    def ask_who(self, about: str = "", then: Callable[[], object] | None = None) -> None:
        """Ask for a name and number. With `then`, which follows, a name must be given."""
        self.stop_writing()
        lesson, progress = self.lesson, self.progress
        self._stand_before(lesson)
        self.mode, self._after_signing_in = SIGNING_IN, then
        self.sign_in.ask(
            about or _("Who is working? Your answers are kept under your name and number."),
            progress.last_student,
            answers=len(progress.of(lesson).answered),
            are_mine=not progress.student.name and progress.is_recent(lesson),
            needs_a_name=bool(then) or self._is_a_lab(lesson),
        )
        self._arrange()
        self.sign_in.name.setFocus()
        if not progress.is_known:  # the last person's view may show their answer
            self.steps.stage.play(lesson.scene(0))

    def open_file(self, path: Path) -> None:
        """Start a lesson file, and store it in the project so that it travels with it."""
        project = self.workspace.project

        def work() -> None:
            text = lesson_text(path)
            read_lesson(path, text)
            project.note(LESSONS, path.name, text)

        self.notice.dismiss()
        self.workspace.change_project(work, lambda: self.start(path.name), self.notice.say)

    def write(self, draft: Draft, at: int = 0) -> None:
        """Open the editor. It shows the keys, so a student's record of the lesson says so."""
        self.keep_what_is_typed()
        if self.lesson.questions and draft.steps:
            self.progress.note_the_editor(self.lesson)
        self._stand_before(self.lesson)
        self.mode = WRITING
        self.editor.begin(draft, at)
        if not draft.steps:  # the last lesson's step may have framed or hidden part of the window
            self.steps.stage.play({})
        self._arrange()

    def stop_writing(self) -> None:
        if self.mode in (WRITING, TRYING):
            self.editor.keep_the_title()
            self.workspace.chores.finish()
            self.listed()
            self._choose(self.editor.draft.name)
            self.mode = TAKING
            self._stand_before(self.lesson)

    def return_to_the_editor(self) -> None:
        at = self.steps.step
        self.steps.take_up(self.lesson, Progress())
        self.mode = WRITING
        self.editor.refresh(at)
        self._arrange()

    def _is_a_lab(self, lesson: Lesson) -> bool:
        """Return whether it is a teacher's own, with answers to hand in."""
        return bool(lesson.questions) and not self.is_shipped(lesson)

    def _choose(self, name: str) -> None:
        """Choose this lesson, or else the project's first, or else the one that was last used."""
        names = [lesson.name for lesson in self.lessons]
        times = {key: record.time for key, record in self.progress.records.items()}
        latest = max(self.lessons, key=lambda lesson: times.get(lesson.id, ""))
        wanted = (name, *self.workspace.project.notes(LESSONS), latest.name)
        set_options(self.title, self._titles(), next(names.index(n) for n in wanted if n in names))

    def _titles(self) -> dict[int, str]:
        numbers = {name: f"{at}. " for at, name in enumerate(self._shipped, 1)}
        return {
            at: numbers.get(lesson.name, "")
            + lesson.title
            + " ✓" * self.progress.of(lesson).is_finished
            for at, lesson in enumerate(self.lessons)
        }

    def _stand_before(self, lesson: Lesson) -> None:
        self.mode = TAKING if self.mode == SIGNING_IN else self.mode
        is_handed_in = self.steps.is_for_marks = self._is_a_lab(lesson)
        has_a_next = self.title.currentIndex() + 1 < len(self.lessons) and self.is_shipped(lesson)
        self.steps.ending = _("Hand In…") if is_handed_in else _("Next lesson") * has_a_next
        self.steps.take_up(lesson, self.progress)

    def _go_beyond_the_end(self) -> None:
        if self.mode == TRYING:
            self.return_to_the_editor()
        elif self._is_a_lab(self.lesson):
            self.wants.emit("hand_in")
        else:
            self.title.setCurrentIndex(self.title.currentIndex() + 1)

    def _try_out(self, at: int) -> None:
        self.editor.keep_the_title()
        self.mode = TRYING
        self.steps.ending, self.steps.is_for_marks = _("Done"), True
        self.steps.take_up(self.lesson, Progress())
        self.steps.go(at)

    def _leave(self) -> None:
        if self.mode == TRYING:
            self.return_to_the_editor()
        else:
            self.ask_who()

    def _on_signed_in(self, student: Student, are_mine: bool) -> None:
        self.progress.sign_in(student, self.lesson if are_mine else None)
        then, self._after_signing_in = self._after_signing_in, None
        self.start()
        if then:
            then()

    def _follow_the_project(self) -> None:
        project = self.workspace.project
        if self.mode in (WRITING, TRYING) and self.editor.project is not project:
            self.editor.title.setModified(False)
            self.stop_writing()
        if self.mode == WRITING or self._listed_for not in (None, project.notes(LESSONS)):
            self.invalidate()

    def _arrange(self) -> None:
        mode, student = self.mode, self.progress.student
        is_trying = mode == TRYING
        self._choosing.setVisible(mode in (TAKING, SIGNING_IN))
        self._identity.setVisible(is_trying or (mode == TAKING and bool(student.name)))
        self.who.setText(_("A trial: nothing is recorded") if is_trying else str(student))
        self.leave.setText(_("Back to editing") if is_trying else _("Not you?"))
        self.steps.setVisible(mode in (TAKING, TRYING))
        self.sign_in.setVisible(mode == SIGNING_IN)
        self.editor.setVisible(mode == WRITING)
        for at, title in self._titles().items():
            self.title.setItemText(at, title)
        self.rewritten.emit()
