"""Every kind of training, made from plain values, and written out as a command."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from explorer.model.embedding.methods import METHODS, Method
from explorer.model.embedding.training import Trainer
from explorer.model.embedding.vectors import Vectors
from explorer.model.sequence.settings import CELLS
from explorer.model.sequence.tasks.catalogue import TASKS, Task
from explorer.model.sequence.training.trainer import NetworkTrainer
from explorer.model.settings import Settings
from explorer.model.text.corpus import Corpus
from explorer.model.translation import _

AnyTrainer = Trainer[Any] | NetworkTrainer[Any]
KINDS: dict[str, Method | Task] = {**METHODS, **TASKS}


def make_trainer(
    kind: str, corpus: Corpus | None, settings: Settings, vectors: Vectors | None = None
) -> AnyTrainer:
    if kind in TASKS:
        return TASKS[kind].trainer(corpus, settings, vectors)
    assert corpus is not None
    return METHODS[kind].trainer(corpus, settings)


def settings_again(kind: str, recorded: Mapping[str, Any]) -> Any:
    """A model's settings, but for the GPU that it was trained on, which may not be here."""
    on_gpu = recorded.get("device") in ("cuda", "mps")
    left_out = ("device", "backend") if on_gpu else ()
    return KINDS[kind].settings.from_json({n: v for n, v in recorded.items() if n not in left_out})


def model_name(kind: str, settings: Any, corpus: str | None) -> str:
    title = _(KINDS[kind].title)
    if kind not in TASKS:
        return f"{title} · {corpus}"
    if kind == "recall":
        wording = _(settings.options()["wording"].choices[settings.wording])
        corpus = f"{wording} {settings.distance}"
    title = settings.attention if kind == "seq2seq" else title
    return f"{_(CELLS[settings.cell])} · {title} · {corpus}"


def flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def command_for(
    kind: str, recorded: Mapping[str, Any], corpus: Path | str | None, vectors: Path | None = None
) -> str:
    """A corpus's file in a project holds its options too, so the command needs none of those."""
    settings = settings_again(kind, recorded)
    words = ["wordscope", "train", kind, *([str(corpus)] if corpus else [])]
    for name, value in settings.to_json().items():
        if value != getattr(type(settings), name):
            words += [flag(name)] if value is True else [flag(name), str(value)]
    words += [*(["--vectors", str(vectors)] if vectors else []), "-o", f"{kind}.safetensors"]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
