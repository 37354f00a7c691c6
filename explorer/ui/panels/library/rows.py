"""The Library's rows: a name that wraps, over a line about it."""

from functools import lru_cache

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QStaticText, QTextOption, QTransform
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from explorer.model.base.language import _
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK, Entry
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.theme import named

KEY = Qt.ItemDataRole.UserRole
ABOUT = KEY + 1
_IS_IN_VIEW = KEY + 2
_LONGEST = 120  # characters; the tooltip has the rest
_SIDE = 7
_ABOVE = 3

Index = QModelIndex | QPersistentModelIndex


def sizes_of(entry: Entry) -> str:
    sizes = {name: entry.summary.get(name, 0) for name in ("tokens", "words", "dim", "parameters")}
    forms = {
        CORPUS: _("{tokens:,} tokens, {words:,} words"),
        EMBEDDING: _("{words:,} words, {dim} dimensions"),
        NETWORK: _("{parameters:,} parameters"),
    }
    return forms.get(entry.content, "").format(**sizes)


def item_for(key: str, name: str, about: str, is_in_view: bool = False) -> QTreeWidgetItem:
    item = QTreeWidgetItem([name])
    item.setData(0, KEY, key)
    item.setData(0, ABOUT, about)
    item.setData(0, _IS_IN_VIEW, is_in_view)
    item.setToolTip(0, tooltip(f"{name}\n{about}".strip()))
    return item


class LibraryRows(QStyledItemDelegate):
    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree
        self._laid_out = lru_cache(512)(_laid_out)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        height = sum(text.size().height() for text, _font, _colour in self._lines(index))
        return QSize(1, round(height) + 2 * _ABOVE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect.adjusted(0, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(named("accent") if has_focus else Qt.GlobalColor.transparent)
        painter.setBrush(named("accent_soft" if index.data(_IS_IN_VIEW) else "surface"))
        painter.drawRoundedRect(box, 4, 4)
        top = float(option.rect.top() + _ABOVE)
        for text, font, colour in self._lines(index):
            painter.setFont(font)
            painter.setPen(named(colour))
            painter.drawStaticText(QPointF(box.left() + _SIDE, top), text)
            top += text.size().height()
        painter.restore()

    def _lines(self, index: Index) -> list[tuple[QStaticText, QFont, str]]:
        font = QFont(self._tree.font())
        if not index.parent().isValid():
            font.setWeight(QFont.Weight.DemiBold)
            arrow = "▾" if self._tree.isExpanded(index) else "▸"
            return [(self._wrapped(f"{arrow} {index.data()}", font), font, "muted")]
        small = QFont(font)
        small.setPointSizeF(0.88 * font.pointSizeF())
        lines = ((index.data(), font, "text"), (index.data(ABOUT), small, "muted"))
        return [(self._wrapped(text, font), font, colour) for text, font, colour in lines if text]

    def _wrapped(self, text: str, font: QFont) -> QStaticText:
        return self._laid_out(text, font, max(self._tree.viewport().width() - 2 * _SIDE, 40))


def _laid_out(text: str, font: QFont, width: int) -> QStaticText:
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    result = QStaticText(text[:_LONGEST] + "…" if len(text) > _LONGEST else text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setTextOption(wrapping)
    result.setTextWidth(width)
    result.prepare(QTransform(), font)
    return result
