import dataclasses
from dataclasses import dataclass
from typing import Self

from explorer.model.base.language import N_
from explorer.model.base.settings import Option, setting
from explorer.model.counts.settings import WEIGHTING, WINDOW, WindowSettings
from explorer.model.embedding.methods.settings import DescentSettings

# The optimiser, on every back end. Each vector has one AdaGrad sum G, which starts at 1:
#   g = ∂J/∂(fitted value), clipped;   G += SUM_GROWTH · g²;   the step is rate · g / √G
CLIP = 10.0
SUM_GROWTH = 0.002

_PAIRS_TO_SEE = 300_000_000


@dataclass(frozen=True, kw_only=True)
class GloVeSettings(DescentSettings):
    """The settings for training GloVe."""

    window: int = setting(10, WINDOW)
    x_max: float = setting(
        10,
        Option(
            float,
            N_("x_max"),
            N_("Counts from here up get full weight. Raise it towards 100 for billions of words."),
            limits=(0.01, 1_000_000),
        ),
    )
    weighting: str = setting("harmonic", dataclasses.replace(WEIGHTING, advanced=True))
    rate: float = setting(
        0.05,
        Option(
            float,
            N_("Learning rate"),
            N_("The size of the first steps; AdaGrad shrinks it. Lower it if the loss rises."),
            limits=(0.000001, 1000),
            advanced=True,
        ),
    )
    vector: str = setting(
        "sum",
        Option(
            str,
            N_("Word vector"),
            N_("Each word has a vector w as centre and w̃ as context. Their sum is usually best."),
            choices={"sum": "w + w̃", "mean": "(w + w̃) / 2", "centre": "w", "context": "w̃"},
            advanced=True,
        ),
    )

    @property
    def counting(self) -> WindowSettings:
        return WindowSettings(window=self.window, weighting=self.weighting)

    def for_pairs(self, pairs: int) -> Self:
        """Return the settings with automatic epochs chosen for this number of counted pairs."""
        automatic = min(max(round(_PAIRS_TO_SEE / pairs), 15), 100)
        return dataclasses.replace(self, epochs=self.epochs or automatic)
