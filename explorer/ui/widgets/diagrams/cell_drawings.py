"""Where the parts of each cell lie, on a sheet of WIDTH by HEIGHT."""

from typing import NamedTuple

WIDTH, HEIGHT = 680, 300
Point = tuple[int, int]


class Node(NamedTuple):
    at: Point
    text: str
    stage: str  # the name of the value that it helps to make
    shape: str = "circle"  # or "layer", which has weights; or "end", which is only a name


class Wire(NamedTuple):
    points: tuple[Point, ...]
    stages: str  # those in which it is lit, with spaces between
    value: str = ""  # a key of `unit_values`
    label: str = ""  # the value's symbol
    label_at: Point | None = None
    has_head: bool = True


class Schematic(NamedTuple):
    nodes: list[Node]
    wires: list[Wire]


def _ends(*ends: tuple[Point, str]) -> list[Node]:
    return [Node(at, text, "", "end") for at, text in ends]


_RNN = Schematic(
    [
        *_ends(((26, 140), "hₜ₋₁"), ((654, 140), "hₜ"), ((380, 288), "xₜ")),
        Node((190, 140), "Wₕ", "h", "layer"),
        Node((380, 236), "Wₓ", "h", "layer"),
        Node((380, 48), "b", "h", "layer"),
        Node((380, 140), "+", "h"),
        Node((515, 140), "tanh", "h", "layer"),
    ],
    [
        Wire(((48, 140), (166, 140)), "h", "h_before", "", (108, 140)),
        Wire(((214, 140), (368, 140)), "h", "h_h", "", (288, 140)),
        Wire(((380, 276), (380, 250)), "h"),
        Wire(((380, 222), (380, 152)), "h", "h_x", "", (380, 192)),
        Wire(((380, 62), (380, 128)), "h", "h_b", "", (380, 90)),
        Wire(((392, 140), (491, 140)), "h", "sum", "", (438, 140)),
        Wire(((539, 140), (638, 140)), "h", "h", "", (585, 140)),
    ],
)

_LSTM = Schematic(
    [
        *_ends(((26, 42), "cₜ₋₁"), ((26, 250), "hₜ₋₁"), ((140, 290), "xₜ")),
        *_ends(((660, 42), "cₜ"), ((660, 250), "hₜ")),
        Node((170, 210), "σ", "f", "layer"),
        Node((265, 210), "σ", "i", "layer"),
        Node((360, 210), "tanh", "candidate", "layer"),
        Node((455, 210), "σ", "o", "layer"),
        Node((170, 42), "×", "c"),
        Node((360, 126), "×", "c"),
        Node((360, 42), "+", "c"),
        Node((545, 90), "tanh", "h"),
        Node((545, 170), "×", "h"),
    ],
    [
        Wire(((48, 250), (455, 250)), "f i candidate o", "h_before", "", (92, 250), has_head=False),
        Wire(((140, 278), (140, 250)), "f i candidate o"),
        *(
            Wire(((x, 250), (x, 224)), stage)
            for x, stage in ((170, "f"), (265, "i"), (360, "candidate"), (455, "o"))
        ),
        Wire(((170, 196), (170, 54)), "f c", "f", "f", (170, 126)),
        Wire(((265, 196), (265, 126), (348, 126)), "i c", "i", "i", (265, 170)),
        Wire(((360, 196), (360, 138)), "candidate c", "candidate", "c̃", (360, 170)),
        Wire(((455, 196), (455, 170), (533, 170)), "o h", "o", "o", (465, 170)),
        Wire(((48, 42), (158, 42)), "c", "c_before", "", (102, 42)),
        Wire(((182, 42), (348, 42)), "c", "kept", "", (262, 42)),
        Wire(((360, 114), (360, 54)), "c", "added", "", (360, 88)),
        Wire(((372, 42), (646, 42)), "c h", "c", "c", (455, 42)),
        Wire(((545, 42), (545, 78)), "h"),
        Wire(((545, 102), (545, 158)), "h", "tanh_c", "", (545, 127)),
        Wire(((545, 182), (545, 250), (646, 250)), "h", "h", "h", (565, 250)),
    ],
)


def _gru(is_torchs: bool) -> Schematic:
    """Return a GRU's schematic. torch's has Wₕ before the reset gate, and swaps z and 1 − z."""
    nodes = [
        *_ends(((26, 42), "hₜ₋₁"), ((26, 266), "xₜ"), ((660, 42), "hₜ")),
        Node((280, 206), "σ", "r", "layer"),
        Node((385, 206), "σ", "z", "layer"),
        Node((520, 222), "tanh", "candidate", "layer"),
        Node((190, 132), "×", "candidate"),
        Node((385, 42), "×", "h"),
        Node((520, 132), "×", "h"),
        Node((520, 42), "+", "h"),
        Node((450, 132) if is_torchs else (385, 88), "1−", "h"),
        *([Node((190, 82), "Wₕ", "candidate", "layer")] if is_torchs else []),
    ]
    wires = [
        Wire(((48, 42), (373, 42)), "z r candidate h", "h_before", "", (88, 42)),
        Wire(((130, 42), (130, 240), (385, 240)), "z r", has_head=False),
        Wire(((130, 266), (130, 240)), "z r"),
        Wire(((42, 266), (520, 266), (520, 236)), "z r candidate"),
        Wire(((280, 240), (280, 220)), "r"),
        Wire(((385, 240), (385, 220)), "z"),
        Wire(((190, 42), (190, 120)), "candidate"),
        Wire(((280, 192), (280, 132), (202, 132)), "r candidate", "r", "r", (280, 164)),
        Wire(((190, 144), (190, 266)), "candidate", "reset", "", (190, 190)),
        Wire(((385, 192), (385, 54)), "z h", "z", "z", (385, 164)),
        Wire(((385, 132), (508, 132)), "z h", "z"),
        Wire(((520, 208), (520, 144)), "candidate h", "candidate", "h̃", (520, 180)),
        Wire(((397, 42), (508, 42)), "h", "kept", "", (450, 42)),
        Wire(((520, 120), (520, 54)), "h", "added", "", (520, 90)),
        Wire(((532, 42), (646, 42)), "h", "h", "h", (584, 42)),
    ]
    return Schematic(nodes, wires)


DRAWINGS = {
    "rnn": _RNN,
    "lstm": _LSTM,
    "gru": _gru(is_torchs=False),
    "gru-torch": _gru(is_torchs=True),
}
