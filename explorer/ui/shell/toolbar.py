"""The toolbar: the layouts, the item in view, and the panels that open on demand."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from explorer.model.base.language import _
from explorer.model.base.paths import class_files
from explorer.model.project.entries import CORPUS, EXPERIMENT, NETWORK
from explorer.ui.shell.presets import PRESETS
from explorer.ui.shell.workbench import Workbench
from explorer.ui.widgets.basics import choice, menu_button, narrow, set_options


class Toolbar(QToolBar):
    def __init__(self, window: Workbench, commands: Mapping[str, QAction]) -> None:
        super().__init__(_("Layouts"), window)
        self._main = window
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.item = narrow(choice(_("In view"), {}), 26)
        self.item.setMaxVisibleItems(24)
        self.item.activated.connect(self._open_item)
        self.addActions([commands[f"layout_{name}"] for name in PRESETS])
        self.addSeparator()
        self._item_action = self.addWidget(self.item)
        self._training = self.addAction(_("Training"), commands["training"].trigger)
        self._training.setCheckable(True)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        # These stand in for the commands, whose keys would stop working while they were hidden.
        titles = {"open": _("Open"), "library": _("Library"), "save_view": _("Save This View")}
        self.buttons = {
            name: self.addAction(title, commands[name].trigger) for name, title in titles.items()
        }
        self.buttons["library"].setCheckable(True)
        self.addActions([commands["present"], commands["lessons"]])
        for action in (self._training, self.buttons["library"]):
            self.widgetForAction(action).setProperty("role", "panel")
        if class_files():
            self.addWidget(menu_button(_("For This Class"), self._list_class_files))
        window.layouts.changed.connect(self._follow)

    def _follow(self) -> None:
        layouts, workspace = self._main.layouts, self._main.workspace
        content = CORPUS if layouts.main.is_about_the_text else layouts.preset.content
        contents = (NETWORK, EXPERIMENT) if content == NETWORK else (content,)
        names = {e.id: e.name for kind in contents for e in workspace.project.listed(kind)}
        runs = (run for run in workspace.trainings.runs if run.content == content)
        for run in runs:
            is_next = run.job is workspace.trainings.queue.current
            doing = _("Training now: {name}") if is_next else _("Queued: {name}")
            names[run.request.id] = doing.format(name=run.request.name)
        content = EXPERIMENT if layouts.main is self._main.experiments else content
        shown = workspace.watched_request(content) or workspace.entry(content)
        self._item_action.setVisible(bool(names or shown))
        if not (shown and shown.id in names):
            names = {"": workspace.name_of(content)} | names
        set_options(self.item, names, shown.id if shown and shown.id in names else "")
        is_presenting = self._main.presentation.is_on  # whose large type leaves room for less
        self._training.setVisible(layouts.preset.training is not None and not is_presenting)
        for action in self.buttons.values():
            action.setVisible(not is_presenting)
        self._training.setChecked(layouts.preset.training in layouts.in_front)
        self.buttons["library"].setChecked("library" in layouts.in_front)

    def _open_item(self) -> None:
        workspace = self._main.workspace
        key = self.item.currentData()
        if run := next((run for run in workspace.trainings.runs if run.request.id == key), None):
            workspace.trainings.watch(run)
        elif entry := workspace.project.entry(key):
            workspace.open_entry(entry)
            if entry.content in (NETWORK, EXPERIMENT):
                workspace.brought.emit(entry.content)

    def _list_class_files(self, menu: QMenu) -> None:
        opener = self._main.opener
        for path in class_files():
            title = path.name.replace("&", "&&")
            menu.addAction(title, partial(opener.open_class_file, path))
