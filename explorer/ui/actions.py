"""Every menu entry and shortcut, as one table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.model.text.samples import SAMPLES
from explorer.model.translation import _
from explorer.ui.layouts import PRESETS
from explorer.ui.manual import Manual

if TYPE_CHECKING:
    from explorer.ui.window import MainWindow


class Entry(NamedTuple):
    name: str
    text: str
    do: Callable[[], object]
    shortcut: str = ""
    group: str = ""  # of which exactly one is checked


class Submenu(NamedTuple):
    text: str
    items: "list[Item]"


Item = Entry | Submenu | QAction | QMenu | None  # None is a separator


def _menus(window: "MainWindow") -> list[Submenu]:
    opener, jobs = window.opener, window.workspace.jobs
    samples: list[Item] = [
        Entry(f"sample_{key}", sample.name, partial(opener.open_source, sample))
        for key, sample in SAMPLES.items()
    ]
    layouts = [
        Entry(
            f"layout_{key}",
            _(preset.title),
            partial(window.layouts.switch, key),
            f"Ctrl+{at}",
            "layout",
        )
        for at, (key, preset) in enumerate(PRESETS.items(), 1)
    ]
    theme_titles = {"system": _("Follow the System"), "light": _("Light"), "dark": _("Dark")}
    themes: list[Item] = [
        Entry(f"theme_{key}", title, partial(window.set_theme, key), group="theme")
        for key, title in theme_titles.items()
    ]
    file: list[Item] = [
        Entry("open", _("&Open…"), opener.choose_files, "Ctrl+O"),
        Entry("open_folder", _("Open &Folder…"), opener.choose_folder, "Ctrl+Shift+O"),
        Entry("type_text", _("&Type or Paste Text…"), opener.type_text, "Ctrl+Shift+V"),
        Submenu(_("Open &Sample"), samples),
        window.recent_menu,
        None,
        Entry("open_project", _("Open &Project…"), opener.choose_project),
        Entry("export", _("&Export Vectors…"), opener.choose_export, "Ctrl+E"),
        None,
        Entry("quit", _("&Quit"), window.close, "Ctrl+Q"),
    ]
    run: list[Item] = [
        Entry("train", _("&Train"), window.train, "Ctrl+T"),
        None,
        Entry("pause", _("&Pause or Resume"), jobs.toggle_pause, "Ctrl+P"),
        Entry("stop", _("&Stop and Keep"), jobs.stop, "Ctrl+."),
        Entry("cancel", _("&Cancel"), jobs.cancel, "Ctrl+Shift+X"),
    ]
    view: list[Item] = [
        *layouts,
        None,
        Submenu(_("&Panels"), [panel.toggleViewAction() for panel in window.panels.values()]),
        Submenu(_("T&heme"), themes),
        Entry("reset_layout", _("&Reset Layout"), window.layouts.reset),
        None,
        Entry("find", _("&Find a Word"), window.find_word, "Ctrl+F"),
    ]
    help_items: list[Item] = [
        Entry("manual", _("&Manual"), lambda: Manual(window).show(), "F1"),
        Entry("about", _("&About Wordscope"), window.about),
    ]
    titles = (_("&File"), _("&Run"), _("&View"), _("&Help"))
    return list(map(Submenu, titles, (file, run, view, help_items)))


def build_menus(window: "MainWindow") -> dict[str, QAction]:
    actions: dict[str, QAction] = {}
    groups: dict[str, QActionGroup] = {}

    def action_for(entry: Entry) -> QAction:
        action = actions[entry.name] = QAction(entry.text, window)
        action.setShortcut(QKeySequence(entry.shortcut))
        action.triggered.connect(lambda: entry.do())
        if entry.group:
            action.setCheckable(True)
            if entry.group not in groups:
                groups[entry.group] = QActionGroup(window)
            groups[entry.group].addAction(action)
        return action

    def fill(menu: QMenu, items: list[Item]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                fill(menu.addMenu(item.text), item.items)
            elif isinstance(item, QMenu):
                menu.addMenu(item)
            else:
                menu.addAction(action_for(item) if isinstance(item, Entry) else item)

    for top in _menus(window):
        fill(window.menuBar().addMenu(top.text), top.items)
    return actions
