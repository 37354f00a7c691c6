"""The first screen's few words about the atlas, and its three ways on."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.ui.panel import Panel
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, label
from explorer.ui.widgets.diagrams.formula import marked_up


class WelcomePanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("welcome", _("Start here"), workspace, parent)
        about = _(
            "**Each dot is a word** from Wikipedia, and words that are used alike lie close "
            "together. Click any dot to see its nearest words, as below."
        )
        text = label(marked_up(about), "lesson", wrap=True)
        text.setTextFormat(Qt.TextFormat.RichText)
        ways = {
            "learn": _("Learn, step by step"),
            "explore": _("Explore this map"),
            "open": _("Open my own text…"),
        }
        self.ways = {
            name: button(title, partial(self.wants.emit, name), "primary")
            for name, title in ways.items()
        }
        self.set_body(column(text, *self.ways.values(), STRETCH), "")
        self.set_empty(False)
