"""How words differ among the periods or groups of a corpus, or between two models."""

from functools import partial
from typing import Any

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


class CompareTab(AnalysisTab[ComparisonAnalysis]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ComparisonAnalysis(), workspace)
        self._trained: dict[str, dict[str, Any]] = {}  # the last periods of each corpus, by its id
        self._filled_for: tuple[object, ...] = (None,)  # the periods, column and count in the form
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
        self.verdict = label(role="heading", wrap=True)
        self.caption = label(role="muted", wrap=True)
        self._lay_out()
        self.bind(word=self.box, second=self.second)
        self.display(changed=self.changed, verdict=self.verdict, path=self.cloud)
        self.display(neighbours=self.lists, caption=self.caption)
        self.display_if_present(course=self.plot)
        self.forget_unknown(EMBEDDING, self.second)
        self.select_words_from(self.changed)
        self.box.entered.connect(lambda text: self.selection.pick_word(text.strip()))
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
        left = boxed(column(row(self.box, self.second), self.changed))
        left.setFixedWidth(255)
        right = column(self.verdict, self.cloud, self.plot, self.lists, grow=self.cloud)
        right.setStretchFactor(self.plot, 1)
        self._findings = boxed(row(left, right, grow=right))
        layout = column(self._findings, self.caption, grow=self._findings)
        layout.addStretch(0)  # which keeps the caption at the top while it is alone
        self.set_content(top, self.periods, layout, grow=layout)

    @property
    def study(self) -> Study | None:
        return self.result.study if isinstance(self.result, ComparisonResult) else None

    def refresh(self) -> None:
        is_of_periods = self.settings.subject == "periods"
        self._dividing.setVisible(is_of_periods)
        self.periods.setVisible(is_of_periods)
        self._choosing.setVisible(not is_of_periods)
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self._findings.setVisible(result is None or self.study is not None)
        self.cloud.setVisible(self.plot.isHidden())
        self.details_button.setVisible(self.study is not None)
        self.lists.limit_rows(min(len(self.study.names), 5) if self.study else 2)
        if result and self.settings.subject == "periods":
            trained, count = self.settings.periods, self.settings.count
            before, self._filled_for = self._filled_for, (trained, result.chosen["by"], count)
            if trained and trained != before[0]:
                self.periods.fill(count, trained["conditions"])
            elif self._filled_for != before:
                self.periods.suggest(result.chosen["by"], count)

    def _completions(self, start: str) -> list[str]:
        return self.study.comparison.models[-1].lexicon.completions(start) if self.study else []

    def _follow_the_selection(self) -> None:
        if self.selection.word != self.settings.word.strip():
            self.edit(word="")

    def _on_corpus_changed(self) -> None:
        entry = self.workspace.entry(CORPUS)
        self._filled_for = (None,)
        self.edit(periods=self._trained.get(entry.id) if entry else None)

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
                if workspace.corpus is inputs.corpus:
                    self.edit(periods=asked)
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
        if self.study:
            show_details(self, self.study.methods, self.study.methods)
