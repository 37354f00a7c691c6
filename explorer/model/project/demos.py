"""The small models that come with the program. resources/scripts/train_demos.py trains them."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import N_, _, language
from explorer.model.base.paths import RESOURCES
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.maps.projection import MapSettings
from explorer.model.project.entries import Entry
from explorer.model.project.layouts import kept_layout
from explorer.model.project.project import Project


class Demo(NamedTuple):
    title: str
    language: str = ""  # "en" or "zh", if the other language has a demo in its place
    edition: str = ""  # a project that holds an earlier one gets this beside it


DEMOS = {
    "replay-vectors-zh": Demo(N_("Skip-gram · a training to replay, in Chinese"), "zh"),
    "replay-vectors": Demo(N_("Skip-gram · a training to replay, in English"), "en"),
    "chinese-transformer": Demo(N_("Chinese words, read by a pretrained transformer"), "zh"),
    "chinese": Demo(N_("Chinese Wikipedia"), "zh", "2"),
    "english": Demo(N_("English Wikipedia"), "en"),
    "translation": Demo(N_("English to Chinese, with attention")),
    "sentiment": Demo(N_("Sentiment of film reviews")),
    "replay-lstm-zh": Demo(N_("LSTM · a training to replay, in Chinese"), "zh"),
    "replay-lstm": Demo(N_("LSTM · a training to replay, in English"), "en"),
    "transformer-zh": Demo(N_("Transformer · the made-up world, in Chinese"), "zh"),
    "transformer": Demo(N_("Transformer · the made-up world, in English"), "en"),
    "rnn-zh": Demo(N_("RNN · recall a country, in Chinese"), "zh"),
    "gru-zh": Demo(N_("GRU · recall a country, in Chinese"), "zh"),
    "lstm-zh": Demo(N_("LSTM · recall a country, in Chinese"), "zh"),
    "rnn": Demo(N_("RNN · recall a country"), "en", "2"),
    "gru": Demo(N_("GRU · recall a country"), "en"),
    "lstm": Demo(N_("LSTM · recall a country"), "en"),
    "characters": Demo(N_("LSTM · the next Chinese character"), "zh"),
    "characters-en": Demo(N_("LSTM · the next letter of English"), "en"),
    "bottleneck": Demo(N_("Bottleneck · ready results")),
    "memory": Demo(N_("Memory · ready results")),
}


def own_demos() -> list[str]:
    """Return the keys of the demos that suit the interface's language."""
    return [key for key, demo in DEMOS.items() if language().startswith(demo.language)]


def all_demos() -> list[str]:
    """Return every demo's key. Those in the interface's language come last, to end up in view."""
    return sorted(DEMOS, key=own_demos().__contains__)


def demo_path(key: str) -> Path:
    return RESOURCES / "demos" / f"{key}.safetensors"


def atlas_path(key: str) -> Path:
    """Return the path of a demo's precomputed t-SNE, which spares a first start the wait."""
    return demo_path(key).with_suffix(".atlas.npy")


def keep_atlas(project: Project, entry: Entry, key: str) -> Work[None]:
    positions = np.load(atlas_path(key))
    rows = np.arange(len(positions))
    ready = partial(uninterruptible, positions.copy, _("Reading"))
    yield from kept_layout(project, entry, "centre", MapSettings(method="tsne"), rows, ready)
