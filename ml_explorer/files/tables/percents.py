"""Columns in which only some numbers carry a percent sign."""

import numpy as np
import polars as pl

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.common.text import Message


def reconcile(name: str, values: Floats, signed: Mask) -> Message | None:
    """Brings `values` to one unit, in place. Their sizes tell 0.04 among 5% and 6% from a bare 4."""
    sized = np.abs(values) > 0
    percents, bare = sized & signed, sized & ~signed
    if not percents.any() or not bare.any():
        return None
    if np.median(np.abs(values[percents])) < 10 * np.median(np.abs(values[bare])):
        return Message("In “{name}”, numbers with no percent sign were read as percentages too.", name=name)
    rows, factor = (bare, 100) if percents.sum() >= bare.sum() else (percents, 0.01)
    values[rows] = pl.Series(values[rows] * factor).round_sig_figs(15).to_numpy()
    if rows is bare:
        return Message("“{name}” mixes percentages and fractions; 0.05 was read as 5.", name=name)
    return Message("“{name}” mixes percentages and fractions; 5% was read as 0.05.", name=name)
