"""The rows that a cost visits when it is not quadratic: all of them, or as many as the time allows."""

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import NO_ROWS, Floats, Ints, generator, positions_in
from ml_explorer.common.text import InputError
from ml_explorer.maths.objectives.row_cost import Sample
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Effort, Solution

_MOST_ROWS = {Effort.FRAME: 1000, Effort.QUICK: 2500}
_FEWEST_ROWS_A_TERM = 3
_HELD_SHARE = 0.25  # of a sample that the rows in the hand may take up


def _some(rows: Ints, most: int) -> tuple[Ints, Floats]:
    """Always the same random few, and how many rows each stands for."""
    if len(rows) <= most:
        return rows, np.ones(len(rows))
    places = generator("sample").choice(len(rows), most, replace=False, shuffle=False)
    return rows[np.sort(places)], np.full(most, len(rows) / most)


def _chosen(rows: Ints, held: Ints, most: int) -> tuple[Ints, Floats]:
    """The held rows are sampled apart, so that the one in the hand has just its own weight."""
    places, found = positions_in(rows, held)
    moving, moving_counts = _some(held[found], round(most * _HELD_SHARE))
    still, still_counts = _some(np.delete(rows, places[found]), most - len(moving))
    return np.concatenate([still, moving]), np.concatenate([still_counts, moving_counts]) / len(rows)


def thinned(sample: Sample, terms: int) -> Sample:
    """With no more rows than a frame of a drag has time for."""
    count = len(sample.y)
    most = max(_MOST_ROWS[Effort.FRAME], _FEWEST_ROWS_A_TERM * terms)
    if count <= most:
        return sample
    rows = _some(np.arange(count), most)[0]
    return Sample(sample.inputs[rows], sample.y[rows], sample.weights[rows] / sample.weights[rows].sum())


def has_time_for(solution: Solution, sample: Sample) -> bool:
    """Whether this solve may visit all of its rows at every step of a run."""
    return len(sample.y) <= _MOST_ROWS.get(solution.effort, len(sample.y))


def _all_of(scene: Scene, names: tuple[str, ...], rows: Ints) -> Sample:
    """A whole table is not copied, if its inputs lie side by side."""
    if scene.drag or len(rows) < scene.data.size:
        return Sample.of(scene.take(names, rows))
    parts = scene.data.parts(names[:-1])
    return Sample.of_columns(parts[0] if len(parts) == 1 else np.hstack(parts), scene.data[names[-1]])


def sample_of(solution: Solution, slot: str, names: tuple[str, ...], rows: Ints, terms: int) -> Sample:
    """Of these `rows` of the inputs and the target. `rows` must stay one object while it is unchanged."""
    scene = solution.scene
    if len(rows) * terms > limits.CELLS:
        raise InputError(
            "This cost needs all of X at once, which would be {count:,} cells; the limit is 200 million.",
            count=len(rows) * terms,
        )
    key = scene.data, names, id(rows), scene.drag
    whole = solution.recall_if_known((slot, "all rows"), key)
    most = max(_MOST_ROWS.get(solution.effort, len(rows)), _FEWEST_ROWS_A_TERM * terms)
    if whole or len(rows) <= most:
        # `rows` is kept too, so that its id stays taken.
        return solution.recall((slot, "all rows"), key, lambda: (_all_of(scene, names, rows), rows))[0]

    solution.mark_rough()
    grip = scene.drag.grip if scene.drag else None
    chosen, weights, _rows = solution.recall(
        (slot, "chosen rows"),
        (id(rows), grip, most),
        lambda: (*_chosen(rows, grip.rows if grip else NO_ROWS, most), rows),
    )

    def sample() -> Sample:
        cells = scene.take(names, chosen)
        return Sample(cells[:, :-1], cells[:, -1].copy(), weights)

    return solution.recall((slot, "some rows"), (key, most), sample)
