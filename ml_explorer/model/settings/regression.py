"""What is fitted, and how descent goes about it."""

from typing import Annotated, Literal

from msgspec import Meta

from ml_explorer.common import limits
from ml_explorer.model.settings.base import Finite, Index, Settings

Scaling = Literal["standard", "range", "none"]


class Model(Settings, frozen=True):
    target: str = ""
    features: tuple[str, ...] = ()
    degree: Annotated[int, Meta(ge=1, le=limits.DEGREE)] = 1
    products: tuple[tuple[str, str], ...] = ()
    intercept: bool = True
    ridge: Annotated[float, Meta(ge=0, le=1e300)] = 0.0
    scaling: Scaling = "standard"
    holdout: Annotated[float, Meta(ge=0, le=0.9)] = 0.0  # the share of rows kept out of the fit
    examples: Annotated[int, Meta(ge=1)] | None = None  # learn from only this many of the other rows
    seed: Index = 0  # picks the held-out rows

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns a prediction needs: the features, then those used only in products."""
        return tuple(dict.fromkeys([*self.features, *(name for pair in self.products for name in pair)]))


class Descent(Settings, frozen=True):
    variant: str = "batch"
    alpha: Annotated[float, Meta(gt=0, le=1e300)] | None = None  # None: chosen from the data
    iterations: Annotated[int, Meta(ge=0, le=limits.ITERATIONS)] = 1500
    # Stop early once the eye sees no change ("converged"), or once no digit does ("exact").
    stop: Literal["converged", "exact", "never"] = "converged"
    start: tuple[Finite, ...] = ()  # scaled θ; missing entries are 0
    momentum: Annotated[float, Meta(ge=0, lt=1)] = 0.8
    batch_size: Annotated[int, Meta(ge=1, le=4096)] = 8
    seed: Index = 0  # shuffles the rows


class Pin(Settings, frozen=True):
    """A run kept for comparison. It follows the data."""

    descent: Descent = Descent()
    scaling: Scaling = "standard"
