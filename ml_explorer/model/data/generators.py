"""Made-up tables: seeded, and labelled as generated."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, Message, _, later, listed
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.settings.recipe import Recipe

Table = dict[str, Floats]


def _draws(recipe: Recipe, stream: int) -> "np.random.Generator":
    """One stream for each column, so that a larger size adds rows and keeps the others."""
    return np.random.default_rng([recipe.seed, stream])


def _normal(recipe: Recipe, stream: int) -> Floats:
    return _draws(recipe, stream).standard_normal(recipe.size)


def _uniform(recipe: Recipe, stream: int, low: float, high: float) -> Floats:
    return _draws(recipe, stream).uniform(low, high, recipe.size)


def _correlated(recipe: Recipe) -> tuple[Floats, Floats]:
    first = _normal(recipe, 0)
    return first, recipe.correlation * first + (1 - recipe.correlation**2) ** 0.5 * _normal(recipe, 1)


def _line(recipe: Recipe) -> Table:
    x = _uniform(recipe, 0, 0, 10)
    return {"x": x, "y": 2 + 0.8 * x + recipe.noise * _normal(recipe, 1)}


def _city_profit(recipe: Recipe) -> Table:
    population = 5 + 17 * _uniform(recipe, 0, 0, 1) ** 2
    return {
        "population": population,
        "profit": -4 + 1.2 * population + 2.8 * recipe.noise * _normal(recipe, 1),
    }


def _house_prices(recipe: Recipe) -> Table:
    size, rooms = _correlated(recipe)
    area = (1900 * np.exp(0.33 * size)).round()
    bedrooms = (3.2 + 0.9 * rooms).round().clip(1, 6)
    price = 40 + 0.13 * area + 12 * bedrooms + 38 * recipe.noise * _normal(recipe, 2)
    return {"area": area, "bedrooms": bedrooms, "price": price}


def _plots(recipe: Recipe) -> Table:
    frontage = _uniform(recipe, 0, 5, 40)
    depth = _uniform(recipe, 1, 10, 60)
    return {
        "frontage": frontage,
        "depth": depth,
        "price": 30 + 0.25 * frontage * depth + 12 * recipe.noise * _normal(recipe, 2),
    }


def _curve(recipe: Recipe) -> Table:
    x = _uniform(recipe, 0, 0, 10)
    return {"x": x, "y": 4 + 0.35 * x + 2.5 * np.sin(0.7 * x) + 0.6 * recipe.noise * _normal(recipe, 1)}


def _outlier(recipe: Recipe) -> Table:
    table = _line(recipe)
    table["x"][:1] = 11.5
    table["y"][:1] = -3
    return table


def _collinear(recipe: Recipe) -> Table:
    first, second = (5 + 2 * column for column in _correlated(recipe))
    return {"x1": first, "x2": second, "y": 1 + 1.5 * first + second + recipe.noise * _normal(recipe, 2)}


def _cloud(recipe: Recipe) -> Table:
    first, second = _correlated(recipe)
    return {"x1": 5 + 2 * first, "x2": 4 + 1.2 * recipe.noise * second}


def _clumps(recipe: Recipe) -> Table:
    """Two lie close together, so a start with two centres in the third ends in a local minimum."""
    middles = np.array([[1.8, 6.2], [5.8, 1.6], [10.0, 10.0]])
    clump = np.arange(recipe.size) % len(middles)
    return {
        "x1": middles[clump, 0] + 0.75 * recipe.noise * _normal(recipe, 0),
        "x2": middles[clump, 1] + 0.75 * recipe.noise * _normal(recipe, 1),
        "clump": clump.astype(np.float64),
    }


def _drawn_class(recipe: Recipe, log_odds: Floats) -> Floats:
    """At the usual noise, 1 comes with just these odds. Without noise the classes are separable."""
    return (log_odds + recipe.noise * _draws(recipe, 2).logistic(size=recipe.size) > 0).astype(np.float64)


def _exam(recipe: Recipe) -> Table:
    """The few who study far longer than the rest drag a straight fit away."""
    shares = _uniform(recipe, 0, 0, 1)
    hours = 10 * shares + 20 * shares**8
    return {"hours": hours, "passed": _drawn_class(recipe, 0.8 * (hours - 9))}


def _two_classes(recipe: Recipe) -> Table:
    first, second = _uniform(recipe, 0, 0, 10), _uniform(recipe, 1, 0, 10)
    return {"x1": first, "x2": second, "y": _drawn_class(recipe, 0.8 * first + 0.6 * second - 7.5)}


def _ring(recipe: Recipe) -> Table:
    first, second = _uniform(recipe, 0, -3, 3), _uniform(recipe, 1, -3, 3)
    return {"x1": first, "x2": second, "y": _drawn_class(recipe, 0.7 * (4.5 - first**2 - second**2))}


@dataclass(frozen=True)
class Kind:
    title: str
    make: Callable[[Recipe], Table]
    size: int = 60
    correlation: float | None = None  # None: it has no such slider
    boundary_degree: int | None = None  # for two classes: of the model that suits them
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of its text columns


KINDS = {
    "line": Kind(later("Line"), _line, 30),
    "city-profit": Kind(later("City profit"), _city_profit),
    "house-prices": Kind(later("House prices"), _house_prices, 48, 0.6),
    "plots": Kind(later("Building plots"), _plots),
    "curve": Kind(later("Curve"), _curve, 30),
    "outlier": Kind(later("Outlier"), _outlier, 20),
    "collinear": Kind(later("Collinear pair"), _collinear, 60, 1.0),
    "cloud": Kind(later("Rotated cloud"), _cloud, 80, 0.8),
    "exam": Kind(later("Pass or fail"), _exam, 30, boundary_degree=1),
    "two-classes": Kind(later("Two classes"), _two_classes, 60, boundary_degree=1),
    "ring": Kind(later("One class inside another"), _ring, 100, boundary_degree=2),
    "clumps": Kind(later("Three clumps"), _clumps, 120, labels={"clump": ("A", "B", "C")}),
}


def _kind(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(
            "There is no generated table “{name}”. Choose from {names}.", name=name, names=listed(KINDS)
        )
    return KINDS[name]


def usual_recipe(name: str) -> Recipe:
    return Recipe(name, _kind(name).size, correlation=_kind(name).correlation or 0.0)


def generated_credit(recipe: Recipe) -> Message:
    return Message("Generated data (seed {seed}), not real measurements.", seed=recipe.seed)


def generate(recipe: Recipe) -> Dataset:
    kind = _kind(recipe.kind)
    columns = tuple(
        Column.of(name, values, "text", kind.labels[name]) if name in kind.labels else Column.of(name, values)
        for name, values in kind.make(recipe).items()
    )
    return Dataset(columns, _(kind.title), credit=generated_credit(recipe), recipe=recipe, sample=recipe.kind)
