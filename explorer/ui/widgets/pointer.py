"""A frame around the thing that is being spoken of, and room for it."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from explorer.ui.widgets.figure import Figure
from explorer.ui.widgets.theme import named


class Pointer(QWidget):
    """A frame that is a child of its target, so that it moves and hides with it."""

    def __init__(self, target: QWidget) -> None:
        target = _in_sight(target)
        super().__init__(target)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        target.installEventFilter(self)
        self.resize(target.size())
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QWidget) and event.type() == QEvent.Type.Resize:
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(named("highlight"), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)


class Spotlight(QObject):
    """Keeps other widgets hidden, with the frames around them, until the target is clicked."""

    def __init__(
        self, target: QWidget, others: Iterable[QWidget], ended: Callable[[], object]
    ) -> None:
        super().__init__(target)
        self._target = target
        self._ended = ended
        apart = (w for w in others if not (w.isAncestorOf(target) or target.isAncestorOf(w)))
        branches = (_branch(other, target) for other in apart)
        self._hidden = {branch for branch in branches if not branch.isHidden()}
        for widget in self._hidden:
            widget.hide()
        for widget in (target, *self._hidden):
            widget.installEventFilter(self)

    def end(self) -> None:
        hidden, self._hidden = self._hidden, set()
        for widget in (self._target, *hidden):
            widget.removeEventFilter(self)
        for widget in hidden:
            widget.show()
        if hidden:
            self._ended()  # so that the view hides again what its result lacks

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._target and event.type() == QEvent.Type.MouseButtonRelease:
            self.end()
        elif watched in self._hidden and event.type() == QEvent.Type.ShowToParent:
            watched.hide()
        return False


def _branch(widget: QWidget, target: QWidget) -> QWidget:
    """Return the widget's outermost container that does not hold the target too."""
    while (parent := widget.parentWidget()) and not parent.isAncestorOf(target):
        widget = parent
    return widget


def _in_sight(target: QWidget) -> QWidget:
    """Return the target, or the figure that holds it while it is folded away there."""
    holder = target.parentWidget()
    while holder and not isinstance(holder, Figure):
        holder = holder.parentWidget()
    return holder if holder and not target.isVisibleTo(holder) else target
