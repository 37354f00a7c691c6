"""How a network did on its test split, with the examples; and its labels for a new file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.networks.writing import WritingAnalysis
from explorer.model.base.errors import without_flags
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import exact
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.labelling import label_files
from explorer.model.networks.analysis.results import cautions, confusion, result_rows
from explorer.model.networks.network import Example, Network
from explorer.model.networks.pretrained.folder import encoder_rows
from explorer.model.networks.tasks.scores import class_scores, macro_scores
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.columns import ranks_in

_MOST_NAMED = 12  # labels


@dataclass(frozen=True, eq=False)
class ScoresResult(Result):
    """A network's scores, and whether it kept the texts on which it was tested."""

    has_test_texts: bool


@dataclass(frozen=True, kw_only=True)
class ScoresAnalysis(WritingAnalysis):
    """A `summary` of a trained network's scores, and its test `examples`. It needs no text.

    A classifier also gets its confusion `matrix`, and the `scores` of each label. The examples may
    be narrowed to the `errors` or to one `cell`, and then the most confident come first. A
    classifier that was fine-tuned elsewhere has no scores, and its examples are empty.
    """

    name = "results"
    uses = (NETWORK,)
    resets: ClassVar = {"errors": ("cell",)}

    errors: bool = setting(False, Option(bool, N_("Only errors")))
    cell: tuple[str, str] | None = None  # a true label, and a predicted one

    @classmethod
    def suits(cls, network: Network) -> bool:
        return network.is_classifier or not network.is_pretrained

    def compute(self, inputs: Inputs) -> Result:
        network = inputs.network
        if network.is_pretrained:
            return _untested(network)
        memo = inputs.memos[NETWORK]
        overall = memo.value("scores", network, partial(_overall, network))
        parts = dict(overall.parts)
        cell = None
        if "matrix" in parts and self.cell and set(self.cell) <= set(network.target.tokens):
            cell = self.cell
            true, predicted = map(network.target.tokens.index, cell)
            parts["matrix"] = replace(overall["matrix"], marked=(true, predicted))
        if network.kind != "lm":
            listing = partial(self._listing, network, cell)
            parts |= memo.value("test examples", (network, cell, self.errors), listing)
        return replace(overall, parts=parts)

    def _listing(self, network: Network, cell: tuple[str, str] | None) -> dict[str, ResultPart]:
        examples = [example for example in network.examples if example.text]  # none in an export
        tested = [example for example in examples if example.predicted is not None]
        listed = tested or examples
        if cell:
            listed = [example for example in tested if (example.answer, example.predicted) == cell]
        elif self.errors:
            listed = [example for example in tested if example.answer != example.predicted]
        if len(listed) < len(tested):
            listed.sort(key=lambda example: -(example.confidence or 0))
        count = _("{part:,} of {whole:,} test examples").format(part=len(listed), whole=len(tested))
        return {
            "listed": Statement(count if tested else _("Its test examples did not come with it.")),
            "examples": Table(
                _("Test examples"),
                _example_columns(listed),
                widths="last" if network.target.unit == "class" else "even",
            ),
        }


def labelled_files(network: Network, paths: list[Path]) -> Work[Result]:
    """Return the texts of the files with a classifier's labels, as `listed` and `examples`."""
    found = yield from label_files(network, paths)
    corpus = found.corpus
    title = _("Prediction")
    if network.label_column:
        title = _("Prediction of column “{column}”").format(column=network.label_column)
    columns = [
        _confidences(found.confidences),
        Column(title, found.labels),
        _documents(list(map(corpus.document_name, range(corpus.documents)))),
        *(
            Column(name, corpus.column(name), ranks=ranks_in(corpus, name))
            for name in corpus.columns
        ),
        Column(_("Text"), found.texts),
    ]
    done = _("{name}: {count:,} texts are labelled.")
    counts = {
        _("Rows left out for having no text: {count:,}."): corpus.empty_rows,
        _("Texts with no token that it knows, left blank: {count:,}."): found.labels.count(""),
    }
    notes = [text.format(count=count) for text, count in counts.items() if count]
    return Result(
        {
            "listed": Statement(done.format(name=corpus.name, count=sum(map(bool, found.labels)))),
            "examples": Table(_("{name}, labelled").format(name=corpus.name), columns),
        },
        cautions=[*corpus.notes, *notes, *filter(None, [found.note])],
    )


def _untested(network: Network) -> ScoresResult:
    """Return what is known of a classifier that was fine-tuned elsewhere."""
    notes = _(
        "It was fine-tuned elsewhere, so it has no scores here, and its confidence is not "
        "calibrated. Check its labels on some texts of your own."
    )
    labels = _("Its labels: {labels}").format(labels=", ".join(network.target.tokens[:_MOST_NAMED]))
    # The pooling of its documents' vectors is not that of its head.
    sizes = [row for row in result_rows(network) if row not in encoder_rows(network)]
    parts: dict[str, ResultPart] = {
        "summary": Statement("  ·  ".join(map(" ".join, sizes))),
        "notes": Statement(notes),
        "listed": Statement(labels + (", …" if len(network.target) > _MOST_NAMED else "")),
        "examples": Table(_("Prediction"), [Column(_("Prediction"), []), Column(_("Text"), [])]),
    }
    return ScoresResult(parts, has_test_texts=False)


def _overall(network: Network) -> ScoresResult:
    """Return the parts that do not depend on which examples are listed."""
    summary = "  ·  ".join(map(" ".join, result_rows(network)))
    parts: dict[str, ResultPart] = {"summary": Statement(summary)}
    if network.record.notes:
        parts["notes"] = Statement(without_flags(" ".join(network.record.notes)))
    tested = [example for example in network.examples if example.predicted is not None]
    if network.is_classifier and tested:
        parts |= _by_label(network)
    has_test_texts = any(example.text for example in tested)
    return ScoresResult(parts, has_test_texts, cautions=cautions(network))


def _by_label(network: Network) -> dict[str, ResultPart]:
    counts = confusion(network)
    labels = network.target.tokens
    meaning = _("Rows are true, columns predicted.")
    scores = np.column_stack([class_scores(counts), macro_scores(counts)])
    titles = (_("Precision"), _("Recall rate"), "F1")
    columns = [
        Column(_("Label"), [*labels, _("Macro average")]),
        *(Column(title, row, "{:.1%}".format) for title, row in zip(titles, scores, strict=True)),
        Column(_("Examples"), [*counts.sum(axis=1), counts.sum()], exact),
    ]
    parts: dict[str, ResultPart] = {
        "matrix": Grid(
            counts,
            labels,
            labels,
            Scale.fitting(counts),
            exact,
            has_bar=False,
            meaning=meaning,
            title=_("Confusion matrix"),
        ),
        "hint": Statement(meaning, _("Click a cell.")),
        "scores": Table(_("Precision, recall and F1"), columns),
    }
    if network.record.results.get("folds", 1) > 1:
        folds = _("Each row was tested by a network that never saw it, so Why may disagree.")
        parts["folds"] = Statement(folds)
    return parts


def _example_columns(examples: list[Example]) -> list[Column]:
    columns = [
        Column(_("Predicted"), [example.predicted or "—" for example in examples]),
        Column(_("True"), [example.answer for example in examples]),
    ]
    if examples and examples[0].confidence is not None:
        columns.insert(0, _confidences([example.confidence or 0 for example in examples]))
    if examples and examples[0].baseline is not None:
        columns.append(Column("TF-IDF", [example.baseline for example in examples]))
        columns.append(_documents([example.source or "" for example in examples]))
    return [*columns, Column(_("Text"), [example.text for example in examples])]


def _confidences(values: Sequence[float] | np.ndarray) -> Column:
    return Column(_("Confidence"), values, lambda share: f"{share:.1%}" if share else "")


def _documents(names: list[str]) -> Column:
    """Return a column of the documents' names, without the file if it is the same for all."""
    if len({name.rpartition(", ")[0] for name in names}) == 1:
        names = [name.rpartition(", ")[2] for name in names]
    return Column(_("Document"), names)
