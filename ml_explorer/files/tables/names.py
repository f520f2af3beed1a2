"""Column names, and which columns only number the rows."""

import re
from collections.abc import Sequence

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.model.data.dataset import name_key

_IDENTIFIER = re.compile(
    r"(?i:id|no\.|nr|n[°º]|№|#|rownames|unnamed: 0|__index_level_0__"
    r"|(?:row|serial|s|sl|sr)[ ._]*(?:id|no|num|number)|.*[ _.-]id)\.?"
    r"|.*[a-z](?:Id|ID)|.*(?:序号|序號|编号|編號|学号|學號)|行号|行號|索引"
)
_ALSO_A_MEASURE = re.compile(r"(?i)(?:no|idx|index|row|obs)\.?")  # nitric oxide, a price index
_SPARSEST_COUNT = 1.5  # numbers spanned for each row, since some rows may have been removed


def default_names(numeric: Sequence[bool]) -> list[str]:
    """x1, x2, … with y for the last numeric column."""
    target = max((place for place, is_numeric in enumerate(numeric) if is_numeric), default=len(numeric))
    return ["y" if place == target else f"x{place + (place < target)}" for place in range(len(numeric))]


def unique_names(header: Sequence[str]) -> list[str]:
    """A blank name becomes its position, as in "#1"; a repeated one gets "(2)", "(3)", …"""
    reserved = set(map(name_key, header))
    uses: dict[str, int] = {}
    names = []
    for place, given in enumerate(header, 1):
        stem = name = given if given.strip() else f"#{place}"
        key = name_key(stem)
        while name_key(name) in uses or (name != given and name_key(name) in reserved):
            uses[key] = uses.get(key, 1) + 1
            name = f"{stem.strip()} ({uses[key]})"
        uses[name_key(name)] = 1
        names.append(name)
    return names


def is_identifier(given_name: str, values: Floats) -> bool:
    """Distinct integers under a name like "id", or under none. Under "NO" they must also count the rows."""
    name = given_name.strip()
    plainly = not name or _IDENTIFIER.fullmatch(name)
    if not plainly and not _ALSO_A_MEASURE.fullmatch(name):
        return False
    present = values[np.isfinite(values)]
    if not len(present) or (present != np.floor(present)).any():
        return False
    from_the_start = present.min() in (0, 1) and present.max() <= _SPARSEST_COUNT * len(present)
    if not plainly and not from_the_start and (np.diff(present) != 1).any():
        return False
    # Long keys lose their last digits as floats, and then only seem to repeat.
    return bool(np.abs(present).min() > 2**53 or np.diff(np.sort(present)).all())
