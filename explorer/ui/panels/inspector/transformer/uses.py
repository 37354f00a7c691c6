"""What a pretrained model can do for the text in view, and for the corpus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout

from explorer.model.analyses.networks.writing import UsesAnalysis
from explorer.model.base.language import _
from explorer.model.project.entries import CORPUS
from explorer.model.results.result import Result
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.panels.inspector.writer import Writer
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, row


class UsesTab(TraceTab[UsesAnalysis]):
    """What a pretrained model writes or fills in, and the commands that use it on a corpus."""

    def __init__(
        self, workspace: Workspace, trigger: Callable[[str], object], typed: Callable[[], str]
    ) -> None:
        super().__init__(UsesAnalysis(), workspace)
        self.summary = label(role="muted", wrap=True)
        self.writer = Writer(self, typed)
        self.filled = label(role="heading", wrap=True)
        self.corpus = label(role="heading", wrap=True)
        uses = {
            "meanings": (
                _("One Word, Many Meanings"),
                _("Every occurrence of a word as a point on the map, grouped into senses."),
            ),
            "embed": (
                _("Vectors for the Words"),
                _("One vector for each of the corpus's words, to explore like any others."),
            ),
            "embed_documents": (
                _("Map the Documents by Meaning"),
                _("Each document as a point, placed by what the model makes of it."),
            ),
        }
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        self.buttons = {}
        for at, (name, (title, about)) in enumerate(uses.items()):
            self.buttons[name] = button(title, partial(trigger, name))
            grid.addWidget(self.buttons[name], at, 0)
            grid.addWidget(label(about, "muted", wrap=True), at, 1)
        self._uses = boxed(grid)
        self.open_button = button(_("Open a file…"), partial(trigger, "open"))
        heading = row(self.corpus, self.open_button, grow=self.corpus)
        rest = column(self.writer, self.filled, heading, self._uses, STRETCH)
        rest.setStretch(0, 9)
        self.set_content(self.summary, rest, grow=rest)
        self.display(summary=self.summary)
        self.display_if_present(filled=self.filled)
        workspace.corpus_changed.connect(self.invalidate)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        self.writer.setVisible(result is not None and "filled" not in result.parts)
        corpus = self.workspace.entry(CORPUS)
        heading = _("With {corpus}").format(corpus=corpus.name) if corpus else ""
        self.corpus.setText(heading or _("Open some text, or choose a sample."))
        self._uses.setVisible(corpus is not None)
        self.open_button.setVisible(corpus is None)
