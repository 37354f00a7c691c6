"""The page about this computer, with Check This Computer and its report."""

from html import escape

from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget

from explorer.desktop.system import describe_system
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.check import Report, check_computer
from explorer.ui.state.jobs import Job, JobQueue, Lane
from explorer.ui.widgets.basics import STRETCH, button, column, label, row


class SystemPage(QWidget):
    def __init__(self, trainings: JobQueue) -> None:
        super().__init__()
        self._trainings = trainings  # a check waits for them, as they would falsify its times
        self._lane = Lane(self)
        self._facts: list[tuple[str, str]] = []
        self._report: Report | None = None
        self._job: Job | None = None
        self.page = QTextBrowser()
        self.page.setAccessibleName(_("System"))
        self.page.document().setDocumentMargin(16)
        self.status = label(role="muted", wrap=True)
        self.check_button = button(_("Check This Computer"), self.check, "primary")
        self.cancel_button = button(_("Cancel"), self._cancel)
        self.copy_button = button(_("Copy Report"), self._copy)
        buttons = row(self.check_button, self.cancel_button, self.copy_button, STRETCH)
        self.setLayout(column(self.page, self.status, buttons, grow=self.page))
        self._ended()

    def describe(self) -> None:
        self._lane.ask(describe_system, self._described, self._ended)

    def check(self) -> None:
        if self._job:
            return
        self._job = Job(
            check_computer,
            self._ended,
            self._ended,
            self._ended,
            self._progressed,
            title=_("Checking"),
        )
        self._report = None
        self._show(_("Waiting"))
        self._trainings.submit(self._job)

    def _cancel(self) -> None:
        if self._job:
            self._trainings.withdraw(self._job)

    def _progressed(self, progress: Progress) -> None:
        self.status.setText(f"{progress.stage} {progress.fraction or 0:.0%}")

    def _described(self, facts: list[tuple[str, str]]) -> None:
        self._facts = facts
        self._show(self.status.text())

    def _ended(self, outcome: Report | WordscopeError | None = None) -> None:
        self._job = None
        self._report = outcome if isinstance(outcome, Report) else None
        offer = _("The check tries every kind of training, and takes about a minute.")
        self._show(str(outcome) if isinstance(outcome, WordscopeError) else offer)

    def _show(self, status: str) -> None:
        self.status.setText(status)
        self.check_button.setEnabled(self._job is None)
        self.cancel_button.setVisible(self._job is not None)
        parts = []
        if report := self._report:
            titles, *rows = report.rows()
            parts += [f"<h2>{_('Check This Computer')}</h2>"]
            parts += [f"<p><b>{escape(line)}</b></p>" for line in report.verdict()]
            parts += ["<table cellpadding=3>", _cells("th", titles)]
            parts += [*(_cells("td", cells) for cells in rows), "</table>"]
            parts += [f"<p>{escape(report.legend())}</p>"]
        parts += [f"<h2>{_('System')}</h2><table cellpadding=3>"]
        parts += [f"<tr><th align=left>{escape(a)}<td>{escape(b)}" for a, b in self._facts]
        self.page.setHtml("".join([*parts, "</table>"]))

    def _copy(self) -> None:
        lines = [f"{name}: {fact}" for name, fact in self._facts]
        if report := self._report:
            lines += ["", *map("\t".join, report.rows()), "", *report.verdict()]
        QApplication.clipboard().setText("\n".join(lines))
        self.status.setText(_("Copied."))


def _cells(tag: str, texts: list[str]) -> str:
    name, *others = map(escape, texts)
    cells = (f"<{tag} align=right width=100>{text}" for text in others)
    return f"<tr><{tag} align=left>{name}{''.join(cells)}"
