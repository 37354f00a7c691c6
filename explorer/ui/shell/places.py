"""The user's place in a project: kept as they go, saved under a name, and returned to."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from explorer.model.analyses.running import analyses_at
from explorer.model.base.language import _
from explorer.model.maps.projection import Scope
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK
from explorer.model.project.places import LAST, PLACE, VIEWS, Place, entries_of
from explorer.model.project.project import why_not_shown
from explorer.ui.shell.layouts import Layouts
from explorer.ui.shell.presets import PRESETS
from explorer.ui.state.jobs import Job
from explorer.ui.state.view import View
from explorer.ui.state.waiting import Waiter
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.dialogs import ask_for_name_and_note

_KEEP_MILLISECONDS = 10_000
ASIDE = ("library", "lessons", "welcome")  # panels that a saved view leaves out


class Places(QObject):
    def __init__(self, workspace: Workspace, layouts: Layouts, window: Any) -> None:
        super().__init__(window)
        self._workspace = workspace
        self._layouts = layouts
        self._window = window
        self.views: dict[str, View] = {
            view.objectName(): view for view in window.findChildren(View) if view.objectName()
        }
        self._untouched = self._questions(list(self.views))
        self._coming: Place | None = None
        # Views clear their questions when an item comes into view, so the items go first.
        self._waiter = Waiter(self, lambda: not workspace.is_opening, self._arrive)
        keeping = QTimer(self, interval=_KEEP_MILLISECONDS)
        keeping.timeout.connect(self.keep)
        keeping.start()

    def now(self, only_in_view: bool = False) -> Place:
        workspace = self._workspace
        names = [
            name
            for name, view in self.views.items()
            if not only_in_view or (view.is_in_view and name not in ASIDE)
        ]
        place = {
            "layout": self._layouts.current,
            "front": self._layouts.in_front,
            "items": workspace.ids_in_view,
            "selection": workspace.selection.get_state(),
            "inspection": workspace.inspection.get_state(),
            "views": self._questions(names),
        }
        return json.loads(json.dumps(place))

    def keep(self) -> None:
        """Save the current place, unless one is being restored or the window is hidden."""
        project = self._workspace.project
        if self._coming is None and self._window.isVisible():
            place = self.now()
            if place != project.notes(PLACE).get(LAST):
                self._workspace.chores.submit(Job(partial(project.keep_place, place)))

    def resume(self) -> None:
        """Restore the last place of a project just opened, once its items have loaded."""
        self.forget_questions()
        self._head_for(self._workspace.project.notes(PLACE).get(LAST, {}))

    def forget_questions(self) -> None:
        """Reset all that was typed or chosen, so that the next saved place does not quote it."""
        self._workspace.selection.set_state({})
        self._workspace.inspection.forget_text()
        for name, question in self._untouched.items():
            self.views[name].set_state(question)

    def in_view(self, with_any_text: bool) -> Place:
        """Return what is on the screen, with only the items that it shows.

        The text in view counts if it is shown, if a model that is shown learnt from it, or if
        `with_any_text` is set.
        """
        place = self.now(only_in_view=True)
        # A view of the counts does not depend on whichever network was open.
        wanted = {PRESETS[place["layout"]].content}
        wanted |= {subject for shown in analyses_at(place) for subject in shown.uses[:1]}
        if "map" in place["front"]:
            place["views"] |= self._questions(["query"])  # whose rule holds even while it is hidden
            scope = Scope(place["views"]["map"]["scope"])
            if scope.is_of_documents and scope is not Scope.DOCUMENT_VECTORS:
                wanted -= {EMBEDDING}
            wanted |= {NETWORK} if scope.needs_a_network else set()
            with_any_text |= scope.is_of_documents
        if with_any_text or PRESETS[place["layout"]].training in place["front"]:
            wanted.add(CORPUS)
        entries = list(filter(None, map(self._workspace.project.entry, place["items"])))
        learnt_from = {entry.corpus for entry in entries if entry.content in wanted}
        place["items"] = [e.id for e in entries if e.content in wanted or e.id in learnt_from]
        if "inspector" not in place["front"]:
            del place["inspection"]
        if PRESETS[place["layout"]].content == NETWORK:
            del place["selection"]
        return place

    def save_view(self) -> None:
        workspace = self._workspace
        project = workspace.project
        place = self.in_view(with_any_text=True)
        names = {
            entry.id: entry.name for entry in filter(None, map(project.entry, entries_of(place)))
        }

        def save(name: str, note: str) -> None:
            done = _("“{name}” is in the Library, under Saved views.").format(name=name)
            workspace.change_project(
                partial(project.save_view, name, {"note": note, "place": place, "names": names}),
                partial(workspace.announced.emit, done),
            )

        usual = _("View {number}").format(number=len(project.notes(VIEWS)) + 1)
        ask_for_name_and_note(self._window, _("Save This View"), usual, "", save)

    def open_view(self, name: str) -> None:
        """Open a saved view, or say why it cannot be shown. No other model is substituted."""
        if problem := why_not_shown(self._workspace.project, name):
            self._window.library.notice.say(problem)
        else:
            self.go_to(self._workspace.project.notes(VIEWS).get(name, {}).get("place", {}))

    def go_to(self, place: Place) -> None:
        workspace = self._workspace
        for entry in filter(None, map(workspace.project.entry, place.get("items", []))):
            workspace.open_entry(entry, with_corpus=False)
        self._head_for(place)

    def _questions(self, names: list[str]) -> dict[str, Any]:
        return {name: question for name in names if (question := self.views[name].get_state())}

    def _head_for(self, place: Place) -> None:
        if place.get("layout") in PRESETS:
            self._layouts.switch(place["layout"])
            self._layouts.tidy()
        front = [name for name in place.get("front", []) if name not in ASIDE]
        # The Concordance goes last, since it takes a side panel's room.
        for name in sorted(front, key="concordance".__eq__):
            if name in self._layouts.preset.panels:
                self._layouts.add(name)
        self._coming = place
        if self._workspace.is_opening:
            self._waiter.start()
        else:
            self._arrive()

    def _arrive(self) -> None:
        workspace = self._workspace
        if (place := self._coming) is not None:
            self._coming = None
            for name in ("selection", "inspection"):
                with suppress(KeyError):
                    getattr(workspace, name).set_state(place[name])
            questions = place.get("views", {})
            for name, view in self.views.items():
                if name in questions:
                    view.set_state(questions[name])
