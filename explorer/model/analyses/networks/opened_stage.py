"""A stage of a transformer as it is opened: a caption, a picture, a table and the arithmetic."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.architectures.transformer.head import Head
from explorer.model.results.colours import Scale
from explorer.model.results.figures import Grid
from explorer.model.results.flow import Rotations
from explorer.model.results.table import Column

_FEW_VECTORS = 3
_LISTED_UNITS = 4  # of a few vectors: the chosen unit, and those after it


class OpenedStage(NamedTuple):
    """One stage of a block in words and numbers."""

    caption: str
    figure: Grid | Rotations
    columns: list[Column]
    working: str = ""  # a template for a formula: how a term of the stage's equation came about
    # The fields of the cursor that a grid's rows and columns, and the table's rows, stand for
    axes: tuple[str, str] = ("", "unit")
    listed: str = ""
    marked: int | None = None  # a row of the table


def vectors_stage(
    caption: str, rows: Mapping[str, np.ndarray], unit: int, working: str = ""
) -> OpenedStage:
    """Return a stage of vectors. The scale ignores a few huge units, which would pale the rest."""
    values = np.stack(list(rows.values()))
    scale = Scale(float(np.quantile(np.abs(values), 0.99)) or 1, signed=True)
    units = list(map(str, range(values.shape[1])))
    meaning = _("A column is a unit.")
    grid = Grid(
        values,
        list(rows),
        units,
        scale,
        None,
        units="columns",
        meaning=meaning,
        marked=(None, unit),
    )
    columns = [Column("", list(rows))]
    count = min(_LISTED_UNITS, len(units)) if len(rows) <= _FEW_VECTORS else 1
    for listed in (unit + np.arange(count)) % len(units):
        columns.append(Column(_("unit {unit}").format(unit=listed), values[:, listed], fixed))
    return OpenedStage(caption, grid, columns, working)


def token_of(head: Head) -> str:
    return head.trace.names(head.at.stack)[head.at.step]
