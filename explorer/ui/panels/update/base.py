"""What stepping through an update is like, for either method."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox, QLayout

from explorer.model.base.language import _, ngettext
from explorer.model.base.numbers import digits
from explorer.model.embedding.analysis.one_update import ModelCopy, Move, plane_of
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.descent import DescentTrainer
from explorer.model.maps.scene import Line, Scene
from explorer.model.results.colours import Key
from explorer.ui.panel import Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, LayoutItem, button, choice, column, label, row
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.diagrams.stages import Stages
from explorer.ui.widgets.table import TableView

_VISIBLE_STEP = 0.12  # of the picture's size


class UpdateTab(Tab):
    def __init__(
        self,
        trainer: type[DescentTrainer[Any]],
        workspace: Workspace,
        stages: Sequence[str],
        rate: float,
    ) -> None:
        super().__init__(_("One update"), workspace)
        self.copy: ModelCopy | None = None
        self.moves: list[Move] = []
        self.roles = {
            "highlight": _("centre word"),
            "accent": _("context word"),
            "muted": _("noise words"),
        }
        self.across = _("Further right is a larger dot product with the centre word.")
        self._trainer = trainer
        starts = {"now": _("Copy of the model as it is"), "untrained": _("Copy before training")}
        self.start = choice(_("Which model to copy"), starts, self.copy_again)
        self.rate = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=10, singleStep=rate)
        self.rate.setValue(rate)
        self.rate.setAccessibleName(_("Learning rate"))
        self.stages = Stages()
        self.stages.set_titles([f"{at} {title}" for at, title in enumerate(stages, 1)])
        self.forward = button(_("Next"), self._go_on, "primary")
        self.table = TableView(_("The numbers of this update"))
        self.formula = FormulaView(4)
        self.cloud = PointCloud(_("The vectors moving"))
        self.cloud_note = label(role="muted", wrap=True)
        self.copy_note = label(role="muted")
        self.keep(start=self.start, rate=self.rate)
        self.stages.changed.connect(self._show)
        self.rate.valueChanged.connect(self.invalidate)

    def lay_out(self, *choosing: LayoutItem) -> None:
        again = button(_("Copy again"), self.copy_again, tip=_("Undo every update made here."))
        rate = (label(_("Learning rate η"), "muted"), self.rate)
        figures = row(self.table, column(self.cloud, self.cloud_note, grow=self.cloud))
        figures.setStretch(0, 11)
        figures.setStretch(1, 8)
        top: QLayout = column(row(self.start, again, self.copy_note, STRETCH, *rate), *choosing)
        self.set_content(
            top, row(self.stages, STRETCH, self.forward), self.formula, figures, grow=figures
        )

    def copy_again(self) -> None:
        self.lane.forget()  # while hidden it asks nothing new, and the old answer would be kept
        self.copy = None
        self.invalidate()

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        copy = self.copy
        if model is None or model.kind != self._trainer.kind or "context" not in model.weights:
            return
        is_training = self.workspace.trainings.watched is not None
        # A copy taken during training stays as it was taken, though the snapshots go on.
        if copy and (
            copy.model.weights is model.weights or (is_training and _is_same_run(copy.model, model))
        ):
            self.work_out(copy)
        else:
            untrained = self.start.currentData() == "untrained"
            start = self._trainer.starting_weights if untrained else None
            self.ask(lambda: ModelCopy(model, start), self._take)

    def clear(self) -> None:
        self.moves = []
        self.table.fill([])
        self.formula.clear()
        self.cloud_note.clear()
        self.cloud.show_scene(Scene.empty(), refit=True)

    @abstractmethod
    def work_out(self, copy: ModelCopy) -> None:
        """Ask for the update, and have it end in `worked_out`."""

    @abstractmethod
    def show_stage(self, stage: int) -> list[tuple[str, str]]:
        """Fill the table and the formula. Returns a name and a colour for each vector in play."""

    def advance(self) -> None:
        """Choose the pair that comes next."""

    def worked_out(self, moves: list[Move]) -> None:
        self.moves = moves
        self._show()

    def _take(self, copy: ModelCopy) -> None:
        self.copy = copy
        self.stages.show_stage(0)
        self.work_out(copy)

    def _go_on(self) -> None:
        if self.stages.current < len(self.stages.buttons) - 1:
            self.stages.go(self.stages.current + 1)
        elif self.copy and self.moves:
            self.copy.apply(self.moves)
            self.moves = []
            self.advance()
            self.stages.show_stage(0)
            self.invalidate()

    def _show(self) -> None:
        if not (self.copy and self.moves):
            return
        is_last = self.stages.current == len(self.stages.buttons) - 1
        updates = self.copy.updates
        self.forward.setText(_("Keep it and go on") if is_last else _("Next"))
        note = ngettext("One update made", "{count} updates made", updates)
        self.copy_note.setText(note.format(count=updates) if updates else "")
        shown = self.show_stage(self.stages.current)
        count = len(shown)
        before, after = (each[:count] for each in plane_of(self.moves))
        steps = np.linalg.norm(after - before, axis=1)
        usual = max(np.median(steps), steps.max() / 4)
        size = np.ptp(np.vstack([before, [0, 0]]), axis=0).max()
        magnified = max(float(f"{_VISIBLE_STEP * size / usual:.0e}"), 1) if usual else 1
        points = np.vstack([before, [0, 0]])  # the origin comes last
        names = [name for name, _colour in shown] + ["0"]
        lines = [Line(count, 0, "dots")]
        lines += [Line(at, count + 1 + at, "arrow") for at in range(count * is_last)]
        ends = (before + magnified * (after - before))[: count * is_last]
        lit = {at: colour for at, (_name, colour) in enumerate(shown)}
        keys = [Key(name, colour) for colour, name in self.roles.items() if colour in lit.values()]
        keys += [Key(_("after the update"), "highlight", "ring")] * is_last
        scene = Scene(
            points, np.arange(count + 1), names.__getitem__, lit, ends, lines, explained=keys
        )
        self.cloud.show_scene(scene, refit=True)
        note = self.across
        if is_last and magnified > 1:
            note += " " + _("Steps are drawn {times} times too long.").format(
                times=digits(magnified)
            )
        self.cloud_note.setText(note)


def _is_same_run(one: Embedding, other: Embedding) -> bool:
    return one.lexicon is other.lexicon and bool(
        one.record and other.record and one.record.settings == other.record.settings
    )
