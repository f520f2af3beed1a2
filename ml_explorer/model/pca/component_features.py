"""Making the first K components the regression's features, as columns that follow their sources."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.maths.pca import Components
from ml_explorer.model.core.defaults import default_features
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.cellwise import source_of
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.derived import Conditions, Formula, Outcome, derived_column, formula_of
from ml_explorer.model.pca.components import component_name, components, kept_count, pca_columns
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.regression.row_split import split_rows
from ml_explorer.model.settings.components import Pca
from ml_explorer.model.settings.regression import Model
from ml_explorer.model.settings.view import View

_SCORE_NAME = re.compile(r"PC\d+( \(\d+\))?")


@dataclass(frozen=True)
class _Training:
    """What the components are found from."""

    pca: Pca
    holdout: float = 0.0
    seed: int = 0


class ComponentScores(Formula, frozen=True, tag="components"):
    """Output k is each row's score on component k.

    This PCA sees neither the regression's target nor its held-out rows, or it would give them away.
    """

    standardize: bool

    def most_outputs(self) -> int:
        return len(self.sources)

    def conditions(self, data: Dataset, model: Model, pca: Pca) -> Conditions:
        inputs = tuple(name for name in self.sources if not _gives_away(data, name, model))
        on_show = pca.columns == inputs and pca.standardize == self.standardize
        # The PC1 in use has the sign of the PC1 on show.
        own = Pca(inputs, self.standardize, flipped=pca.flipped if on_show else ())
        if not model.holdout:
            return Conditions((), _Training(own))
        # Which rows are held out depends on the gaps in all the model's columns.
        in_model = [name for name in (*model.inputs, model.target) if name in data]
        deciding = {column for name in in_model for column in _with_the_same_gaps(data, name)}
        return Conditions(tuple(sorted(deciding)), _Training(own, model.holdout, model.seed))

    def work_out(self, data: Dataset, conditions: Conditions, outputs: int) -> Outcome:
        training = conditions.settings or _Training(Pca(self.sources, self.standardize))
        inputs = training.pca.columns
        found = _components(data, conditions.columns, training)
        scores = np.full((data.size, outputs), np.nan, order="F")
        if found is None:
            return Outcome(scores, lambda _place, cells, _wanted: cells)
        count = min(outputs, len(found.vectors))
        with np.errstate(all="ignore"):
            scores[:, :count] = found.scores(data.parts(inputs), slice(count))
        scores[~np.isfinite(scores)] = np.nan
        used = np.isin(self.sources, inputs)

        def sources_for(place: int, cells: Floats, wanted: Floats) -> Floats:
            """Moves the rows along this component, which leaves their other scores as they are."""
            moved = cells.copy()
            if place < count:
                distance = wanted - found.scores([cells[:, used]], [place])[:, 0]
                moved[:, used] += np.outer(distance, found.vectors[place] * found.scale)
            return moved

        return Outcome(scores, sources_for)


def _gives_away(data: Dataset, name: str, model: Model) -> bool:
    """Whether this column is the target, or the same cells under a transform."""
    return model.target in data and data.source_name(name) == data.source_name(model.target)


def _with_the_same_gaps(data: Dataset, name: str) -> list[str]:
    """Columns that stand for this one without being made from scores, which are not known yet."""
    column = data.column(name)
    formula = formula_of(source_of(column))
    if formula is None:
        return [column.name]
    behind = [each for source in formula.sources for each in _with_the_same_gaps(data, source)]
    made_from_scores = isinstance(formula, ComponentScores) or behind != list(formula.sources)
    return behind if made_from_scores else [column.name]


def _without_held_out(data: Dataset, deciding: tuple[str, ...], share: float, seed: int) -> Dataset:
    held_out = split_rows(data, deciding, share, seed, None).held_out
    return data if held_out is None else data.without_rows(np.flatnonzero(held_out))


def _components(data: Dataset, deciding: tuple[str, ...], training: _Training) -> Components | None:
    """None once edits have left nothing to find them from: the scores are then gaps."""
    if not training.pca.columns:
        return None
    seen = _without_held_out(data, deciding, training.holdout, training.seed)
    solution = solve(Scene(seen.fixed(training.pca.columns), pca=training.pca))
    return None if solution.problem([components]) else components(solution)


def _score_column(data: Dataset, formula: ComponentScores, place: int) -> Column:
    """Under a name that overwrites nothing; the same scores made earlier are used again."""
    for column in data.derived:
        if formula_of(column) == formula and column.place == place:
            return column
    name = component_name(place)
    attempt = 1
    while name in data:
        attempt += 1
        name = f"{component_name(place)} ({attempt})"
    return derived_column(data, name, formula, place)


def all_features(scene: Scene) -> tuple[str, ...]:
    """Without the scores made from the PCA's columns, which would only repeat those."""
    sources = scene.pca.columns

    def is_score(name: str) -> bool:
        # By name, since scenes of format 1 hold their scores as plain columns.
        return bool(sources) and name not in sources and _SCORE_NAME.fullmatch(name) is not None

    return tuple(name for name in default_features(scene.data, scene.model.target) if not is_score(name))


def with_component_features(scene: Scene) -> Scene:
    """Adds the scores of the PCA's columns, less the target, and regresses on them. Reads every row."""
    data = scene.data
    model = scene.model
    inputs = tuple(name for name in pca_columns(solve(scene)) if not _gives_away(data, name, model))
    if not inputs:
        raise InputError("PCA has no column other than the regression's target.")
    pca = scene.pca.but(columns=inputs, flipped=())
    seen = _without_held_out(data, (*inputs, model.target), model.holdout, model.seed)
    count = kept_count(solve(Scene(seen.fixed(inputs), pca=pca)))
    limits.check_table_size(data.size, len(data.columns) + count)

    formula = ComponentScores(inputs, pca.standardize)
    scores = [_score_column(data, formula, place) for place in range(count)]
    data = replace(data.with_columns(*scores), recipe=None)  # generating it again would not make the scores
    scene = scene.but(data=data, pca=pca, view={"x": ""})
    if not scene.view.in_lesson:  # a lesson has chosen its own panels
        scene = scene.but(view={"workspace": "regression", "panels": View().panels})
    return change_model(scene, features=tuple(column.name for column in scores), products=(), degree=1)
