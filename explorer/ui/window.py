"""The main window: it holds the panels and the workspace, and joins them up."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox

from explorer import __version__
from explorer.model.paths import RESOURCES
from explorer.model.project.project import Project
from explorer.model.project.recognise import Kind
from explorer.model.translation import _
from explorer.ui.actions import build_menus
from explorer.ui.jobs import JobQueue
from explorer.ui.layouts import PRESETS, Layouts
from explorer.ui.opening import Opener, default_project_folder
from explorer.ui.panel import Panel
from explorer.ui.panels.concordance import ConcordancePanel
from explorer.ui.panels.corpus.panel import CorpusPanel
from explorer.ui.panels.counts.panel import CountsPanel
from explorer.ui.panels.inside.panel import InsidePanel
from explorer.ui.panels.library import LibraryPanel
from explorer.ui.panels.map import MapPanel
from explorer.ui.panels.query import QueryPanel
from explorer.ui.panels.training import TrainingPanel
from explorer.ui.panels.vocabulary import VocabularyPanel
from explorer.ui.preferences import Preferences
from explorer.ui.status_bar import StatusBar
from explorer.ui.theme import apply_theme
from explorer.ui.workspace import Workspace

_MESSAGE_MILLISECONDS = 8000
_FIRST_SIZE = QSize(1440, 860)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences(self)
        apply_theme(self.preferences.text("theme", "system"))
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "wordscope.svg")))
        self.setAcceptDrops(True)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setContentsMargins(6, 0, 6, 0)
        workspace = self.workspace = Workspace(Project(default_project_folder()), self)
        self.library = LibraryPanel(workspace, self)
        self.corpus = CorpusPanel(workspace, self)
        self.vocabulary = VocabularyPanel(workspace, self)
        self.counts = CountsPanel(workspace, self)
        self.concordance = ConcordancePanel(workspace, self)
        self.training = TrainingPanel(workspace, self)
        self.map = MapPanel(workspace, self)
        self.query = QueryPanel(workspace, self)
        self.inside = InsidePanel(workspace, self)
        self.panels = {panel.objectName(): panel for panel in self.findChildren(Panel)}
        self.layouts = Layouts(self, self.panels, self.preferences)
        self.opener = Opener(workspace, self.preferences, self)
        self.status = StatusBar(workspace.jobs, self)
        self.setStatusBar(self.status)
        self.recent_menu = QMenu(_("Open &Recent"), self)
        self.commands = build_menus(self)
        self._build_toolbar()
        self._connect()
        self._restore()

    def train(self) -> None:
        self.layouts.reveal("training")
        self.training.train()

    def find_word(self) -> None:
        boxes = (self.vocabulary.search, self.concordance.box)
        box = next((each for each in boxes if each.isVisible()), self.query.box)
        if box is self.query.box:
            self.layouts.reveal("query")
        box.setFocus()
        box.selectAll()

    def set_theme(self, choice: str) -> None:
        self.preferences.setValue("theme", choice)
        apply_theme(choice)
        for panel in self.panels.values():
            panel.invalidate()

    def about(self) -> None:
        text = _(
            "Wordscope {version}\n\nFrom your own text to how machines represent it.\n"
            "It never uses the network.\n\nThis project is kept in\n{folder}"
        ).format(version=__version__, folder=self.workspace.project.folder)
        QMessageBox.about(self, _("About Wordscope"), text)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()
            self.opener.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        job = self.workspace.jobs.current
        if job and not self._may_cancel(job.title):
            event.ignore()
            return
        for queue in self.findChildren(JobQueue):
            queue.shut_down()
        self.layouts.remember()
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        event.accept()

    def _may_cancel(self, title: str) -> bool:
        buttons = QMessageBox.StandardButton
        question = _("“{job}” is still running. Cancel it, and quit?").format(job=title)
        box = QMessageBox(QMessageBox.Icon.Question, _("Quit Wordscope"), question, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setStandardButtons(buttons.Yes | buttons.No)
        box.setDefaultButton(buttons.No)
        box.button(buttons.Yes).setText(_("Cancel it and quit"))
        box.button(buttons.No).setText(_("Keep working"))
        return box.exec() == buttons.Yes

    def _build_toolbar(self) -> None:
        bar = self.addToolBar(_("Layouts"))
        bar.setObjectName("toolbar")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.addActions([self.commands[f"layout_{name}"] for name in PRESETS])
        bar.addSeparator()
        bar.addActions([self.commands[name] for name in ("open", "open_folder", "export")])

    def _connect(self) -> None:
        workspace = self.workspace
        for panel in self.panels.values():
            panel.wants.connect(lambda name: self.commands[name].trigger())
        workspace.reading_failed.connect(partial(self._show_error, self.corpus))
        workspace.training_failed.connect(partial(self._show_error, self.training))
        workspace.library_failed.connect(partial(self._show_error, self.library))
        workspace.announced.connect(
            lambda text: self.status.showMessage(text, _MESSAGE_MILLISECONDS)
        )
        workspace.library_changed.connect(self._note_project)
        workspace.library_changed.connect(self._enable_commands)
        workspace.jobs.changed.connect(self._enable_commands)
        workspace.selection.quoted.connect(lambda: self.layouts.add("concordance"))
        self.opener.opened.connect(self._show_opened)
        self.layouts.switched.connect(lambda name: self.commands[f"layout_{name}"].setChecked(True))
        self.recent_menu.aboutToShow.connect(self._fill_recent_menu)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def _restore(self) -> None:
        preferences = self.preferences
        if not self.restoreGeometry(preferences.blob("geometry")):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
            if self.size() != _FIRST_SIZE:  # with its frame, it would not fit the screen
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.commands[f"theme_{preferences.text('theme', 'system')}"].setChecked(True)
        layout = preferences.text("layout")
        self.layouts.switch(layout if layout in PRESETS else "text")
        folder = Path(preferences.text("project") or default_project_folder())
        self.opener.open_project(folder, tuple(preferences.texts("in_view")))
        self._enable_commands()

    def _follow_system_theme(self) -> None:
        self.set_theme(self.preferences.text("theme", "system"))

    def _show_error(self, panel: Panel, message: str) -> None:
        self.layouts.reveal(panel.objectName())
        panel.notice.say(message)

    def _show_opened(self, kind: Kind) -> None:
        if kind is not Kind.PROJECT:
            self.layouts.reveal("corpus" if kind is Kind.TEXT else "map")

    def _note_project(self) -> None:
        workspace = self.workspace
        self.setWindowTitle(f"{workspace.project.folder.name} – Wordscope")
        in_view = [entry.id for entry in (workspace.corpus_entry, workspace.model_entry) if entry]
        self.preferences.setValue("project", str(workspace.project.folder))
        self.preferences.setValue("in_view", in_view)

    def _enable_commands(self) -> None:
        workspace, job = self.workspace, self.workspace.jobs.current
        is_watching_run = workspace.run is not None and workspace.run.is_in_view
        for name, is_enabled in (
            ("train", workspace.corpus is not None and workspace.run is None),
            ("export", workspace.model is not None and not is_watching_run),
            ("pause", job is not None),
            ("stop", job is not None and job.stop is not None),
            ("cancel", job is not None),
        ):
            self.commands[name].setEnabled(is_enabled)

    def _fill_recent_menu(self) -> None:
        self.recent_menu.clear()
        for path in self.preferences.recent:
            self.recent_menu.addAction(
                str(path).replace("&", "&&"), partial(self.opener.open_paths, [path])
            )
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction(_("Nothing yet")).setEnabled(False)


def _local_paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
