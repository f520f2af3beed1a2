"""Each column's decimal mark, from its own cells first and then from the other columns."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Ints, Mask
from ml_explorer.files.tables.cells import COMMA, COMMA_OR_GROUP, POINT, POINT_OR_GROUP
from ml_explorer.files.tables.options import Decimal


@dataclass(frozen=True)
class Marks:
    """One entry for each column."""

    comma: Mask
    undecided: Mask  # holds 1,234 or 1.234 and nothing tells which is meant
    assumed: Mask  # holds 1.234, taken at face value where a decimal comma is merely possible
    common: Decimal | None  # the mark, if all columns that show one agree


def choose_marks(
    counts: Ints, pointed: Mask, numeric: Mask, given: Decimal | None, separator: str | None
) -> Marks:
    """`counts` is (forms, columns); `pointed` columns have already proven a decimal point."""
    nowhere = np.zeros(len(numeric), bool)
    if given:
        return Marks(np.full(len(numeric), given == ","), nowhere, nowhere, given)
    comma = numeric & ~pointed & (counts[COMMA] > counts[POINT])
    point = numeric & ~comma & (pointed | (counts[POINT] > 0))
    open_point, open_comma = (
        numeric & ~point & ~comma & (counts[form] > 0) for form in (POINT_OR_GROUP, COMMA_OR_GROUP)
    )
    if point.any() != comma.any():
        return Marks(np.full(len(numeric), comma.any()), nowhere, nowhere, "," if comma.any() else ".")
    if comma.any() or separator == ";" or open_comma.any():
        return Marks(comma, open_point | open_comma, nowhere, None)
    # Programs write 1.234 between commas and spaces; spreadsheets of any country write tabs and cells.
    return Marks(comma, nowhere, open_point if separator in ("\t", None) else nowhere, None)
