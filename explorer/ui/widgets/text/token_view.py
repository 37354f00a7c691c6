"""Documents as rows of tokens, each in its own chip."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.ui.widgets.theme import colours

Token = tuple[str, bool]  # its text, and whether it is kept
PixelBox = tuple[int, int, int, int]  # left, top, width, height
_GAP = 3
_PADDING = 4
_MARGIN = 22


class TokenView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.documents: Sequence[Sequence[Token]] = []
        self.labels: Sequence[str] = ()
        self._text_width = lru_cache(4096)(self.fontMetrics().horizontalAdvance)
        self._flow = lru_cache(8)(self._lay_out)  # Qt asks for the same widths again and again
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_documents(
        self, documents: Sequence[Sequence[Token]], labels: Sequence[str] = ()
    ) -> None:
        self.documents = documents
        self.labels = labels
        self._flow.cache_clear()
        self.updateGeometry()
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._text_width = lru_cache(4096)(self.fontMetrics().horizontalAdvance)
            self.show_documents(self.documents, self.labels)

    def sizeHint(self) -> QSize:
        return QSize(300, 100)

    def heightForWidth(self, width: int) -> int:
        return sum(box[1] + box[3] for _at, _token, box in self._flow(width)[-1:]) + _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the tokens a style at a time, since each call to Qt may wait for the GIL."""
        theme = colours()
        struck = QFont(self.font())
        struck.setStrikeOut(True)
        kept: list[tuple[QRectF, str]] = []
        dropped, grey = kept.copy(), kept.copy()
        numbered = 0
        for number, (text, is_kept), place in self._flow(self.width()):
            if place[1] > event.rect().bottom():
                break
            if numbered < number <= len(self.labels):
                numbered = number
                grey.append(
                    (QRectF(0, place[1], _MARGIN - _GAP, place[3]), self.labels[number - 1])
                )
            (kept if is_kept else dropped if text.isalnum() else grey).append(
                (QRectF(*place), text)
            )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent_soft))
            for box, _text in kept:
                painter.drawRoundedRect(box, 4, 4)
            for texts, font, colour in (
                (kept, self.font(), theme.text),
                (grey, self.font(), theme.point),
                (dropped, struck, theme.point),
            ):
                painter.setFont(font)
                painter.setPen(QColor(colour))
                for box, text in texts:
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _lay_out(self, width: int) -> list[tuple[int, Token, PixelBox]]:
        height = self.fontMetrics().height() + 5
        y = 0
        placed = []
        for number, tokens in enumerate(self.documents, 1):
            x = _MARGIN
            for token in tokens:
                chip = min(self._text_width(token[0]) + 2 * _PADDING, width - _MARGIN)
                if x + chip > width and x > _MARGIN:
                    x, y = _MARGIN, y + height + _GAP
                placed.append((number, token, (x, y, chip, height)))
                x += chip + _GAP
            y += height + 4 * _GAP
        return placed
