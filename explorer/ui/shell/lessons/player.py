"""Carrying out a lesson's step in the real panels, as a user would."""

import hashlib
from collections import deque
from collections.abc import Callable, Mapping
from itertools import starmap
from typing import Any

from PySide6.QtCore import QObject

from explorer.model.analyses.learning.update import LAST_STAGE
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.catalogue import KINDS, METHODS
from explorer.model.lessons.lesson import ACTIONS, entry_named
from explorer.model.lessons.views import UPDATES, place_of
from explorer.model.networks.network import CAUSAL_LM
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.networks.trace import Change
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import TypedText
from explorer.ui.files.demos import demo_entry, open_demos
from explorer.ui.panel import Panel
from explorer.ui.shell.lessons.focus import LessonFocus
from explorer.ui.shell.places import ASIDE
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.analysis_view import AnalysisView
from explorer.ui.state.trainings import Run
from explorer.ui.state.view import View
from explorer.ui.state.waiting import Waiter, is_idle
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView

_WATCHED_VIEWS = ("map", "experiments", "learning")  # which are worth seeing while a model trains


class LessonPlayer(QObject):
    """Plays a step's actions, each once the last has taken effect, and reuses existing models."""

    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._main = window
        self._workspace = window.workspace
        self._played: Mapping[str, Any] = {}
        self._actions: deque[str] = deque()
        self._is_acting = False
        self._awaited: Run | None = None  # a training that the lesson has started
        self._opening: list[Entry] = []  # what the last action has asked the Library for
        self._arrived: Callable[[WordscopeError | None], object] | None = None
        self._waiting: Callable[[str], object] | None = None
        self._views: Mapping[str, Any] = window.places.views
        self._waiter = Waiter(self, self._may_go_on, self._go_on)
        self._focus = LessonFocus(window)

    @property
    def view(self) -> View:
        return self._focus.view

    @property
    def is_playing(self) -> bool:
        return self._waiter.is_waiting or self._is_acting

    @property
    def is_training(self) -> bool:
        return self._awaited in self._workspace.trainings.runs

    def play(
        self,
        step: Mapping[str, Any],
        arrived: Callable[[WordscopeError | None], object] | None = None,
        waiting: Callable[[str], object] | None = None,
    ) -> None:
        self._workspace.asked.emit()
        self._played, self._arrived, self._waiting = step, arrived, waiting
        self._opening = []
        self._actions = deque(key for key in ACTIONS if key in step)
        if self._actions:
            # The last words that were asked about may be missing from this step's model.
            self._workspace.selection.set_state({})
        if step.keys() & {"demo", "library"}:
            self._awaited = None
        self._focus.begin(step)
        self._wait()

    def stop(self) -> None:
        self._waiter.stop()

    def _wait(self) -> None:
        self._waiter.start()
        self._may_go_on()

    def _go_on(self) -> None:
        problem = None
        self._is_acting = True
        try:
            self._require_opened()
            if self._actions:
                key = self._actions.popleft()
                getattr(self, f"_{key}")(self._played[key])
                self._wait()
                return
            self._focus.point()
        except WordscopeError as error:
            problem = error.with_traceback(None)
        finally:
            self._is_acting = False
        if self._arrived:
            self._arrived(problem)

    def _may_go_on(self) -> bool:
        """Return whether the next action may start, and say what is being waited for.

        The map is waited for only at the end, since the other actions would redraw it anyway.
        """
        run = self._needed_run()
        if self._waiting:
            self._waiting(run.request.name if run else "")
        panels: list[Panel] = [self._main.lessons]
        is_chosen = not {"show", "view"}.intersection(self._actions)
        if is_chosen and not (self._actions and self.view is self._main.map):
            panels.append(self._panel)
        is_watching = self.is_training and not self._actions
        is_still = is_watching or all(map(is_idle, panels))
        return run is None and is_still and self._workspace.is_settled

    @property
    def _panel(self) -> Panel:
        panels = self._main.panels.values()
        return next(
            panel for panel in panels if panel is self.view or panel.isAncestorOf(self.view)
        )

    def _needed_run(self) -> Run | None:
        """Return the lesson's training if this step must wait for it, rather than watch it."""
        step = self._played
        may_watch = step.get("starts_training") and step.get("show", "map") in _WATCHED_VIEWS
        if may_watch and set(self._actions) <= {"corpus", "sample", "train", "show"}:
            return None
        return self._awaited if self.is_training and step.keys() & ACTIONS.keys() else None

    def _library(self, names: list[str]) -> None:
        """Bring the last of each kind into view. No other item ever stands in for a missing one."""
        workspace = self._workspace
        entries = {name: entry_named(workspace.project, name) for name in names}
        if missing := [name for name, entry in entries.items() if entry is None]:
            message = _(
                "This step shows a text or a model that is not in the Library: {names}. If it was "
                "deleted, use Edit → Undo Delete. Otherwise open the packed file that has it."
            )
            raise WordscopeError(message.format(names=", ".join(missing)))
        latest = {entry.content: entry for entry in entries.values() if entry}
        self._opening = list(latest.values())
        for entry in self._opening:
            workspace.open_entry(entry, with_corpus=CORPUS not in latest)

    def _require_opened(self) -> None:
        opening, self._opening = self._opening, []
        if lost := [entry.name for entry in opening if entry.id not in self._workspace.ids_in_view]:
            message = _("This step shows “{name}”, which could not be opened.")
            raise WordscopeError(message.format(name=lost[0]))

    def _view(self, view: Mapping[str, Any]) -> None:
        layouts = self._main.layouts
        self._main.places.go_to(place_of(view))
        # The teacher may have closed a side panel because it shows the answer.
        for name in set(layouts.in_front) - {*view.get("front", layouts.in_front), *ASIDE}:
            if name not in layouts.preset.mains:
                layouts.close(name)
        self._focus.view = self._main.main_view

    def _corpus(self, text: str) -> None:
        name = " ".join(text.split())[:24].strip()
        workspace = self._workspace
        digest = hashlib.sha256(text.encode()).hexdigest()
        same = [
            entry
            for entry in workspace.project.listed(CORPUS)
            if entry.summary.get("hash") == digest
        ]
        if same:
            workspace.open_entry(same[0])
        else:
            workspace.read(TypedText(name, text), CorpusSettings())

    def _sample(self, key: str) -> None:
        self._workspace.open_sample(key)

    def _demo(self, keys: list[str]) -> None:
        open_demos(self._workspace, keys, replaces=self._pretrained_entry is None)

    @property
    def _pretrained_entry(self) -> Entry | None:
        """The Library's newest pretrained language model, if the step asks for one."""
        entries = self._workspace.project.listed(NETWORK) if self._played.get("pretrained") else []
        return next((e for e in reversed(entries) if e.summary.get("kind") == CAUSAL_LM), None)

    def _pretrained(self, _is_wanted: bool) -> None:
        if entry := self._pretrained_entry:
            self._workspace.open_entry(entry)

    def _show(self, name: str) -> None:
        """Bring a view forward, and undo whatever the person has set that would change it."""
        window = self._main
        model = self._workspace.model
        if name == "update":
            name = UPDATES.get(model.kind if model else "", UPDATES["skipgram"])
        view = self._focus.view = self._views[name]
        window.layouts.reveal(self._panel.objectName())
        if view is window.what_if:
            window.inspector.set_state({"tab": next(iter(window.inspector.offered), "")})
        self._focus.narrow()
        if not isinstance(view, Panel):
            self._panel.set_state({"tab": name})
        state: dict[str, Any] = {"automatic": True} if view is window.map else {}
        if view in (window.inspector.compare, window.inspector.way_back):  # with the other demos
            demos = (
                demo_entry(self._workspace.project, key) for key in self._played.get("demo", ())
            )
            others = [entry.id for entry in demos if entry and entry.content == NETWORK][:-1]
            state = dict(zip(("second", "third"), others, strict=False))
        view.set_state(state)
        if self._panel is window.inspector:
            self._workspace.inspection.go(backward=False, label="", only=None)
        for beside in (window.query, window.what_if):
            beside.set_state({})

    def _train(self, name: str) -> None:
        workspace = self._workspace
        preset = PRESETS.get(name)
        if preset and preset.sample:
            workspace.open_sample(preset.sample, lambda: self._train_once(preset.kind, name))
        else:
            self._train_once(preset.kind if preset else name, name)

    def _train_once(self, kind: str, name: str) -> None:
        workspace = self._workspace
        is_network = name not in METHODS
        panel = self._main.network_training if is_network else self._main.training
        asked = PRESETS[name].settings if is_network else self._played.get("settings", {})
        corpus = workspace.entry(CORPUS) if KINDS[kind].reads else None
        settings = KINDS[kind].settings_type(**asked)
        title = KINDS[kind].model_name(settings, corpus.name if corpus else None)
        self._awaited = next(
            (run for run in workspace.trainings.runs if run.request.name == title), None
        )
        entries = workspace.project.listed(NETWORK if is_network else EMBEDDING)
        entries = [entry for entry in entries if entry.corpus == (corpus.id if corpus else None)]
        loaders = [
            (entry, workspace.loader(entry))
            for entry in entries
            if entry.summary.get("kind") == kind
        ]

        def find() -> Entry | None:
            again = KINDS[kind].settings_again
            return next(
                (entry for entry, load in loaders if again(load().record.asked) == settings), None
            )

        def go_on(made: Entry | None) -> None:
            if made:
                workspace.open_entry(made)
                return
            if "show" not in self._played:
                self._main.layouts.reveal(panel.objectName())
            panel.train_with(kind, asked)
            self._awaited = next(reversed(workspace.trainings.runs), None)
            if self._awaited:  # even if it must queue, it is what the user is waiting for
                workspace.trainings.watch(self._awaited)

        if self._awaited:
            workspace.trainings.watch(self._awaited)
        else:
            self._main.lessons.lane.ask(find, go_on, lambda _error: go_on(None))

    def _experiment(self, kind: str) -> None:
        workspace = self._workspace
        panel = self._main.experiments
        made = [
            entry
            for entry in workspace.project.listed(EXPERIMENT)
            if entry.summary.get("kind") == kind
        ]
        if made:
            workspace.open_entry(made[-1])
        elif not any(run.request.kind == kind for run in workspace.trainings.runs):
            start = panel.run_memory if kind == "memory" else panel.run_bottleneck
            start()

    def _window(self, size: int) -> None:
        if self._panel is self._main.counts:
            self._set({"counting": {"window": size}})

    def _set(self, values: Mapping[str, Any]) -> None:
        view = self.view
        if isinstance(view, AnalysisView) and view is not self._main.map:
            view.use_settings(view.settings.with_saved(values))
        else:  # the map's settings only make sense together
            view.set_state(values)

    def _words(self, texts: list[str]) -> None:
        if self.view is self._main.map:  # whose first box is its search, and no setting
            boxes = self.view.findChildren(WordBox)
            for box, text in zip(boxes, texts, strict=False):
                box.setText(text)
            boxes[0].entered.emit(boxes[0].text())
        elif isinstance(self.view, AnalysisView):
            self.view.use_settings(self.view.settings.with_words(texts))

    def _pick(self, place: list[int]) -> None:
        """Click a row of the view's table, or a cell of its heat map."""
        at = [number - 1 for number in place]
        target = self._focus.widget_at("table" if len(at) == 1 else "figure")
        if isinstance(target, TableView) and 0 <= at[0] < target.model().rowCount():
            target.show_row(at[0])
            target.picked.emit(at[0])
        elif isinstance(target, HeatMap) and target.grid and len(at) == 2:
            rows, columns = target.grid.values.shape
            if 0 <= at[0] < rows and 0 <= at[1] < columns:
                target.picked.emit(*at)

    def _compete(self, is_on: bool) -> None:
        self._main.query.edit(compete=is_on)

    def _query(self, text: str) -> None:
        self._workspace.selection.pick_terms([])  # so that the map follows even the same query
        self._workspace.selection.pick_expression(text)

    def _read(self, text: str) -> None:
        self._workspace.inspection.read(text, afresh=True)

    def _step(self, step: int) -> None:
        self._workspace.inspection.go(step=step - 1, stage=None)

    def _backward(self, is_on: bool) -> None:
        self._workspace.inspection.turn_around(is_on)

    def _label(self, label: str) -> None:
        self._workspace.inspection.go(label=label)

    def _layer(self, layer: int) -> None:
        self._workspace.inspection.go(layer=layer - 1)

    def _head(self, head: int) -> None:
        self._workspace.inspection.go(head=head - 1)

    def _stage(self, stage: int) -> None:
        if self.view.objectName() in UPDATES.values():
            self._set({"stage": min(max(stage - 1, 0), LAST_STAGE)})
        else:
            self._workspace.inspection.go(stage=max(stage - 1, 0))

    def _force(self, values: Mapping[str, float]) -> None:
        if (at := self._workspace.inspection.cursor) is None:
            return

        def change(name: str, value: float) -> Change:
            if name == "alpha":
                return Change("attention", at.step, name, value - 1)
            if name == "link":
                return Change(at.stack, at.step, "self_link", value - 1, at.layer)
            return Change(at.stack, at.step, name, value, at.layer)

        self._workspace.inspection.change(tuple(starmap(change, values.items())))
