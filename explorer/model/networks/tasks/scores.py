"""Measures of how good a network's answers are."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.model.counts.significance import wilson_interval
from explorer.model.networks.data.vocabulary import is_mostly_han

BLEU_ORDER = 4


def class_scores(counts: np.ndarray) -> np.ndarray:
    """Return (3, classes) precision, recall and F1 from a confusion matrix. 0 / 0 counts as 0."""
    right = np.diag(counts)
    predicted, true = counts.sum(axis=0), counts.sum(axis=1)
    return right / np.maximum([predicted, true, (predicted + true) / 2], 0.5)


def macro_scores(counts: np.ndarray) -> np.ndarray:
    """Return the macro averages of `class_scores`, over the classes that occur or are predicted."""
    return class_scores(counts)[:, counts.sum(axis=0) + counts.sum(axis=1) > 0].mean(axis=1)


def label_scores(counts: np.ndarray) -> dict[str, Any]:
    """Return the accuracy, its interval, macro-F1 and the majority share of a confusion matrix."""
    tested = int(counts.sum())
    accuracy = float(np.trace(counts) / tested)
    return {
        "accuracy": accuracy,
        "interval": wilson_interval(accuracy, tested),
        "tested": tested,
        "macro_f1": float(macro_scores(counts)[2]),
        "majority": float(counts.sum(axis=1).max() / tested),
    }


def confusion_matrix(true: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Return the counts of rows by (true class, predicted class)."""
    counts = np.zeros((classes, classes))
    np.add.at(counts, (true, predicted), 1)
    return counts


def quality(outputs: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Return BLEU from 0 to 100, its highest n-gram order, and the share of exact matches.

    BLEU leaves out the orders of n-gram that no reference has, or that no output has.
    """
    from sacrebleu.metrics import BLEU

    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    # Single words, such as names or reversed strings, are matched by their characters.
    is_spaced = any(" " in reference for reference in references)
    tokenizer = "zh" if is_mostly_han(references) else "13a" if is_spaced else "char"
    tokenize = BLEU(tokenize=tokenizer).tokenizer
    longest = max(len(tokenize(reference).split()) for reference in references)
    order = min(max(longest, 1), BLEU_ORDER)
    metric = BLEU(tokenize=tokenizer, force=True, max_ngram_order=order, effective_order=True)
    pairs = zip(outputs, references, strict=True)
    exact = np.mean(["".join(a.split()) == "".join(b.split()) for a, b in pairs])
    bleu = min(metric.corpus_score(outputs, [references]).score, 100.0)
    return {"bleu": bleu, "bleu_order": order, "exact": float(exact)}
