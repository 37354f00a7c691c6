"""GloVe's weighting function, to play with. It needs no model."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSlider

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.methods.glove.objective import ALPHA, weighting
from explorer.model.results.figures import Series
from explorer.ui.panel import Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.formula import FormulaView

_LARGEST = 200


class WeightingTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("GloVe's f(x)"), workspace)
        self.plot = Plot(_("count x"), "f(x)")
        self.plot.setYRange(0, 1, padding=0.05)
        self.formula = FormulaView(2)
        self.sliders = {}
        self._numbers = {name: label() for name in ("x", "x_max", "alpha")}
        grid = QGridLayout()
        sliders = (("x", 0, 25), ("x_max", 1, 100), ("alpha", 5, round(100 * ALPHA)))
        for at, (name, least, usual) in enumerate(sliders):
            slider = self.sliders[name] = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(least, _LARGEST)
            slider.setValue(usual)
            slider.setAccessibleName(name)
            slider.valueChanged.connect(self.invalidate)
            grid.addWidget(self._numbers[name], 0, at)
            grid.addWidget(slider, 1, at)
            grid.setColumnStretch(at, 1)
        caption = _(
            "How much a pair of words weighs in GloVe's loss, by how often they met. The paper has "
            "x_max = 100 and α = 0.75. These sliders change no training."
        )
        self.set_content(
            label(caption, "muted", wrap=True), grid, self.plot, self.formula, grow=self.plot
        )
        self.keep(**self.sliders)

    def refresh(self) -> None:
        x, x_max, hundredths = (each.value() for each in self.sliders.values())
        alpha = hundredths / 100
        texts = (f"x = {x}", f"x_max = {x_max}", f"α = {alpha:.2f}")
        for number, text in zip(self._numbers.values(), texts, strict=True):
            number.setText(text)
        counts = np.arange(0, _LARGEST + 0.1, 0.5)
        f = float(weighting(x, x_max, alpha))
        self.plot.detail = ", ".join(texts[1:])
        self.plot.draw(
            Series(counts, weighting(counts, x_max, alpha)), Series([x], [f], "highlight", "mark")
        )
        self.formula.write(
            "f(x) = min(x / x_max, 1)^α\nf({x}) = min({x} / {most}, 1)^"
            + f"{alpha:.2f}"
            + " = *{f}*",
            x=x,
            most=x_max,
            f=fixed(f),
        )
