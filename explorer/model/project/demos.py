"""The small models that come with the program. resources/scripts/train_demos.py trains them."""

from functools import partial
from pathlib import Path

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.paths import RESOURCES
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.maps.projection import MapSettings
from explorer.model.project.entries import Entry
from explorer.model.project.layouts import kept_layout
from explorer.model.project.project import Project

DEMOS = {
    "chinese": N_("Chinese Wikipedia"),
    "english": N_("English Wikipedia"),
    "translation": N_("English to Chinese, with attention"),
    "sentiment": N_("Sentiment of film reviews"),
    "characters": N_("The next Chinese character"),
    "rnn": N_("RNN · recall a country"),
    "gru": N_("GRU · recall a country"),
    "lstm": N_("LSTM · recall a country"),
}


def demo_path(key: str) -> Path:
    return RESOURCES / "demos" / f"{key}.safetensors"


def atlas_path(key: str) -> Path:
    """The word vectors come with their t-SNE, so that a first start need not wait for it."""
    return demo_path(key).with_suffix(".atlas.npy")


def keep_atlas(project: Project, entry: Entry, key: str) -> Work[None]:
    positions = np.load(atlas_path(key))
    rows = np.arange(len(positions))
    ready = partial(uninterruptible, positions.copy, _("Reading"))
    yield from kept_layout(project, entry, "centre", MapSettings(method="tsne"), rows, ready)
