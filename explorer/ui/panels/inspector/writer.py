"""A language model's own writing, from the text in view."""

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from explorer.model.base.language import _
from explorer.model.networks.inference import write_on
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.widgets.basics import STRETCH, button, column, label, row, tooltip
from explorer.ui.widgets.text.quotations import Quotations
from explorer.ui.widgets.theme import named

_WRITTEN = {"word": 120, "character": 400, "piece": 50}  # tokens


class Writer(QWidget):
    def __init__(self, tab: InspectorTab) -> None:
        super().__init__()
        self._tab = tab
        self._seed = 0
        self.temperature = QDoubleSpinBox(
            minimum=0, maximum=3, singleStep=0.1, decimals=1, value=0.8
        )
        self.temperature.setAccessibleName(_("Temperature"))
        self.temperature.setToolTip(
            tooltip(_("0 always takes the likeliest token; higher is bolder."))
        )
        self.button = button(_("Continue the text"), self._write, "primary")
        self.text = Quotations(_("What the model wrote"))
        controls = row(self.button, label(_("Temperature"), "muted"), self.temperature, STRETCH)
        self.setLayout(column(controls, self.text))

    def _write(self) -> None:
        if (network := self._tab.workspace.network) is None:
            return
        self._seed += 1
        text = self._tab.inspection.text
        choices = (_WRITTEN[network.target.unit], self.temperature.value(), self._seed)
        gap = " " * (network.target.unit == "word")

        def show(written: str) -> None:
            first, *others = written.split("\n")
            opening = ("", [(text, named("accent_soft")), (gap + first, None)])
            self.text.show_passages([opening, *(("", [(each, None)]) for each in others if each)])

        self.text.show_passages([(_("Writing") + "…", [(text, named("accent_soft"))])])
        self._tab.ask(lambda: write_on(network, text, *choices), show)
