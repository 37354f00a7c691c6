"""A beam search as a tree, growing to the right."""

from collections import Counter
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
)

from explorer.model.analyses.trace.figures import BeamBranches
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.beam import best_branch, path_to
from explorer.model.results.colours import Key
from explorer.ui.widgets.figure import (
    LARGEST_ZOOM,
    Diagram,
    Figure,
    Rows,
    write_centred,
    zoom_to_fit,
)
from explorer.ui.widgets.theme import named


@dataclass(frozen=True, eq=False)
class BeamDrawing(Diagram):
    """The branches of a beam search, each in a box with its score."""

    part: BeamBranches

    def boxes(self, font: QFont) -> list[QRectF]:
        """Return each branch's box: a column for each step, with its best branch on top."""
        metrics = QFontMetricsF(font)
        line = metrics.height()
        widths = [3.1 * line] * (max(branch.depth for branch in self.part.branches) + 1)
        for branch, name in zip(self.part.branches, self.part.names, strict=True):
            widths[branch.depth] = max(widths[branch.depth], metrics.horizontalAdvance(name) + 10)
        ranks = Counter[int]()
        boxes = []
        for branch in self.part.branches:
            left = 2 + sum(widths[: branch.depth]) + 1.5 * line * branch.depth
            top = 2 + ranks[branch.depth] * 2.7 * line
            boxes.append(QRectF(left, top, widths[branch.depth], 2.2 * line))
            ranks[branch.depth] += 1
        return boxes

    def needs(self, font: QFont, width: float) -> QSizeF:
        boxes = self.boxes(font)
        return QSizeF(max(box.right() for box in boxes) + 3, max(box.bottom() for box in boxes) + 3)

    def rows(self) -> Rows:
        yield [_("Branch"), _("Parent"), _("Step"), _("Token"), _("Score"), _("Kept")]
        for at, branch in enumerate(self.part.branches):
            parent = branch.parent if at else ""
            yield [at, parent, branch.depth, self.part.names[at], branch.score, int(branch.is_kept)]

    def legend(self) -> list[Key]:
        return [
            Key(_("the best output, with log probabilities"), "accent", "line"),
            Key(_("Kept"), "muted", "line"),
            Key(_("Pruned"), "point", "dotted"),
        ]

    def draw(self, painter: QPainter, size: QSizeF) -> None:
        self.draw_boxes(painter, self.boxes(painter.font()), 0, size.width())

    def draw_boxes(self, painter: QPainter, boxes: list[QRectF], left: float, right: float) -> None:
        """Draw the branches that lie at least partly between `left` and `right`."""
        best = {0, *path_to(self.part.branches, best_branch(self.part.branches))}
        for at, (branch, box) in enumerate(zip(self.part.branches, boxes, strict=True)):
            parent = boxes[branch.parent] if at else box
            if box.right() < left or parent.left() > right:
                continue
            plain = "muted" if branch.is_kept else "point"
            colour = "accent" if at in best else plain
            style = Qt.PenStyle.SolidLine if branch.is_kept else Qt.PenStyle.DotLine
            painter.setPen(QPen(named(colour), 2 if at in best else 1, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if at:
                start = QPointF(parent.right(), parent.center().y())
                end = QPointF(box.left(), box.center().y())
                path = QPainterPath(start)
                middle = (start.x() + end.x()) / 2
                path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
                painter.drawPath(path)
            painter.setBrush(named("accent_soft" if at in best else "surface"))
            painter.drawRoundedRect(box, 5, 5)
            shift = QPointF(0, box.height() / 4.6)
            ink = named("text" if branch.is_kept else "point")
            write_centred(painter, box.center() - shift, self.part.names[at], ink)
            write_centred(painter, box.center() + shift, fixed(branch.score, 2), named(colour))


class BeamTree(Figure):
    """A beam search tree. It grows to fill its room, and scrolls if it needs more."""

    picked = Signal(int)  # a branch

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.part: BeamBranches | None = None
        self._boxes: list[QRectF] = []  # before the zoom

    def show_part(self, part: BeamBranches | None) -> None:
        if part is not self.part:
            self.part = part
            self._lay_out()

    def drawing(self) -> BeamDrawing | None:
        return BeamDrawing(self.part) if self.part else None

    @property
    def boxes(self) -> list[QRectF]:
        return list(map(self._placement().mapRect, self._boxes))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if tree := self.drawing():
            wanted = self._placement().inverted()[0].mapRect(QRectF(event.rect()))
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setTransform(self._placement(), True)
                tree.draw_boxes(painter, self._boxes, wanted.left() - 2, wanted.right() + 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at, box in enumerate(self.boxes):
            if at and box.contains(event.position()):
                self.picked.emit(at)

    def _lay_out(self) -> None:
        tree = self.drawing()
        self._boxes = tree.boxes(self.font()) if tree else []
        self.setMinimumSize((tree.needs(self.font(), 0) if tree else QSizeF(0, 0)).toSize())
        # A long tree is too wide to be enlarged, so its rows move apart instead.
        spread = self.height() / self._placement().m22() / max(self.minimumHeight(), 1)
        for box in self._boxes:
            box.moveTop(box.top() * min(max(spread, 1), LARGEST_ZOOM))
        self.update()

    def _placement(self) -> QTransform:
        needed = QSizeF(self.minimumSize()).expandedTo(QSizeF(1, 1))
        zoom = min(zoom_to_fit(needed, QSizeF(self.size())), LARGEST_ZOOM)
        return QTransform.fromScale(zoom, zoom)
