"""The ways in which a text column cannot serve as a feature."""

from ml_explorer.common import limits
from ml_explorer.common.arrays import Mask
from ml_explorer.common.text import InputError, listed
from ml_explorer.model.data.cellwise import is_indicator
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.levels import label_places, levels_of
from ml_explorer.model.settings.regression import Model


def _why_no_levels(model: Model, data: Dataset, name: str) -> InputError:
    names = (*model.chosen, model.target)
    count = len(label_places(data.column(name), data.complete(names)))
    if count:
        return InputError(
            "“{name}” has {count:,} different labels, and each would need a θ of its own. "
            "A category may have up to {limit}.",
            name=name,
            count=count,
            limit=limits.LEVELS,
        )
    if not len(data):
        return InputError("There are no points yet. Click in the plot to add some.")
    gappy = [each for each in names if data.column(each).has_gaps]
    return InputError("No row is complete: each has a gap in one of {names}.", names=listed(gappy))


def check_categories(model: Model, data: Dataset) -> None:
    """It reads no rows unless something is wrong."""
    for name, levels in model.levels:
        if not levels:
            raise _why_no_levels(model, data, name)
        if len(levels) == 1:
            raise InputError(
                "“{name}” is “{label}” in every row that is used, so there is nothing to compare.",
                name=name,
                label=levels[0],
            )
        if (name, name) in model.products:
            raise InputError("A category such as “{name}” cannot be multiplied by itself.", name=name)
        for indicator in model.inputs_of(name):
            column = data.column(indicator)
            if not is_indicator(column) or data.source_name(indicator) != name:
                raise InputError(
                    "An indicator of “{name}” would be called “{taken}”, but another column has that name.",
                    name=name,
                    taken=indicator,
                )
    if model.levels:
        limits.check_table_size(data.size, len(model.inputs))


def check_levels_are_learnt(model: Model, data: Dataset, not_held_out: Mask) -> None:
    for name, levels in model.levels:
        seen = levels_of(data.column(name), not_held_out)
        if unseen := [label for label in levels if label not in seen]:
            raise InputError(
                "In “{name}”, only held-out rows have {labels}, so the model cannot learn about it. "
                "Hold out fewer rows, or choose another split seed.",
                name=name,
                labels=listed(unseen),
            )
