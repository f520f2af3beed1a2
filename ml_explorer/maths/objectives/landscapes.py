"""Made-up costs, with the traps that a line's squared error does not have."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, generator
from ml_explorer.common.code import Code
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.notation import notation
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.objective import Objective

_ROWS = 64
_TILT = 0.35  # of a row, as a share of the typical slope
_POLISHING_ROUNDS = 20
_AS_LOW = 1e-6  # of J's natural size

Number = Floats | float
Height = Callable[..., Number]  # of each coordinate in turn
Slopes = Callable[..., tuple[Number, ...]]


@dataclass(frozen=True, eq=False)
class Landscape(Objective):
    """Its gradient also takes many θ at once, as (…, n).

    For the random optimisers it is the mean of copies of itself, each tilted another way. A row is a tilt.
    """

    name: str
    title: str  # marked with `later`
    height: Height
    slopes: Slopes
    box: tuple[tuple[float, float], ...]  # the range on show, for each parameter
    near_minima: tuple[tuple[float, ...], ...]  # a point close to each minimum
    start: tuple[float, ...]
    alpha: float  # small enough for the steepest wall in the box
    formula: str  # LaTeX
    code: str  # J in the coordinates a and b, as both script languages read it but for ** and np.
    slopes_code: tuple[str, ...]
    saddles: tuple[tuple[float, ...], ...] = ()  # those that a picture should name

    count = _ROWS

    @cached_property
    def minima(self) -> Floats:
        """(minima, n), the lowest first."""
        found = np.array(self.near_minima, float)
        nudges = 1e-6 * np.eye(found.shape[1])
        for _round in range(_POLISHING_ROUNDS):  # Newton's method
            around = found[:, None]
            hessians = (self.gradient(around + nudges) - self.gradient(around - nudges)) / 2e-6
            found -= np.linalg.solve(hessians, self.gradient(found)[:, :, None])[:, :, 0]
        return found[np.argsort(self.cost(found).round(9), kind="stable")]

    @cached_property
    def best(self) -> Floats:  # type: ignore[override]
        lowest: Floats = self.minima[0]
        return lowest

    @cached_property
    def minimum(self) -> float:  # type: ignore[override]
        return float(self.cost(self.best))

    @cached_property
    def variation(self) -> float:  # type: ignore[override]
        return float(np.median(self.excess(self.grid(9))))

    @cached_property
    def tilts(self) -> Floats:
        """(rows, n), with a mean of 0."""
        tilts = generator("tilts").standard_normal((_ROWS, len(self.box)))
        centred: Floats = (tilts - tilts.mean(axis=0)) * _TILT * self.variation / self.stride()
        return centred

    def grid(self, side: int) -> Floats:
        """(side, …, n): evenly spaced points of the box; the first parameter runs along the last axis."""
        ranges = [np.linspace(low, high, side) for low, high in self.box]
        return np.stack(np.meshgrid(*ranges), axis=-1)

    def cost(self, thetas: Floats) -> Floats:
        return np.asarray(self.height(*np.moveaxis(thetas, -1, 0)))

    def gradient(self, theta: Floats, rows: Floats | None = None) -> Floats:
        tilt = 0.0 if rows is None else rows.mean(axis=0)
        slope: Floats = np.array(self.slopes(*theta.T)).T + tilt
        return slope

    def steady_alpha(self) -> float:
        return self.alpha

    def stride(self) -> float:
        return min(high - low for low, high in self.box) / 2

    def steepness(self, batches: Floats) -> Floats:
        return np.zeros(len(batches))  # a tilt adds no curvature

    def is_global(self, minimum: Floats) -> bool:
        """Whether no other minimum is lower than this one."""
        return bool(self.excess(minimum) <= _AS_LOW * self.variation)

    def nearest_minimum(self, thetas: Floats) -> Ints:
        """Places in `minima`."""
        places: Ints = np.nan_to_num(((thetas[..., None, :] - self.minima) ** 2).sum(axis=-1)).argmin(axis=-1)
        return places

    def remaining(self, thetas: Floats, excess: Floats) -> Floats:
        """Level with a minimum on a far hillside is not near it, so the distance counts too."""
        nearest = self.nearest_minimum(thetas)
        above = np.abs(excess - self.excess(self.minima)[nearest])
        distance = ((thetas - self.minima[nearest]) ** 2).sum(axis=-1) / self.stride() ** 2
        return np.asarray(np.maximum(above, 0.01 * self.variation * distance))

    def script(self) -> Code:
        """Defines J and gradient_of."""
        slopes = ", ".join(self.slopes_code)
        names = ", ".join("ab"[: len(self.box)])
        places = ", ".join(f"theta({k + 1})" for k in range(len(self.box)))
        numpy = [
            f"J = lambda theta: (lambda {names}: {self.code})(*theta)",
            f"gradient_of = lambda theta: np.array((lambda {names}: [{slopes}])(*theta))",
        ]
        octave = [
            f"height = @({names}) {self.code};",
            f"slopes = @({names}) [{'; '.join(f'({each})' for each in self.slopes_code)}];",
            f"J = @(theta) height({places});",
            f"gradient_of = @(theta) slopes({places});",
        ]
        code = Code("\n".join(numpy), "\n".join(octave).replace("**", "^").replace("np.", ""))
        if notation() == "wb":  # a stands for the first parameter, which is b unless it is the only one
            letters = {"a": "b", "b": "w"} if len(self.box) > 1 else {"a": "w"}
            return Code(*(re.sub(r"\b[ab]\b", lambda match: letters[match[0]], each) for each in code))
        return code


_VALLEYS = Landscape(
    name="valleys",
    title=later("Two valleys"),
    height=lambda a: 4 * a**4 - 2.8 * a**2 + 0.4 * a + 1.1,
    slopes=lambda a: (16 * a**3 - 5.6 * a + 0.4,),
    box=((-1.05, 1.05),),
    near_minima=((-0.6,), (0.55,)),
    start=(1.0,),
    alpha=0.02,
    formula=r"4\theta^4-2.8\theta^2+0.4\theta+1.1",
    code="4 * a**4 - 2.8 * a**2 + 0.4 * a + 1.1",
    slopes_code=("16 * a**3 - 5.6 * a + 0.4",),
)
_HILLS = Landscape(
    name="hills",
    title=later("Hills"),
    height=lambda a, b: 2 + np.cos(2 * a) + np.cos(2 * b) + (a * a + b * b + a * b / 2 + a + 2 * b) / 8,
    slopes=lambda a, b: (
        -2 * np.sin(2 * a) + (2 * a + b / 2 + 1) / 8,
        -2 * np.sin(2 * b) + (2 * b + a / 2 + 2) / 8,
    ),
    box=((-3.0, 3.0), (-3.0, 3.0)),
    near_minima=((-1.5, -1.5), (1.5, -1.5), (-1.5, 1.4), (1.4, 1.4)),
    start=(0.35, 2.8),
    alpha=0.05,
    formula=r"2+\cos2\theta_0+\cos2\theta_1"
    r"+\frac{1}{8}(\theta_0^2+\theta_1^2+\frac{1}{2}\theta_0\theta_1+\theta_0+2\theta_1)",
    code="2 + np.cos(2 * a) + np.cos(2 * b) + (a**2 + b**2 + a * b / 2 + a + 2 * b) / 8",
    slopes_code=(
        "-2 * np.sin(2 * a) + (2 * a + b / 2 + 1) / 8",
        "-2 * np.sin(2 * b) + (2 * b + a / 2 + 2) / 8",
    ),
)
_SADDLE = Landscape(
    name="saddle",
    title=later("Saddle"),
    height=lambda a, b: a * a / 2 + (b * b - 1) ** 2 / 2,
    slopes=lambda a, b: (a, 2 * b * (b * b - 1)),
    box=((-2.0, 2.0), (-1.6, 1.6)),
    near_minima=((0, 1), (0, -1)),
    start=(-1.8, 0.001),
    alpha=0.06,
    formula=r"\frac{1}{2}\theta_0^2+\frac{1}{2}(\theta_1^2-1)^2",
    code="a**2 / 2 + (b**2 - 1) ** 2 / 2",
    slopes_code=("a", "2 * b * (b**2 - 1)"),
    saddles=((0.0, 0.0),),
)
_RAVINE = Landscape(
    name="ravine",
    title=later("Curved ravine"),
    height=lambda a, b: (1 - a) ** 2 + 5 * (b - a * a) ** 2,
    slopes=lambda a, b: (2 * (a - 1) - 20 * a * (b - a * a), 10 * (b - a * a)),
    box=((-1.8, 1.8), (-0.8, 2.4)),
    near_minima=((1, 1),),
    start=(-1.2, 2.1),
    alpha=0.008,
    formula=r"(1-\theta_0)^2+5(\theta_1-\theta_0^2)^2",
    code="(1 - a) ** 2 + 5 * (b - a**2) ** 2",
    slopes_code=("2 * (a - 1) - 20 * a * (b - a**2)", "10 * (b - a**2)"),
)
LANDSCAPES = {each.name: each for each in (_VALLEYS, _HILLS, _SADDLE, _RAVINE)}
