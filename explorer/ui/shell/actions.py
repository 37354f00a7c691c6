"""Every menu entry and shortcut, as one table."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer import __version__
from explorer.desktop.shortcut import install_shortcut
from explorer.model.base.language import LANGUAGES, _
from explorer.model.project.demos import all_demos
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK
from explorer.model.text.samples.bundled import ALL_SAMPLES
from explorer.ui.files.demos import open_demos
from explorer.ui.files.projects import project_name
from explorer.ui.shell.lessons.commands import LessonCommands
from explorer.ui.shell.presets import PRESETS
from explorer.ui.shell.reporting import Reporting
from explorer.ui.shell.toolbar import Toolbar
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.jobs import Job, JobQueue, slow_lanes
from explorer.ui.widgets.basics import filled_on_showing
from explorer.ui.widgets.forms.dialogs import tell


class MenuEntry(NamedTuple):
    name: str
    text: str
    do: Callable[[], object]
    shortcut: str = ""
    group: str = ""  # exactly one entry of a group is checked


class Submenu(NamedTuple):
    text: str
    items: "list[MenuItem] | Callable[[QMenu], object]"  # or what fills it as it opens


MenuItem = MenuEntry | Submenu | None  # None is a separator


def _list(menu: QMenu, named: Iterable[tuple[str, Path]], do: Callable[[Path], object]) -> None:
    for name, path in named:
        menu.addAction(name.replace("&", "&&"), partial(do, path))


def _file_menu(window: Workbench, reporting: Reporting) -> list[MenuItem]:
    opener = window.opener
    projects = window.projects
    exports = window.exports
    samples: list[MenuItem] = [
        MenuEntry(f"sample_{key}", sample.name, partial(opener.open_sample, key))
        for key, sample in ALL_SAMPLES.items()
    ]
    special: list[MenuItem] = [
        MenuEntry(
            "open_labelled",
            _("A Table of Texts and Labels…"),
            partial(opener.choose_table, "labelled"),
        ),
        MenuEntry(
            "open_pairs", _("Pairs or Parallel Files…"), partial(opener.choose_table, "pairs")
        ),
        MenuEntry("open_vectors", _("Vectors, or Their First Words…"), opener.choose_vectors),
        MenuEntry("open_model", _("A Pretrained Model's Folder…"), opener.choose_model),
    ]

    def list_recent(menu: QMenu) -> None:
        _list(
            menu, ((project_name(folder), folder) for folder in projects.earlier), projects.reopen
        )
        if projects.earlier:
            menu.addSeparator()
        files = ((str(path), path) for path in window.preferences.recent)
        _list(menu, files, lambda path: opener.open_paths([path]))

    return [
        MenuEntry("open", _("&Open…"), opener.choose_files, "Ctrl+O"),
        MenuEntry("open_folder", _("Open &Folder…"), opener.choose_folder, "Ctrl+Shift+O"),
        Submenu(_("Open As"), special),
        MenuEntry("type_text", _("&Type or Paste Text…"), opener.type_text, "Ctrl+Shift+V"),
        Submenu(_("Open &Sample"), samples),
        Submenu(_("Open &Recent"), list_recent),
        None,
        MenuEntry("new_project", _("&New Project…"), projects.choose_new, "Ctrl+N"),
        MenuEntry("open_project", _("Open &Project…"), projects.choose),
        MenuEntry("save_as", _("Save Project &As…"), projects.choose_copy, "Ctrl+Shift+S"),
        MenuEntry("archive", _("Pack Project into One File…"), window.archives.choose),
        None,
        MenuEntry(
            "export", _("Export Vectors…"), partial(exports.choose_in_view, EMBEDDING), "Ctrl+E"
        ),
        MenuEntry("export_network", _("Export Network…"), partial(exports.choose_in_view, NETWORK)),
        MenuEntry("export_table", _("Export Table with New Columns…"), exports.choose_documents),
        Submenu(_("Export a Figure or Table"), exports.list_views),
        MenuEntry("report", _("Export Saved Views as a Report…"), reporting.choose),
        None,
        MenuEntry("quit", _("&Quit"), window.close, "Ctrl+Q"),
    ]


def _run_menu(window: Workbench) -> list[MenuItem]:
    show = window.layouts.reveal

    def control(action: Callable[[JobQueue], None]) -> None:
        if queue := window.workspace.busy_queue:
            action(queue)

    def cancel() -> None:
        if queue := window.workspace.busy_queue or window.status.question.jobs:
            queue.cancel()

    return [
        MenuEntry("train", _("&Train"), window.train, "Ctrl+T"),
        MenuEntry("train_vectors", _("Train word vectors"), partial(window.train, networks=False)),
        MenuEntry(
            "map_network", _("Show the Network's Input Vectors on the Map"), window.map_network
        ),
        MenuEntry("meanings", _("One Word, Many Meanings"), window.map_occurrences),
        MenuEntry("embed", _("Vectors for the Words"), window.workspace.embed),
        MenuEntry("embed_documents", _("Map the Documents by Meaning"), window.map_by_meaning),
        MenuEntry("experiments", _("Experiments") + "…", partial(show, "experiments")),
        None,
        MenuEntry(
            "pause", _("&Pause or Resume"), partial(control, JobQueue.toggle_pause), "Ctrl+P"
        ),
        MenuEntry("stop", _("&Stop and Keep"), partial(control, JobQueue.stop), "Ctrl+."),
        MenuEntry("cancel", _("&Cancel"), cancel, "Ctrl+Shift+X"),
    ]


def _view_menu(window: Workbench) -> list[MenuItem]:
    look, layouts = window.appearance, window.layouts
    system = {"system": _("Follow the System")}

    def choices(group: str, titles: dict[str, str], do: Callable[[str], object]) -> list[MenuItem]:
        return [
            MenuEntry(f"{group}_{key}", title, partial(do, key), group=group)
            for key, title in titles.items()
        ]

    def list_panels(menu: QMenu) -> None:
        for name in layouts.preset.panels:
            if name not in layouts.preset.mains:
                action = menu.addAction(window.panels[name].windowTitle())
                action.setCheckable(True)
                action.setChecked(name in layouts.in_front)
                action.triggered.connect(lambda _is_on, name=name: layouts.toggle(name))

    return [
        *(
            MenuEntry(
                f"layout_{key}",
                _(preset.title),
                partial(window.go_to_layout, key),
                f"Ctrl+{at}",
                "layout",
            )
            for at, (key, preset) in enumerate(PRESETS.items(), 1)
        ),
        None,
        MenuEntry("save_view", _("Save This View") + "…", window.places.save_view, "Ctrl+D"),
        MenuEntry("present", _("Presentation"), window.presentation.toggle, "F11"),
        None,
        MenuEntry("library", _("Library"), partial(layouts.toggle, "library"), "Ctrl+B"),
        MenuEntry("training", _("Training"), window.toggle_training, "Ctrl+Shift+T"),
        MenuEntry("what_if", _("What if"), partial(layouts.toggle, "what-if"), "Ctrl+I"),
        Submenu(_("&Panels"), list_panels),
        MenuEntry("next_tab", _("Next Tab"), partial(layouts.tab_row.step, 1), "Ctrl+Tab"),
        MenuEntry(
            "previous_tab", _("Previous Tab"), partial(layouts.tab_row.step, -1), "Ctrl+Shift+Tab"
        ),
        MenuEntry("next_panel", _("Next Panel"), window.focus_next_panel, "F6"),
        MenuEntry("reset_layout", _("&Reset Layout"), window.layouts.reset),
        None,
        Submenu(
            _("T&heme"),
            choices("theme", {**system, "light": _("Light"), "dark": _("Dark")}, look.set_theme),
        ),
        Submenu(
            "Language / 语言", choices("language", {**system, **LANGUAGES}, window.set_language)
        ),
        MenuEntry("larger", _("Larger Text"), partial(look.enlarge, 1), "Ctrl+="),
        MenuEntry("smaller", _("Smaller Text"), partial(look.enlarge, -1), "Ctrl+-"),
        MenuEntry("usual_size", _("Usual Text Size"), partial(look.enlarge, None), "Ctrl+0"),
    ]


def _lessons_menu(
    window: Workbench, reporting: Reporting, lessons: LessonCommands
) -> list[MenuItem]:
    def entry(name: str, text: str, do: Callable[[], object], shortcut: str = "") -> MenuEntry:
        return MenuEntry(name, text, lessons.in_the_panel(do), shortcut)

    return [
        entry("hand_in", _("Hand In My Answers…"), lessons.hand_in),
        entry("start_again", _("Start the Lesson Again"), lessons.start_again),
        entry("student", _("Give a Name and Number…"), window.lessons.ask_who),
        None,
        entry("new_lesson", _("Write a New Lesson"), lessons.write_new),
        entry("add_step", _("Add This View as a Step") + "…", lessons.add_step, "Ctrl+Shift+D"),
        entry("edit_lesson", _("Edit This Lesson"), lessons.edit),
        entry("copy_lesson", _("Edit a Copy of This Lesson"), lessons.copy),
        entry("remove_lesson", _("Remove the Lesson from the Project"), lessons.remove),
        None,
        entry("pack_lesson", _("Pack for the Class…"), lessons.pack),
        entry("save_lesson", _("Save the Lesson as a File…"), lessons.save_file),
        entry("handout", _("Export the Lesson as a Handout…"), reporting.choose_handout),
        MenuEntry("mark", _("Mark Handed-In Answers…"), lessons.choose_hand_ins),
    ]


def _help_menu(window: Workbench) -> list[MenuItem]:
    workspace = window.workspace

    def add_shortcut() -> None:
        def done(paths: list[object]) -> None:
            found = _("Wordscope is now in the menu of applications, and on any desktop:")
            tell(window, "\n".join([found, *map(str, paths)]))

        workspace.jobs.submit(Job(install_shortcut, done, workspace.fail))

    def about() -> None:
        text = _("Wordscope {version} never uses the network. This project is kept in\n{folder}")
        tell(window, text.format(version=__version__, folder=workspace.project.folder))

    return [
        MenuEntry("manual", _("&Manual"), window.show_help, "F1"),
        MenuEntry("demos", _("Add the Demo Models"), lambda: open_demos(workspace, all_demos())),
        None,
        MenuEntry("shortcut", _("Add a Launcher to Double-Click"), add_shortcut),
        MenuEntry("system", _("System"), partial(window.show_help, system=True)),
        MenuEntry("check", _("Check This Computer"), window.check_computer),
        MenuEntry("about", _("&About Wordscope"), about),
    ]


def _menus(window: Workbench, reporting: Reporting, lessons: list[MenuItem]) -> list[Submenu]:
    edit: list[MenuItem] = [
        MenuEntry("undo_delete", _("&Undo Delete"), window.projects.undo_delete, "Ctrl+Z"),
        MenuEntry("purge", _("Delete for &Good…"), window.projects.purge),
        MenuEntry("find", _("&Find a Word"), window.find_word, "Ctrl+F"),
    ]
    show_lessons = MenuEntry(
        "lessons", _("Lessons"), partial(window.layouts.add, "lessons"), "Ctrl+L"
    )
    return [
        Submenu(_("&File"), _file_menu(window, reporting)),
        Submenu(_("&Edit"), edit),
        Submenu(_("&Run"), _run_menu(window)),
        Submenu(_("&View"), _view_menu(window)),
        Submenu(_("&Lessons"), [show_lessons, None, *lessons]),
        Submenu(_("&Help"), _help_menu(window)),
    ]


def enable_commands(window: Workbench) -> None:
    workspace = window.workspace
    queue = window.workspace.busy_queue
    job = queue.current if queue else None
    for name, is_enabled in {
        "train_vectors": workspace.entry(CORPUS),
        "export": workspace.model and not workspace.trainings.watched,
        "export_table": workspace.corpus,
        "export_network": workspace.network and not workspace.pretrained,
        "meanings": workspace.reader and workspace.corpus,
        **dict.fromkeys(("embed", "embed_documents"), workspace.pretrained and workspace.corpus),
        "map_network": workspace.network,
        "undo_delete": window.projects.deleted,
        "purge": window.projects.deleted,
        "pause": job,
        "stop": job and job.stop,
        "cancel": job or slow_lanes.lanes,
    }.items():
        window.commands[name].setEnabled(bool(is_enabled))


def build_menus(
    window: Workbench, reporting: Reporting, lessons: LessonCommands
) -> dict[str, QAction]:
    actions: dict[str, QAction] = {}
    groups: dict[str, QActionGroup] = {}

    def action_for(entry: MenuEntry) -> QAction:
        action = actions[entry.name] = QAction(entry.text, window)
        action.setShortcut(QKeySequence(entry.shortcut))
        window.addAction(action)  # its keys then work while the menus are hidden
        action.triggered.connect(lambda: entry.do())
        if entry.group:
            action.setCheckable(True)
            if entry.group not in groups:
                groups[entry.group] = QActionGroup(window)
            groups[entry.group].addAction(action)
        return action

    def fill(menu: QMenu, items: list[MenuItem] | Callable[[QMenu], object]) -> None:
        if callable(items):
            filled_on_showing(menu, items)
            return
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                fill(menu.addMenu(item.text), item.items)
            else:
                menu.addAction(action_for(item))

    of_lessons = _lessons_menu(window, reporting, lessons)
    for top in _menus(window, reporting, of_lessons):
        fill(menu := window.menuBar().addMenu(top.text), top.items)
        if actions.get("lessons") in menu.actions():
            window.lessons.commands = menu.actions()[-len(of_lessons) :]
    window.addToolBar(Toolbar(window, actions))
    return actions
