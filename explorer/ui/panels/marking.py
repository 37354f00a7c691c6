"""The window in which a teacher marks what a class has handed in."""

import unicodedata
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QSplitter, QTabWidget, QWidget
from shiboken6 import isValid

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, ngettext
from explorer.model.base.numerals import read_either_way
from explorer.model.lessons.marks import SCORES, Marks
from explorer.model.lessons.questions import OPEN, Question
from explorer.model.results.table import Column
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, ElidedLabel, boxed, button, column, label, row
from explorer.ui.widgets.forms.dialogs import confirm
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.picture import Picture
from explorer.ui.widgets.table import TableView

_FILES_NAMED = 4


class MarkingWindow(QDialog):
    export_wanted = Signal(object)  # the marks

    def __init__(self, marks: Marks, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.marks = marks
        self._workspace, self._project = workspace, workspace.project
        lesson = marks.hand_ins.lesson
        self.setWindowTitle(_("Marks for “{title}”").format(title=lesson.title))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(parent.size() * 0.92)
        # A question at a time, so that like answers are scored alike.
        self._open: list[tuple[int, Question]] = [
            (at, question)
            for question in marks.questions
            for at in range(len(marks.hand_ins.records))
            if question.kind == OPEN and marks.mark(at, question).answer
        ]
        self._shown = -1
        self.summary = ElidedLabel("heading")
        self.export = button(_("Export for Excel…"), self._export, "primary")
        self.notice = Notice()
        self.students = TableView(_("Marks"), is_sortable=True)
        self.questions = TableView(_("Questions"), is_sortable=True)
        self.every_answer = TableView(_("Every answer"), is_sortable=True)
        self.files = TableView(_("Files to look at"))
        self.files.show_part(marks.problems())
        tables = QSplitter(Qt.Orientation.Vertical)
        for at, (table, share) in enumerate(((self.students, 3), (self.questions, 1))):
            tables.addWidget(table)
            tables.setStretchFactor(at, share)
        self.tabs = QTabWidget()
        self.tabs.addTab(tables, _("Marks"))
        self.reading = self._reading_page()
        for page, title, count in (
            (self.reading, _("Open answers"), len(self._open)),
            (self.files, _("Files to look at"), len(marks.hand_ins.problems)),
        ):
            self.tabs.setTabVisible(self.tabs.addTab(page, f"{title} ({count})"), bool(count))
        self.tabs.addTab(self.every_answer, _("Every answer"))
        self.tabs.currentChanged.connect(self._on_tab_changed)
        self.students.clicked.connect(self._read_the_clicked)
        heading = row(self.summary, self.export, grow=self.summary)
        layout = column(heading, self.notice, self.tabs, grow=self.tabs)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self._name_the_problems()
        self._fill()
        self._read(self._next_to_score())
        self.finished.connect(self._keep_score)
        self.finished.connect(self.deleteLater)

    def _reading_page(self) -> QWidget:
        self.answers = TableView(_("Open answers"))
        self.answers.picked.connect(self._read)
        self.question = label(role="muted", wrap=True)
        self.student = label(role="heading")
        self.words = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.words.setAccessibleName(_("Their answer"))
        self.words.setFixedHeight(6 * self.fontMetrics().height())
        self.picture = Picture(_("Their view"))
        self.score = QLineEdit(maxLength=6)
        self.score.setAccessibleName(_("Points scored"))
        self.score.setFixedWidth(4 * self.fontMetrics().height())
        self._most = label()
        self.onwards = button(_("Save, and Next"), self._score_and_go_on, "primary")
        self.score.returnPressed.connect(self._score_and_go_on)
        scoring = row(
            self.student, STRETCH, label(_("Points scored")), self.score, self._most, self.onwards
        )
        reader = column(self.question, scoring, self.words, self.picture, grow=self.picture)
        self.answers.setFixedWidth(17 * self.fontMetrics().height())
        for each in (self.export, self.onwards):
            each.setAutoDefault(False)  # Enter belongs to the score
        return boxed(row(self.answers, reader, grow=reader), top=6)

    def _name_the_problems(self) -> None:
        if names := [name for name, _why in self.marks.hand_ins.problems]:
            listed = ", ".join(names[:_FILES_NAMED]) + "…" * (len(names) > _FILES_NAMED)
            self.notice.caution(_("See “Files to look at” about: {names}").format(names=listed))

    def _fill(self) -> None:
        marks, records = self.marks, self.marks.hand_ins.records
        self.students.show_part(marks.by_student())
        self.questions.show_part(replace(marks.by_question(), widths="even"))
        opened = [marks.mark(*place) for place in self._open]
        scrolled = self.answers.verticalScrollBar().value()
        self.answers.fill(
            [
                Column(_("Step"), [question.number for _at, question in self._open], str),
                Column(_("Student"), [str(records[at].student) for at, _question in self._open]),
                Column(_("Points scored"), opened, str),
            ]
        )
        self.answers.verticalScrollBar().setValue(scrolled)
        students = ngettext("{count} student.", "{count} students.", len(records))
        self.summary.setText(f"{students.format(count=len(records))} {self._left()}".strip())

    def _left(self) -> str:
        count = self.marks.unscored
        waiting = ngettext(
            "{count} open answer is still to be scored.",
            "{count} open answers are still to be scored.",
            count,
        )
        return waiting.format(count=count) if count else ""

    def _next_to_score(self) -> int:
        """Return the next open answer without a score, going round, or else simply the next."""
        after = [*range(self._shown + 1, len(self._open)), *range(self._shown + 1)]
        waiting = (at for at in after if self.marks.mark(*self._open[at]).awaits_a_score)
        return next(waiting, min(self._shown + 1, len(self._open) - 1))

    def _read(self, at: int) -> None:
        if at < 0 or not self._keep_score():
            self.answers.show_row(self._shown)
            return
        self._shown = at
        student, question = self._open[at]
        answer, points = self.marks.mark(student, question)
        assert answer
        self.answers.show_row(at)
        self.question.setText(
            f"{_('Step {number}').format(number=question.number)}: {question.text}"
        )
        self.student.setText(str(self.marks.hand_ins.records[student].student))
        self.words.setPlainText(answer.given)
        self.picture.show_png(answer.picture)
        self._most.setText(f"/ {question.points:g}")
        self.score.setText("" if points is None else f"{points:g}")
        self.score.selectAll()
        self.score.setFocus()

    def _read_the_clicked(self) -> None:
        """Open the answer behind a cell of the students' table, if it is an open one."""
        index = self.students.currentIndex()
        clicked = self.students.model().value(index)  # type: ignore[attr-defined]
        answers = [self.marks.mark(*place).answer for place in self._open]
        for at, answer in enumerate(answers):
            if answer is getattr(clicked, "answer", None):
                self.tabs.setCurrentWidget(self.reading)
                self._read(at)

    def _on_tab_changed(self) -> None:
        if not self._keep_score():
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentWidget(self.reading)
        if self.tabs.currentWidget() is self.every_answer:
            self.every_answer.show_part(replace(self.marks.every_answer(), widths="even"))
        self.score.setFocus()

    def _score_and_go_on(self) -> None:
        if self._keep_score():
            self._read(self._next_to_score())

    def _keep_score(self) -> bool:
        """Save the score that is typed, and return False if it is no possible one."""
        if self._shown < 0:
            return True
        student, question = self._open[self._shown]
        typed = unicodedata.normalize("NFKC", self.score.text()).replace("。", ".").strip()
        score = read_either_way(typed) if typed else None
        if typed and (score is None or not 0 <= score <= question.points):
            self.notice.say(_("Give from 0 to {points:g} points.").format(points=question.points))
            return False
        self.notice.dismiss_error()
        if score != self.marks.mark(student, question).points:
            key = self.marks.keys[student, question.id]
            scores = {name: kept for name, kept in self.marks.scores.items() if name != key}
            self.marks = replace(
                self.marks, scores=scores | ({} if score is None else {key: score})
            )
            saving = partial(self._project.note, SCORES, key, score)
            self._workspace.change_project(saving, failed=self._on_not_saved)
            self._fill()
        return True

    def _on_not_saved(self, error: WordscopeError) -> None:
        if isValid(self):
            self.notice.say(error)
        else:
            self._workspace.fail(error)

    def _export(self) -> None:
        if not self._keep_score():
            return
        question = f"{self._left()} {_('The totals will lack those points.')}"
        if not self.marks.unscored or confirm(self, question, _("Export")):
            self.export_wanted.emit(self.marks)
