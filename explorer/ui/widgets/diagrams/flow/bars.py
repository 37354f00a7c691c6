"""The end of a transformer's flow: the likeliest outputs as bars."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from explorer.model.results.flow import FlowPredictions
from explorer.ui.widgets.diagrams.flow.ink import LEFT, RIGHT, band, tint, write
from explorer.ui.widgets.diagrams.flow.layout import FlowLayout
from explorer.ui.widgets.theme import named

_PITCH = (1.45, 2.4)  # the least and the most, in lines
_LEAST_MARKED = 0.01  # of the probabilities before a change


def draw_bars(
    painter: QPainter, layout: FlowLayout, predictions: FlowPredictions, followed: int
) -> None:
    """Draw the followed token's predictions, with a band from its row to each bar."""
    line, area, rows = layout.line, layout.bars, layout.rows
    row = 0 if predictions.is_shared else followed - layout.flow.window.start
    total = len(predictions.labels[row])
    count = min(total, max(int(area.height() / (_PITCH[0] * line)), 2))
    pitch = min(area.height() / count, _PITCH[1] * line)
    top = area.center().y() - count * pitch / 2
    left = area.left() + min(0.26 * area.width(), 2.4 * line)
    width = area.right() - left - 2
    thickness = 0.27 * pitch
    source = QPointF(area.left(), rows.middle(followed))
    if predictions.is_shared:
        source = QPointF((area.left() + left) / 2, area.center().y())
        for step in rows.shown if predictions.reader is None else [predictions.reader]:
            start = QPointF(area.left(), rows.middle(step))
            gathered = band(start, 0.5 * layout.thickness, source, thickness)
            painter.fillPath(
                gathered, tint("accent", 0.3 if step in (followed, predictions.reader) else 0.12)
            )
    # The last candidate is kept, since after a change it may be the original answer.
    listed = [*range(count - 1), count - 1 if predictions.originals is None else total - 1]
    for place, at in enumerate(listed):
        probability = float(predictions.probabilities[row, at])
        track = QRectF(left, top + (place + 0.64) * pitch, width, thickness)
        end = QPointF(left, track.center().y())
        start_width = thickness if predictions.is_shared else 0.6 * layout.thickness
        ribbon = band(
            source, max(start_width * probability, 1), end, max(thickness * probability, 1)
        )
        painter.fillPath(ribbon, tint("accent", 0.2 + 0.3 * probability))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint("point", 0.18))
        painter.drawRoundedRect(track, 2, 2)
        painter.setBrush(named("accent"))
        painter.drawRoundedRect(track.adjusted(0, 0, (probability - 1) * width, 0), 2, 2)
        if predictions.originals is not None and predictions.originals[row, at] >= _LEAST_MARKED:
            x = left + float(predictions.originals[row, at]) * width
            painter.setPen(QPen(named("highlight"), 2.5))
            painter.drawLine(QLineF(x, track.top() - 1, x, track.bottom() + 1))
        words = QRectF(left, track.top() - 0.92 * line, width, 0.9 * line)
        _write_candidate(painter, words, predictions.labels[row][at], probability, place == 0)


def _write_candidate(
    painter: QPainter, box: QRectF, label: str, probability: float, is_best: bool
) -> None:
    metrics = QFontMetricsF(painter.font())
    is_roomy = box.width() > 4 * metrics.height()
    percent = f"{probability:.1%}" if is_roomy else f"{probability:.0%}"
    write(painter, box, percent, "text" if is_best else "muted", RIGHT, is_small=True)
    room = box.adjusted(0, 0, -0.9 * metrics.horizontalAdvance(percent), 0)
    write(painter, room, label, "text", LEFT, is_small=not is_roomy, is_bold=is_best)
