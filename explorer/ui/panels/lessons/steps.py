"""Taking a lesson, a step at a time."""

import html
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.lessons.lesson import ACTIONS, Lesson, Step
from explorer.model.lessons.questions import CHOICE, OPEN, Question
from explorer.model.lessons.record import (
    ANSWERED,
    LONGEST_OPEN_ANSWER,
    REVEALED,
    WROTE,
    Event,
    Student,
)
from explorer.ui.panels.lessons.answer_boxes import CheckedAnswer, OpenAnswer, png_of
from explorer.ui.panels.lessons.progress import Progress
from explorer.ui.panels.lessons.stage import Stage
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, row, scrolled, switch
from explorer.ui.widgets.diagrams.formula import marked_up


class Steps(QWidget):
    """A step's words are shown, and the way on is open, only once its scene has been set."""

    changed = Signal()
    start_wanted = Signal()
    ended = Signal()  # the button after the last step was pressed
    stage: Stage
    lesson: Lesson
    progress: Progress

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.step = -1  # before the start
        self._student = Student()
        self.ending = ""  # the title of the button after the last step, if it has one
        self.is_for_marks = False  # whether it is a teacher's own, with answers to hand in
        self._waiting: str | None = None  # the awaited job's name, or "" for just the scene
        self._problem: WordscopeError | None = None  # why the scene could not be set
        self._focused: QWidget | None = None  # before a change that may hide or disable it
        self.back = button(_("Previous"), lambda: self.go(self.step - 1))
        self.forward = button(_("Next"), self._go_forward, "primary")
        self.place = label(role="muted")
        self.place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for steady in (self.back, self.forward):  # so that nothing moves under the pointer
            policy = steady.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            steady.setSizePolicy(policy)
        tip = _("Also show the tabs, and the parts that this step does not speak of.")
        self.everything = switch(_("Show everything"), tip=tip)
        self.text = label(role="lesson", wrap=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.checked, self.open = CheckedAnswer(), OpenAnswer()
        self.checked.given.connect(self._answer)
        self.checked.skipped.connect(self._go_forward)
        self.open.typed.connect(self.keep_the_words)
        self.open.attach_wanted.connect(self._attach_the_view)
        self._content = boxed(column(self.text, self.checked, self.open, self.everything, STRETCH))
        self._area = scrolled(self._content)
        self._area.setMinimumHeight(self.fontMetrics().height() * 3)
        stepping = row(self.back, self.place, self.forward, grow=self.place)
        self.setLayout(column(stepping, self._area, grow=self._area))

    @property
    def question(self) -> Question | None:
        return self.lesson.questions.get(self._step.get("id", ""))

    @property
    def attempt(self) -> Event | None:
        """The answer to this step's question, if it is a checked one and has been answered."""
        question = self.question
        if not question or question.kind == OPEN:
            return None
        return self.progress.of(self.lesson).standing_attempt(question.id)

    @property
    def missing_height(self) -> int:
        """How much taller it must be for its words to need no scrolling."""
        needed = self._content.heightForWidth(self._area.width() - self.fontMetrics().height())
        return needed - self._area.height()

    def take_up(self, lesson: Lesson, progress: Progress) -> None:
        """Stand before the start of a lesson."""
        self.keep_the_words()
        self.lesson, self.progress = lesson, progress
        self._student = progress.student
        self.step = -1
        self._waiting = self._problem = None
        self.refresh()

    def resume(self) -> None:
        self.go(self._resumed_at())

    def go(self, step: int, is_jump: bool = True) -> None:
        self.keep_the_words()
        self.step = step
        self.checked.typed.clear()
        self.open.begin(self._written)
        self._area.verticalScrollBar().setValue(0)
        # A step that only talks leaves the window as the person has it.
        is_talk = not (is_jump or self.attempt or self._step.keys() & {*ACTIONS, "ask"})
        self._play(self._step if is_talk else self._scene)

    def show_again(self) -> None:
        """Set the scene again, unless the student is preparing a view of their own."""
        if self._step.keys() & {"show", "view"} and not self.open.isVisible():
            self._play(self._scene)

    def advance(self) -> None:
        """Go on as a lecturer does, who shows a question's answer first."""
        for way in (self.checked.reveal, self.forward):
            if way.isVisible():
                way.click()
                return

    def retreat(self) -> None:
        if self.back.isVisible():
            self.back.click()

    def keep_the_words(self, with_a_view: bool = False) -> None:
        """Save an open answer's words. `with_a_view` also attaches the view, if it has none."""
        if self.step < 0 or self._student != self.progress.student:  # who has left meanwhile
            return
        if not (question := self.question) or question.kind != OPEN:
            return
        words, saved = self.open.words[:LONGEST_OPEN_ANSWER], self._written or Event(WROTE)
        if words != saved.given:
            self.progress.add(self.lesson, Event(WROTE, question.id, words, picture=saved.picture))
        if with_a_view and words and not saved.picture:
            self._attach_the_view()
        self.refresh()

    def refresh(self) -> None:
        step, question, count = self._step, self.question, len(self.lesson.steps)
        is_shown = self._waiting is None and not self._problem
        is_open = bool(is_shown and question and question.kind == OPEN)
        is_asking = bool(is_shown and question and not is_open and not self.attempt)
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            self._focused = self._focused or focused
        self.text.setText(self._said())
        self.checked.offer(question.choices if question and is_asking else [], self.is_for_marks)
        self.checked.setVisible(is_asking)
        self.open.setVisible(is_open)
        self.open.show_saved(self._written)
        self.place.setText(f"{self.step + 1} / {count}" if step else "")
        self.back.setVisible(self.step > 0)
        self.everything.setVisible(bool(step and self._scene["has_a_focus"]))
        if not step:
            onwards = _("Continue") if self._resumed_at() else _("Start")
        else:
            onwards = self.ending if self.step == count - 1 else _("Next")
        self.forward.setText(onwards)
        self.forward.setVisible(bool(onwards) and not is_asking)
        self.forward.setEnabled(self._waiting is None)
        if self._waiting is None:
            self._give_the_focus_back(is_asking, is_open)
        self.changed.emit()

    @property
    def _step(self) -> Step:
        return self.lesson.steps[self.step] if self.step >= 0 else {}

    @property
    def _scene(self) -> Step:
        return self.lesson.scene(self.step, is_answered=self.attempt is not None)

    @property
    def _written(self) -> Event | None:
        return self.progress.of(self.lesson).written(self._step.get("id", ""))

    def _resumed_at(self) -> int:
        """Return the step to resume at. A lesson that was read to its end begins again."""
        record = self.progress.of(self.lesson)
        step = self.lesson.index_of(record.step) or 0
        is_over = record.is_finished and step == len(self.lesson.steps) - 1
        return 0 if is_over and not record.student.name else step

    def _give_the_focus_back(self, is_asking: bool, is_open: bool) -> None:
        """Keep the keyboard in the lesson, but never where Space would answer by accident."""
        focused, self._focused = self._focused, None
        lasting = (self.back, self.everything, self.open.text, self.open.attach)
        if focused and focused in lasting and focused.isVisible():
            focused.setFocus()
        elif focused and is_asking:
            (self.text if self.checked.choices else self.checked.typed).setFocus()
        elif focused:
            (self.open.text if is_open else self.forward).setFocus()

    def _play(self, scene: Step, given: str | None = None) -> None:
        self._waiting, self._problem = "", None
        self.refresh()
        place = (self.lesson, self.progress, self.step)
        self.stage.play(scene, partial(self._arrive, place, given), self._show_waiting)

    def _show_waiting(self, job: str) -> None:
        if self._waiting not in (None, job):
            self._waiting = job
            self.refresh()

    def _arrive(self, place: object, given: str | None, problem: WordscopeError | None) -> None:
        if place != (self.lesson, self.progress, self.step):
            return
        self._waiting, self._problem = None, problem
        if not problem:
            self.progress.see(self.lesson, self._step["id"])
        if not problem and given is not None and (question := self.question):
            if (
                found := question.key
                if question.kind == CHOICE
                else self.stage.answer(question.kind)
            ):
                kind = ANSWERED if given else REVEALED
                self.progress.add(self.lesson, Event(kind, question.id, given, found))
            else:
                message = _("The model has no answer here, so yours was not counted.")
                self._problem = WordscopeError(message)
        self.refresh()

    def _answer(self, given: str) -> None:
        question = self.question
        if (
            question
            and question.kind == CHOICE
            and not self._step["ask"].keys() & {*ACTIONS, "point"}
        ):
            self._arrive((self.lesson, self.progress, self.step), given, None)
        else:
            self._play(self.lesson.scene(self.step, is_answered=True), given)

    def _attach_the_view(self) -> None:
        lesson, progress, step = self.lesson, self.progress, self._step["id"]
        self.keep_the_words()

        def attach(png: str) -> None:
            saved = progress.of(lesson).written(step) or Event(WROTE)
            progress.add(lesson, Event(WROTE, step, saved.given, picture=png))
            self.refresh()

        self._workspace.chores.submit(Job(partial(png_of, self.stage.picture()), attach))

    def _said(self) -> str:
        step, question, attempt = self._step, self.question, self.attempt
        if not step:
            return html.escape(_("Choose a lesson, or go on with this one."))
        if self._waiting is not None:
            waiting = _("Waiting for “{job}”…") if self._waiting else _("Setting the scene…")
            if self._waiting and len(self._workspace.trainings.runs) > 1:
                waiting += " " + _("Another training is ahead of it. You can cancel that below.")
            return html.escape(waiting.format(job=self._waiting))
        if self._problem:
            return html.escape(str(self._problem))
        if not (question and attempt):
            return marked_up(step["say"]) + self._stakes()
        verdict = _("The answer is {found}.")
        if attempt.given:
            is_right = question.is_right(attempt.given, attempt.found)
            verdict = _("✓ Yes, {found}.") if is_right else _("✗ Not {given}, but {found}.")
        given, found = question.in_own_words(attempt.given), question.key or attempt.found
        told = html.escape(verdict.format(given=_clause(given), found=_clause(found)))
        after = marked_up(step["ask"].get("say", ""))
        if after and not self.is_for_marks:  # a shipped explanation takes its question's place
            return f"<b>{told}</b> {after}"
        return f"{marked_up(step['say'])}<br><b>{told}</b> {after}".rstrip()

    def _stakes(self) -> str:
        if not (self.is_for_marks and (question := self.question)):
            return ""
        stakes = _("Points: {points:g}.").format(points=question.points)
        if question.kind != OPEN:
            stakes += " " + _("Your first answer counts.")
        return f"<br><small>{html.escape(stakes)}</small>"

    def _go_forward(self) -> None:
        self.keep_the_words(with_a_view=True)
        if self.step < 0:
            self.start_wanted.emit()
        elif self.step + 1 < len(self.lesson.steps):
            self.go(self.step + 1, is_jump=False)
        else:
            self.ended.emit()


def _clause(answer: str) -> str:
    """Return an answer without the full stop that the sentence around it has too."""
    return answer.rstrip("。.") or answer
