"""What a published model can do for the text in view, and for the corpus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout

from explorer.model.base.language import _
from explorer.model.networks.analysis.results import result_rows
from explorer.model.networks.inference import with_blanks_filled
from explorer.model.networks.network import MASKED_LM, Network
from explorer.model.project.entries import CORPUS
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.panels.inspector.writer import Writer
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, label


class UsesTab(InspectorTab):
    def __init__(self, workspace: Workspace, trigger: Callable[[str], object]) -> None:
        super().__init__(_("Use it"), workspace)
        self.summary = label(role="muted", wrap=True)
        self.writer = Writer(self)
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
        rest = column(self.writer, self.filled, self.corpus, grid, STRETCH)
        rest.setStretch(0, 9)
        self.set_content(self.summary, rest, grow=rest)
        self.writer.hide()
        self.keep(temperature=self.writer.temperature)
        workspace.corpus_changed.connect(self.invalidate)

    def suits(self, network: Network) -> bool:
        return network.is_pretrained

    def refresh(self) -> None:
        network = self.workspace.network
        if network is None or not self.suits(network):
            return
        if self.is_new(network):
            self.lane.forget()
            self.writer.text.clear()
        self.summary.setText("  ·  ".join(map(" ".join, result_rows(network))))
        unchanged = _("Here the model is as it was published, without the changes of What if.")
        self.notice.caution(unchanged if self.inspection.changes else "")
        self.writer.setVisible(network.is_causal_lm)
        self.filled.setVisible(not network.is_causal_lm)
        self.filled.setText(self._with_blanks_filled(network))
        corpus = self.workspace.entry(CORPUS)
        heading = _("With {corpus}").format(corpus=corpus.name) if corpus else ""
        self.corpus.setText(heading or _("Open some text, or choose a sample."))
        for each in self.buttons.values():
            each.setEnabled(corpus is not None)

    def _with_blanks_filled(self, network: Network) -> str:
        trace = self.inspection.original
        if network.kind != MASKED_LM:
            return _("This model predicts nothing: it only gives vectors.")
        if trace and trace.network is network and network.source.blank in trace.source.ids:
            hint = _("Each ___ is filled with one token, which in Chinese is one character.")
            return with_blanks_filled(trace, self.inspection.text[:2000]) + f"\n{hint}"
        return _("This model fills blanks. Put ___ in the place of a token.")
