"""Numbers as colours. Each scale is one hue, or blue against orange, for colour-blind eyes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from explorer.ui.widgets.theme import colours


@dataclass(frozen=True)
class Scale:
    high: float = 1
    signed: bool = False  # then it runs from −high
    colour: str = "accent"
    logarithmic: bool = False  # for counts, where a few are huge

    @classmethod
    def fitting(cls, values: np.ndarray, colour: str = "accent") -> "Scale":
        return cls(float(np.abs(values).max(initial=0)) or 1, bool((values < 0).any()), colour)

    @property
    def low(self) -> float:
        return -self.high if self.signed else 0

    def levels(self, values: np.ndarray) -> np.ndarray:
        """Indices into `palette`."""
        shares = np.nan_to_num(values) / self.high
        if self.logarithmic:
            shares = np.log1p(shares * 200) / np.log1p(200)
        shares = (shares + 1) / 2 if self.signed else shares
        return np.ascontiguousarray((shares.clip(0, 1) * 254).round(), np.uint8)

    @property
    def stops(self) -> tuple[str, ...]:
        """The names of its colours, from low to high."""
        return ("highlight", "surface", self.colour)[not self.signed :]

    def palette(self) -> list[int]:
        return blended(tuple(getattr(colours(), each) for each in self.stops), 255)

    def image(self, levels: np.ndarray) -> QImage:
        height, width = levels.shape
        image = QImage(levels.data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable(self.palette())
        return image.convertToFormat(QImage.Format.Format_RGB32)

    def shades(self, values: np.ndarray) -> list[QColor]:
        palette = self.palette()
        return [QColor(palette[level]) for level in self.levels(values).tolist()]


def ink_on(background: QColor) -> QColor:
    red = background.redF()
    green = background.greenF()
    blue = background.blueF()
    return QColor("#10151c" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.52 else "#ffffff")


@lru_cache(32)
def blended(hues: tuple[str, ...], count: int) -> list[int]:
    """So many colours, evenly from the first hue to the last."""
    stops = np.array([QColor(each).getRgb() for each in hues])
    at = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(at, range(len(stops)), stops[:, each]).round() for each in range(3)]
    return [QColor(*rgb).rgb() for rgb in np.array(channels, int).T.tolist()]
