"""Other samples that the data might have been: from its recipe, or else by resampling its rows.

`view.samples` counts how many were drawn, and the newest `MOST_SAMPLES` make the fan. Generated
points are replaced at each draw by those of the next seed, so their fan is that of the seeds before.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints, generator
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.derived import formula_of
from ml_explorer.model.data.generators import KINDS, generate
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.settings.recipe import Recipe

MOST_SAMPLES = 50
_SEEDS = 2**31  # they wrap round


def recipe_of(scene: Scene) -> Recipe | None:
    """None unless it makes every column that holds its own values."""
    recipe = scene.data.recipe
    if recipe is None or recipe.kind not in KINDS:
        return None
    plain = tuple(column.name for column in scene.data.columns if not formula_of(column))
    return recipe if plain == _generated_names(recipe.kind) else None


@lru_cache(len(KINDS))
def _generated_names(kind: str) -> tuple[str, ...]:
    return tuple(generate(Recipe(kind, size=1)).names)


def regenerated(scene: Scene, recipe: Recipe) -> Scene:
    """With the points of this recipe in place of its own. Derived columns follow."""
    data = generate(recipe)
    return scene.but(data=replace(data, columns=(*data.columns, *scene.data.derived)), drag=None)


def draw_samples(scene: Scene, count: int) -> Scene:
    """The edit behind "Another sample"."""
    if recipe := recipe_of(scene):
        scene = regenerated(scene, recipe.but(seed=(recipe.seed + count) % _SEEDS))
    return scene.but(view={"samples": min(scene.view.samples + count, _SEEDS)})


def sample_numbers(scene: Scene) -> range:
    """Of those in the fan, oldest first. For generated data they are seeds, before wrapping round."""
    recipe = recipe_of(scene)
    end = recipe.seed if recipe else scene.view.samples
    return range(end - min(scene.view.samples, MOST_SAMPLES), end)


def picked_rows(number: int, count: int) -> Ints:
    """The bootstrap: `count` positions out of `count`, with replacement."""
    return generator("another sample", number).integers(count, size=count, dtype=np.intp)


def training_cells(solution: Solution) -> Floats:
    """(training rows, inputs and then y)."""
    scene = solution.scene
    return scene.take((*scene.model.inputs, scene.model.target), split(solution).training_rows)


def other_samples(solution: Solution) -> Iterator[Floats]:
    """The `training_cells` of each sample in the fan, made one at a time since they may be large."""
    scene = solution.scene
    recipe = recipe_of(scene)
    numbers = sample_numbers(scene)
    own = training_cells(solution)
    for done, number in enumerate(numbers):
        progress.report(done / len(numbers))
        if recipe:
            yield training_cells(Solution(regenerated(scene, recipe.but(seed=number % _SEEDS))))
        else:
            yield own[picked_rows(number, len(own))]
