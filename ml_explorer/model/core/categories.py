"""Keeps a model's `levels` true to its table."""

from weakref import WeakKeyDictionary

from ml_explorer.common import limits
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.levels import levels_of, with_the_same_gaps
from ml_explorer.model.settings.regression import Levels, Model

# Every new scene asks, and the answer takes a pass over the rows.
_LAST_FOUND: WeakKeyDictionary[Dataset, tuple[tuple[str, ...], Levels]] = WeakKeyDictionary()


def levels_in_use(data: Dataset, model: Model) -> Levels:
    """Of each text column among the features, in the rows that have no gap in the model's columns."""
    if not data.text_names or data.text_names.isdisjoint(model.chosen):
        return ()
    names = (*model.chosen, model.target)
    known = _LAST_FOUND.get(data)
    if known is None or known[0] != names:
        rows = data.complete(with_the_same_gaps(data, [name for name in names if name in data]))
        categories = [name for name in model.chosen if name in data.text_names]
        levels = tuple((name, levels_of(data.column(name), rows, limits.LEVELS)) for name in categories)
        known = _LAST_FOUND[data] = names, levels
    return known[1]
