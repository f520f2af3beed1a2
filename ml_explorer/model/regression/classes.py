"""The two classes of a target.

A model that classifies has a target of 0s and 1s: the column itself if it holds just those, and otherwise
an indicator such as `species=Gentoo`. So whatever reads the target need know nothing of labels.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ml_explorer.common.arrays import Floats, spread
from ml_explorer.common.text import InputError, _, listed
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.data.cellwise import Indicator, is_indicator, rule_of, source_of
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset, name_key
from ml_explorer.model.settings.regression import Model, indicator_name

_GLANCED_ROWS = 200  # most columns show a third value within so few


def classifies(model: Model) -> bool:
    return LOSSES[model.loss].classifies


def _present(data: Dataset, column: Column) -> Floats:
    keep = data.complete([column.name])
    return column.values if keep is None else column.values[keep]


def _label(column: Column, cell: float) -> str:
    return column.labels[int(cell)] if column.kind == "text" else repr(cell + 0.0).removesuffix(".0")


def cells_by_label(data: Dataset, name: str) -> dict[str, float]:
    """The values that occur in a column, in sorted order: how each is written, and the cell that holds it."""
    column = data.column(name)
    cells = _present(data, column)
    if len(cells):
        low, high = cells.min(), cells.max()
        cells = np.unique([low, high] if ((cells == low) | (cells == high)).all() else cells)
    found = {_label(column, cell): cell for cell in cells.tolist()}
    return dict(sorted(found.items())) if column.kind == "text" else found


def has_two_values(data: Dataset, name: str) -> bool:
    column = data.column(name)
    if column.kind not in ("number", "text"):
        return False
    some = column.values[spread(data.size, _GLANCED_ROWS)]
    if not data.removed and len(set(some[np.isfinite(some)].tolist())) > 2:
        return False
    return len(cells_by_label(data, name)) == 2


def _matching_label(labels: dict[str, float], column: Column, wanted: object) -> str | None:
    """Text matches whatever its case, and a number however it is written."""
    text = str(wanted)
    if text in labels:
        return text
    if column.kind == "text":
        return next((label for label in labels if name_key(label) == name_key(text)), None)
    try:
        label = _label(column, float(wanted if isinstance(wanted, bool) else text))
    except ValueError:
        return None
    return label if label in labels else None


def default_class_column(data: Dataset, positive: object = None) -> str | None:
    """The last column that has two values, `positive` among them; failing that, the last with `positive`."""
    columns = [c for c in reversed(data.columns) if c.kind in ("number", "text") and not c.identifier]
    candidates: Iterable[Column] = (column for column in columns if has_two_values(data, column.name))
    if positive is not None:
        candidates = (
            column
            for column in chain(candidates, columns)
            if _matching_label(cells_by_label(data, column.name), column, positive) is not None
        )
    return next((column.name for column in candidates), None)


def class_target(data: Dataset, name: str, positive: object = None) -> str:
    """The name of the 0/1 target for this column: 1 is `positive`, or else the later of its two values."""
    if positive is None and is_indicator(data.column(name)):
        return data.column(name).name
    column = source_of(data.column(name))
    if column.kind not in ("number", "text"):
        raise InputError("“{name}” holds dates or times, which cannot serve as classes.", name=column.name)
    labels = cells_by_label(data, column.name)
    is_zero_or_one = column.kind == "number" and labels.keys() <= {"0", "1"}
    if positive in (None, "1") and is_zero_or_one:
        return column.name
    if positive is None and len(labels) != 2:
        raise InputError(
            "Logistic regression needs a target with two values, and “{name}” has {count:,}. "
            "Choose another target, or a positive class to set against the rest.",
            name=column.name,
            count=len(labels),
        )
    label = list(labels)[-1] if positive is None else _matching_label(labels, column, positive)
    if label is None:
        raise InputError(
            "“{name}” has no value “{label}”. Its values are {labels}.",
            name=column.name,
            label=positive,
            labels=listed(labels),
        )
    if is_zero_or_one and label == "1":
        return column.name
    target = indicator_name(column.name, label)
    if data.source_name(target) != column.name:
        raise InputError(
            "An indicator of “{name}” would be called “{taken}”, but another column has that name.",
            name=column.name,
            taken=target,
        )
    return target


def class_target_if_any(data: Dataset, name: str) -> str:
    """A column that cannot serve stays as it is, and the fit says why."""
    try:
        return class_target(data, name)
    except InputError:
        return name


@dataclass(frozen=True)
class Classes:
    """Pairs give class 0, then class 1."""

    column: str  # that holds the labels
    labels: tuple[str | None, str]  # None: several values, or none, are set against the positive one
    cells: tuple[float | None, float]  # what a new row of each class gets in that column

    def names(self, data: Dataset | None = None) -> tuple[str, str]:
        """As the table spells them; or, given the table, as the window shows them."""
        other, positive = (
            data.label_title(self.column, label) if data is not None and label else label
            for label in self.labels
        )
        return other or _("not {label}").format(label=positive), positive or ""


def classes_of(data: Dataset, target: str) -> Classes:
    """Raises InputError unless the target holds only 0 and 1."""
    column = data.column(target)
    rule = rule_of(column)
    source = source_of(column)
    if isinstance(rule, Indicator):
        others = {
            label: cell for label, cell in cells_by_label(data, source.name).items() if cell != rule.cell
        }
        if not others and len(source.labels) == 2:  # its rows were deleted, but new ones can be drawn
            others = {source.labels[1 - int(rule.cell)]: 1 - rule.cell}
        label, cell = next(iter(others.items()), (None, None))
        return Classes(source.name, (label if len(others) == 1 else None, rule.label), (cell, rule.cell))
    if class_target(data, target) != column.name:
        raise InputError("Choose which value of “{name}” is the positive class.", name=source.name)
    return Classes(column.name, ("0", "1"), (0.0, 1.0))
