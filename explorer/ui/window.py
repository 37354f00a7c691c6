"""The main window: it holds the panels and the workspace, and joins them up."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow

from explorer.model.embedding.queries import analogy_terms
from explorer.model.paths import RESOURCES
from explorer.model.progress import uninterruptible
from explorer.model.project.demos import DEMOS
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry
from explorer.model.project.project import Project
from explorer.model.translation import _
from explorer.ui.actions import build_menus, enable_commands
from explorer.ui.appearance import Appearance
from explorer.ui.demos import open_demos
from explorer.ui.dialogs import confirm
from explorer.ui.exports import Exports
from explorer.ui.help import Help
from explorer.ui.jobs import JobQueue
from explorer.ui.layouts import PRESETS, Layouts
from explorer.ui.lesson_player import LessonPlayer
from explorer.ui.opening import Opener
from explorer.ui.panel import Panel
from explorer.ui.panels.concordance import ConcordancePanel
from explorer.ui.panels.corpus.panel import CorpusPanel
from explorer.ui.panels.counts.panel import CountsPanel
from explorer.ui.panels.experiments import ExperimentsPanel
from explorer.ui.panels.inside.panel import InsidePanel
from explorer.ui.panels.inspector.panel import InspectorPanel
from explorer.ui.panels.lessons import LessonsPanel
from explorer.ui.panels.library import LibraryPanel
from explorer.ui.panels.map.panel import MapPanel
from explorer.ui.panels.query.panel import QueryPanel
from explorer.ui.panels.step import StepPanel
from explorer.ui.panels.study.panel import StudyPanel
from explorer.ui.panels.training.networks import NetworkTrainingPanel
from explorer.ui.panels.training.vectors import TrainingPanel
from explorer.ui.panels.vocabulary import VocabularyPanel
from explorer.ui.preferences import Preferences
from explorer.ui.projects import Projects, default_project_folder
from explorer.ui.status_bar import StatusBar
from explorer.ui.workspace import Workspace

_MESSAGE_MILLISECONDS = 8000
_FIRST_SIZE = QSize(1440, 860)
_HOMES = {CORPUS: "corpus", EMBEDDING: "map", NETWORK: "inspector", EXPERIMENT: "experiments"}


class MainWindow(QMainWindow):
    reopen_wanted = Signal()  # it has closed, so that another can be built in a new language

    def __init__(self) -> None:
        super().__init__()
        preferences = self.preferences = Preferences(self)
        self.appearance = Appearance(preferences, self)
        self.is_first_start = not (
            preferences.contains("project") or default_project_folder().exists()
        )
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "wordscope.svg")))
        self.setAcceptDrops(True)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setContentsMargins(6, 0, 6, 0)
        workspace = self.workspace = Workspace(Project(default_project_folder()), self)
        self.projects = Projects(workspace, self)
        self.opener = Opener(workspace, self.projects, preferences, self)
        self.exports = Exports(workspace, preferences, self)
        self.library = LibraryPanel(workspace, self.projects, self)
        self.corpus = CorpusPanel(workspace, self)
        self.vocabulary = VocabularyPanel(workspace, self)
        self.counts = CountsPanel(workspace, self)
        self.training = TrainingPanel(workspace, self)
        self.map = MapPanel(workspace, self)
        self.query = QueryPanel(workspace, self)
        self.inside = InsidePanel(workspace, self)
        self.study = StudyPanel(workspace, self)
        self.concordance = ConcordancePanel(workspace, self)
        self.network_training = NetworkTrainingPanel(workspace, self)
        self.inspector = InspectorPanel(workspace, self)
        self.step = StepPanel(workspace, self)
        self.experiments = ExperimentsPanel(workspace, self)
        self.lessons = LessonsPanel(workspace, self)
        self.panels = {panel.objectName(): panel for panel in self.findChildren(Panel)}
        self.layouts = Layouts(self, self.panels, preferences)
        self.player = LessonPlayer(self)
        self.status = StatusBar(workspace.jobs, workspace.trainings.queue, self)
        self.setStatusBar(self.status)
        self.commands = build_menus(self)
        self._connect()
        self._restore()

    def open_last_project(self) -> None:
        last = Path(self.preferences.text("project"))
        self.projects.open_last(last, tuple(self.preferences.texts("in_view")))

    def welcome(self) -> None:
        """The first start opens on something to look at."""
        self.layouts.switch("embeddings")
        self.layouts.add("lessons")
        self.workspace.selection.pick_terms(analogy_terms("man", "king", "woman"))
        open_demos(self.workspace, DEMOS)
        self.workspace.open_sample("sotu" if self.appearance.language == "en" else "hsk")

    def train(self, networks: bool | None = None) -> None:
        """Unless told, with whichever Training panel is in view."""
        is_networks = self.network_training.isVisible() if networks is None else networks
        panel = self.network_training if is_networks else self.training
        self.layouts.reveal(panel.objectName())
        panel.train()

    def map_network(self) -> None:
        network, entry = self.workspace.network, self.workspace.entry(NETWORK)
        if network and entry:
            name = _("Input vectors of {network}").format(network=entry.name)
            self.workspace.bring(
                partial(uninterruptible, network.input_vectors, _("Reading")), name
            )

    def find_word(self) -> None:
        boxes = (self.vocabulary.search, self.concordance.box, self.inspector.text)
        box = next((each for each in boxes if each.isVisible()), self.query.box)
        if box is self.query.box:
            self.layouts.reveal("query")
        box.setFocus()
        box.selectAll()

    def show_help(self, system: bool = False) -> None:
        (self.findChild(Help) or Help(self)).open_at(system)

    def set_language(self, code: str) -> None:
        before = self.preferences.text("language", "system")
        QApplication.setQuitOnLastWindowClosed(False)
        if code != before and self.close():
            self.preferences.setValue("language", code)
            self.preferences.sync()
            self.reopen_wanted.emit()
        else:
            self.commands[f"language_{before}"].setChecked(True)
        QApplication.setQuitOnLastWindowClosed(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()
            self.opener.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        workspace, queue = self.workspace, self.workspace.busy_queue
        question = _("“{job}” is still running. Cancel it, and quit?")
        if any(run.order.settings for run in workspace.trainings.runs):
            question += " " + _("The next start will offer to resume the trainings.")
        job, yes = queue and queue.current, _("Cancel it and quit")
        if (
            job and not confirm(self, question.format(job=job.title), yes)
        ) or not self.projects.may_leave():
            event.ignore()
            return
        self.player.play({})
        workspace.chores.finish()
        self.preferences.setValue("in_view", list(workspace.ids_in_view))
        for each in self.findChildren(JobQueue):
            each.shut_down()
        workspace.project.close()
        self.layouts.remember()
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        event.accept()

    def _connect(self) -> None:
        workspace = self.workspace
        for panel in self.panels.values():
            panel.wants.connect(lambda name: self.commands[name].trigger())
            panel.menu_wanted.connect(self.exports.offer)
            self.appearance.changed.connect(panel.invalidate)
        workspace.failed.connect(self._show_error)
        workspace.announced.connect(
            lambda text: self.status.showMessage(text, _MESSAGE_MILLISECONDS)
        )
        workspace.brought.connect(lambda content: self.layouts.reveal(_HOMES[content]))
        self.projects.opened.connect(self._note_project)
        for signal in (
            workspace.library_changed,
            workspace.jobs.changed,
            workspace.trainings.queue.changed,
        ):
            signal.connect(partial(enable_commands, self))
        workspace.selection.quoted.connect(lambda: self.layouts.add("concordance"))
        self.library.again.connect(self._train_again)
        self.opener.reading.connect(partial(self.layouts.reveal, "corpus"))
        self.opener.lesson_chosen.connect(lambda: self.layouts.add("lessons"))
        self.opener.lesson_chosen.connect(self.lessons.open_file)
        self.lessons.stepped.connect(self.player.play)
        self.player.is_busy_changed.connect(self.lessons.show_waiting)
        self.layouts.switched.connect(self._layout_switched)

    def _restore(self) -> None:
        preferences = self.preferences
        if not self.restoreGeometry(preferences.blob("geometry")):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
            if self.size() != _FIRST_SIZE:  # with its frame, it would not fit the screen
                self.setWindowState(Qt.WindowState.WindowMaximized)
        for group in ("theme", "language"):
            fallback = self.commands[f"{group}_system"]
            self.commands.get(f"{group}_{preferences.text(group)}", fallback).setChecked(True)
        layout = preferences.text("layout")
        self.layouts.switch(layout if layout in PRESETS else "text")
        enable_commands(self)

    def _layout_switched(self, name: str) -> None:
        self.commands[f"layout_{name}"].setChecked(True)
        self.library.favour(PRESETS[name].content)

    def _show_error(self, panel: str, message: str) -> None:
        self.layouts.reveal(panel)
        self.panels[panel].notice.say(message)

    def _train_again(self, entry: Entry, model: Any) -> None:
        """It fills in the form, so that a setting can be changed first."""
        panel = self.network_training if entry.content == NETWORK else self.training
        self.layouts.reveal(panel.objectName())
        panel.set_up(model.kind, model.record.settings)
        self.network_training.start_from(entry.vectors or "")
        panel.train_button.setFocus()
        if model.record.corpus_hash and not self.workspace.project.entry(entry.corpus):
            message = _(
                "Its text, {corpus}, is not in this project. Training will use the text in view."
            )
            panel.notice.caution(message.format(corpus=model.record.corpus_name))

    def _note_project(self) -> None:
        project = self.workspace.project
        self.setWindowTitle(f"{project.folder.name} – Wordscope")
        self.preferences.setValue("project", str(project.folder))


def _local_paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
