"""What a labelling's score means, and what a reader must know before trusting it."""

import numpy as np

from explorer.model.base.language import _
from explorer.model.documents.labelling.class_mass import is_too_even
from explorer.model.documents.labelling.learning import FEWEST_TESTED, Labelling

_MOST_SKIPPED = 0.1  # of the documents drawn at random
_UNEVEN = 0.001  # the p-value below which labelled rows are taken not to be a random sample


def score_sentence(labelling: Labelling) -> str:
    """Return the score in words, or that there are too few labels for one."""
    if not (scores := labelling.scores):
        return _(
            "Too few labels for a score: it needs {fewest} texts drawn at random, and has {tested}."
        ).format(fewest=FEWEST_TESTED, tested=labelling.tested)
    low, high = scores["interval"]
    return _(
        "Accuracy {accuracy:.0%} (95% interval {low:.0%}–{high:.0%}), cross-validated on "
        "{tested:,} texts. Macro-F1 {macro_f1:.0%}. Always giving the commonest label would get "
        "{majority:.0%}."
    ).format(low=low, high=high, **scores)


def cautions(labelling: Labelling) -> list[str]:
    """Return the reasons why the score may not hold for the rest of the documents."""
    labels, scores = labelling.given, labelling.scores
    found = []
    if scores and scores["interval"][0] <= scores["majority"]:
        found.append(_("It is not yet clearly better than always giving the commonest label."))
    if repeats := len(labels.labelled) - len(labelling.learnt):
        message = _("Labelled documents that repeat another's text, and count once: {count:,}.")
        found.append(message.format(count=repeats))
    skipped = len(labels.random & labels.skipped)
    if scores and skipped > _MOST_SKIPPED * labels.is_random.sum():
        message = _(
            "You skipped {count:,} of the documents drawn at random. The score does not hold for "
            "documents like those."
        )
        found.append(message.format(count=skipped))
    if scores and _is_uneven(labels.given != ""):
        message = _(
            "The rows that “{column}” labels are not spread through the table. The score holds for "
            "the others only if they are alike."
        )
        found.append(message.format(column=labels.start))
    _names, counts = np.unique(labels.given[labels.given != ""], return_counts=True)
    if scores and 0 < counts.sum() < len(labels.given) / 2 and is_too_even(counts):
        message = _(
            "“{column}” has about the same number of each label, so its rows seem to have been "
            "chosen. The score holds for the others only if they are alike."
        )
        found.append(message.format(column=labels.start))
    return found


def _is_uneven(is_labelled: np.ndarray) -> bool:
    """Return whether the labelled rows lie apart from the others, by Kolmogorov and Smirnov."""
    from scipy.special import kolmogorov

    labelled, others = is_labelled.sum(), (~is_labelled).sum()
    if not (labelled and others):
        return False
    gap = np.abs(is_labelled.cumsum() / labelled - (~is_labelled).cumsum() / others).max()
    return bool(kolmogorov(gap * (labelled * others / len(is_labelled)) ** 0.5) < _UNEVEN)
