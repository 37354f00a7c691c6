"""The project's corpora, models and saved views."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from explorer.model.base.language import N_, _
from explorer.model.catalogue import KINDS
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry
from explorer.model.project.places import VIEWS
from explorer.model.provenance import command_again, details, why_not_the_same
from explorer.model.write_up import methods_paragraph
from explorer.ui.files.projects import Projects
from explorer.ui.panel import Panel
from explorer.ui.panels.library.rows import ABOUT, KEY, LibraryRows, item_for, sizes_of
from explorer.ui.state.trainings import Run
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, column, row
from explorer.ui.widgets.forms.dialogs import ask_for_name_and_note, confirm, show_details
from explorer.ui.widgets.notice import Notice

_GROUPS = {
    CORPUS: N_("Corpora"),
    EMBEDDING: N_("Word vectors"),
    NETWORK: N_("Networks"),
    EXPERIMENT: N_("Experiments"),
    VIEWS: N_("Saved views"),
}
_VIEW = "view:"  # the prefix of a saved view's key, before its name
_FEWEST_TO_SEARCH = 13


class _LibraryTree(QTreeWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Pass on only the left button, since Qt would report a right click as a click too."""
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)


class LibraryPanel(Panel):
    again = Signal(object, object)  # the entry of a model to train again, and the model
    export_wanted = Signal(object, object)  # the entry of a model to export, and the model
    view_wanted = Signal(str)

    def __init__(self, workspace: Workspace, projects: Projects, parent: QWidget) -> None:
        super().__init__("library", _("Library"), workspace, parent)
        self._projects = projects
        self._scrolled_to: str | None = None
        self._folded: set[str] = set()
        self.favoured = CORPUS
        self.search = QLineEdit(placeholderText=_("Search the Library"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search the Library"))
        self.search.textChanged.connect(self.invalidate)
        self.tree = tree = _LibraryTree()
        tree.setAccessibleName(_("Library"))
        tree.setItemDelegate(LibraryRows(tree))
        tree.setHeaderHidden(True)
        tree.setIndentation(0)
        tree.setExpandsOnDoubleClick(False)
        tree.setMinimumSize(150, 50)
        tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        tree.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        tree.header().sectionResized.connect(tree.scheduleDelayedItemsLayout)
        tree.itemClicked.connect(self._open)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._show_menu)
        keys = {"F2": self._rename, "Del": self._delete, "Return": self._use, "Enter": self._use}
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), tree, partial(self._with_current, action))
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.state = Notice()
        self.state.close_button.hide()
        settle = workspace.trainings.settle_unfinished
        self.resume_button = button(_("Resume"), partial(settle, resume=True), "primary")
        self.discard_button = button(_("Discard"), partial(settle, resume=False))
        self._offer = boxed(row(self.resume_button, self.discard_button))
        self.set_body(
            column(self.state, self._offer, self.search, tree, grow=tree),
            _("Your corpora and models will be kept here."),
        )
        workspace.jobs.started.connect(self.notice.dismiss)
        projects.opened.connect(lambda: self.notice.say("\n".join(workspace.project.problems[:5])))
        # Queued, since a click must not delete the item that it is still being delivered to.
        workspace.library_changed.connect(self.invalidate, Qt.ConnectionType.QueuedConnection)

    def refresh(self) -> None:
        tree = self.tree
        current = tree.currentItem()
        scroll = tree.verticalScrollBar().value()
        current_key = current.data(0, KEY) if current else None
        wanted = self.search.text().strip().casefold()
        listed = {content: self._items(content) for content in _GROUPS}
        total = sum(map(len, listed.values()))
        self.search.setVisible(total >= _FEWEST_TO_SEARCH or bool(wanted))
        tree.clear()
        for content, items in listed.items():
            found = [
                listing
                for listing in items
                if wanted in f"{listing.text(0)} {listing.data(0, ABOUT)}".casefold()
            ]
            if found:
                group = item_for(content, f"{_(_GROUPS[content])} ({len(found)})", "")
                group.addChildren(found)
                tree.addTopLevelItem(group)
                group.setExpanded(content not in self._folded or bool(wanted))
        tree.doItemsLayout()
        if item := self.item(current_key):
            tree.setCurrentItem(item)
        tree.verticalScrollBar().setValue(scroll)
        favoured = self.workspace.entry(self.favoured)
        if favoured and favoured.id != self._scrolled_to and (item := self.item(favoured.id)):
            self._scrolled_to = favoured.id
            tree.scrollToItem(item, QTreeWidget.ScrollHint.EnsureVisible)
        self._show_state()
        self.set_empty(not (total or self.state.text()))

    def favour(self, content: str) -> None:
        """Mark, and scroll to, the item of the kind that the layout is about."""
        self.favoured = content
        self._scrolled_to = None
        QTimer.singleShot(0, self, self.invalidate)  # a click on the tree may be under way

    def item(self, key: str | None) -> QTreeWidgetItem | None:
        items = self.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        return next((item for item in items if key and item.data(0, KEY) == key), None)

    def menu_for(self, key: str) -> QMenu:
        workspace = self.workspace
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if run := self._run(key):
            menu.addAction(_("Cancel"), partial(workspace.trainings.queue.withdraw, run.job))
        if entry := workspace.project.entry(key):
            self._offer_uses(menu, entry)
        if entry or key.startswith(_VIEW):
            menu.addAction(_("Rename…") + "\tF2", partial(self._rename, key))
            menu.addAction(_("Delete") + "\tDel", partial(self._delete, key))
        if key.startswith(_VIEW):
            menu.addAction(_("Export Saved Views as a Report…"), partial(self.wants.emit, "report"))
        return menu

    def _offer_uses(self, menu: QMenu, entry: Entry) -> None:
        """Add an entry's commands to its menu. Only those that say so change what is in view."""
        workspace = self.workspace

        def offer(text: str, use: Callable[[Any], object]) -> None:
            load = workspace.loader(entry)
            menu.addAction(text, partial(self.lane.ask, load, use, workspace.fail))

        offer(
            _("Details"),
            lambda item: show_details(self, details(entry, item), methods_paragraph(item)),
        )
        if entry.summary.get("kind") in KINDS:
            offer(_("Train Again with These Settings"), partial(self.again.emit, entry))
            offer(_("Copy as Command"), partial(self._copy_command, entry))
        if entry.content == EMBEDDING:
            offer(_("Export Vectors…"), partial(self.export_wanted.emit, entry))
        if entry.content == NETWORK:
            offer(_("Show Its Input Vectors on the Map"), partial(workspace.map_network, entry))
        if entry.content == NETWORK and entry.summary.get("kind") in KINDS:
            offer(_("Export Network…"), partial(self.export_wanted.emit, entry))
        menu.addSeparator()

    def _copy_command(self, entry: Entry, model: Any) -> None:
        project = self.workspace.project
        QApplication.clipboard().setText(command_again(project, entry, model))
        done = _("The command is on the clipboard.")
        self.workspace.announced.emit(done)
        if reason := why_not_the_same(project, entry, model):
            self.notice.caution(f"{done} {reason}")

    def _show_state(self) -> None:
        unfinished = self.workspace.trainings.unfinished
        names = ", ".join(f"{request.name} ({request.fraction:.0%})" for request in unfinished[:4])
        offer = _("Unfinished: {names}").format(names=names) if names else None
        self.state.caution(offer or self.workspace.project.why_read_only)
        self._offer.setVisible(bool(unfinished))

    def _items(self, content: str) -> list[QTreeWidgetItem]:
        project = self.workspace.project
        if content == VIEWS:
            views = project.notes(VIEWS).items()
            return [item_for(_VIEW + name, name, view.get("note", "")) for name, view in views]
        runs = [run for run in self.workspace.trainings.runs if run.content == content]
        return [*map(self._entry_item, project.listed(content)), *map(self._run_item, runs)]

    def _entry_item(self, entry: Entry) -> QTreeWidgetItem:
        workspace = self.workspace
        is_hidden = workspace.watched_request(entry.content)
        is_in_view = entry == workspace.entry(self.favoured) and not is_hidden
        about = _("not saved") if entry.id in workspace.project.unsaved else sizes_of(entry)
        return item_for(entry.id, entry.name, about, is_in_view)

    def _run_item(self, run: Run) -> QTreeWidgetItem:
        trainings = self.workspace.trainings
        state = _("Training") if run.job is trainings.queue.current else _("Waiting")
        return item_for(run.request.id, run.request.name, state, trainings.is_watched(run))

    def _run(self, key: str) -> Run | None:
        return next((run for run in self.workspace.trainings.runs if run.request.id == key), None)

    def _open(self, item: QTreeWidgetItem) -> None:
        self._use(item.data(0, KEY))

    def _use(self, key: str) -> None:
        self.notice.dismiss()
        workspace = self.workspace
        if key in _GROUPS:
            self._folded ^= {key}
            QTimer.singleShot(0, self, self.invalidate)
        elif key.startswith(_VIEW):
            self.view_wanted.emit(key.removeprefix(_VIEW))
        elif run := self._run(key):
            workspace.trainings.watch(run)
        elif entry := workspace.project.entry(key):
            self._scrolled_to = entry.id
            is_elsewhere = entry.content != self.favoured or entry.content == NETWORK
            bring = partial(workspace.brought.emit, entry.content) if is_elsewhere else None
            workspace.open_entry(entry, bring)

    def _rename(self, key: str) -> None:
        project = self.workspace.project
        old = key.removeprefix(_VIEW)
        if entry := project.entry(key):
            self._projects.choose_name(entry)
        elif key != old and (view := project.notes(VIEWS).get(old)):

            def save(name: str, note: str) -> None:
                change = partial(project.save_view, name, view | {"note": note}, old)
                self.workspace.change_project(change)

            ask_for_name_and_note(self, _("Saved views"), old, view.get("note", ""), save)

    def _delete(self, key: str) -> None:
        project = self.workspace.project
        name = key.removeprefix(_VIEW)
        question = _("Delete the saved view “{name}”?").format(name=name)
        if entry := project.entry(key):
            self._projects.delete(entry)
        elif key != name and confirm(self, question, _("Delete")):
            self.workspace.change_project(partial(project.note, VIEWS, name, None))

    def _with_current(self, action: Callable[[str], object]) -> None:
        if item := self.tree.currentItem():
            action(item.data(0, KEY))

    def _show_menu(self, position: QPoint) -> None:
        item = self.tree.itemAt(position) or self.tree.currentItem()
        if item and item.parent():
            self.menu_for(item.data(0, KEY)).popup(self.tree.mapToGlobal(position))
