"""Dividing a corpus into periods or groups, and training those with their control."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.catalogue import METHODS
from explorer.model.embedding.analysis.comparison import Comparison
from explorer.model.embedding.analysis.drift import (
    MOST_PERIODS,
    N_PERMUTATIONS,
    Drift,
    compare_periods,
    settled,
    train_periods,
)
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.project.entries import CORPUS
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.text.columns import divided, divisions
from explorer.model.write_up import methods_paragraph, training_sentence
from explorer.ui.state.jobs import Job, Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    button,
    choice,
    column,
    label,
    narrow,
    number_box,
    set_options,
)
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.notice import without_flags

_ASKED = {"kind": str, "settings": dict, "conditions": [str]}


@dataclass(frozen=True, eq=False)
class Study:
    comparison: Comparison
    names: list[str]  # of its models
    source: str
    methods: str = ""  # as a paragraph
    drift: Drift | None = None  # of periods


class Periods(QWidget):
    """The result is kept in the project, so a saved view does not train again."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.study: Study | None = None
        self.asked: dict[str, Any] | None = None  # of which that is the result
        self._is_undivided = True  # it waits until it is seen
        self._finished: dict[str, dict[str, Any]] = {}  # what was last asked of each corpus
        self._dividing = Lane(self)
        self._loading = Lane(self)
        self.by = narrow(choice(_("Divide the corpus by"), {}, self._divide), 8)
        self.count = number_box(_("Number of periods or groups"), 2, MOST_PERIODS, self._divide)
        self.boxes = [
            ConditionBox(_("Period {number}").format(number=at + 1), "", workspace.offers)
            for at in range(MOST_PERIODS)
        ]
        grid = QGridLayout()
        for at, box in enumerate(self.boxes):
            grid.addWidget(box, *divmod(at, 3))
        tip = _(
            "With the method and settings in the Training panel. It is all done {count} times "
            "more, with the documents dealt to the periods at random."
        )
        self.train_button = button(
            _("Train"), self._train, "primary", tip.format(count=N_PERMUTATIONS)
        )
        self.fold = Fold(_("Edit the periods"), grid)
        self.controls = (self.by, label(_("into"), "muted"), self.count, self.train_button)
        self.setLayout(column(self.fold))
        workspace.corpus_changed.connect(self._on_corpus_changed)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_undivided:
            self._divide()

    def get_state(self) -> dict[str, Any]:
        return {"periods": self.asked} if self.asked else {}

    def set_state(self, question: Mapping[str, Any]) -> None:
        asked: Any = question.get("periods")
        try:
            require_shape(asked, _ASKED)
            METHODS[asked["kind"]].settings_again(asked["settings"])
            conditions = asked["conditions"][:MOST_PERIODS]
        except (TypeError, KeyError, WordscopeError):
            return
        self._dividing.forget()
        self._is_undivided = False
        self._fill(conditions)
        if asked != self.asked and (work := self._work(asked, may_train=False)):
            self._loading.ask(work, partial(self._show, asked), self.failed.emit)

    def _on_corpus_changed(self) -> None:
        self._loading.forget()
        self.study = self.asked = None
        set_options(self.by, divisions(self._workspace.offers()))
        self._divide()
        if entry := self._workspace.entry(CORPUS):
            self.set_state({"periods": self._finished.get(entry.id)})
        self.changed.emit()

    def _divide(self) -> None:
        corpus = self._workspace.corpus
        self._fill([""] * self.count.value())
        self._dividing.forget()
        self._is_undivided = not self.isVisible()
        if corpus and self.by.count() and self.isVisible():
            work = partial(divided, corpus, self.by.currentData(), self.count.value())
            self._dividing.ask(work, self._fill, lambda _error: None)  # Train will say so

    def _fill(self, conditions: list[str]) -> None:
        with QSignalBlocker(self.count):
            self.count.setValue(max(len(conditions), self.count.value()))
        for at, box in enumerate(self.boxes):
            box.setText(conditions[at] if at < len(conditions) else "")
            box.home(False)
            box.setVisible(at < self.count.value())

    def _train(self) -> None:
        workspace = self._workspace
        corpus, entry = workspace.corpus, workspace.entry(CORPUS)
        if isinstance(workspace.vector_method, WordscopeError):
            self.failed.emit(workspace.vector_method)
            return
        kind, settings = workspace.vector_method
        conditions = [text for box in self.boxes if (text := box.text().strip())]
        asked = {"kind": kind, "settings": settings.to_json(), "conditions": conditions}

        def ended(outcome: Study | WordscopeError | None = None) -> None:
            self.train_button.setEnabled(True)
            if isinstance(outcome, Study) and entry:
                self._finished[entry.id] = asked
                if workspace.corpus is corpus:
                    self._show(asked, outcome)
                done = _("The periods of {name} are ready under Compare.").format(name=entry.name)
                workspace.announced.emit(done)
            elif isinstance(outcome, WordscopeError):
                self.failed.emit(outcome)

        if work := self._work(asked, may_train=True):
            self.train_button.setEnabled(False)
            self.failed.emit(None)
            title = _("Training the periods, and their control")
            workspace.trainings.queue.submit(Job(work, ended, ended, ended, title=title))

    def _work(self, asked: Mapping[str, Any], may_train: bool) -> Callable[[], Work[Study]] | None:
        project = self._workspace.project
        corpus, entry = self._workspace.corpus, self._workspace.entry(CORPUS)
        if corpus is None or entry is None:
            return None
        method = METHODS[asked["kind"]]
        settings = method.settings_again(asked["settings"])
        conditions = asked["conditions"]

        def make() -> Work[TensorFile]:
            if not may_train:
                raise WordscopeError(
                    _("These periods are not trained on this computer. Press Train.")
                )
            arrays = yield from train_periods(corpus, conditions, method, settings)
            used = settled(settings, corpus, conditions)
            return TensorFile({"content": "periods", "settings": used.to_json()}, arrays)

        def work() -> Work[Study]:
            file = yield from project.cached(entry, json.dumps(asked, sort_keys=True), make)
            found = yield from compare_periods(corpus, conditions, file.arrays)
            control = _(
                "This was done for each of: {periods}; and, as a control, {count} times more with "
                "their documents dealt at random. Models were aligned by orthogonal Procrustes."
            ).format(periods=", ".join(f"“{each}”" for each in conditions), count=N_PERMUTATIONS)
            # A file that does not name its settings was trained with those for the whole corpus.
            is_word2vec = isinstance(settings, SkipGramSettings)
            whole = settings.for_corpus(corpus.vocabulary.kept_tokens) if is_word2vec else settings
            trained = training_sentence(
                method.kind, file.description.get("settings", whole.to_json())
            )
            sizes = "; ".join(found.sizes)
            told = f"{trained} {control} {sizes}. {found.summary} {found.caution}".strip()
            methods = methods_paragraph(corpus, without_flags(told))
            names = [each.name for each in found.periods]
            source = f"{entry.name} · {_(method.title)}"
            return Study(found.comparison, names, source, methods, found)

        return work

    def _show(self, asked: dict[str, Any], study: Study) -> None:
        self.asked = asked
        self.study = study
        self.changed.emit()
