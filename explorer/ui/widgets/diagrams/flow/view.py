"""A transformer's flow on the screen, where a token is followed and a stage opens in place."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.model.base.language import _
from explorer.model.results.flow import Position, TokenFlow
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.diagrams.flow.drawing import FlowDrawing, draw_flow
from explorer.ui.widgets.diagrams.flow.ink import RIGHT, lettering, write
from explorer.ui.widgets.diagrams.flow.layout import FlowLayout
from explorer.ui.widgets.figure import Figure, zoom_to_fit
from explorer.ui.widgets.legend import draw_legend, legend_boxes, legend_height

_MARGIN = 4  # leaves room for a lesson's frame
_CARD_MARGIN = 6
_STAGE_KEYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_TOKEN_KEYS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Flow(Figure):
    """The flow, which holds the widget `numbers` in the place of its open stage."""

    picked = Signal(object)  # a position of the cursor
    stage_advanced = Signal(int)
    token_advanced = Signal(int)

    def __init__(self, name: str, numbers: QWidget) -> None:
        super().__init__(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 150)
        self.places: FlowLayout | None = None
        self.hovered: int | None = None
        self._flow: TokenFlow | None = None
        self._aim: Position | None = None  # of the button that a click would press
        self._to_screen = QTransform()
        self._numbers = numbers
        numbers.setParent(self)
        numbers.setCursor(Qt.CursorShape.ArrowCursor)
        numbers.installEventFilter(self)
        numbers.hide()

    def sizeHint(self) -> QSize:
        return QSize(700, 300)

    def show_part(self, flow: TokenFlow | None) -> None:
        if not (flow and self._flow and flow.tokens == self._flow.tokens):
            self.places = None
        self._flow = flow
        self._lay_out()

    def drawing(self) -> FlowDrawing | None:
        places = self.places
        return FlowDrawing(places.flow, places.rows.shown.start) if places else None

    def on_screen(self, box: QRectF) -> QRectF:
        """Return where a box of the layout is in the widget."""
        return self._to_screen.mapRect(box)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.places is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.save()
            painter.setTransform(self._to_screen, True)
            draw_flow(painter, self.places, self.hovered, self._aim)
            painter.restore()
            self._draw_footer(painter, self.places)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:  # the numbers are of the cursor's token
            self._follow(None, None)
        return False

    def leaveEvent(self, event: QEvent) -> None:
        self._follow(None, None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, aim = self._target_at(event.position())
        is_clickable = step is not None or aim is not None
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if is_clickable else shapes.ArrowCursor)
        self._follow(step, aim)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        step, aim = self._target_at(event.position())
        position = {**(aim or {}), **({} if step is None else {"step": step})}
        if position and event.button() == Qt.MouseButton.LeftButton:
            self._follow(None, None)
            self.picked.emit(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        self._follow(None, None)
        if key in _STAGE_KEYS:
            self.stage_advanced.emit(_STAGE_KEYS[key])
        elif key in _TOKEN_KEYS:
            self.token_advanced.emit(_TOKEN_KEYS[key])
        elif key == Qt.Key.Key_Escape and self._flow and self._flow.opened:
            self.picked.emit({"stage": None})
        else:
            super().keyPressEvent(event)

    def _draw_footer(self, painter: QPainter, places: FlowLayout) -> None:
        """Draw the legend, and beside it any advice that has room."""
        painter.setFont(lettering(self.font(), is_small=True))
        entries = FlowDrawing(places.flow).legend()
        above = self.on_screen(QRectF(QPointF(), places.size))
        painter.translate(above.bottomLeft())
        draw_legend(painter, entries, -2, above.width())
        last = legend_boxes(entries, painter.font(), above.width())[-1]
        room = QRectF(last.topRight(), QPointF(above.width(), last.bottom()))
        advice = _("Point at a token to follow it, or click a stage.")
        if painter.fontMetrics().horizontalAdvance(advice) + places.line / 2 < room.width():
            write(painter, room, advice, "muted", RIGHT)

    def _target_at(self, point: QPointF) -> tuple[int | None, Position | None]:
        """Return the token at a point, and the position of the button or column there."""
        places = self.places
        point = self._to_screen.inverted()[0].map(point)
        if places is None or (places.card and places.card.contains(point)):
            return None, None
        if button := places.button_at(point):
            return None, button.position
        column = places.column_at(point)
        is_on_a_row = places.body.contains(point) and not (column and column.name == "output")
        step = places.rows.step_at(point.y()) if is_on_a_row else None
        return step, column.position if column else None

    def _tip_at(self, point: QPointF) -> str:
        if self.places is None:
            return ""
        step, aim = self._target_at(point)
        button = next((button for button in self.places.buttons if button.position == aim), None)
        if button is None:
            return "" if step is None else self.places.flow.tokens[step]
        after = _("If it stopped here, it would predict “{token}”.").format(token=button.note)
        return f"{button.title}\n{after}" if button.note else button.title

    def _follow(self, step: int | None, aim: Position | None) -> None:
        step = step if self.places and step in self.places.rows.shown else None
        if (step, aim) != (self.hovered, self._aim):
            self.hovered, self._aim = step, aim
            self.update()

    def _lay_out(self) -> None:
        """Lay the flow out again. Its rows stay still for as long as the cursor is among them."""
        if self._flow:
            drawing = FlowDrawing(self._flow)
            small = lettering(self.font(), is_small=True)
            width = self.width() - 2 * _MARGIN
            legend = legend_height(drawing.legend(), small, width)
            size = QSizeF(width, max(self.height() - _MARGIN - legend, 1))
            zoom = min(zoom_to_fit(drawing.needs(self.font(), width), size), 1)
            self._to_screen = QTransform(zoom, 0, 0, zoom, _MARGIN, _MARGIN)
            first = self.places.rows.shown.start if self.places else None
            self.places = FlowLayout(self._flow, self.font(), size / zoom, first)
        self._follow(self.hovered, self._aim)
        card = self.places.card if self.places else None
        if card:
            margin = _CARD_MARGIN
            box = self.on_screen(card).toRect().adjusted(margin, margin, -margin, -margin)
            self._numbers.setGeometry(box)
        self._numbers.setVisible(card is not None)
        self.update()
