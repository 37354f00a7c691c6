"""The project's corpora and models."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from explorer.model.base.language import N_, _
from explorer.model.catalogue import KINDS
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry
from explorer.model.provenance import command_again, details
from explorer.ui.files.projects import Projects
from explorer.ui.panel import Panel
from explorer.ui.state.trainings import Run
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Notice, boxed, button, column, row, short_number, tooltip
from explorer.ui.widgets.forms.dialogs import tell
from explorer.ui.widgets.theme import colours

_ID = Qt.ItemDataRole.UserRole
_GROUPS = {
    CORPUS: N_("Corpora"),
    EMBEDDING: N_("Word vectors"),
    NETWORK: N_("Networks"),
    EXPERIMENT: N_("Experiments"),
}


class LibraryPanel(Panel):
    again = Signal(object, object)  # the entry of a model to train again, and the model

    def __init__(self, workspace: Workspace, projects: Projects, parent: QWidget) -> None:
        super().__init__("library", _("Library"), workspace, parent)
        self._projects = projects
        self._scrolled_to: str | None = None
        self.favoured = CORPUS
        self.tree = tree = QTreeWidget()
        tree.setAccessibleName(_("Library"))
        tree.setColumnCount(2)
        tree.setHeaderHidden(True)
        tree.setIndentation(0)
        tree.setItemsExpandable(False)
        tree.setMinimumHeight(50)
        tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        tree.itemClicked.connect(self._open)
        tree.itemActivated.connect(self._open)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._show_menu)
        for keys, action in (("F2", projects.choose_name), ("Del", projects.delete)):
            shortcut = QShortcut(QKeySequence(keys), tree, partial(self._with_current, action))
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.state = Notice()
        settle = workspace.trainings.settle_unfinished
        self.resume_button = button(_("Resume"), partial(settle, True), "primary")
        self.discard_button = button(_("Discard"), partial(settle, False))
        self._offer = boxed(row(self.resume_button, self.discard_button))
        self.set_pages(
            column(self.state, self._offer, tree, grow=tree),
            _("Your corpora and models will be kept here."),
        )
        workspace.jobs.started.connect(self.notice.dismiss)
        projects.opened.connect(lambda: self.notice.say("\n".join(workspace.project.problems[:5])))
        # Queued, since a click must not delete the item that it is still being delivered to.
        workspace.library_changed.connect(self.invalidate, Qt.ConnectionType.QueuedConnection)

    def refresh(self) -> None:
        workspace = self.workspace
        tree = self.tree
        current = tree.currentItem()
        scroll = tree.verticalScrollBar().value()
        current_id = current.data(0, _ID) if current else None
        tree.clear()
        for content, title in sorted(_GROUPS.items(), key=lambda each: each[0] != self.favoured):
            group = QTreeWidgetItem([_(title)])
            group.setForeground(0, QColor(colours().muted))
            group.addChildren(list(map(self._entry_item, workspace.project.listed(content))))
            group.addChildren(
                [self._run_item(r) for r in workspace.trainings.runs if r.content == content]
            )
            if group.childCount():
                tree.addTopLevelItem(group)
        tree.expandAll()
        tree.doItemsLayout()
        if item := self.item(current_id):
            tree.setCurrentItem(item)
        tree.verticalScrollBar().setValue(scroll)
        favoured = workspace.entry(self.favoured)
        if favoured and favoured.id != self._scrolled_to and (item := self.item(favoured.id)):
            self._scrolled_to = favoured.id
            tree.scrollToItem(item, QTreeWidget.ScrollHint.EnsureVisible)
        self._show_state()
        self.set_empty(not (tree.topLevelItemCount() or self.state.text()))

    def favour(self, content: str) -> None:
        """Put first the kind of item that the layout is about."""
        self.favoured = content
        self._scrolled_to = None
        self.tree.verticalScrollBar().setValue(0)
        QTimer.singleShot(0, self, self.invalidate)  # a click on the tree may be under way

    def item(self, key: str | None) -> QTreeWidgetItem | None:
        items = self.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        return next((each for each in items if key and each.data(0, _ID) == key), None)

    def menu_for(self, key: str | None) -> QMenu:
        workspace = self.workspace
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if run := self._run(key):
            menu.addAction(_("Cancel"), partial(workspace.trainings.queue.withdraw, run.job))
        if (entry := workspace.project.entry(key)) is None:
            return menu

        def offer(text: str, use: Callable[[Any], object]) -> None:
            def opened() -> None:
                use(workspace.item(entry.content))

            menu.addAction(text, partial(workspace.open_entry, entry, opened))

        project = workspace.project
        offer(_("Details"), lambda item: tell(self, details(entry, item)))
        if entry.summary.get("kind") in KINDS:
            offer(_("Train Again with These Settings"), partial(self.again.emit, entry))
            offer(
                _("Copy as Command"), lambda model: self._copy(command_again(project, entry, model))
            )
        if entry.content == EMBEDDING:
            offer(_("Export Vectors…"), lambda _model: self.wants.emit("export"))
        if entry.content == NETWORK:
            offer(_("Show Its Input Vectors on the Map"), lambda _: self.wants.emit("map_network"))
            offer(_("Export Network…"), lambda _network: self.wants.emit("export_network"))
        menu.addSeparator()
        menu.addAction(_("Rename…") + "\tF2", partial(self._projects.choose_name, entry))
        menu.addAction(_("Delete") + "\tDel", partial(self._projects.delete, entry))
        return menu

    def _copy(self, command: str) -> None:
        QApplication.clipboard().setText(command)
        self.workspace.announced.emit(_("The command is on the clipboard."))

    def _show_state(self) -> None:
        unfinished = self.workspace.trainings.unfinished
        names = ", ".join(f"{each.name} ({each.fraction:.0%})" for each in unfinished[:4])
        offer = _("Unfinished: {names}").format(names=names) if names else None
        self.state.caution(offer or self.workspace.project.why_read_only)
        self._offer.setVisible(bool(unfinished))

    def _entry_item(self, entry: Entry) -> QTreeWidgetItem:
        workspace = self.workspace
        (brief, full) = _describe(entry)
        is_hidden = entry.content == EMBEDDING and workspace.trainings.watched
        is_in_view = entry == workspace.entry(entry.content) and not is_hidden
        brief = _("not saved") if entry.id in workspace.project.unsaved else brief
        return _item(entry.id, entry.name, brief, full, is_in_view)

    def _run_item(self, run: Run) -> QTreeWidgetItem:
        trainings = self.workspace.trainings
        state = _("Training") if run.job is trainings.queue.current else _("Waiting")
        return _item(run.request.id, run.request.name, state, state, run is trainings.watched)

    def _run(self, key: str | None) -> Run | None:
        return next((run for run in self.workspace.trainings.runs if run.request.id == key), None)

    def _open(self, item: QTreeWidgetItem) -> None:
        self.notice.dismiss()
        workspace = self.workspace
        key = item.data(0, _ID)
        if run := self._run(key):
            workspace.trainings.watch(run)
        elif entry := workspace.project.entry(key):
            self._scrolled_to = entry.id
            is_elsewhere = entry.content not in (CORPUS, self.favoured)
            bring = partial(workspace.brought.emit, entry.content) if is_elsewhere else None
            workspace.open_entry(entry, bring)

    def _with_current(self, action: Callable[[Entry], object]) -> None:
        item = self.tree.currentItem()
        if entry := self.workspace.project.entry(item.data(0, _ID) if item else None):
            action(entry)

    def _show_menu(self, position: QPoint) -> None:
        item = self.tree.itemAt(position) or self.tree.currentItem()
        self.menu_for(item.data(0, _ID) if item else None).popup(self.tree.mapToGlobal(position))


def _describe(entry: Entry) -> tuple[str, str]:
    """In brief, and in full."""
    sizes = {name: entry.summary.get(name, 0) for name in ("tokens", "words", "dim", "parameters")}
    brief, full = {
        CORPUS: (short_number(sizes["tokens"]), _("{tokens:,} tokens, {words:,} words")),
        EMBEDDING: (f"{sizes['dim']}d", _("{words:,} words, {dim} dimensions")),
        NETWORK: (short_number(sizes["parameters"]), _("{parameters:,} parameters")),
    }.get(entry.content, ("", ""))
    return brief, full.format(**sizes)


def _item(key: str, name: str, brief: str, full: str, is_in_view: bool) -> QTreeWidgetItem:
    item = QTreeWidgetItem([f"  {name}", brief])
    item.setData(0, _ID, key)
    item.setToolTip(0, tooltip(f"{name}\n{full}"))
    item.setForeground(1, QColor(colours().muted))
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    font = item.font(0)
    font.setBold(is_in_view)
    item.setFont(0, font)
    if is_in_view:
        item.setForeground(0, QColor(colours().accent))
    return item
