"""A figure of shares on paper, and its legend."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPainter

from explorer.model.base.language import _
from explorer.model.results.colours import SERIES, Key
from explorer.model.results.figures import Shares
from explorer.ui.widgets.charts.shares.bars import BarsLayout
from explorer.ui.widgets.charts.shares.layout import INKS, SharesLayout
from explorer.ui.widgets.charts.shares.lines import MOST_TOGETHER, LinesLayout
from explorer.ui.widgets.figure import Diagram, Rows


@dataclass(frozen=True, eq=False)
class SharesDrawing(Diagram):
    shares: Shares

    def lay_out(self, font: QFont, size: QSizeF) -> SharesLayout:
        layout = BarsLayout if self.shares.periods is None else LinesLayout
        return layout(self.shares, font, size)

    def needs(self, font: QFont, width: float) -> QSizeF:
        return QSizeF(width, self.lay_out(font, QSizeF(width, 0)).height)

    def height_for(self, font: QFont, width: float) -> float:
        roomy = max(1.15 * self.needs(font, width).height(), 0.55 * width)
        return self.lay_out(font, QSizeF(width, roomy)).height

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        self.lay_out(painter.font(), size).draw(painter, QRectF(QPointF(), size))

    def rows(self) -> Rows:
        shares = self.shares
        cells = np.arange(shares.counts.size).reshape(shares.counts.shape)[shares.shown]
        return replace(shares.numbers, order=cells.ravel()).rounded_rows()

    def legend(self) -> list[Key]:
        shares = self.shares
        is_one_panel = shares.periods is not None and len(shares.values) <= MOST_TOGETHER
        is_one_panel &= shares.alone is None
        keys = [Key(_("Share of each group, with its 95% interval"), "text", "none")]
        if is_one_panel:
            keys[:0] = (Key(*line, "line") for line in zip(shares.values, SERIES, strict=False))
        else:
            keys.append(Key(_("overall"), "muted", "dotted"))
        marks = {1: (_("above chance"), "up")}
        marks[-1] = (_("below chance"), "down")
        for direction, (name, mark) in marks.items():
            if (shares.directions[shares.shown] == direction).any():
                keys.append(Key(name, "text" if is_one_panel else INKS[direction], mark))
        if shares.shares[shares.shown].max() > shares.top:
            keys.append(Key(_("Some very small groups run off the scale."), "text", "none"))
        return keys
