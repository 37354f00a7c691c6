"""A network's results on the rows that were tested, and what they mean, in words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.counts.significance import wilson_interval
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.folder import encoder_rows
from explorer.model.networks.tasks.scores import (
    BLEU_ORDER,
    confusion_matrix,
    label_scores,
)

MEASURES = {
    "perplexity": (N_("Perplexity"), "{:.1f}"),
    "accuracy": (N_("Accuracy"), "{:.1%}"),
    "bleu": (N_("BLEU"), "{:.1f}"),
    "exact": (N_("Exactly right"), "{:.1%}"),
    "interval": (N_("95% interval"), "{0[0]:.1%}–{0[1]:.1%}"),
    "tested": (N_("Rows tested"), "{:,}"),
    "macro_f1": (N_("Macro-F1"), "{:.1%}"),
    "majority": (N_("Commonest label's share"), "{:.1%}"),
}
_BASELINES = {
    "lm": N_("A smoothed bigram model's"),
    "classifier": N_("TF-IDF with logistic regression"),
    "recall": N_("By chance"),
}


def scores_of(network: Network) -> dict[str, Any]:
    """Return the recorded results. Any that it lacks are worked out from its test examples."""
    scores = dict(network.record.results)
    tested = sum(example.predicted is not None for example in network.examples)
    if scores and tested and "tested" not in scores:
        if network.is_classifier:
            scores = label_scores(confusion(network)) | scores
        else:
            scores |= {"interval": wilson_interval(scores["exact"], tested), "tested": tested}
    if scores.get("bleu") == 0 and scores["exact"] > 0 and "bleu_order" not in scores:
        del scores["bleu"]  # it was computed with 4-grams, and the targets have none
    return scores


def scores_in_words(scores: Mapping[str, Any]) -> list[tuple[str, str]]:
    titles = {name: _(title) for name, (title, _form) in MEASURES.items() if name in scores}
    if (order := scores.get("bleu_order", BLEU_ORDER)) < BLEU_ORDER:
        titles["bleu"] += f"-{order}"
    return [(title, MEASURES[name][1].format(scores[name])) for name, title in titles.items()]


def score_rows(network: Network) -> list[tuple[str, str]]:
    """Return what the network learnt to predict, how well it does, and how its baselines do."""
    scores = scores_of(network)
    rows = scores_in_words(scores)
    if rows and (baseline := _BASELINES.get(network.kind)):
        form = MEASURES["perplexity" if network.kind == "lm" else "accuracy"][1]
        rows.append((_(baseline), form.format(scores.get("baseline", scores.get("chance")))))
    if scores.get("folds", 1) > 1:
        rows.append((_("Folds of cross-validation"), str(scores["folds"])))
    if network.kind == "classifier" and network.label_column:
        rows.insert(0, (_("Label column"), f"“{network.label_column}”"))
    return rows


def verdict(network: Network) -> str:
    """Return a caution if the network has not beaten its baselines, and otherwise nothing."""
    scores = scores_of(network)
    if not scores and network.record.loss:
        return _(
            "It has no scores, since its held-out text repeats other text that it may have learnt. "
            "Train it again to measure it."
        )
    if "perplexity" in scores and scores["perplexity"] >= scores["baseline"]:
        lost = _(
            "It has not beaten a bigram model, which looks only one token back: its perplexity is "
            "{perplexity:.1f} against {baseline:.1f}, and lower is better."
        ).format(**scores)
        if network.record.best_epoch < len(network.record.validation):
            return lost + " " + _("Its last epochs no longer helped, so it needs more text.")
        return lost + " " + _("It may need more text, or more epochs.")
    if "accuracy" not in scores:
        return ""
    if network.kind == "recall":
        rivals = {_("chance"): scores["chance"]}
    else:
        rivals = {
            _("always giving the commonest label"): scores.get("majority"),
            _("TF-IDF with logistic regression"): scores["baseline"],
        }
    sentences = []
    given = {example.predicted for example in network.examples} - {None}
    if len(given) == 1 and scores["tested"] > 1:
        same = _("It gave every tested row the same label, “{label}”.")
        sentences.append(same.format(label=given.pop()))
    for rival, share in rivals.items():
        if share is not None and scores["accuracy"] <= share:
            sentence = _("It has not beaten {rival} ({share:.1%}).")
        elif share is not None and "interval" in scores and scores["interval"][0] <= share:
            sentence = _("It has not clearly beaten {rival} ({share:.1%}): its lead may be luck.")
        else:
            continue
        sentences.append(sentence.format(rival=rival, share=share))
    return " ".join(sentences)


def cautions(network: Network) -> list[str]:
    """Return all that a reader must know before trusting the network's answers."""
    found = [verdict(network)]
    results = network.record.results
    if network.kind == "classifier" and "accuracy" in results and "temperature" not in results:
        found.append(_("Its confidence is not calibrated. One that is trained again will be."))
    return list(filter(None, found))


def result_rows(network: Network) -> list[tuple[str, str]]:
    record = network.record
    if network.folder:
        sizes = record.settings
        counts = {
            _("Layers"): network.layers,
            _("Heads"): sizes["heads"],
            _("Units"): sizes["hidden"],
            _("Longest text"): network.max_positions,
            _("Parameters"): network.parameters,
        }
        rows = [(name, f"{count:,}") for name, count in counts.items()]
        return [(_("Type"), sizes["family"]), *rows, *encoder_rows(network)]
    rows = score_rows(network)
    epochs = len(record.validation or record.loss)
    kept = _("{part:,} of {whole:,}").format(part=record.best_epoch, whole=epochs)
    return [*rows, (_("Epoch kept"), kept), (_("Parameters"), f"{network.parameters:,}")]


def confusion(network: Network) -> np.ndarray:
    """Return (true class, predicted class) counts over the rows that were tested."""
    target = network.target
    tested = [example for example in network.examples if example.predicted is not None]
    true = target.encode(example.answer for example in tested)
    return confusion_matrix(
        true, target.encode(example.predicted or "" for example in tested), len(target)
    )
