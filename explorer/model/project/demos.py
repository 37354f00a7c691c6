"""The small models that come with the program. resources/scripts/train_demos.py trains them."""

from pathlib import Path

from explorer.model.base.language import N_
from explorer.model.base.paths import RESOURCES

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
