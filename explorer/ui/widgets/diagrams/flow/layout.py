"""Where the columns, rows and buttons of a transformer's flow lie. Lengths are in lines of text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QFontMetricsF

from explorer.model.base.language import _
from explorer.model.results.flow import MOST_ROWS, FlowColumn, Position, Strip, TokenFlow

RIBBON_STAGES = ("scores", "mask", "softmax")
ABOVE_ROWS = 3.3
BELOW_ROWS = 0.4
LEAST_PITCH = 0.9
_MOST_PITCH = 3
_NARROW = 0.95  # the least width of a stage
_LONGEST_TOKEN = 4.5
_OPEN = 24  # the width that an open stage's numbers need
_OPEN_SHARE = 0.56
_CLOSED_SHARE = 0.28
# Each stage's share of the spare width
_SHARES = {"input": 5.2, "norm": 1.5, "qkv": 3, "scores": 2.5, "mask": 2.2, "softmax": 2.7}
_SHARES |= {"sum": 1.6, "add": 2.3, "feed": 5, "output": 6.5}
_SHARES |= {"shared": 2.6, "qk_norm": 2.2, "rotary": 2.6, "gate": 2, "pooler": 3.2}
_LONE_STRIP = {"input": 2.2, "qkv": 1, "feed": 2.4}  # where these stages have one strip only
# A strip's thickness tells a head's short vectors, and the feed-forward layer's long one.
_THICKNESS = {"Q": 0.7, "K": 0.7, "V": 0.7, "Z": 0.7, "gelu": 1.4, "G": 1.4}


class Button(NamedTuple):
    box: QRectF
    title: str
    abbreviations: Sequence[str]
    position: Position
    is_chosen: bool = False
    note: str = ""


class PlacedStrip(NamedTuple):
    strip: Strip
    column: FlowColumn
    left: float
    right: float
    thickness: float

    def box(self, middle: float) -> QRectF:
        top = middle - self.thickness / 2
        return QRectF(self.left, top, self.right - self.left, self.thickness)


class Rows(NamedTuple):
    """The tokens that are in view. Those beyond each end share one further row."""

    shown: range
    total: int  # of the text's tokens
    top: float  # of the first in view
    pitch: float

    def middle(self, step: int) -> float:
        nearest = min(max(step, self.shown.start - 1), self.shown.stop)
        return self.top + (nearest - self.shown.start + 0.5) * self.pitch

    @property
    def beyond(self) -> dict[int, range]:
        """The tokens that are out of view at each end, by the nearest of them."""
        start, stop = self.shown.start, self.shown.stop
        ends = {start - 1: range(start), stop: range(stop, self.total)}
        return {nearest: steps for nearest, steps in ends.items() if steps}

    def step_at(self, y: float) -> int | None:
        step = self.shown.start + int((y - self.top) // self.pitch)
        return step if step in self.shown or step in self.beyond else None


def rows_around(step: int, total: int, area: QRectF, line: float, first: int | None = None) -> Rows:
    """Return as many rows as fit. They start at `first` if that leaves `step` in view."""
    room = max(int(area.height() / (LEAST_PITCH * line)), 3)
    count = total if total <= min(room, MOST_ROWS) else min(room - 2, MOST_ROWS - 2)
    if first is None or not first <= step < first + count:
        first = step - count // 2
    first = min(max(first, 0), total - count)
    ends = 2 * (count < total)
    pitch = min(area.height() / (count + ends), _MOST_PITCH * line)
    return Rows(range(first, first + count), total, area.center().y() - count * pitch / 2, pitch)


class FlowLayout:
    """The places of a flow's parts, at one size and in one font."""

    def __init__(self, flow: TokenFlow, font: QFont, size: QSizeF, first: int | None) -> None:
        self.flow = flow
        self.size = size
        self._metrics = QFontMetricsF(font)
        line = self.line = self._metrics.height()
        height = size.height() - (ABOVE_ROWS + BELOW_ROWS) * line
        self.body = QRectF(0, ABOVE_ROWS * line, size.width(), height)
        self.rows = rows_around(flow.step, len(flow.tokens), self.body, line, first)
        self.thickness = min(0.62 * self.rows.pitch, 1.35 * line)
        texts = [flow.tokens[step] for step in flow.window]
        texts += [_("Encoder")] if flow.encoder else []
        widest = max(map(self._metrics.horizontalAdvance, texts))
        self.labels = min(max(widest + 0.7 * line, 2.4 * line), _LONGEST_TOKEN * line)
        edges = list(accumulate(self._widths(), initial=self.labels))
        self.boxes = [
            QRectF(left, self.body.top(), right - left, height) for left, right in pairwise(edges)
        ]
        pairs = list(zip(flow.columns, self.boxes, strict=True))
        self.stages = {column.name: box for column, box in pairs if column.name != "layer"}
        self.strips = [placed for pair in pairs for placed in self._place_strips(*pair)]
        self.buttons = [*self._column_buttons(), *self._head_buttons()]

    @property
    def card(self) -> QRectF | None:
        """The room for the open stage's numbers."""
        if self.flow.opened is None:
            return None
        box = self.stages[self.flow.opened].adjusted(2, -0.8 * self.line, -2, 0)
        if self.flow.opened == "output":
            box.setRight(self.bars.left())
        return box

    @property
    def bars(self) -> QRectF:
        """The room for the predictions, and for the lane that leads to them."""
        box = QRectF(self.stages["output"])
        if self.flow.opened == "output":
            box.setLeft(box.right() - 5 * self.line)
        return box

    @property
    def ribbons(self) -> QRectF:
        first, last = self._ribbon_stages[0], self._ribbon_stages[-1]
        return self.stages[first].united(self.stages[last])

    @property
    def block(self) -> QRectF:
        """The frame around the chosen layer's stages."""
        left = self.stages.get("norm", self.stages["qkv"]).left()
        return QRectF(left, 1, self.stages["feed"].right() - left, self.size.height() - 2)

    @property
    def heading(self) -> str:
        """The chosen layer's title, with its head's."""
        attention = self.flow.attention
        return f"{self.flow.layer} · {attention.heads[attention.head]}"

    def steps_of(self, strip: Strip) -> Sequence[int]:
        """Return the tokens whose rows have this strip."""
        return self.rows.shown if strip.only is None else [strip.only]

    def column_at(self, point: QPointF) -> FlowColumn | None:
        pairs = zip(self.flow.columns, self.boxes, strict=True)
        column = next((column for column, box in pairs if box.contains(point)), None)
        if column and self.ribbons.contains(point) and self.flow.opened != "softmax":
            return next(column for column in self.flow.columns if column.name == "softmax")
        return column

    def button_at(self, point: QPointF) -> Button | None:
        return next((button for button in self.buttons if button.box.contains(point)), None)

    @property
    def _ribbon_stages(self) -> tuple[str, ...]:
        """The stages under which the ribbons run. They move aside for an open one."""
        if self.flow.opened == "softmax":
            return RIBBON_STAGES[:2]
        if self.flow.opened in RIBBON_STAGES:
            return RIBBON_STAGES[RIBBON_STAGES.index(self.flow.opened) + 1 :]
        return RIBBON_STAGES

    def _widths(self) -> list[float]:
        flow, line = self.flow, self.line
        names = [column.name for column in flow.columns]
        room = (self.size.width() - self.labels - 1) / line
        layers = max(names.count("layer"), 1)
        layer = min(1, 0.1 * room / layers) if flow.opened else min(2.6, 0.24 * room / layers)
        # A block with many stages has them narrower, or an open one would get no room.
        narrow = (
            min(_NARROW, _CLOSED_SHARE * room / (len(names) - names.count("layer")))
            if flow.opened
            else _NARROW
        )
        least = dict.fromkeys(_SHARES, narrow) | {"layer": layer, "output": 3.4}
        shares = _SHARES | {"layer": 0}
        if "rotary" in names:
            lone = {column.name for column in flow.columns if len(column.strips) == 1}
            shares |= {name: share for name, share in _LONE_STRIP.items() if name in lone}
        if flow.opened:
            shares = dict.fromkeys(shares, 0.5) | {"layer": 0, "output": 2}
            shares |= dict.fromkeys(self._ribbon_stages, 4 / len(self._ribbon_stages))
            shares[flow.opened] = 0
            least[flow.opened] = 5 if flow.opened == "output" else 0
            left_over = room - sum(least[name] for name in names)
            least[flow.opened] += min(max(_OPEN, _OPEN_SHARE * room), left_over)
        spare = (room - sum(least[name] for name in names)) / sum(shares[name] for name in names)
        return [(least[name] + spare * shares[name]) * line for name in names]

    def _place_strips(self, column: FlowColumn, box: QRectF) -> Iterator[PlacedStrip]:
        """Yield a column's strips side by side, or just its last if it is narrow."""
        if column.name == self.flow.opened or not column.strips:
            return
        line = self.line
        strips = column.strips if box.width() > 0.9 * line * len(column.strips) else []
        strips = strips or column.strips[-1:]
        margin = min(0.36 * line, 0.17 * box.width())
        is_roomy = box.width() > 2 * line
        strips = [strip if is_roomy else strip._replace(sign="") for strip in strips]
        if strips[0].sign != "⊕":
            strips[0] = strips[0]._replace(sign="")
        signs = {"": 0.15 * line, "⊕": 0.95 * line}
        gaps = [signs.get(strip.sign, 0.6 * line) for strip in strips]
        gaps[0] = gaps[0] - margin / 2 if strips[0].sign else 0
        width = (box.width() - 2 * margin - sum(gaps)) / len(strips)
        left = box.left() + margin
        for strip, gap in zip(strips, gaps, strict=True):
            thickness = self.thickness * _THICKNESS.get(strip.symbol.rstrip("′″"), 1)
            yield PlacedStrip(strip, column, left + gap, left + gap + width, thickness)
            left += gap + width

    def _column_buttons(self) -> Iterator[Button]:
        flow, line = self.flow, self.line

        def above(left: float, right: float) -> QRectF:
            margin = min(2, 0.06 * (right - left))
            return QRectF(left + margin, 1.3 * line, right - left - 2 * margin, 1.15 * line)

        if flow.encoder:
            yield Button(above(0, self.labels), _("Encoder"), ["‹"], flow.encoder)
        for column, box in zip(flow.columns, self.boxes, strict=True):
            is_open = column.name == flow.opened
            position = {"stage": None} if is_open else column.position
            place = above(box.left(), box.right())
            yield Button(place, column.title, column.abbreviations, position, is_open, column.note)

    def _head_buttons(self) -> Iterator[Button]:
        """Yield a button for each head that has room, around the chosen one."""
        attention, line = self.flow.attention, self.line
        titles = (f"{self.flow.layer} · {title}" for title in attention.heads)
        left = self.block.left() + max(map(self._metrics.horizontalAdvance, titles)) + 1.2 * line
        total = len(attention.heads)
        count = min(int((self.block.right() - left) / line), total)
        first = min(max(attention.head - count // 2, 0), total - count)
        for at, head in enumerate(range(first, first + count) if count > 1 else ()):
            box = QRectF(left + at * line, 0.22 * line, 0.9 * line, 0.9 * line)
            title = attention.heads[head]
            number = "".join(filter(str.isdigit, title))
            yield Button(box, title, [number], {"head": head}, head == attention.head)
