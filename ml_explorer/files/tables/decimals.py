"""Each column's decimal mark, from its own cells first and then from the other columns."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.files.tables.cells import COMMA, COMMA_OR_GROUP, DATE, MISSING, POINT, POINT_OR_GROUP, Forms


def shown_marks(counts: Ints, pointed: Mask) -> tuple[Mask, Mask]:
    """The columns that show a decimal point, and those that show a comma. `counts` is (forms, columns)."""
    comma = ~pointed & (counts[COMMA] > counts[POINT])
    return ~comma & (pointed | (counts[POINT] > 0)), comma


def is_open(forms: Forms) -> Mask:
    """Cells like 1,234 and 1.234, which depend on the mark."""
    return np.isin(forms, (POINT_OR_GROUP, COMMA_OR_GROUP))


def apply_mark(values: Floats, forms: Forms, comma: bool) -> Ints:
    """Settles one column's values in place. Returns the rows whose cells are filled but are no numbers."""
    grouped = forms == (POINT_OR_GROUP if comma else COMMA_OR_GROUP)
    values[grouped] = np.rint(values[grouped] * 1000)
    strays = np.flatnonzero((forms == (POINT if comma else COMMA)) | ((forms >= DATE) & (forms < MISSING)))
    values[strays] = np.nan
    return strays
