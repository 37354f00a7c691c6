"""A network's results on its test split, in words."""

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.networks.network import Network

MEASURES = {
    "perplexity": (N_("Perplexity"), "{:.1f}"),
    "accuracy": (N_("Accuracy"), "{:.1%}"),
    "bleu": (N_("BLEU"), "{:.1f}"),
    "exact": (N_("Exactly right"), "{:.1%}"),
}
_BASELINES = {
    "lm": N_("A smoothed bigram model's"),
    "classifier": N_("TF-IDF with logistic regression"),
    "recall": N_("By chance"),
}


def scores_in_words(scores: dict[str, float]) -> list[tuple[str, str]]:
    known = (name for name in MEASURES if name in scores)
    return [(_(MEASURES[name][0]), MEASURES[name][1].format(scores[name])) for name in known]


def result_rows(network: Network) -> list[tuple[str, str]]:
    record = network.record
    if network.folder:
        sizes = record.settings
        counts = {
            _("Layers"): network.layers,
            _("Heads"): sizes["heads"],
            _("Units"): sizes["hidden"],
            _("Longest text"): network.window,
            _("Parameters"): network.parameters,
        }
        return [(_("Type"), sizes["family"]), *((name, f"{n:,}") for name, n in counts.items())]
    rows = scores_in_words(record.results)
    baseline = _BASELINES.get(network.kind)
    if baseline and rows:
        form = MEASURES["perplexity" if network.kind == "lm" else "accuracy"][1]
        value = record.results.get("baseline", record.results.get("chance"))
        rows.append((_(baseline), form.format(value)))
    kept = _("{part:,} of {whole:,}").format(part=record.best_epoch, whole=len(record.validation))
    return [*rows, (_("Epoch kept"), kept), (_("Parameters"), f"{network.parameters:,}")]


def confusion(network: Network) -> np.ndarray:
    """(true class, predicted class) counts over the test split."""
    classes = network.target.ids
    counts = np.zeros((len(classes), len(classes)))
    for example in network.examples:
        if example.predicted is not None:
            counts[classes[example.answer], classes[example.predicted]] += 1
    return counts


def class_scores(counts: np.ndarray) -> np.ndarray:
    """(3, classes) precision, recall and F1, from the confusion matrix. 0 / 0 counts as 0."""
    right = np.diag(counts)
    predicted, true = counts.sum(axis=0), counts.sum(axis=1)
    return right / np.maximum([predicted, true, (predicted + true) / 2], 0.5)
