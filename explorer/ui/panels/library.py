"""The project's corpora and models."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from explorer.model.project.project import CORPUS, EMBEDDING, Entry
from explorer.model.translation import _
from explorer.ui.panel import Panel
from explorer.ui.theme import colours
from explorer.ui.widgets.basics import column, short_number, tooltip
from explorer.ui.workspace import Workspace

_ID = Qt.ItemDataRole.UserRole
_RUN = "run"


class LibraryPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("library", _("Library"), workspace, parent)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName(_("Library"))
        self.tree.setColumnCount(2)
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(0)
        self.tree.setItemsExpandable(False)
        self.tree.setMinimumHeight(50)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.itemClicked.connect(self._open)
        self.tree.itemActivated.connect(self._open)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.set_pages(column(self.tree), _("Your corpora and models will be kept here."))
        workspace.jobs.started.connect(self.notice.dismiss)
        # Queued, since a click must not delete the item that it is still being delivered to.
        workspace.library_changed.connect(self.invalidate, Qt.ConnectionType.QueuedConnection)

    def refresh(self) -> None:
        workspace, run = self.workspace, self.workspace.run
        watching = run is not None and run.is_in_view
        in_view = (workspace.corpus_entry, None if watching else workspace.model_entry)
        scrolled_to = self.tree.verticalScrollBar().value()
        self.tree.clear()
        for content, title in ((CORPUS, _("Corpora")), (EMBEDDING, _("Models"))):
            group = QTreeWidgetItem([title])
            group.setForeground(0, QColor(colours().muted))
            for entry in workspace.project.entries:
                if entry.content == content:
                    group.addChild(_item(entry.id, entry.name, *_describe(entry), entry in in_view))
            if run and content == EMBEDDING:
                group.addChild(_item(_RUN, run.name, "…", _("In training"), watching))
            if group.childCount():
                self.tree.addTopLevelItem(group)
        self.tree.expandAll()
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled_to)
        bold = [item for item in self._items() if item.font(0).bold()]
        if bold:
            self.tree.setCurrentItem(bold[-1])
        self.set_empty(not self.tree.topLevelItemCount())

    def _items(self) -> list[QTreeWidgetItem]:
        return self.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)

    def _open(self, item: QTreeWidgetItem) -> None:
        self.notice.dismiss()
        if item.data(0, _ID) == _RUN:
            self.workspace.view_run()
        elif entry := self.workspace.project.entry(item.data(0, _ID)):
            self.workspace.open_entry(entry)

    def _show_menu(self, position: QPoint) -> None:
        item = self.tree.itemAt(position)
        entry = self.workspace.project.entry(item.data(0, _ID)) if item else None
        if entry and entry.content == EMBEDDING:
            self.workspace.open_entry(entry)
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(_("Export Vectors…"), lambda: self.wants.emit("export"))
            menu.popup(self.tree.viewport().mapToGlobal(position))


def _describe(entry: Entry) -> tuple[str, str]:
    """In brief, and in full."""
    if entry.content == CORPUS:
        full = _("{tokens:,} tokens, {words:,} words")
        return short_number(entry.summary["tokens"]), full.format(**entry.summary)
    full = _("{words:,} words, {dim} dimensions")
    return f"{entry.summary['dim']}d", full.format(**entry.summary)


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
