"""Learning from the labelled documents, scoring that fairly, and labelling the rest."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.documents.labelling.classifier import MOST_EXACT, Examples, fit_classifier
from explorer.model.documents.labelling.features import Features, features_of
from explorer.model.documents.labelling.labels import Labels
from explorer.model.documents.labelling.offers import find_copies
from explorer.model.documents.space import DocumentSpace
from explorer.model.networks.tasks.scores import confusion_matrix, label_scores, wilson_interval
from explorer.model.text.added_columns import PREDICTIONS
from explorer.model.text.corpus import Corpus
from explorer.model.text.values.typed_column import NUMBER

FEWEST_TESTED = 20
MOST_CLASSES = 500
# Each tested row also teaches the classifiers that test the others, so their errors go together
# (Bates, Hastie and Tibshirani 2024). Counted in full, they give too narrow an interval.
_EFFECTIVE_SHARE = 0.75
_SAMPLE = 4000  # texts, on which the classes' masses are measured
_AT_A_TIME = 10_000


@dataclass(frozen=True, eq=False)
class Labelling:
    """A label for every document: the person's where they gave one, and else the classifier's."""

    space: DocumentSpace
    features: Features
    given: Labels
    learnt: np.ndarray  # the indices of the documents learnt from, one for each text
    classes: list[str]
    logits: np.ndarray  # (documents, classes)
    labels: list[str]
    confidence: np.ndarray  # (documents,) the chance that the label is right; 1 for the person's
    margins: np.ndarray  # (documents,) the likeliest class's probability, less the next one's
    confusion: np.ndarray  # (true, predicted) over the tested documents

    @property
    def tested(self) -> int:
        return int(self.confusion.sum())

    @property
    def scores(self) -> dict[str, Any]:
        """`accuracy`, `interval`, `tested`, `macro_f1` and `majority`, if enough were tested."""
        if self.tested < FEWEST_TESTED:
            return {}
        scores = label_scores(self.confusion)
        independent = round(self.tested * _EFFECTIVE_SHARE)
        low, high = wilson_interval(scores["accuracy"], independent)
        # The chosen documents were the hard ones, so the rest is easier than a random draw. At
        # most, all of them would have been errors.
        chosen = int((~self.given.is_random[self.learnt]).sum())
        rest = len(self.labels) - len(self.given.labelled)
        return scores | {"interval": [low, min(high * (1 + chosen / max(rest, 1)), 1.0)]}

    @property
    def columns(self) -> list[dict[str, Any]]:
        """The arguments of `Corpus.with_column` for the labels, their source and the confidence."""
        given = self.given
        cells = {
            "filled": self.labels,
            "source": np.where(given.cells == "", _("classifier"), _("person")).tolist(),
            "confidence": list(map("{:.2f}".format, self.confidence.tolist())),
        }
        record: dict[str, Any] = {"of": given.start, "fingerprint": given.fingerprint}
        record |= {"scores": self.scores, "guessed": len(self.labels) - len(given.labelled)}
        shared = {"kind": PREDICTIONS, "methods": self.methods, "settings": record}
        filled, source, confidence = (
            {"name": given.corpus.free_column_name(f"{given.stem}_{end}"), "cells": own, **shared}
            for end, own in cells.items()
        )
        return [filled, source, confidence | {"settings": record | {"type": NUMBER}}]

    @property
    def corpus(self) -> Corpus:
        """The corpus with those three columns."""
        corpus = self.given.corpus
        for column in self.columns:
            corpus = corpus.with_column(**column)
        return corpus

    @property
    def methods(self) -> str:
        """How the labels were made and scored, for a methods section."""
        sentences = [
            _(
                "A linear classifier (stacked regularised discriminants, with class mass "
                "normalisation) learnt from {count:,} labelled texts, by their vectors, those "
                "vectors smoothed over their nearest neighbours, and their TF-IDF weights."
            )
        ]
        if self.scores:
            sentences.append(
                _("It was tested by leave-one-out cross-validation on {tested:,} of them.")
                if len(self.learnt) <= MOST_EXACT
                else _("It was tested by cross-validation on {tested:,} of them.")
            )
            if not self.given.is_random[self.learnt].all():
                sentences.append(
                    _(
                        "Only those that had been drawn at random were tested, and the interval's "
                        "upper end allows for the others having been the hardest."
                    )
                )
            sentences.append(
                _(
                    "Its accuracy was {accuracy:.1%} (95% Wilson interval {interval}, for an "
                    "effective sample three quarters as large)."
                )
            )
        low, high = self.scores.get("interval", (0, 0))
        values = self.scores | {"count": len(self.learnt), "interval": f"{low:.1%}–{high:.1%}"}
        return f"{self.space.methods} {' '.join(sentences).format(**values)}"


def label_documents(space: DocumentSpace, column: str) -> Work[Labelling]:
    """Return a label for every document, learnt from those that have one in this column."""
    labels = Labels.of(space.corpus, column)
    require_classes(labels)
    copies = yield from find_copies(space.corpus)
    return (yield from learn(space, (yield from features_of(space)), labels, copies))


def require_classes(labels: Labels) -> None:
    """Raise an error unless a classifier could be learnt from these labels."""
    count, column = len(labels.classes), labels.start or labels.name
    if count < 2:
        message = _("The column “{column}” needs at least two different labels to learn from.")
        raise WordscopeError(message.format(column=column))
    if count > MOST_CLASSES:
        message = _(
            "The column “{column}” has {count:,} different labels, and at most {most} can be "
            "learnt. Choose another (--label-column)."
        )
        raise WordscopeError(message.format(column=column, count=count, most=MOST_CLASSES))


def learn(
    space: DocumentSpace, features: Features, labels: Labels, copies: np.ndarray
) -> Work[Labelling]:
    """Return the labelling. Copies of a text count once, or each would give the others away."""
    from scipy.special import softmax

    require_classes(labels)
    random_first = labels.labelled[np.argsort(~labels.is_random[labels.labelled], kind="stable")]
    learnt = np.sort(random_first[np.unique(copies[random_first], return_index=True)[1]])
    classes, truth = np.unique(labels.cells[learnt], return_inverse=True)
    if len(classes) < 2:
        raise WordscopeError(
            _("The different labels are all on the same texts. Label other texts.")
        )
    own = features.with_terms_of(learnt)
    sample = own.blocks(np.random.default_rng(0).permutation(np.unique(copies))[:_SAMPLE])
    examples = Examples(own.blocks(learnt), truth, labels.is_random[learnt], sample)
    classifier, held_out = yield from fit_classifier(examples)
    is_tested = held_out >= 0
    confusion = confusion_matrix(truth[is_tested], held_out[is_tested], len(classes))

    logits = np.empty((len(copies), len(classes)), np.float32)
    runners = np.empty((len(copies), 2))  # the second highest probability, and the highest
    for start in range(0, len(copies), _AT_A_TIME):
        yield Progress(_("Labelling the rest"), start / len(copies))
        rows = np.arange(start, min(start + _AT_A_TIME, len(copies)))
        logits[rows] = classifier.logits(own.blocks(rows))
        runners[rows] = np.partition(softmax(logits[rows], axis=1), -2)[:, -2:]
    # By the rule of succession, n labels make nothing more certain than (n + 1) / (n + 2).
    surest = min((len(learnt) + 1) / (len(learnt) + 2), 0.99)
    filled, confidence = classes[logits.argmax(axis=1)], runners[:, 1].clip(max=surest)
    _label_the_copies(labels, copies, filled, confidence)
    filled[labels.labelled], confidence[labels.labelled] = labels.cells[labels.labelled], 1
    margins = runners[:, 1] - runners[:, 0]
    found = (classes.tolist(), logits, filled.tolist(), confidence, margins, confusion)
    return Labelling(space, features, labels, learnt, *found)


def filled_columns(corpus: Corpus, labels: Labels) -> dict[str, bool]:
    """Return the columns that were filled in from these labels, and whether each is up to date."""
    return {
        name: column.settings.get("fingerprint") == labels.fingerprint
        for name, column in corpus.added.items()
        if column.kind == PREDICTIONS and column.settings.get("of") == labels.start
    }


def _label_the_copies(
    labels: Labels, copies: np.ndarray, filled: np.ndarray, confidence: np.ndarray
) -> None:
    """Give a copy of a labelled text the label that the person gave that text most often."""
    is_copy = np.isin(copies, copies[labels.labelled]) & (labels.cells == "")
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for document in labels.labelled[np.isin(copies[labels.labelled], copies[is_copy])]:
        votes[copies[document]][labels.cells[document]] += 1
    for document in np.flatnonzero(is_copy):
        own = votes[copies[document]]
        ((filled[document], count),) = own.most_common(1)
        confidence[document] = count / own.total()
