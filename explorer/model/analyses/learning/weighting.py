"""GloVe's weighting function f(x), of Pennington et al. (2014). It needs no model."""

from dataclasses import dataclass

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import Inputs
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.methods.glove.objective import ALPHA, weighting
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Formula, Result, Statement

_LARGEST = 200


@dataclass(frozen=True, kw_only=True)
class WeightingAnalysis(Analysis):
    """The `chart` of GloVe's weighting function, and the `formula` of its value at the count `x`.

    `alpha` is in hundredths, so the paper's exponent of 0.75 is 75.
    """

    name = "weighting"

    x: int = setting(25, Option(int, "x", limits=(0, _LARGEST)))
    x_max: int = setting(100, Option(int, "x_max", limits=(1, _LARGEST)))
    alpha: int = setting(round(100 * ALPHA), Option(int, "alpha", limits=(5, _LARGEST)))

    @property
    def written(self) -> dict[str, str]:
        """Each setting as an equation, such as "α = 0.75"."""
        alpha = f"α = {self.alpha / 100:.2f}"
        return {"x": f"x = {self.x}", "x_max": f"x_max = {self.x_max}", "alpha": alpha}

    def compute(self, inputs: Inputs) -> Result:
        alpha = self.alpha / 100
        counts = np.arange(0, _LARGEST + 0.1, 0.5)
        f = float(weighting(self.x, self.x_max, alpha))
        caption = _(
            "How much a pair of words weighs in GloVe's loss, by how often they met. The paper has "
            "x_max = 100 and α = 0.75. These sliders change no training."
        )
        curve = Series(counts, weighting(counts, self.x_max, alpha))
        chart = Chart(
            [curve, Series([self.x], [f], "highlight", "mark")],
            ChartAxis(_("count x")),
            ChartAxis("f(x)", limits=(0, 1)),
            detail=f"{self.written['x_max']}, {self.written['alpha']}",
        )
        steps = "f(x) = min(x / x_max, 1)^α\nf({x}) = min({x} / {most}, 1)^" + f"{alpha:.2f}"
        formula = Formula(steps + " = *{f}*", {"x": self.x, "most": self.x_max, "f": fixed(f)})
        return Result({"caption": Statement(caption), "chart": chart, "formula": formula})
