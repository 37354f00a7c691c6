"""A beam search as a tree, growing to the right."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen

from explorer.model.base.numbers import fixed
from explorer.model.networks.beam import Branch, best_branch, path_to
from explorer.ui.widgets.figure import Figure, write_centred
from explorer.ui.widgets.theme import named


class BeamTree(Figure):
    picked = Signal(int)  # a branch

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.branches: Sequence[Branch] = ()
        self.boxes: list[QRectF] = []
        self._names: Sequence[str] = ()
        self._best: set[int] = set()
        self._wanted: QRectF | None = None

    def show_tree(self, branches: Sequence[Branch], names: Sequence[str]) -> None:
        """Each column is a step, with its best branch on top."""
        self.branches = branches
        self._names = names
        self.boxes = []
        self._best = {0, *path_to(branches, best_branch(branches))} if branches else set()
        line = self.fontMetrics().height()
        ranks = Counter[int]()
        for branch in branches:
            place = (2 + branch.depth * 5.4 * line, 2 + ranks[branch.depth] * 2.7 * line)
            self.boxes.append(QRectF(*place, 3.9 * line, 2.2 * line))
            ranks[branch.depth] += 1
        ends = [(0.0, 0.0), *((box.right() + 3, box.bottom() + 3) for box in self.boxes)]
        self.setMinimumSize(*(round(max(each)) for each in zip(*ends, strict=True)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._wanted = QRectF(event.rect()).adjusted(-200, -2000, 200, 2000)
        super().paintEvent(event)
        self._wanted = None

    def draw_on(self, painter: QPainter) -> None:
        for at, (branch, box) in enumerate(zip(self.branches, self.boxes, strict=True)):
            if self._wanted and not self._wanted.intersects(box):
                continue
            plain = "muted" if branch.is_kept else "point"
            colour = "accent" if at in self._best else plain
            style = Qt.PenStyle.SolidLine if branch.is_kept else Qt.PenStyle.DotLine
            painter.setPen(QPen(named(colour), 2 if at in self._best else 1, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if at:
                parent = self.boxes[branch.parent]
                start, end = (
                    QPointF(parent.right(), parent.center().y()),
                    QPointF(box.left(), box.center().y()),
                )
                path = QPainterPath(start)
                middle = (start.x() + end.x()) / 2
                path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
                painter.drawPath(path)
            painter.setBrush(named("accent_soft" if at in self._best else "surface"))
            painter.drawRoundedRect(box, 5, 5)
            shift = QPointF(0, box.height() / 4.6)
            name = self.elided(self._names[at], box.width() - 4)
            write_centred(
                painter, box.center() - shift, name, named("text" if branch.is_kept else "point")
            )
            write_centred(painter, box.center() + shift, fixed(branch.score, 2), named(colour))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at, box in enumerate(self.boxes):
            if at and box.contains(event.position()):
                self.picked.emit(at)
