"""How a network did on its test split, with the examples; and a language model's own writing."""

from PySide6.QtWidgets import QDoubleSpinBox

from explorer.model.base.language import _
from explorer.model.base.numbers import exact
from explorer.model.networks.analysis.results import confusion, result_rows
from explorer.model.networks.inference import write_on
from explorer.model.networks.network import Example, Network
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, boxed, button, column, label, row, tooltip
from explorer.ui.widgets.charts.heat_drawing import Grid
from explorer.ui.widgets.charts.heat_map import HeatMap
from explorer.ui.widgets.notice import without_flags
from explorer.ui.widgets.shading import Scale
from explorer.ui.widgets.table import Column, Table
from explorer.ui.widgets.text.quotations import Quotations
from explorer.ui.widgets.theme import named

_WRITTEN = {"word": 120, "character": 400}  # tokens


class ResultsTab(InspectorTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Results"), workspace)
        self._listed: list[Example] = []
        self._seed = 0
        self.summary = label(wrap=True)
        self.notes = label(role="muted", wrap=True)
        self.matrix = HeatMap(_("Confusion matrix"))
        self.examples = Table(_("Test examples"))
        self.temperature = QDoubleSpinBox(
            minimum=0, maximum=3, singleStep=0.1, decimals=1, value=0.8
        )
        self.temperature.setAccessibleName(_("Temperature"))
        self.temperature.setToolTip(
            tooltip(_("0 always takes the likeliest token; higher is bolder."))
        )
        self.write_button = button(_("Continue the text"), self._write, "primary")
        self.writing = Quotations(_("What the model wrote"))
        controls = row(
            self.write_button, label(_("Temperature"), "muted"), self.temperature, STRETCH
        )
        self._writer = boxed(column(controls, self.writing))
        hint = label(_("Rows are true, columns predicted. Click a cell."), "muted", wrap=True)
        self._confusion = boxed(column(hint, self.matrix, grow=self.matrix))
        both = row(self._confusion, self.examples, self._writer)
        for at, share in enumerate((2, 3, 3)):
            both.setStretch(at, share)
        self.set_content(self.summary, self.notes, both, grow=both)
        self.keep(temperature=self.temperature)
        self.matrix.picked.connect(self._open_cell)
        self.examples.picked.connect(lambda at: self.inspection.read(self._listed[at].text))

    def refresh(self) -> None:
        network = self.workspace.network
        if network is None or not self.is_new(network):
            return
        self.lane.forget()
        self.writing.clear()
        self.summary.setText(
            "  ·  ".join(f"{name} {value}" for name, value in result_rows(network))
        )
        self.notes.setText(without_flags(" ".join(network.record.notes)))
        self.notes.setVisible(bool(network.record.notes))
        tested = [each for each in network.examples if each.predicted is not None]
        self._confusion.setVisible(network.target.unit == "class" and bool(tested))
        self._writer.setVisible(network.kind == "lm")
        self.examples.setVisible(network.kind != "lm")
        if network.target.unit == "class":
            counts = confusion(network)
            classes = network.target.tokens
            meaning = _("Rows are true, columns predicted.")
            self.matrix.show_grid(
                Grid(counts, classes, classes, Scale.fitting(counts), exact, False, meaning=meaning)
            )
            self.matrix.mark(None, None)
        self._list(tested or network.examples)

    def _open_cell(self, true: int, predicted: int) -> None:
        if network := self.workspace.network:
            wanted = (network.target.tokens[true], network.target.tokens[predicted])
            self.matrix.mark(true, predicted)
            self._list([each for each in network.examples if each[1:] == wanted])

    def _list(self, examples: list[Example]) -> None:
        self._listed = examples
        self.examples.fill(
            [
                Column(_("Predicted"), [each.predicted or "—" for each in examples]),
                Column(_("True"), [each.answer for each in examples]),
                Column(_("Text"), [each.text for each in examples]),
            ],
            even=self._confusion.isHidden(),
        )

    def _write(self) -> None:
        network: Network | None = self.workspace.network
        if network is None:
            return
        self._seed += 1
        text = self.inspection.text
        length = _WRITTEN[network.target.unit]
        choices = (length, self.temperature.value(), self._seed)
        gap = " " * (network.target.unit == "word")

        def show(written: str) -> None:
            first, *others = written.split("\n")
            opening = ("", [(text, named("accent_soft")), (gap + first, None)])
            self.writing.show_passages([opening, *(("", [(each, None)]) for each in others)])

        self.ask(lambda: write_on(network, text, *choices), show)
