"""Carrying out a lesson's step in the real panels, as a user would."""

import hashlib
from collections import deque
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.catalogue import METHODS
from explorer.model.lessons import ACTIONS
from explorer.model.networks.trace import Change
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import TypedText
from explorer.ui.files.demos import open_demos
from explorer.ui.panel import Panel
from explorer.ui.shell.workbench import Workbench
from explorer.ui.widgets.forms.word_box import WordBox


class LessonPlayer(QObject):
    """Each action waits until the one before it has taken effect. Nothing is made twice."""

    is_busy_changed = Signal(bool)

    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._main = window
        self._workspace = window.workspace
        self._actions: deque[tuple[str, Any]] = deque()
        self._view: QWidget = window.map
        self._timer = QTimer(self, singleShot=True, interval=40)
        self._timer.timeout.connect(self._go_on)

    def play(self, step: Mapping[str, Any]) -> None:
        self._actions = deque((key, step[key]) for key in ACTIONS if key in step)
        self._go_on()

    def _go_on(self) -> None:
        workspace = self._workspace
        if self._actions and workspace.is_settled:
            key, value = self._actions[0]
            needs_the_model = key in ("words", "query", "read", "step", "stage", "force", "train")
            if not (needs_the_model and workspace.trainings.runs):
                getattr(self, f"_{self._actions.popleft()[0]}")(value)
        if self._actions:
            self._timer.start()
        self.is_busy_changed.emit(bool(self._actions))

    def _corpus(self, text: str) -> None:
        name = " ".join(text.split())[:24].strip()
        workspace = self._workspace
        digest = hashlib.sha256(text.encode()).hexdigest()
        same = [e for e in workspace.project.listed(CORPUS) if e.summary.get("hash") == digest]
        if same:
            workspace.open_entry(same[0])
        else:
            workspace.read(TypedText(name, text), CorpusSettings())

    def _sample(self, key: str) -> None:
        self._workspace.open_sample(key)

    def _demo(self, keys: list[str]) -> None:
        open_demos(self._workspace, keys)

    def _show(self, name: str) -> None:
        window = self._main
        model = self._workspace.model
        if name == "update":
            kind = model.kind if model and model.kind in ("glove", "cbow") else "skipgram"
            name = f"{kind}-update"
        view = self._view = window.findChildren(QWidget, name)[0]
        panel = next(
            each for each in window.panels.values() if each.isAncestorOf(view) or each is view
        )
        window.layouts.reveal(panel.objectName())
        if not isinstance(view, Panel):
            panel.return_to({"tab": name})

    def _train(self, name: str) -> None:
        workspace = self._workspace
        window = self._main
        corpus = self._workspace.entry(CORPUS)
        if name not in METHODS:
            window.network_training.run_preset(name)
            return
        models = workspace.project.listed(EMBEDDING)
        made = [
            e for e in models if corpus and (e.corpus, e.summary.get("kind")) == (corpus.id, name)
        ]
        if made:
            workspace.open_entry(made[-1])
        else:
            window.training.set_up(name, {})
            window.training.train()

    def _experiment(self, kind: str) -> None:
        workspace = self._workspace
        panel = self._main.experiments
        made = [e for e in workspace.project.listed(EXPERIMENT) if e.summary.get("kind") == kind]
        if made:
            workspace.open_entry(made[-1])
        elif not any(run.request.kind == kind for run in workspace.trainings.runs):
            start = panel.run_memory if kind == "memory" else panel.run_bottleneck
            start()

    def _window(self, size: int) -> None:
        self._main.counts.counted.window_form.fields["window"].set_value(size)

    def _words(self, texts: list[str]) -> None:
        """One for each of the view's boxes of words."""
        boxes = self._view.findChildren(WordBox)
        for box, text in zip(boxes, texts + [""] * len(boxes), strict=False):
            box.setText(text)
        for box in boxes[:1]:
            box.entered.emit(box.text())

    def _compete(self, is_on: bool) -> None:
        self._main.query.compete.setChecked(is_on)

    def _query(self, text: str) -> None:
        self._workspace.selection.pick_expression(text)

    def _read(self, text: str) -> None:
        self._workspace.inspection.read(text)

    def _step(self, step: int) -> None:
        self._workspace.inspection.go(step=step - 1, stage=None)

    def _stage(self, stage: int) -> None:
        self._workspace.inspection.go(stage=max(stage - 1, 0))

    def _force(self, values: Mapping[str, float]) -> None:
        at = self._workspace.inspection
        changes = (
            Change("attention", at.step, name, value - 1)
            if name == "alpha"
            else Change(at.stack, at.step, name, value, at.layer)
            for name, value in values.items()
        )
        at.change(tuple(changes))
