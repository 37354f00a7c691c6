"""How words differ among the periods or groups of a corpus, or between two models."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from explorer.model.analyses.studies.comparison import ComparisonAnalysis, ComparisonResult
from explorer.model.analyses.studies.periods import Study, periods_of
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.embedding.analysis.drift import N_PERMUTATIONS
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisTab
from explorer.ui.panels.study.periods import PeriodsForm
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, narrow, row
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.forms.dialogs import show_details
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView

_TABLE_WIDTH = 255


class CompareTab(AnalysisTab[ComparisonAnalysis]):
    subject_shown = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ComparisonAnalysis(), workspace)
        self._trained: dict[str, dict[str, Any]] = {}  # the last periods of each corpus, by its id
        self._filled_for: tuple[object, ...] = (None,)  # the form's conditions, column and count
        self.subject = self.choice_for("subject")
        self.models = [narrow(self.choice_for(name)) for name in "ab"]
        self.by = narrow(self.choice_for("by"), 8)
        self.count = self.number_box_for("count")
        self.periods = PeriodsForm(workspace)
        tip = _(
            "With the method and settings in the Training panel. It is all done {count} times "
            "more, with the documents dealt to the periods at random."
        ).format(count=N_PERMUTATIONS)
        self.train_button = button(_("Train"), self._train, "primary", tip)
        self.details_button = button(_("Details"), self._show_details)
        self.box = WordBox(_("Find a word"), _("Find a word"), self._completions)
        self.second = WordBox(_("Another word"), _("Its cosine with…"), self._completions)
        self.second.setClearButtonEnabled(True)
        self.changed = TableView(_("Most changed"))
        self.lists = TableView(_("Neighbours in each"))
        self.cloud = PointCloud(_("A word's path"))
        self.plot = Plot()
        self.test = label(role="heading", wrap=True)
        self.company_switch = self.switch_for("company")
        self.company = TableView(_("The word's company"))
        self.grounds = label(role="muted", wrap=True)
        self.peers = Plot()
        self.verdict = label(role="heading", wrap=True)
        self.caption = label(role="muted", wrap=True)
        self._lay_out()
        self.bind(word=self.box, second=self.second)
        self.display(caption=self.caption)
        self.display_if_present(test=self.test, company=self.company, grounds=self.grounds)
        self.display_if_present(changed=self.changed, verdict=self.verdict, neighbours=self.lists)
        self.display_if_present(path=self.cloud, course=self.plot, peers=self.peers)
        self.forget_unknown(EMBEDDING, self.second)
        self.select_words_from(self.changed)
        self.company.picked.connect(self._quote)
        self.lists.picked.connect(self._quote)
        self.periods.changed.connect(self._use_the_conditions)
        self.box.entered.connect(self._share_the_word)
        self.second.textChanged.connect(lambda text: None if text else self.edit(second=""))
        self.cloud.picked.connect(lambda key: self.selection.pick_word(self.cloud.scene.name(key)))
        self.selection.picked.connect(self._follow_the_selection)
        workspace.corpus_changed.connect(self._on_corpus_changed)

    def _lay_out(self) -> None:
        a, b = (label(name, "heading") for name in "AB")
        choosing = row(a, self.models[0], b, self.models[1], grow=self.models[0])
        choosing.setStretchFactor(self.models[1], 1)
        self._choosing = boxed(choosing)
        dividing = (self.by, label(_("into"), "muted"), self.count, self.train_button)
        self._dividing = boxed(row(*dividing, STRETCH, self.details_button))
        top = row(self.subject, self._choosing, self._dividing, grow=self._choosing)
        top.setStretchFactor(self._dividing, 1)
        self._boxes = boxed(row(self.box, self.second))
        self._boxes.setFixedWidth(_TABLE_WIDTH)
        self.changed.setFixedWidth(_TABLE_WIDTH)
        tested = (self.company, self.grounds, self.peers)
        trained = (self.verdict, self.cloud, self.plot, self.lists)
        right = column(*tested, *trained, grow=self.cloud)
        right.setStretchFactor(self.plot, 1)
        right.setStretchFactor(self.peers, 1)
        right.addStretch(0)
        asking = row(self._boxes, self.test, grow=self.test)
        asking.addStretch(0)
        asking.addWidget(self.company_switch)
        both = row(self.changed, right, grow=right)
        self._findings = boxed(column(asking, both, grow=both))
        layout = column(self._findings, self.caption, grow=self._findings)
        layout.addStretch(0)  # which keeps the caption at the top while it is alone
        self.set_content(top, self.periods, layout, grow=layout)

    @property
    def study(self) -> Study | None:
        return self.result.study if isinstance(self.result, ComparisonResult) else None

    @property
    def is_of_periods(self) -> bool:
        return self.subject.currentData() == "periods"

    def test_word(self, word: str, by: str, conditions: tuple[str, ...]) -> None:
        """Test a word between these groups, or if there are none, between two of this column."""
        self.edit(subject="periods", by=by, count=2, periods=None, conditions=conditions, word=word)

    def refresh(self) -> None:
        self._show_the_controls()
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self._show_the_controls()
        can_test = self.is_of_periods and self.workspace.corpus is not None
        self._findings.setVisible(result is None or self.study is not None or can_test)
        self.second.setVisible(self.study is not None)
        self.company_switch.setVisible(self.study is not None and not self.test.isHidden())
        self.details_button.setVisible(self.study is not None or not self.test.isHidden())
        self.lists.limit_rows(min(len(self.study.names), 5) if self.study else 2)
        if isinstance(result, ComparisonResult):
            self.company.limit_rows(min(len(result.conditions), 3 if self.study else 5))
        if result and self.is_of_periods:
            self._fill_the_form(result.chosen["by"], self.settings.count)

    def _fill_the_form(self, by: str, count: int) -> None:
        given = self._conditions
        added = self.workspace.corpus and self.workspace.corpus.added.get(by)  # it may change
        before, self._filled_for = self._filled_for, (given, by, count, added)
        is_from_the_form = before[0] is not None and given == tuple(self.periods.conditions)
        if given and given != before[0] and not is_from_the_form:
            self.periods.fill(count, given)
        elif before[1:] != self._filled_for[1:] or (before[0] and not given):
            self.periods.suggest(by, count)

    @property
    def _conditions(self) -> tuple[str, ...]:
        """The conditions that the settings name, if any."""
        trained = self.settings.periods
        return self.settings.conditions or tuple(trained["conditions"] if trained else ())

    def _show_the_controls(self) -> None:
        self._dividing.setVisible(self.is_of_periods)
        self.periods.setVisible(self.is_of_periods)
        self._choosing.setVisible(not self.is_of_periods)
        self.subject_shown.emit()

    def _use_the_conditions(self) -> None:
        """Name the form's conditions in the settings, unless the column and the count give them."""
        conditions = tuple(self.periods.conditions)
        if conditions != self._conditions and (self._conditions or self.periods.is_typed):
            self.edit(conditions=conditions)

    def _quote(self, at: int) -> None:
        if isinstance(result := self.result, ComparisonResult) and result.word_drift:
            self.selection.quote_word(result.word_drift.word, result.conditions[at])

    def _completions(self, start: str) -> list[str]:
        if self.study:
            return self.study.comparison.models[-1].lexicon.completions(start)
        return self.workspace.corpus_completions(start)

    def _share_the_word(self, text: str) -> None:
        """Select it, unless it is only being tested in a text and the vectors in view lack it."""
        word, vectors = text.strip(), self.selection.vectors
        if self.study or not word or vectors is None or word in vectors:
            self.selection.pick_word(word)

    def _follow_the_selection(self) -> None:
        if self.selection.word != self.settings.word.strip():
            self.edit(word="")

    def _on_corpus_changed(self) -> None:
        entry = self.workspace.entry(CORPUS)
        self._filled_for = (None,)
        self.edit(periods=self._trained.get(entry.id) if entry else None, conditions=(), word="")

    def _train(self) -> None:
        workspace = self.workspace
        inputs, entry = self.inputs(), workspace.entry(CORPUS)
        if isinstance(workspace.vector_method, WordscopeError):
            self.notice.say(workspace.vector_method)
            return
        if inputs is None or entry is None:
            return
        kind, settings = workspace.vector_method
        conditions = self.periods.conditions
        if self.periods.problem and not conditions:
            self.notice.say(self.periods.problem)
            return
        asked = {"kind": kind, "settings": settings.to_json(), "conditions": conditions}

        def ended(outcome: Study | WordscopeError | None = None) -> None:
            self.train_button.setEnabled(True)
            if isinstance(outcome, Study):
                self._trained[entry.id] = asked
                if workspace.corpus and workspace.corpus.as_read is inputs.corpus.as_read:
                    subject, word = self.subject.currentData(), self.settings.word
                    self.edit(subject=subject, periods=asked, conditions=(), word=word)
                done = _("The periods of {name} are ready under Compare.").format(name=entry.name)
                workspace.announced.emit(done)
            elif outcome:
                self.notice.say(outcome)

        self.train_button.setEnabled(False)
        self.notice.dismiss_error()
        work = partial(periods_of, inputs, asked, may_train=True)
        title = _("Training the periods, and their control")
        workspace.trainings.queue.submit(Job(work, ended, ended, ended, title=title))

    def _show_details(self) -> None:
        if self.result:
            show_details(self, self.result.methods, self.result.methods)
