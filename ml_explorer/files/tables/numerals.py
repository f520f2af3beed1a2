"""Brings the numbers of a column to one decimal mark and one unit."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.files.tables import cells
from ml_explorer.files.tables.cells import Forms, Units


def settle(values: Floats, forms: Forms, units: Units, comma: bool) -> Ints:
    """Changes one column's values in place. Returns the rows of the strays, which now count as missing."""
    grouped = forms == (cells.POINT_OR_GROUP if comma else cells.COMMA_OR_GROUP)
    values[grouped] = np.rint(values[grouped] * 1000)
    strays = (forms >= cells.DATE) & (forms < cells.MISSING)
    strays |= forms == (cells.POINT if comma else cells.COMMA)
    if units.any():
        strays |= _in_another_unit(values, units)
    values[strays] = np.nan
    return np.flatnonzero(strays)


def _in_another_unit(values: Floats, units: Units) -> Mask:
    """A bare amount is in the column's currency, but a bare 0.4 among percentages may be 0.4% or 40%."""
    compared = np.abs(values) > 0  # zero is zero in any unit
    if not (units == cells.PERCENT).any():
        compared &= units != cells.NO_UNIT
    commonest = np.bincount(units[compared], minlength=1).argmax()
    return np.asarray(compared & (units != commonest))
