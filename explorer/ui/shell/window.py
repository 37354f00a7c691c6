"""The main window: the workbench with its menus and lessons, joined up, opened and closed."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QSize, Qt, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from explorer.model.base.language import _
from explorer.model.base.paths import class_files
from explorer.model.base.progress import REPORT_SECONDS, Progress, Work
from explorer.model.project.demos import own_demos
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry
from explorer.ui.files.class_files import add_class_file
from explorer.ui.files.demos import open_demos
from explorer.ui.shell.actions import build_menus, enable_commands
from explorer.ui.shell.lessons.commands import LessonCommands
from explorer.ui.shell.lessons.stage import WindowStage
from explorer.ui.shell.presets import PRESETS
from explorer.ui.shell.reporting import Reporting
from explorer.ui.shell.workbench import Workbench
from explorer.ui.state.jobs import Job, JobQueue, slow_lanes
from explorer.ui.widgets.forms.dialogs import confirm

_MESSAGE_MILLISECONDS = 8000
_MOST_SECONDS_FOR_THE_MAP = 8
_FIRST_SIZE = QSize(1440, 860)
_HOMES = {CORPUS: "corpus", EMBEDDING: "map", NETWORK: "inspector", EXPERIMENT: "experiments"}


class MainWindow(Workbench):
    def __init__(self) -> None:
        super().__init__()
        self.player = WindowStage(self)
        self.reporting = Reporting(self, self.player)
        self.lesson_commands = LessonCommands(self)
        self.lessons.use_stage(self.player)
        self.commands = build_menus(self, self.reporting, self.lesson_commands)
        self._connect()
        self._restore()

    def open_last_project(self, deleted: Sequence[Entry] = ()) -> None:
        last = Path(self.preferences.text("project"))
        self.projects.open_last(last, tuple(self.preferences.texts("in_view")), deleted)

    def welcome(self) -> None:
        """Open on an atlas, and add the other demos and a text while it is being looked at."""
        is_english = self.appearance.language == "en"
        has_demos = bool(self.workspace.project.entries)
        self.layouts.switch("embeddings")
        self.layouts.add("welcome")
        atlas = ["english" if is_english else "chinese"]
        open_demos(self.workspace, atlas, replaces=True, then=self.query.ask_an_example)
        self._hold_jobs_until_the_map_is_drawn()
        # After a change of language, the other language's demos may be in view.
        open_demos(self.workspace, own_demos(), replaces=has_demos)
        self.workspace.open_sample("sotu" if is_english else "hsk")
        for path in class_files():
            add_class_file(self.workspace, path, lambda _entry: None)

    def _hold_jobs_until_the_map_is_drawn(self) -> None:
        """Hold back the job queue until the map is drawn.

        Reading a text at the same time would take the GIL, and make the map three times as slow.
        """
        is_over = threading.Event()
        for signal in (self.map.drawn, self.layouts.switched, self.workspace.failed):
            signal.connect(lambda *_details: is_over.set(), Qt.ConnectionType.SingleShotConnection)
        title = _("Drawing the map")

        def wait() -> Work[None]:
            for _turn in range(round(_MOST_SECONDS_FOR_THE_MAP / REPORT_SECONDS)):
                if is_over.wait(REPORT_SECONDS):
                    return
                yield Progress(title)

        self.workspace.jobs.submit(Job(wait, title=title))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()
            self.opener.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        workspace = self.workspace
        queue = self.workspace.busy_queue
        question = _("“{job}” is still running. Cancel it, and quit?")
        yes = _("Cancel it and quit")
        if self.is_reopening:
            question = _("“{job}” is still running. Cancel it, and change the language?")
            yes = _("Cancel it and change")
        can_resume = any(run.request.settings for run in workspace.trainings.runs)
        if can_resume and not workspace.project.why_read_only:
            question += " " + _("The next start will offer to resume the trainings.")
        job = queue and not (self.is_reopening and self.is_untouched) and queue.current
        if (
            job and not confirm(self, question.format(job=job.title), yes)
        ) or not self.projects.may_leave():
            event.ignore()
            return
        self.player.stop()
        if self.presentation.is_on:
            self.presentation.toggle()
        self.projects.leaving.emit()
        workspace.chores.finish()
        self.preferences.setValue("in_view", list(workspace.ids_in_view))
        for jobs in self.findChildren(JobQueue):
            jobs.shut_down()
        workspace.project.close()
        self.layouts.remember()
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        event.accept()

    def _connect(self) -> None:
        workspace = self.workspace
        for panel in self.panels.values():
            panel.wants.connect(self._do)
            panel.menu_wanted.connect(self.exports.offer)
            self.appearance.changed.connect(panel.invalidate)
        workspace.failed.connect(self._show_error)
        workspace.announced.connect(
            lambda text: self.status.showMessage(text, _MESSAGE_MILLISECONDS)
        )
        workspace.brought.connect(self._show_what_was_brought)
        self.projects.opened.connect(self._note_project)
        self.projects.opened.connect(self.places.resume)
        self.projects.opened.connect(self._show_what_needs_attention)
        self.projects.leaving.connect(self.places.keep)
        self.projects.erasing.connect(self.places.forget_questions)
        for signal in (
            workspace.library_changed,
            workspace.jobs.changed,
            workspace.trainings.queue.changed,
            slow_lanes.changed,
        ):
            signal.connect(self._enable_commands)
        workspace.selection.quoted.connect(self._show_quotations)
        workspace.trainings.finished.connect(self._show_a_first_answer)
        workspace.trainings.live.changed.connect(self._make_room_for_a_training)
        self.map.controls.scores.clicked.connect(self.score_the_axis)
        self.counts.slices.test_wanted.connect(self.study.compare.test_word)
        self.counts.slices.test_wanted.connect(lambda: self.layouts.show("compare-vectors"))
        self.library.again.connect(self._train_again)
        self.library.export_wanted.connect(self.exports.choose_model)
        self.library.view_wanted.connect(self.places.open_view)
        self.opener.reading.connect(self._show_the_reading)
        self.opener.lesson_chosen.connect(lambda: self.layouts.add("lessons"))
        self.opener.lesson_chosen.connect(self.lessons.open_file)
        self.commands["lessons"].triggered.connect(self._return_to_the_lesson)
        self.opener.answers_chosen.connect(self.lesson_commands.mark)
        self.projects.leaving.connect(self.lessons.keep_what_is_typed)
        self.projects.pack_opened.connect(self.lesson_commands.open_the_projects_own)
        self.presentation.toggled.connect(self._presenting)
        self.lessons.rewritten.connect(self.layouts.docks.fit, Qt.ConnectionType.QueuedConnection)
        self.layouts.switched.connect(self._layout_switched)
        self.layouts.changed.connect(self._follow_the_layout)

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

    @Slot()
    def _enable_commands(self) -> None:
        enable_commands(self)

    def _do(self, name: str) -> None:
        ways = {"learn": self.learn, "explore": self.explore}
        ways.get(name, lambda: self.commands[name].trigger())()

    def _show_what_was_brought(self, content: str) -> None:
        if content == NETWORK and self.documents.is_in_view and self.workspace.pretrained:
            self.map_by_meaning()
        else:
            self.layouts.reveal(_HOMES[content])

    def _show_the_reading(self) -> None:
        """Show the text that is being read, unless it was opened for the Documents layout."""
        if not self.documents.is_in_view:
            self.layouts.reveal("corpus")

    def _return_to_the_lesson(self) -> None:
        """Set the step's scene again, if the student has wandered off from it."""
        if not self.layouts.is_focused:
            self.lessons.steps.show_again()

    def _show_quotations(self) -> None:
        if not self.player.is_playing:  # a lesson's click on a cell is about the cell
            self.layouts.add("concordance")

    def _show_a_first_answer(self, content: str) -> None:
        if content == EMBEDDING and not self.layouts.is_focused:
            self.query.ask_an_example()

    def _make_room_for_a_training(self) -> None:
        if self.workspace.trainings.live.request and self.layouts.main is self.experiments:
            self.layouts.add("inspector")

    def _follow_the_layout(self) -> None:
        self.inspector.what_if.setChecked("what-if" in self.layouts.in_front)
        self.step.show_equations(self.inspector.is_stepping)

    def _layout_switched(self, name: str) -> None:
        self.commands[f"layout_{name}"].setChecked(True)
        self.library.favour(PRESETS[name].content)
        if PRESETS[name].content != EMBEDDING:
            self.query.withdraw_the_example()

    def _presenting(self, is_on: bool) -> None:
        self.commands["present"].setIconText(_("Leave (Esc)") if is_on else _("Presentation"))

    def _show_error(self, panel: str, message: str) -> None:
        self.layouts.reveal(panel)
        self.panels[panel].notice.say(message)

    def _train_again(self, entry: Entry, model: Any) -> None:
        """Fill in the training form from a model, so that a setting can be changed first."""
        panel = self.network_training if entry.content == NETWORK else self.training
        self.layouts.reveal(panel.objectName())
        if corpus := self.workspace.project.entry(entry.corpus):
            self.workspace.open_entry(corpus)
        panel.set_up(model.kind, model.record.asked)
        panel.settings.unfold()
        self.network_training.start_from(entry.vectors or "")
        panel.train_button.setFocus()
        if model.record.corpus_hash and not corpus:
            message = _(
                "Its text, {corpus}, is not in this project. Training will use the text in view."
            )
            panel.notice.caution(message.format(corpus=model.record.corpus_name))

    def _show_what_needs_attention(self) -> None:
        project = self.workspace.project
        if project.problems or project.why_read_only or self.workspace.trainings.unfinished:
            self.layouts.add("library")

    def _note_project(self) -> None:
        project = self.workspace.project
        state = f" ({_('read-only')})" if project.why_read_only else ""
        self.setWindowTitle(f"{self.projects.name}{state} – Wordscope")
        self.preferences.setValue("project", str(project.folder))


def _local_paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
