"""A pretrained model's config.json, whose keys are honoured or refused by name."""

from collections import Counter
from collections.abc import Collection
from copy import copy
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.networks.pretrained.files import missing, read_json

_GELUS = {"gelu": "none", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh", "gelu_fast": "tanh"}
_LARGEST = 2**40


class Config:
    """The values in a config.json. One that makes no sense raises a ValueError or a TypeError."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise missing(path)
        self.path = path
        self.values: dict[str, Any] = read_json(path)
        self.model_type = str(self.get("model_type", "?"))

    def overlaid(self, values: dict[str, Any]) -> "Config":
        """Return a copy in which these values take the place of its own."""
        other = copy(self)
        other.values = self.values | values
        return other

    def get(self, key: str, default: Any = None) -> Any:
        """Return the key's value, or the default if it is absent or null."""
        value = self.values.get(key)
        return default if value is None else value

    def number(self, key: str, default: float | None = None) -> float:
        value = self.get(key, default)
        if not 0 < value < _LARGEST:
            raise ValueError(key)
        return float(value)

    def count(self, key: str, default: int | None = None) -> int:
        value = self.number(key, default)
        if not value.is_integer():
            raise ValueError(key)
        return int(value)

    def token(self, key: str, size: int) -> int | None:
        """Return the token's id, or the first of several, if it is in a vocabulary of this size."""
        value = self.get(key)
        ids = value if isinstance(value, list) else [value]
        return next((at for at in ids if isinstance(at, int) and 0 <= at < size), None)

    def choice(self, key: str, default: str, known: Collection[str]) -> str:
        value = str(self.get(key, default))
        if value not in known:
            raise self.unsupported(key, value)
        return value

    def gelu(self, key: str, default: str) -> str:
        """Return torch's name for the approximation of the gelu that the key names."""
        return _GELUS[self.choice(key, default, _GELUS)]

    def require(self, **usual: object) -> None:
        """Refuse a model in which any of these keys has another value."""
        for key, value in usual.items():
            if self.get(key, value) != value:
                raise self.unsupported(key, self.values[key])

    def unsupported(self, key: str, value: object) -> WordscopeError:
        message = _("{folder} holds a model with {option} = {value}, whose equations are others.")
        return WordscopeError(message.format(folder=self.path.parent, option=key, value=value))

    def is_for(self, task: str) -> bool:
        """Return whether the model was saved with this head, such as "CausalLM"."""
        return f"For{task}" in str(self.get("architectures"))

    @property
    def is_classifier(self) -> bool:
        """Whether the model has a head that gives a text one of several labels."""
        return self.is_for("SequenceClassification") and not self.refused_head

    @property
    def refused_head(self) -> str:
        """Why a classifier's head cannot be read as a softmax over labels, or else ""."""
        if not self.is_for("SequenceClassification"):
            return ""
        names = self.get("id2label")
        count = len(names) if isinstance(names, dict) else self.get("num_labels")
        problem = self.get("problem_type", "single_label_classification")
        if problem == "single_label_classification" and count != 1:
            return ""
        message = _(
            "This model's head has {option}: it gives scores, and not one of several labels. "
            "Wordscope leaves that head off, so the model only gives vectors."
        )
        option = "num_labels = 1" if count == 1 else f"problem_type = {problem}"
        return message.format(option=option)

    def labels(self, count: int) -> list[str]:
        """Return the names of a classifier's `count` labels. Equal names get their numbers."""
        named = self.get("id2label") or {str(at): f"LABEL_{at}" for at in range(count)}
        if len(named) != count or count < 2:
            raise ValueError("id2label")
        names = [str(named[str(at)]) or f"LABEL_{at}" for at in range(count)]
        uses = Counter(names)
        return [name if uses[name] == 1 else f"{name} ({at})" for at, name in enumerate(names)]
