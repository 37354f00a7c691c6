"""How the baselines do on the validation split, for drawing beside a training's curves."""

import math

import numpy as np

from explorer.model.networks.data.dataset import Dataset
from explorer.model.networks.data.vocabulary import END
from explorer.model.networks.tasks.baselines import bigram_perplexity

_MOST_TOKENS = 30_000_000  # that the bigram model counts


def bigram_baseline(dataset: Dataset) -> dict[str, float]:
    """Return the "loss" of a bigram model of the targets. For a decoder, it ignores the source."""
    targets, split = dataset.targets, dataset.split

    def pairs(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        following, lengths = targets.padded(rows)  # (rows, steps)
        if dataset.decodes:
            before = np.insert(following[:, :-1], 0, END, axis=1)
        else:
            before = dataset.inputs.padded(rows)[0]
        is_token = np.arange(following.shape[1]) < lengths[:, None]
        return before[is_token], following[is_token]

    counted = split.train[: _MOST_TOKENS // targets.lengths.max()]
    perplexity = bigram_perplexity(pairs(counted), pairs(split.validation), len(dataset.target))
    return {"loss": math.log(perplexity)}


def frequency_baseline(dataset: Dataset) -> dict[str, float]:
    """Return the "loss" and the "accuracy" of guessing from the labels' frequencies alone."""
    labels, split = dataset.targets.ids, dataset.split
    counts = np.bincount(labels[split.train], minlength=len(dataset.target)) + 1  # add-one
    true = labels[split.validation]
    return {
        "loss": float(-np.log(counts[true] / counts.sum()).mean()),
        "accuracy": float(np.mean(true == counts.argmax())),
    }
