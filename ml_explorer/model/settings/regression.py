"""What is fitted, and how descent goes about it."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from ml_explorer.common import limits
from ml_explorer.common.options import Option
from ml_explorer.common.text import check_among
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.maths.optimisers.run import Stop
from ml_explorer.model.settings.base import Finite, Index, Settings, Tunable

Scaling = Literal["standard", "range", "none"]
Levels = tuple[tuple[str, tuple[str, ...]], ...]  # each text column with its labels, sorted


def indicator_name(source: str, label: str) -> str:
    """The name under which any table gives the 0/1 column of one level, as a feature or a target."""
    return f"{source}={label}"


class Model(Tunable, frozen=True):
    """What is fitted to what, and by which cost. Each cost's options, such as `delta`, are keys too."""

    target: str = ""
    features: tuple[str, ...] = ()
    degree: Annotated[int, Meta(ge=1, le=limits.DEGREE)] = 1
    products: tuple[tuple[str, str], ...] = ()
    intercept: bool = True
    ridge: Annotated[float, Meta(ge=0, le=1e300)] = 0.0
    scaling: Scaling = "standard"
    holdout: Annotated[float, Meta(ge=0, le=0.9)] = 0.0  # the share of rows kept out of the fit
    examples: Annotated[int, Meta(ge=1)] | None = None  # learn from only this many of the other rows
    first_rows: bool = False  # the examples are the table's first rows, and not drawn by the seed
    seed: Index = 0  # picks the held-out rows and the examples
    loss: str = "squared"
    # Not a setting: every Scene fills it in from its table, so that the terms follow from the model alone.
    levels: Levels = ()

    def __post_init__(self) -> None:
        check_among([self.loss], LOSSES)

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {option.key: option for loss in LOSSES.values() for option in loss.options}

    @classmethod
    def key_names(cls) -> tuple[str, ...]:
        return tuple(key for key in super().key_names() if key != "levels")

    @property
    def chosen(self) -> tuple[str, ...]:
        """The columns as the user named them: the features, then those used only in products."""
        return _chosen(self.features, self.products)

    @property
    def categories(self) -> dict[str, tuple[str, ...]]:
        """The levels of each text column among `chosen`."""
        return dict(self.levels)

    @property
    def numeric_features(self) -> tuple[str, ...]:
        categories = self.categories
        return tuple(name for name in self.features if name not in categories)

    def inputs_of(self, name: str) -> tuple[str, ...]:
        """A number stands for itself, and a category for an indicator of each level but the first."""
        for category, levels in self.levels:
            if category == name:
                return tuple(indicator_name(name, label) for label in levels[1:])
        return (name,)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns of numbers that the hypothesis takes. Those that can have powers come first."""
        return _with_indicators(self) if self.levels else self.chosen


@lru_cache(8)  # a frame asks dozens of times
def _chosen(features: tuple[str, ...], products: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*features, *(name for pair in products for name in pair)]))


@lru_cache(8)
def _with_indicators(model: Model) -> tuple[str, ...]:
    expanded = (each for name in model.chosen for each in model.inputs_of(name))
    return tuple(dict.fromkeys([*model.numeric_features, *expanded]))


class Descent(Tunable, frozen=True):
    """How to go downhill. Each optimiser's options, such as `momentum`, are keys too."""

    variant: str = "batch"
    alpha: Annotated[float, Meta(gt=0, le=1e300)] | None = None  # None: chosen from the data
    iterations: Annotated[int, Meta(ge=0, le=limits.ITERATIONS)] = 1500
    # Stop early once the eye sees no change ("converged"), or once no digit does ("exact").
    stop: Stop = "converged"
    start: tuple[Finite, ...] = ()  # scaled θ; missing entries are 0
    spot: tuple[Finite, ...] = ()  # the start on a landscape of two parameters; none: its usual one

    def __post_init__(self) -> None:
        check_among([self.variant], OPTIMISERS)

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {option.key: option for optimiser in OPTIMISERS.values() for option in optimiser.options}


class Pin(Settings, frozen=True):
    """A run kept for comparison. It follows the data."""

    descent: Descent = Descent()
    scaling: Scaling = "standard"
