"""How a network did on its test split, with the examples; and a language model's own writing."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from explorer.model.base.errors import without_flags
from explorer.model.base.language import _
from explorer.model.base.numbers import exact
from explorer.model.base.progress import Work
from explorer.model.base.settings import without_flags
from explorer.model.networks.analysis.labelling import Labelled, label_files
from explorer.model.networks.analysis.results import cautions, confusion, result_rows
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.scores import class_scores, macro_scores
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.table import Column
from explorer.model.text.columns import ranks_in
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.panels.inspector.writer import Writer
from explorer.ui.state.jobs import Job
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, column, label, row, switch
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.forms.dialogs import ask_for_files
from explorer.ui.widgets.table import TableView


class ResultsTab(InspectorTab):
    opened = Signal()  # the user wants to know why an example got its label

    def __init__(
        self, workspace: Workspace, export_button: Callable[[QWidget, str], QPushButton]
    ) -> None:
        super().__init__(_("Results"), workspace)
        self._texts: list[str] = []  # of the table
        self.summary = label(wrap=True)
        self.verdict = label(role="caution", wrap=True)
        self.verdict.setMargin(4)
        self.notes = label(role="muted", wrap=True)
        self.matrix = HeatMap(_("Confusion matrix"))
        self.examples = TableView(_("Test examples"), is_sortable=True)
        self.scores = TableView(_("Precision, recall and F1"))
        self.only_errors = switch(_("Only errors"), partial(self._open_cell, None, None))
        self.file_button = button(_("Label a File…"), self._choose_files)
        self.why_button = button(_("Why?"), self.opened.emit, tip=_("Explain the text above."))
        self.listed = label(role="muted", wrap=True)
        self.writer = Writer(self)
        hint = label(
            _("Rows are true, columns predicted."), "muted", wrap=True, advice=_("Click a cell.")
        )
        folds = _("Each row was tested by a network that never saw it, so Why may disagree.")
        self.folds = label(folds, "muted", wrap=True)
        for part in (self.matrix, self.scores):  # or their preferred heights squeeze the examples
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        both = row(
            column(self.matrix, hint, grow=self.matrix),
            column(self.scores, self.folds, grow=self.scores),
        )
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self._confusion = boxed(both)
        self.back_button = button(_("Test examples"), partial(self._open_cell, None, None), "chip")
        tools = (
            self.only_errors,
            self.why_button,
            self.file_button,
            export_button(self.examples, _("Export")),
        )
        self._tools = boxed(row(self.listed, self.back_button, *tools, grow=self.listed))
        every = column(self._confusion, self._tools, self.examples, self.writer)
        for at, share in enumerate((2, 0, 2, 3)):
            every.setStretch(at, share)
        self.set_content(self.summary, self.verdict, self.notes, every, grow=every)
        self.writer.hide()  # or the panel would begin with room for it and the matrix too
        self.keep(temperature=self.writer.temperature, errors=self.only_errors)
        self.matrix.picked.connect(self._open_cell)
        self.examples.picked.connect(lambda at: self.inspection.read(self._texts[at]))

    def suits(self, network: Network) -> bool:
        return not network.is_pretrained

    def refresh(self) -> None:
        network = self.workspace.network
        if network is None or not self.suits(network) or not self.is_new(network):
            return
        self.lane.forget()
        self.writer.text.clear()
        self.summary.setText(
            "  ·  ".join(f"{name} {value}" for name, value in result_rows(network))
        )
        self.verdict.setText(" ".join(cautions(network)))
        self.verdict.setVisible(bool(self.verdict.text()))
        self.notes.setText(without_flags(" ".join(network.record.notes)))
        self.notes.setVisible(bool(network.record.notes))
        self.folds.setVisible(network.record.results.get("folds", 1) > 1)
        tested = [each for each in network.examples if each.predicted is not None]
        self._confusion.setVisible(network.target.unit == "class" and bool(tested))
        self._tools.setVisible(network.kind != "lm")
        for widget in (self.why_button, self.file_button):
            widget.setVisible(network.kind == "classifier")
        self.writer.setVisible(network.kind == "lm")
        self.examples.setVisible(network.kind != "lm")
        if network.is_classifier and tested:
            counts = confusion(network)
            classes = network.target.tokens
            meaning = _("Rows are true, columns predicted.")
            entry = self.workspace.entry(NETWORK)
            self.matrix.source = entry.name if entry else ""
            self.matrix.show_grid(
                Grid(counts, classes, classes, Scale.fitting(counts), exact, False, meaning=meaning)
            )
            scores = np.column_stack([class_scores(counts), macro_scores(counts)])
            titles = (_("Precision"), _("Recall rate"), "F1")
            columns = [
                Column(title, each, "{:.1%}".format)
                for title, each in zip(titles, scores, strict=True)
            ]
            sizes = Column(_("Examples"), [*counts.sum(axis=1), counts.sum()], exact)
            self.scores.fill([Column(_("Label"), [*classes, _("Macro average")]), *columns, sizes])
        self._open_cell(None, None)

    def set_state(self, question: Mapping[str, Any]) -> None:
        super().set_state(question)
        self._open_cell(None, None)

    def _show_the_file(self, name: str | None) -> None:
        """Or with None, the test examples."""
        self.examples.setAccessibleName(name or _("Test examples"))
        self.back_button.setVisible(name is not None)
        network = self.workspace.network
        first = next(iter(network.examples), None) if network else None
        is_tested = bool(first and first.text and first.predicted is not None)
        self.only_errors.setVisible(name is None and is_tested)
        self.notice.dismiss()

    def _open_cell(self, true: int | None, predicted: int | None) -> None:
        if (network := self.workspace.network) is None:
            return
        examples = [each for each in network.examples if each.text]  # an export has only labels
        tested = [each for each in examples if each.predicted is not None]
        self.matrix.mark(true, predicted)
        self._show_the_file(None)
        listed = tested or examples
        if true is not None and predicted is not None:
            wanted = (network.target.tokens[true], network.target.tokens[predicted])
            listed = [each for each in tested if (each.answer, each.predicted) == wanted]
        elif self.only_errors.isChecked():
            listed = [each for each in tested if each.answer != each.predicted]
        none = _("Its test examples did not come with it.")
        count = _("{part:,} of {whole:,} test examples")
        self.listed.setText(count.format(part=len(listed), whole=len(tested)) if tested else none)
        self._list(listed, is_even=network.target.unit != "class")
        if len(listed) < len(tested) and listed and listed[0].confidence is not None:
            self.examples.sort_by(0, falling=True)

    def _list(self, examples: list[Example], is_even: bool) -> None:
        self._texts = [each.text for each in examples]
        columns = [
            Column(_("Predicted"), [each.predicted or "—" for each in examples]),
            Column(_("True"), [each.answer for each in examples]),
        ]
        if examples and examples[0].confidence is not None:
            columns.insert(0, _confidences([each.confidence or 0 for each in examples]))
        if examples and examples[0].baseline is not None:
            columns.append(Column("TF-IDF", [each.baseline for each in examples]))
            columns.append(Column(_("Document"), _shortened([e.source or "" for e in examples])))
        self.examples.fill([*columns, Column(_("Text"), self._texts)], even=is_even)

    def _choose_files(self) -> None:
        ask_for_files(self, _("Label a File…"), Path.home(), self.label_files)

    def label_files(self, paths: list[Path]) -> None:
        if (network := self.workspace.network) is None:
            return

        def work() -> Work[tuple[Labelled, list[Column]]]:
            found = yield from label_files(network, paths)
            corpus = found.corpus
            sources = _shortened(list(map(corpus.document_name, range(corpus.documents))))
            title = _("Prediction of column “{column}”").format(column=network.label_column)
            columns = [_confidences(found.confidences), Column(title, found.labels)]
            columns.append(Column(_("Document"), sources))
            columns += [
                Column(name, corpus.column(name), ranks=ranks_in(corpus, name))
                for name in corpus.columns
            ]
            return found, [*columns, Column(_("Text"), found.texts)]

        def show(result: tuple[Labelled, list[Column]]) -> None:
            found, columns = result
            if network is self.workspace.network:
                self._texts = found.texts
                self.matrix.mark(None, None)
                self.examples.fill(columns)
                done = _("{name}: {count:,} texts are labelled.")
                self.listed.setText(
                    done.format(name=found.corpus.name, count=sum(map(bool, found.labels)))
                )
                self._show_the_file(_("{name}, labelled").format(name=found.corpus.name))
                counts = {
                    _("Rows left out for having no text: {count:,}."): found.corpus.empty_rows,
                    _(
                        "Texts with no token that it knows, left blank: {count:,}."
                    ): found.labels.count(""),
                }
                notes = [text.format(count=count) for text, count in counts.items() if count]
                self.notice.caution(" ".join([*found.corpus.notes, *notes]))

        self.notice.dismiss()
        self.workspace.jobs.submit(Job(work, show, self.notice.say, title=_("Predicting")))


def _confidences(values: Sequence[float] | np.ndarray) -> Column:
    return Column(_("Confidence"), values, lambda share: f"{share:.1%}" if share else "")


def _shortened(names: list[str]) -> list[str]:
    """Without the file, if it is the same for all."""
    files = {each.rpartition(", ")[0] for each in names}
    return [each.rpartition(", ")[2] for each in names] if len(files) == 1 else names
