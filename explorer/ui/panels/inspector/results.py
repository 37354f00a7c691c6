"""How a network did on its test split, with the examples; and a language model's own writing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from explorer.model.analyses.networks.scores import ScoresAnalysis, ScoresResult, labelled_files
from explorer.model.base.language import _
from explorer.model.networks.analysis.labelling import prediction_column
from explorer.model.networks.network import SEQUENCE_CLASSIFIER
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.panels.inspector.writer import Writer
from explorer.ui.state.jobs import Job
from explorer.ui.state.new_columns import add_column
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, column, label, row
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.forms.dialogs import ask_for_files
from explorer.ui.widgets.table import TableView


class ResultsTab(TraceTab[ScoresAnalysis]):
    """A network's scores and test examples. A file that it labels takes the examples' place."""

    def __init__(
        self,
        workspace: Workspace,
        export_button: Callable[[QWidget, str], QPushButton],
        typed: Callable[[], str],
    ) -> None:
        super().__init__(ScoresAnalysis(), workspace)
        self._labelled: Result | None = None
        self.summary = label(wrap=True)
        self.notes, hint, self.folds, self.listed = (
            label("", "muted", wrap=True) for _n in range(4)
        )
        self.matrix = HeatMap(_("Confusion matrix"))
        self.examples = TableView(_("Test examples"), is_sortable=True)
        self.scores = TableView(_("Precision, recall and F1"))
        self.only_errors = self.switch_for("errors")
        self.file_button = button(_("Label a File…"), self._choose_files)
        tip = _("Add its prediction for each document of the corpus in view, as a column.")
        self.corpus_button = button(_("Label the Corpus"), self._label_corpus, tip=tip)
        self.back_button = button(_("Test examples"), self._list_the_tests, "chip")
        self.writer = Writer(self, typed)
        self.display(summary=self.summary, matrix=self.matrix, hint=hint)
        self.display(scores=self.scores, listed=self.listed)
        self.display_if_present(notes=self.notes, folds=self.folds, examples=self.examples)
        for part in (self.matrix, self.scores):  # or their preferred heights squeeze the examples
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        both = row(
            column(self.matrix, hint, grow=self.matrix),
            column(self.scores, self.folds, grow=self.scores),
        )
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self._confusion = boxed(both)
        tools = (self.back_button, self.only_errors, self.file_button)
        invitation = _("Type a text above to see its label, or label a file to fill a table here.")
        self.invitation = label(invitation, "muted", wrap=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        export = self._export = export_button(self.examples, _("Export"))
        self._tools = boxed(row(self.listed, *tools, self.corpus_button, export, grow=self.listed))
        every = column(self._confusion, self._tools, self.examples, self.invitation, self.writer)
        for at, share in enumerate((2, 0, 2, 2, 3)):
            every.setStretch(at, share)
        self.set_content(self.summary, self.notes, every, grow=every)
        self.show_result(None)
        self.inspection.traced.connect(self.writer.offer_a_sample)
        self.matrix.picked.connect(self._pick_cell)
        self.examples.picked.connect(self._read_example)
        workspace.changed[NETWORK].connect(self._list_the_tests)
        workspace.corpus_changed.connect(self._offer_the_corpus)

    def use_settings(self, settings: ScoresAnalysis) -> None:
        self._labelled = None
        super().use_settings(settings)

    def show_result(self, result: Result | None) -> None:
        if result and self._labelled:
            self.notice.caution(" ".join([*result.cautions, *self._labelled.cautions]))
            result = replace(result, parts={**result.parts, **self._labelled.parts})
        super().show_result(result)
        parts = result.parts if result else {}
        network = self.workspace.network if result else None
        kind = network.kind if network else ""
        labels_texts = kind in ("classifier", SEQUENCE_CLASSIFIER)
        self._confusion.setVisible("matrix" in parts)
        self._tools.setVisible("examples" in parts)
        is_blank = kind == SEQUENCE_CLASSIFIER and not self._labelled  # it has no test examples
        self.invitation.setVisible(is_blank)
        for widget in (self.examples, self._export):
            widget.setVisible("examples" in parts and not is_blank)
        self.writer.setVisible(kind == "lm")
        self.writer.offer_a_sample()
        self.file_button.setVisible(labels_texts)
        self._offer_the_corpus()
        self.back_button.setVisible(self._labelled is not None and kind == "classifier")
        has_test_texts = isinstance(result, ScoresResult) and result.has_test_texts
        self.only_errors.setVisible(has_test_texts and not self._labelled)

    def label_files(self, paths: list[Path]) -> None:
        """Label the texts of these files, and list them in place of the test examples."""

        def show(labelled: Result) -> None:
            if network is self.workspace.network:
                self._list_the_tests()
                self._labelled = labelled

        if network := self.workspace.network:
            self.notice.dismiss_error()
            work = partial(labelled_files, network, paths)
            self.workspace.jobs.submit(Job(work, show, self.notice.say, title=_("Predicting")))

    def _offer_the_corpus(self) -> None:
        has_corpus = self.workspace.corpus is not None
        self.corpus_button.setVisible(has_corpus and not self.file_button.isHidden())

    def _label_corpus(self) -> None:
        workspace = self.workspace
        if workspace.network and workspace.corpus and (entry := workspace.entry(NETWORK)):
            self.notice.dismiss_error()
            work = partial(prediction_column, workspace.network, entry.name, workspace.corpus)
            add_column(workspace, work, _("Predicting"), self.notice.say)

    def _choose_files(self) -> None:
        ask_for_files(self, _("Label a File…"), Path.home(), self.label_files)

    def _list_the_tests(self) -> None:
        self.edit(cell=None)

    def _pick_cell(self, true: int, predicted: int) -> None:
        if grid := self.matrix.grid:
            self.edit(cell=(grid.rows[true], grid.columns[predicted]))

    def _read_example(self, at: int) -> None:
        self.inspection.read(self.examples.columns[-1].values[at])
