"""The three files that every pretrained model has, and the errors that their readers share."""

from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"


def damaged(path: Path) -> WordscopeError:
    message = _("{path} is damaged, or was not downloaded whole. Download it again.")
    return WordscopeError(message.format(path=path))


def require_safetensors(path: Path) -> None:
    """Refuse a folder that has a pickle in the place of these weights."""
    if not path.is_file() and any(path.parent.glob("pytorch_model*.bin")):
        message = _(
            "{folder} has its weights only as a pickle, which could run code, so it is not opened. "
            "Download the model's {name}."
        )
        raise WordscopeError(message.format(folder=path.parent, name=path.name))
