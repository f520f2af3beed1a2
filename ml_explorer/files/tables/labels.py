"""Text columns as codes and labels."""

import re
from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np
import polars as pl

from ml_explorer.common.arrays import Floats
from ml_explorer.files.tables.spellings import NO_LABEL

_FEW = 1000


class Labels(Sequence[str]):
    """Many labels, which become Python strings only when asked for."""

    def __init__(self, texts: pl.Series) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return Labels(self._texts[index]) if isinstance(index, slice) else str(self._texts[int(index)])


def encode(cells: pl.Series, missing: Sequence[str]) -> tuple[Floats, pl.Series]:
    """Codes (NaN for gaps), and the labels in order of appearance."""
    if len(cells) <= _FEW:
        return _encode_few(cells, missing)
    cells = cells.str.strip_chars().alias("label")
    labels = cells.drop_nulls().unique(maintain_order=True)
    labels = labels.filter(~labels.str.contains(NO_LABEL) & ~labels.is_in(list(missing)))
    if len(labels) == len(cells):
        return np.arange(len(cells), dtype=np.float64), labels
    coded = cells.to_frame().join(labels.to_frame().with_row_index(), "label", "left", maintain_order="left")
    return coded["index"].cast(pl.Float64).to_numpy().astype(np.float64, copy=False), labels


def _encode_few(cells: pl.Series, missing: Sequence[str]) -> tuple[Floats, pl.Series]:
    """Spares a short, wide table the fixed cost of several queries for each column."""
    texts = [(text or "").strip() for text in cells.to_list()]
    labels = [text for text in dict.fromkeys(texts) if not re.match(NO_LABEL, text) and text not in missing]
    codes = {label: float(code) for code, label in enumerate(labels)}
    return np.array([codes.get(text, np.nan) for text in texts]), pl.Series(labels, dtype=pl.String)


def as_sequence(labels: pl.Series) -> Sequence[str]:
    return tuple(labels.to_list()) if len(labels) <= _FEW else Labels(labels)
