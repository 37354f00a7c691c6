"""Stepping through one update of word vectors, on a copy of the model, by any method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.learning.shared import whole_model
from explorer.model.base.language import N_, _, ngettext
from explorer.model.base.numbers import digits
from explorer.model.base.progress import Progress, Work
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.analysis.one_update import (
    GloVeUpdate,
    ModelCopy,
    Move,
    Word2VecUpdate,
    plane_of,
)
from explorer.model.embedding.methods.descent import DescentTrainer
from explorer.model.maps.scene import Line, Scene
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.colours import Key
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table

LAST_STAGE = 5
RATE = Option(float, N_("Learning rate"), limits=(0.001, 10))

# The centre word (for CBOW, the window's words), the context word, and the learning rate
KeptUpdate = tuple[tuple[str, ...], str, float]

_STARTS = {"now": N_("Copy of the model as it is"), "untrained": N_("Copy before training")}
_VISIBLE_STEP = 0.12  # of the picture's size


@dataclass(frozen=True, eq=False)
class UpdateResult(Result):
    """One stage of an update. `following` has the settings that keep it and go on to the next."""

    following: Any  # of the same class as the settings that gave this result


@dataclass(frozen=True, kw_only=True)
class UpdateAnalysis(Analysis):
    """One `stage` of an update, counted from 0, after the earlier `updates` have been applied.

    It gives that stage's `formula`, the table of its `numbers`, and the `vectors` in a plane.
    The model itself never changes.
    """

    trainer: ClassVar[type[DescentTrainer[Any]]]
    stages: ClassVar[Mapping[str, str]]  # each stage's title, and the template of its formula
    # The colour of each kind of vector, and its name in the legend
    roles: ClassVar[Mapping[str, str]] = {
        "highlight": N_("centre word"),
        "accent": N_("context word"),
        "muted": N_("noise words"),
    }
    across: ClassVar[str] = N_("Further right is a larger dot product with the centre word.")
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {"start": ("updates", "stage")}

    start: str = setting("now", Option(str, N_("Which model to copy"), choices=_STARTS))
    rate: float = setting(0.01, RATE)
    stage: int = setting(0, Option(int, N_("Stage"), limits=(0, LAST_STAGE)))
    updates: tuple[KeptUpdate, ...] = ()

    def _copy(
        self,
        inputs: Inputs,
        make_update: Callable[[ModelCopy, KeptUpdate], Word2VecUpdate | GloVeUpdate],
    ) -> Work[ModelCopy]:
        """Return the copy with the earlier updates applied, each of which is worked out once."""
        model = whole_model(inputs, self.trainer.kind)
        weights = self.trainer.starting_weights if self.start == "untrained" else None
        copies: dict[tuple[KeptUpdate, ...], ModelCopy] = inputs.memos[EMBEDDING].value(
            "copies", (model, self.start), lambda: {(): ModelCopy(model, weights)}
        )
        known = next(n for n in range(len(self.updates), -1, -1) if self.updates[:n] in copies)
        copy = copies[self.updates[:known]]
        for count, kept in enumerate(self.updates[known:], known + 1):
            yield Progress(_("Update"), count / len(self.updates))
            copy = copy.after(make_update(copy, kept).moves)
            copies[self.updates[:count]] = copy
        return copy

    def _keeping(self, update: KeptUpdate) -> Self:
        """Return these settings with one more update applied, and back at the first stage."""
        return replace(self, updates=(*self.updates, update), stage=0)

    def _parts(
        self,
        formula: Formula,
        columns: Sequence[Column],
        moves: Sequence[Move],
        vectors: Sequence[tuple[str, str]],
    ) -> dict[str, ResultPart]:
        """Return the result's parts. `vectors` has a name and a colour for each that is drawn."""
        parts: dict[str, ResultPart] = {}
        if count := len(self.updates):
            made = ngettext("One update made", "{count} updates made", count)
            parts["updates_made"] = Statement(made.format(count=count))
        parts["formula"] = formula
        parts["numbers"] = Table(_("The numbers of this update"), columns)
        return parts | self._plane(moves, vectors)

    def _plane(
        self, moves: Sequence[Move], vectors: Sequence[tuple[str, str]]
    ) -> dict[str, ResultPart]:
        count = len(vectors)
        before, after = (side[:count] for side in plane_of(moves))
        points = np.vstack([before, [0, 0]])  # the origin comes last
        names = [name for name, _colour in vectors] + ["0"]
        lit = {at: colour for at, (_name, colour) in enumerate(vectors)}
        keys = [
            Key(_(name), colour) for colour, name in self.roles.items() if colour in lit.values()
        ]
        lines = [Line(count, 0, "dots")]
        ends = np.empty((0, 2))
        note = _(self.across)
        if self.stage == LAST_STAGE:
            steps = np.linalg.norm(after - before, axis=1)
            usual = max(np.median(steps), steps.max() / 4)
            size = np.ptp(points, axis=0).max()
            times = max(float(f"{_VISIBLE_STEP * size / usual:.0e}"), 1) if usual else 1
            ends = before + times * (after - before)
            lines += [Line(at, count + 1 + at, "arrow") for at in range(count)]
            keys.append(Key(_("after the update"), "highlight", "ring"))
            if times > 1:
                magnified = _("Steps are drawn {times} times too long.")
                note += " " + magnified.format(times=digits(times))
        scene = Scene(
            points,
            np.arange(count + 1),
            names.__getitem__,
            lit,
            ends,
            lines,
            explained=keys,
            title=_("The vectors moving"),
        )
        return {"vectors": scene, "vectors_note": Statement(note)}
