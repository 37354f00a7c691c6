"""The commands of the Lessons menu: handing in, writing, packing and marking."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.base.spreadsheet import workbook_bytes
from explorer.model.lessons.draft import Draft
from explorer.model.lessons.hand_ins import read_hand_ins
from explorer.model.lessons.marks import SCORES, Marks
from explorer.model.lessons.record import now, write_record
from explorer.model.project.notes import LESSONS
from explorer.model.project.recognise import ANSWERS_SUFFIX
from explorer.ui.panels.lessons.panel import TAKING, TRYING, WRITING
from explorer.ui.panels.marking import MarkingWindow
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.jobs import Job
from explorer.ui.widgets.forms.dialogs import ask_for_folder, confirm


class LessonCommands(QObject):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._main = window
        self._panel = window.lessons
        self._workspace = window.workspace

    def in_the_panel(self, command: Callable[[], object]) -> Callable[[], None]:
        """Return the command, made to show the Lessons panel first, and any refusal in it."""

        def do() -> None:
            self._main.layouts.add("lessons")
            self._panel.notice.dismiss()
            self._panel.keep_what_is_typed()
            try:
                command()
            except WordscopeError as error:
                self._panel.notice.say(error)

        return do

    def open_the_projects_own(self) -> None:
        """Start the project's first lesson, as for a packed lab that has just been opened."""
        if name := next(iter(self._workspace.project.notes(LESSONS)), None):
            self._main.layouts.add("lessons")
            self._panel.keep_what_is_typed()
            self._panel.progress.sign_out()  # the next student may have sat down
            self._panel.start(name)

    def start_again(self) -> None:
        steps = self._panel.steps
        question = _(
            "Start again? Your first answers still count, and what you hand in will say that you "
            "started again."
        )
        if self._panel.mode not in (TAKING, TRYING):
            return
        has_a_stake = steps.progress.student.name and steps.progress.of(steps.lesson).answered
        if not has_a_stake or confirm(self._main, question, _("Start again")):
            steps.progress.start_again(steps.lesson)
            steps.go(0) if self._panel.mode == TRYING else self._panel.start()

    def hand_in(self) -> None:
        panel, progress = self._panel, self._panel.progress
        panel.stop_writing()
        lesson = panel.lesson
        if not lesson.questions:
            raise WordscopeError(_("This lesson has no questions, so there is nothing to hand in."))
        if not progress.student.name:
            panel.ask_who(_("Who is handing in?"), self.in_the_panel(self.hand_in))
            return
        panel.steps.keep_the_words(with_a_view=True)
        self._workspace.chores.finish()
        record = replace(progress.of(lesson), title=lesson.title, time=now())
        missing = [str(q.number) for q in lesson.questions.values() if q.id not in record.answered]
        question = _("You have not answered step {numbers}. Hand in all the same?")
        if missing and not confirm(
            self._main, question.format(numbers=_(", ").join(missing)), _("Hand in")
        ):
            return

        def saved(path: Path, _none: None) -> None:
            if progress.student == record.student:
                panel.keep_what_is_typed()
                progress.sign_out()  # the next student may not start the program again
                done = _("Saved. Give your teacher this file:\n{path}\n\nWho is working now?")
                panel.ask_who(done.format(path=path))

        def save(path: Path) -> None:
            job = Job(partial(write_record, record, path), partial(saved, path), panel.notice.say)
            self._workspace.chores.submit(job)

        name = f"{record.student.number} {record.student.name} {lesson.title}"
        kinds = {_("Wordscope answers"): ANSWERS_SUFFIX}
        self._main.exports.ask_where(name, kinds, save, title=_("Hand in"))

    def write_new(self) -> None:
        self._write(Draft.new())
        self._panel.editor.title.setFocus()
        self._panel.editor.title.selectAll()

    def edit(self) -> None:
        panel = self._panel
        if panel.mode == TRYING:
            panel.return_to_the_editor()
        elif panel.is_shipped(panel.lesson):
            self.copy()
        elif panel.mode != WRITING:
            self._write(Draft.of(panel.lesson))
            panel.editor.show_step()

    def copy(self) -> None:
        self._require_steps()
        self._write(Draft.copy_of(self._panel.lesson))
        self._panel.editor.save()
        self._panel.editor.show_step()

    def add_step(self) -> None:
        """Add the view to the lesson in hand if it is the project's own, or else to a new one."""
        panel = self._panel
        if panel.mode == TRYING:
            panel.return_to_the_editor()
        elif panel.mode != WRITING:
            is_own = panel.lesson.name in self._workspace.project.notes(LESSONS)
            draft = Draft.of(panel.lesson) if is_own else Draft.new()
            self._write(draft, at=len(draft.steps) - 1)
        panel.editor.add_step()

    def save_file(self) -> None:
        self._require_steps()
        lesson, exports = self._panel.lesson, self._main.exports
        save = partial(exports.save_bytes, Draft.of(lesson).text.encode)
        exports.ask_where(lesson.title, {_("Lesson"): ".toml"}, save)

    def pack(self) -> None:
        self._require_steps()
        lesson, project = self._panel.lesson, self._workspace.project
        if broken := [
            at + 1 for at in range(len(lesson.steps)) if None in lesson.entries(project, at)
        ]:
            message = _("These steps show something that is no longer in the Library: {numbers}.")
            raise WordscopeError(message.format(numbers=", ".join(map(str, broken))))
        self._main.archives.choose(lesson)

    def remove(self) -> None:
        lesson, project = self._panel.lesson, self._workspace.project
        if lesson.name not in project.notes(LESSONS):
            raise WordscopeError(_("This lesson is not one of the project's own."))
        question = _("Remove “{title}” from the project? That cannot be undone.")
        if confirm(self._main, question.format(title=lesson.title), _("Remove")):
            self._panel.stop_writing()
            removing = partial(project.note, LESSONS, lesson.name, None)
            self._workspace.change_project(removing, failed=self._panel.notice.say)

    def choose_hand_ins(self) -> None:
        title, start = _("Open the folder of handed-in files"), self._main.preferences.last_folder
        ask_for_folder(self._main, title, start, lambda folder: self.mark([folder]))

    def mark(self, paths: Sequence[Path]) -> None:
        workspace, project = self._workspace, self._workspace.project
        for earlier in self._main.findChildren(MarkingWindow):
            earlier.close()
        workspace.chores.finish()
        lessons = [self._panel.lesson, *self._panel.listed()]

        def work() -> Work[Marks]:
            return Marks.of((yield from read_hand_ins(paths, lessons)), project.notes(SCORES))

        def show(marks: Marks) -> None:
            marking = MarkingWindow(marks, workspace, self._main)
            marking.export_wanted.connect(partial(self._choose_workbook, marking))
            self._main.projects.leaving.connect(marking.close)  # its scores are kept there
            marking.show()

        failed = partial(workspace.fail, panel="lessons")
        workspace.jobs.submit(Job(work, show, failed, title=_("Reading the handed-in files")))

    def export_marks(self, marks: Marks, path: Path) -> None:
        def content() -> bytes:
            tables = (
                marks.by_student(),
                marks.by_question(),
                marks.every_answer(),
                marks.problems(),
            )
            return workbook_bytes({table.title: table.rows() for table in tables})

        self._main.exports.save_bytes(content, path)

    def _choose_workbook(self, parent: QWidget, marks: Marks) -> None:
        name = f"{marks.hand_ins.lesson.title} {_('Marks')}"
        save = partial(self.export_marks, marks)
        self._main.exports.ask_where(name, {"Excel": ".xlsx"}, save, parent)

    def _write(self, draft: Draft, at: int = 0) -> None:
        if problem := self._workspace.project.why_read_only:
            raise WordscopeError(problem)
        self._panel.write(draft, at)

    def _require_steps(self) -> None:
        if not self._panel.lesson.steps:
            raise WordscopeError(_("The lesson has no steps yet."))
