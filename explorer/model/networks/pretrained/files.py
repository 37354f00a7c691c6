"""The files of a pretrained model, and the errors that their readers share."""

import json
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
_PICKLES = ("pytorch_model*.bin", "*.pth", "*.pt", "*.ckpt")


def damaged(path: Path) -> WordscopeError:
    message = _("{path} is damaged, or was not downloaded whole. Download it again.")
    return WordscopeError(message.format(path=path))


def missing(path: Path) -> WordscopeError:
    message = _(
        "{folder} has no {name}. A model's folder needs config.json, its weights in "
        "model.safetensors or in all of that file's numbered parts, and tokenizer.json or else "
        "vocab.txt."
    )
    return WordscopeError(message.format(folder=path.parent, name=path.name))


def read_json(path: Path, kind: type = dict) -> Any:
    """Return the content of a JSON file, which must be of this kind."""
    with reading(path):
        data = path.read_bytes()
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise damaged(path) from error
    if not isinstance(content, kind):
        raise damaged(path)
    return content


def require_safetensors(path: Path) -> None:
    """Refuse a folder that has a pickle in the place of these weights."""
    pickles = [found for pattern in _PICKLES for found in sorted(path.parent.glob(pattern))]
    if pickles and not path.is_file():
        message = _(
            "{folder} has its weights only as a pickle, {name}, which could run code, so it is not "
            "opened. If the model's page lists no model.safetensors, look under its Community tab "
            "for a pull request that adds one, or have one made at "
            "huggingface.co/spaces/safetensors/convert. Put that file into this folder."
        )
        raise WordscopeError(message.format(folder=path.parent, name=pickles[0].name))
