"""Passages of the user's text, with some of their words marked."""

import html
from collections.abc import Iterable, Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTextBrowser

from explorer.ui.widgets.shading import ink_on
from explorer.ui.widgets.theme import colours

Piece = tuple[str, QColor | None]  # text, and the colour behind it


class Quotations(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(0)

    def show_passages(self, passages: Iterable[tuple[str, Sequence[Piece]]]) -> None:
        """Each has a caption above it."""
        self.setHtml(
            "".join(
                f"<div style='color:{colours().muted}; font-size:small'>{html.escape(caption)}"
                f"</div><div style='margin-bottom:9px'>{''.join(map(_span, pieces))}</div>"
                for caption, pieces in passages
            )
        )


def _span(piece: Piece) -> str:
    text = html.escape(piece[0])
    fill = piece[1]
    if fill is None:
        return text
    return f"<span style='background:{fill.name()}; color:{ink_on(fill).name()}'>{text}</span>"
