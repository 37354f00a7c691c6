"""The panels and the workspace in one window, for menus and lessons to act on."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow

from explorer.model.base.paths import RESOURCES
from explorer.model.maps.projection import Scope
from explorer.model.project.entries import NETWORK
from explorer.model.project.project import Project
from explorer.ui.files.archives import Archives
from explorer.ui.files.exports import Exports
from explorer.ui.files.opening import Opener
from explorer.ui.files.projects import Projects, default_project_folder
from explorer.ui.panel import Panel
from explorer.ui.panels.byte_pairs import BytePairPanel
from explorer.ui.panels.concordance import ConcordancePanel
from explorer.ui.panels.corpus.panel import CorpusPanel
from explorer.ui.panels.counts.panel import CountsPanel
from explorer.ui.panels.documents.panel import DocumentsPanel
from explorer.ui.panels.experiments import ExperimentsPanel
from explorer.ui.panels.inspector.panel import InspectorPanel
from explorer.ui.panels.lessons.panel import LessonsPanel
from explorer.ui.panels.library.panel import LibraryPanel
from explorer.ui.panels.map.panel import MapPanel
from explorer.ui.panels.query.panel import QueryPanel
from explorer.ui.panels.step import StepPanel
from explorer.ui.panels.study.panel import StudyPanel
from explorer.ui.panels.training.networks import NetworkTrainingPanel
from explorer.ui.panels.training.vectors import TrainingPanel
from explorer.ui.panels.update.panel import InsidePanel
from explorer.ui.panels.vocabulary import VocabularyPanel
from explorer.ui.panels.welcome import WelcomePanel
from explorer.ui.panels.what_if import WhatIfPanel
from explorer.ui.shell.appearance import Appearance
from explorer.ui.shell.help import Help
from explorer.ui.shell.layouts import Layouts
from explorer.ui.shell.places import Places
from explorer.ui.shell.presentation import Presentation
from explorer.ui.shell.status_bar import StatusBar
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.view import View
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.theme import unstyled


class Workbench(QMainWindow):
    # It has closed, so that another can be built in a new language, perhaps on its first screen.
    reopen_wanted = Signal(bool)
    is_reopening = False

    def __init__(self) -> None:
        super().__init__()
        preferences = self.preferences = Preferences(self)
        self.appearance = Appearance(preferences, self)
        self.is_first_start = not (
            preferences.contains("project") or default_project_folder().exists()
        )
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "wordscope.svg")))
        self.setAcceptDrops(True)
        self.setContentsMargins(6, 0, 6, 0)
        workspace = self.workspace = Workspace(Project(default_project_folder()), self)
        self.projects = Projects(workspace, preferences, self)
        self.opener = Opener(workspace, self.projects, preferences, self)
        self.exports = Exports(workspace, preferences, self)
        self.archives = Archives(workspace, self.projects, self.exports, self)
        with unstyled():
            self.library = LibraryPanel(workspace, self.projects, self)
            self.corpus = CorpusPanel(workspace, self)
            self.vocabulary = VocabularyPanel(workspace, self)
            self.byte_pairs = BytePairPanel(workspace, self)
            self.counts = CountsPanel(workspace, self)
            self.training = TrainingPanel(workspace, self)
            self.map = MapPanel(workspace, self)
            self.query = QueryPanel(workspace, self)
            self.inside = InsidePanel(workspace, self)
            self.study = StudyPanel(workspace, self)
            self.network_training = NetworkTrainingPanel(workspace, self)
            self.inspector = InspectorPanel(workspace, self)
            self.step = StepPanel(workspace, self)
            self.experiments = ExperimentsPanel(workspace, self)
            self.documents = DocumentsPanel(workspace, self)
            self.concordance = ConcordancePanel(workspace, self)
            self.what_if = WhatIfPanel(workspace, self)
            self.start_here = WelcomePanel(workspace, self)
            self.lessons = LessonsPanel(workspace, preferences, self)
            self.panels = {panel.objectName(): panel for panel in self.findChildren(Panel)}
            self.layouts = Layouts(self, self.panels, workspace, preferences)
            self.places = Places(workspace, self.layouts, self)
        self.presentation = Presentation(self, self.layouts, self.appearance, self.lessons)
        self.status = StatusBar(workspace.jobs, workspace.trainings.queue, self)
        self.setStatusBar(self.status)
        for panel in (self.training, self.network_training):
            self.status.cards_found.connect(panel.offer_cards)
        self.commands: dict[str, QAction] = {}

    @property
    def is_untouched(self) -> bool:
        """Whether it is still on its first screen, where any job only adds the demos."""
        return "welcome" in self.layouts.in_front and not self.workspace.trainings.runs

    @property
    def main_view(self) -> View:
        """The tab or panel in the middle of the window."""
        return self.places.views.get(self.layouts.main.view, self.layouts.main)

    def train(self, networks: bool | None = None) -> None:
        """Train a network or word vectors. By default, the current layout decides which."""
        is_networks = self.layouts.preset.content == NETWORK if networks is None else networks
        panel = self.network_training if is_networks else self.training
        self.layouts.reveal(panel.objectName())
        if not is_networks:
            self.layouts.add("map")
        panel.train()

    def go_to_layout(self, name: str) -> None:
        """Switch to a layout, with a question answered or a text ready to be typed over."""
        self.layouts.switch(name)
        if self.layouts.main is self.experiments:  # which has no tab to leave it by
            self.layouts.add("inspector")
        if self.query.is_in_view:
            self.query.ask_an_example()
        elif self.inspector.is_in_view:
            self.inspector.text.setFocus()
            self.inspector.text.selectAll()

    def toggle_training(self) -> None:
        self.layouts.toggle(self.layouts.preset.training or "training")

    def learn(self) -> None:
        self.layouts.add("lessons")
        self.lessons.steps.forward.setFocus()
        if self.lessons.steps.step < 0:
            self.lessons.start()

    def explore(self) -> None:
        self.layouts.close("welcome")
        self.find_word()

    def score_the_axis(self) -> None:
        self.study.axis.take_ends(self.map.controls.first_axis)
        self.layouts.show("axis")

    def focus_next_panel(self) -> None:
        """Move the keyboard's focus to the first control of the next panel that is shown."""
        panels = sorted(map(self.panels.__getitem__, self.layouts.in_front), key=_reading_order)
        widget = self.focusWidget() or self
        at = next((at for at, panel in enumerate(panels) if panel.isAncestorOf(widget)), -1)
        panels[(at + 1) % len(panels)].focus_first_control()

    def map_network(self) -> None:
        network = self.workspace.network
        entry = self.workspace.entry(NETWORK)
        if network and entry:
            self.workspace.map_network(entry, network)

    def map_occurrences(self) -> None:
        self.map.show_texts(Scope.OCCURRENCES)
        self.layouts.reveal("map")
        self.map.controls.word.setFocus()

    def map_by_meaning(self) -> None:
        """Show the Documents layout, with the documents read by the pretrained model in view."""
        if entry := self.workspace.entry(NETWORK):
            self.documents.read_by(entry.id)
            self.layouts.reveal("documents")

    def find_word(self) -> None:
        search = self.documents.similar.box
        if self.documents.is_in_view:
            self.layouts.show("similar")
        boxes = (search, self.concordance.box, self.vocabulary.search, self.inspector.text)
        box = next((field for field in boxes if field.isVisible()), self.query.box)
        if box is self.query.box:
            self.layouts.reveal("query")
        box.setFocus()
        box.selectAll()

    def show_help(self, system: bool = False) -> None:
        self._help().open_at(system)

    def check_computer(self) -> None:
        self.show_help(system=True)
        self._help().system.check()

    def _help(self) -> Help:
        return self.findChild(Help) or Help(self.workspace.trainings.queue, self)

    def set_language(self, code: str) -> None:
        before = self.preferences.text("language", "system")
        QApplication.setQuitOnLastWindowClosed(False)
        is_untouched = self.is_untouched
        if code != before and is_untouched:
            self.query.withdraw_the_example()
        self.is_reopening = True
        is_closed = code != before and self.close()
        self.is_reopening = False
        if is_closed:
            self.preferences.setValue("language", code)
            self.preferences.sync()
            self.reopen_wanted.emit(is_untouched)
        else:
            self.commands[f"language_{before}"].setChecked(True)
        QApplication.setQuitOnLastWindowClosed(True)


def _reading_order(panel: Panel) -> tuple[int, int]:
    return panel.x(), panel.y()
