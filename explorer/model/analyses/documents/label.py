"""A classifier learnt from a few labelled documents: its score, its labels and its reasons."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.documents.base import DocumentAnalysis, listing
from explorer.model.analyses.inputs import TEXT, Inputs
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.documents.labelling.features import features_of
from explorer.model.documents.labelling.labels import Labels, starts_in
from explorer.model.documents.labelling.learning import (
    MOST_CLASSES,
    Labelling,
    filled_columns,
    learn,
)
from explorer.model.documents.labelling.offers import find_copies
from explorer.model.documents.labelling.reasons import reasons_for
from explorer.model.documents.labelling.verdict import cautions, score_sentence
from explorer.model.networks.tasks.scores import class_scores
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.columns import offers
from explorer.model.text.corpus import Corpus
from explorer.model.write_up import methods_paragraph


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelResult(Result):
    """It also has the `labelling`, once there are two different labels to learn from."""

    labelling: Labelling | None = None


@dataclass(frozen=True, kw_only=True)
class LabelAnalysis(DocumentAnalysis):
    """The `score` of a classifier that learns from the labels, and the table of its `classes`.

    The labels start from the table's `column`, or with "" from nothing. For the `document` with
    this index there is also `why`, and the `nearest` labelled documents.
    """

    name = "label"

    column: str | None = None
    document: int | None = None

    def labels(self, inputs: Inputs) -> Work[tuple[Labels, np.ndarray]]:
        """Return the labels so far and the documents' copies, which need no vectors."""
        corpus = inputs.corpus
        copies = yield from inputs.memos[TEXT].work("copies", None, partial(find_copies, corpus))
        column = self.column
        if column is None:
            column = next(reversed(starts_in(corpus)), corpus.settings.label_column or "")
        return Labels.of(corpus, column), copies

    def compute(self, inputs: Inputs) -> Work[Result]:
        corpus = inputs.corpus
        if self.document is not None and not 0 <= self.document < corpus.documents:
            message = _("{name} has no document {number}.")
            raise WordscopeError(message.format(name=corpus.name, number=self.document))
        labels, copies = yield from self.labels(inputs)
        result = partial(
            LabelResult, chosen={"column": labels.start}, options={"column": _starts(labels)}
        )
        if len(labels.classes) < 2:
            too_few = Statement(_("The classifier starts once there are two different labels."))
            return result({"score": too_few}, cautions=_outdated(corpus, labels))
        space = yield from self.space(inputs)
        memo = inputs.memos[TEXT]
        features = yield from memo.work("label features", space, partial(features_of, space))
        key = (space, labels.fingerprint, labels.skipped, labels.given.tolist())
        labelling = yield from memo.work(
            "labelling", key, partial(learn, space, features, labels, copies)
        )
        parts: dict[str, ResultPart] = {
            "score": Statement(score_sentence(labelling)),
            "classes": _classes(labelling),
        }
        if self.document is not None:
            reasons = reasons_for(labelling, self.document)
            own = Column(_("Label"), labels.cells[reasons.nearest])
            parts["why"] = Statement(reasons.text)
            parts["nearest"] = listing(corpus, reasons.nearest, _("Nearest labelled"), own)
        return result(
            parts,
            cautions=[*_outdated(corpus, labels), *cautions(labelling)],
            write_methods=lambda: f"{methods_paragraph(corpus)} {labelling.methods}",
            labelling=labelling,
        )


def labelled_listing(labels: Labels) -> Table:
    """Return the table of the labelled documents, the newest first."""
    rows = labels.newest_first
    own = Column(_("Label"), labels.cells[rows])
    return listing(labels.corpus.with_added({}), rows, _("Your labels"), own)


def rest_listing(labelling: Labelling) -> Table:
    """Return the table of the documents that the classifier labelled, the least certain first."""
    rest = np.flatnonzero(labelling.given.cells == "")
    rows = rest[np.argsort(labelling.confidence[rest], kind="stable")]
    own = Column(_("Label"), np.array(labelling.labels, object)[rows])
    confidence = Column(_("Confidence"), labelling.confidence[rows], "{:.0%}".format)
    return listing(labelling.given.corpus.with_added({}), rows, _("The rest"), own, confidence)


def _starts(labels: Labels) -> dict[str, str]:
    """Return the title of each column that labels could start from."""
    offered = offers(labels.corpus)
    own = (name for name in labels.corpus.columns if name in offered)
    names = [name for name in own if len(offered[name].values) <= MOST_CLASSES]
    return {name: name or _("No column") for name in ("", *names, labels.start)}


def _classes(labelling: Labelling) -> Table:
    """Return how often each label was given, and how well the classifier finds it."""
    labels, names = labelling.given, labelling.given.classes
    given, filled = Counter(labels.cells[labels.labelled]), Counter(labelling.labels)
    whole = "{:,}".format
    columns = [
        Column(_("Label"), names),
        Column(_("Yours"), [given[name] for name in names], whole),
        Column(_("With the rest"), [filled[name] for name in names], whole),
    ]
    if labelling.scores:
        tested = dict(zip(labelling.classes, labelling.confusion.sum(axis=1), strict=True))
        f1 = dict(zip(labelling.classes, class_scores(labelling.confusion)[2], strict=True))
        columns += [
            Column(_("Rows tested"), [int(tested.get(name, 0)) for name in names], whole),
            Column("F1", [f1[name] if tested.get(name) else np.nan for name in names], _percent),
        ]
    return Table(_("Labels"), columns)


def _percent(share: float) -> str:
    return "—" if np.isnan(share) else f"{share:.0%}"


def _outdated(corpus: Corpus, labels: Labels) -> list[str]:
    names = [name for name, is_current in filled_columns(corpus, labels).items() if not is_current]
    message = _("The labels have changed since these columns were filled in: {names}.")
    return [message.format(names=", ".join(names))] if names else []
