"""Trainings that were asked for and have not ended. Each is a file, so it outlives a crash."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.progress import Progress, Ticker, Work, relayed
from explorer.model.project.entries import new_id
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.files.tensor_file import (
    TensorFile,
    read_description,
    read_tensor_file,
    understood,
)
from explorer.model.project.manifest import own_files
from explorer.model.project.project import Project
from explorer.model.training.record import Checkpoint
from explorer.model.training.trainer import Trainer

CHECKPOINT_SECONDS = 25.0


@dataclass(frozen=True)
class TrainingRequest:
    kind: str
    name: str
    settings: Mapping[str, Any]
    corpus: str | None = None  # ids of entries
    vectors: str | None = None
    fraction: float = 0  # that its checkpoint holds
    id: str = field(default_factory=new_id)


def keep_request(
    project: Project, request: TrainingRequest, checkpoint: Checkpoint | None = None
) -> Work[None]:
    """Save the request, with its checkpoint if there is one.

    A failure to write is ignored, since it is no reason to end the training.
    """
    if checkpoint:
        request = dataclasses.replace(
            request, settings=checkpoint.settings, fraction=checkpoint.fraction
        )
    description = {
        "content": "checkpoint",
        "order": dataclasses.asdict(request),
        "facts": checkpoint and checkpoint.facts,
    }
    with suppress(WordscopeError):
        file = TensorFile(description, dict(checkpoint.arrays) if checkpoint else {})
        yield from project.write(project.path(request.id, "checkpoint"), file)


def drop_request(project: Project, request: TrainingRequest) -> None:
    if not project.why_read_only:
        with suppress(OSError, WordscopeError):
            project.path(request.id, "checkpoint").unlink()


def unfinished_requests(project: Project) -> list[TrainingRequest]:
    """Return the trainings that have not ended, with those that have a checkpoint first.

    A damaged file is added to the project's problems.
    """
    found = []
    for path in [] if project.why_read_only else own_files(project.folder):
        try:
            if path.suffix == ".checkpoint":
                found.append(_read_request(path))
        except WordscopeError as error:
            project.problems.append(str(error))
    return sorted(found, key=lambda request: not request.fraction)


def as_last_kept(project: Project, request: TrainingRequest) -> TrainingRequest:
    """Return the request as its newest checkpoint has it, or unchanged if that is unreadable."""
    try:
        return _read_request(project.path(request.id, "checkpoint"))
    except WordscopeError:
        return request


def _read_request(path: Path) -> TrainingRequest:
    with understood(path):
        values = read_description(path)["order"]
        require_shape(values, {"kind": str, "name": str, "settings": dict, "fraction": int | float})
        return TrainingRequest(**{**values, "id": path.stem})


def read_checkpoint(project: Project, request: TrainingRequest) -> Checkpoint | None:
    if not request.fraction:
        return None
    file = read_tensor_file(project.path(request.id, "checkpoint"))
    # Training goes on in these arrays, and those of a file are read-only.
    arrays = {name: array.copy() for name, array in file.arrays.items()}
    return Checkpoint(request.settings, file.description["facts"], arrays)


def with_checkpoints(
    project: Project, request: TrainingRequest, trainer: Trainer[Any, Any]
) -> Work[Any]:
    ticker = Ticker(CHECKPOINT_SECONDS)
    is_due = False

    def then_save(progress: Progress) -> Iterator[Progress]:
        nonlocal is_due
        yield progress
        is_due = is_due or ticker.due()
        if is_due and (checkpoint := trainer.checkpoint()):
            is_due = False
            yield from relayed(
                keep_request(project, request, checkpoint), lambda _saving: [progress]
            )

    return relayed(trainer.run(), then_save)
