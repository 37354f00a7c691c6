"""An equation with subscripts, into which numbers and the user's words are filled."""

import html

import regex
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from explorer.model.results.result import BOLD, SUBSCRIPT, Formula

_SUPERSCRIPT = regex.compile(r"\^(?|([\w.]+)|\(([^()]+)\))")
_MARKED = regex.compile(r"\*\*(.+?)\*\*|`(.+?)`|[<>&]")


def typeset(template: str, **values: object) -> str:
    """Return rich text in which x_t and h_[t−1] get subscripts, and *stars* make bold.

    The values are filled in as plain text.
    """
    text = SUBSCRIPT.sub(lambda found: f"<sub>{found[1] or found[2]}</sub>", html.escape(template))
    text = BOLD.sub(r"<b>\1</b>", _SUPERSCRIPT.sub(r"<sup>\1</sup>", text))
    filled = text.format(**{name: html.escape(str(value)) for name, value in values.items()})
    return filled.replace("\n", "<br>")


def marked_up(text: str) -> str:
    """Return prose as rich text: **two stars** make bold, and `a formula` gets subscripts."""

    def part(found: regex.Match[str]) -> str:
        if found[1]:
            return f"<b>{html.escape(found[1])}</b>"
        if found[2]:
            formula = found[2].replace("{", "{{").replace("}", "}}").replace(" ", "\u00a0")
            return f"<i>{typeset(formula)}</i>"
        return html.escape(found[0])

    return _MARKED.sub(part, text.strip()).replace("\n", "<br>")


class FormulaView(QLabel):
    def __init__(self, lines: int = 1) -> None:
        super().__init__()
        self.setProperty("role", "formula")
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWordWrap(True)
        self.setMinimumSize(40, lines * (self.fontMetrics().height() + 4) + 14)

    def show_part(self, formula: Formula | None) -> None:
        """Show the formula typeset, and then its advice on using the window."""
        template, values, advice = formula or Formula("", {})
        shown = " ".join(filter(None, (typeset(template, **values), html.escape(advice))))
        self.setText(f"<div style='line-height:115%'>{shown}</div>")
