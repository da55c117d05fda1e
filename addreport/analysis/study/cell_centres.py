"""The centre of each cell of a second factor, from which the checks of the data judge its values."""

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, members
from ...prepare.rows import Rows

# In pooled standard deviations from its cell's median. A value beyond would pull the mean after it.
_STRAY = 3


class CellCentres(Struct, frozen=True, eq=False):
    """p × c; and the cell of each analysed row."""

    centres: Floats
    of_row: Ints

    def at(self, places: Ints, variables: Ints | slice = slice(None)) -> Floats:
        return self.centres[variables].take(self.of_row[places], axis=1)


def cell_centres(rows: Rows, of_row: Ints) -> CellCentres:
    """Means without strays and gaps. Medians would leave a small cell's residuals too long in the tails."""
    gaps, cells = rows.gaps if len(rows.gaps) else np.zeros(rows.values.shape, bool), []
    for _, inside in members(of_row[rows.places]):
        is_used = ~gaps[:, inside] | gaps[:, inside].all(1, keepdims=True)
        cells.append(np.where(is_used, rows.values[:, inside], np.nan))
    squares = np.sum([np.nanvar(cell, 1) * cell.shape[1] for cell in cells], 0)
    reach, centres = _STRAY * np.sqrt(squares / max(len(rows) - len(cells), 1)), []
    for cell in cells:
        away = np.abs(cell - np.nanmedian(cell, 1, keepdims=True))
        is_near = away <= np.maximum(reach, np.nanmin(away, 1) * (1 + 1e-9))[:, None]
        centres.append(cell.mean(1, where=is_near))
    return CellCentres(np.column_stack(centres), of_row)
