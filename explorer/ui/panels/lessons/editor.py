"""Writing a lesson: its title, and its steps as a list. Every change is saved in the project."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.lessons.draft import Draft, Wording
from explorer.model.lessons.questions import MODEL_ANSWERS, without_markup
from explorer.model.project.notes import LESSONS
from explorer.ui.panels.lessons.stage import Stage
from explorer.ui.panels.lessons.step_dialog import StepDialog
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, menu_button, row
from explorer.ui.widgets.notice import Notice

_LONGEST_TITLE = 100


class Editor(QWidget):
    try_wanted = Signal(int)  # from this step
    pack_wanted = Signal()
    done = Signal()
    changed = Signal()
    stage: Stage

    def __init__(self, workspace: Workspace, notice: Notice) -> None:
        super().__init__()
        self._workspace, self._notice = workspace, notice
        self.project = workspace.project
        self.draft = Draft.new()
        self._earlier: list[Draft] = []
        self._found: dict[str, dict[str, str]] = {}  # the model's answers in each step's view
        self.title = QLineEdit(maxLength=_LONGEST_TITLE, placeholderText=_("The lesson's title"))
        self.title.setAccessibleName(_("The lesson's title"))
        self.title.editingFinished.connect(self.keep_the_title)
        self.add = button(_("Add This View as a Step") + "…", self.add_step, "primary")
        advice = _(
            "Set the window up as your students should see it: a layout, your text or model, a "
            "word. Then add that view, and type its words."
        )
        self._advice = label(advice, "muted", wrap=True)
        self.steps = QListWidget()
        self.steps.setAccessibleName(_("The lesson's steps"))
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setMinimumHeight(3 * self.fontMetrics().height())
        self.steps.currentRowChanged.connect(lambda: self.show_step())
        self.steps.itemDoubleClicked.connect(self.reword)
        self.words = button(_("Edit…"), self.reword, tip=_("Change the step's words and question."))
        self.up, self.down = (button(s, partial(self._move, by)) for s, by in (("↑", -1), ("↓", 1)))
        for arrow, name in ((self.up, _("Move the step up")), (self.down, _("Move the step down"))):
            arrow.setAccessibleName(name)
            arrow.setToolTip(name)
        self.more = menu_button(_("More"), self._fill_menu)
        self.undo = button(_("Undo"), self._undo, "quiet")
        self.try_it = button(_("Try It"), lambda: self.try_wanted.emit(self.steps.currentRow()))
        self.pack = button(_("Pack for the Class…"), self.pack_wanted.emit)
        self.finish = button(_("Done"), self.done.emit)
        of_a_step = row(self.words, self.up, self.down, self.more, STRETCH)
        self._listing = boxed(
            column(of_a_step, self.steps, row(self.try_it, self.pack, STRETCH), grow=self.steps)
        )
        heading = row(self.title, self.undo, self.finish, grow=self.title)
        layout = column(heading, self.add, self._advice, self._listing, grow=self._listing)
        layout.addStretch(0)
        self.setLayout(layout)

    @property
    def missing_height(self) -> int:
        """How much taller it must be to list a few steps, and up to eight."""
        if not self.draft.steps:
            return self.heightForWidth(self.width()) - self.height()
        rows = min(max(len(self.draft.steps), 3), 8)
        return rows * self.steps.sizeHintForRow(0) + 6 - self.steps.height()

    def begin(self, draft: Draft, at: int = 0) -> None:
        self.project = self._workspace.project
        self.draft = draft
        self._earlier.clear()
        self._found.clear()
        self.refresh(at)

    def save(self) -> None:
        draft = self.draft
        text = draft.text if draft.steps else None
        change = partial(self.project.note, LESSONS, draft.name, text)
        self._workspace.change_project(change, failed=self._notice.say)

    def keep_the_title(self) -> None:
        title = " ".join(self.title.text().split())
        if self.title.isModified() and title and title != self.draft.lesson.title:
            self._try(lambda: self.draft.with_title(title))

    def add_step(self) -> None:
        """Ask for the words of a new step, which comes after the one that is chosen."""
        self.keep_the_title()
        try:
            view, found = self.stage.view_as_step(), self.stage.answers_in_view()
        except WordscopeError as error:
            self._notice.say(error)
            return
        at = self.steps.currentRow() + 1

        def save(wording: Wording) -> None:
            self._use(self.draft.with_new_step(at, view, wording), at)
            self._found[self._chosen_id] = found

        self._ask(at, Wording(), found, save)

    def reword(self) -> None:
        at = self.steps.currentRow()

        def ask() -> None:
            def save(wording: Wording) -> None:
                self._use(self.draft.with_wording(at, wording), at)

            self._ask(at, self.draft.wording(at), self._found.get(self._chosen_id, {}), save)

        if self._chosen_id in self._found:
            ask()
        else:
            self.show_step(ask)

    def show_step(self, then: Callable[[], object] | None = None) -> None:
        """Set the chosen step's scene as it is once answered, in the whole window."""
        if (at := self.steps.currentRow()) < 0:
            return
        draft, step = self.draft, self.draft.lesson.steps[at]
        source = step.get("ask", {}).get("answer", "")

        def arrived(problem: WordscopeError | None) -> None:
            self._notice.say(problem)
            found = {source: self.stage.answer(source)} | self.stage.answers_in_view()
            self._found[step["id"]] = {
                kind: text for kind, text in found.items() if text and not problem
            }
            if then and draft is self.draft and self.isVisible():
                then()

        scene = draft.lesson.scene(at, is_answered="ask" in step)
        self.stage.play(scene | {"has_a_focus": False}, arrived)

    def refresh(self, at: int | None = None) -> None:
        lesson = self.draft.lesson
        at = self.steps.currentRow() if at is None else at
        if not self.title.isModified():
            self.title.setText(lesson.title)
            self.title.setCursorPosition(0)
        with QSignalBlocker(self.steps):
            self.steps.clear()
            for row_at, step in enumerate(lesson.steps):
                marks = "⚠ " * (None in lesson.entries(self.project, row_at))
                marks += f"[{_('Question')}] " * ("ask" in step)
                self.steps.addItem(f"{row_at + 1}. {marks}{without_markup(step['say'][:200])}")
            self.steps.setCurrentRow(min(max(at, 0), len(lesson.steps) - 1))
        self._advice.setVisible(not lesson.steps)
        self._listing.setVisible(bool(lesson.steps))
        self.undo.setVisible(bool(self._earlier))
        self.changed.emit()

    @property
    def _chosen_id(self) -> str:
        return str(self.draft.steps[self.steps.currentRow()]["id"])

    def _ask(
        self, at: int, wording: Wording, found: dict[str, str], save: Callable[[Wording], object]
    ) -> None:
        title = _("Step {number}").format(number=at + 1)
        StepDialog(self.window(), title, wording, found, save).open()

    def _fill_menu(self, menu: QMenu) -> None:
        at = self.steps.currentRow()

        menu.addAction(_("Show Its View Again"), lambda: self.show_step())
        menu.addAction(_("Give It This View Instead"), self._replace_view)
        menu.addAction(_("Remove the Step"), lambda: self._try(lambda: self.draft.without_step(at)))

    def _replace_view(self) -> None:
        """Give the step the view on the screen. Its model's answer is shown first, if it asks."""
        at = self.steps.currentRow()
        try:
            draft = self.draft.with_view(at, self.stage.view_as_step())
            wording, found = draft.wording(at), self.stage.answers_in_view()
        except WordscopeError as error:
            self._notice.say(error)
            return

        def use(changed: Draft) -> None:
            self._use(changed, at)
            self._found[self._chosen_id] = found
            self._workspace.announced.emit(_("The step now shows this view."))

        if wording.answer in MODEL_ANSWERS:
            self._ask(at, wording, found, lambda typed: use(draft.with_wording(at, typed)))
        else:
            use(draft)

    def _move(self, by: int) -> None:
        at = self.steps.currentRow()
        if 0 <= at + by < len(self.draft.steps):
            self._try(lambda: self.draft.with_step_moved(at, at + by), at + by)

    def _undo(self) -> None:
        self.draft = self._earlier.pop()
        self._found.clear()
        self.save()
        self.refresh()

    def _try(self, change: Callable[[], Draft], at: int | None = None) -> bool:
        try:
            self._use(change(), at)
        except WordscopeError as error:
            self._notice.say(error)
            return False
        return True

    def _use(self, draft: Draft, at: int | None) -> None:
        _checked = draft.lesson  # which raises if its file could not be read again
        self._earlier.append(self.draft)
        self.draft = draft
        self.title.setModified(False)
        self._notice.dismiss()
        self.save()
        self.refresh(at)
