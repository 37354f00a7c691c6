"""Passages of the user's text, with some of their words marked."""

import html
from collections.abc import Iterable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTextBrowser

from explorer.ui.widgets.shading import ink_on
from explorer.ui.widgets.theme import colours

ColouredText = tuple[str, QColor | None]  # text, and the colour behind it


class Quotations(QTextBrowser):
    picked = Signal(int)  # a passage, by its caption

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(lambda link: self.picked.emit(int(link.fragment())))

    def show_passages(
        self, passages: Iterable[tuple[str, Sequence[ColouredText]]], are_links: bool = False
    ) -> None:
        """Show the passages, each under its caption."""
        muted = f"color:{colours().muted}"
        blocks = []
        for at, (caption, pieces) in enumerate(passages):
            above = html.escape(caption)
            above = f"<a href='#{at}' style='{muted}'>{above}</a>" if are_links else above
            blocks.append(f"<div style='{muted}; font-size:small'>{above}</div>")
            blocks.append(f"<div style='margin-bottom:9px'>{''.join(map(_span, pieces))}</div>")
        self.setHtml("".join(blocks))


def _span(piece: ColouredText) -> str:
    text = html.escape(piece[0])
    fill = piece[1]
    if fill is None:
        return text
    return f"<span style='background:{fill.name()}; color:{ink_on(fill).name()}'>{text}</span>"
