"""The run on show, and the other starts that it is compared with."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.kmeans import MOST_ITERATIONS, Clustering, lloyd, seeded_rows
from ml_explorer.model.clustering.rows import Measured, settings_of, still_rows, with_drag
from ml_explorer.model.core.scatter import MOST_DOTS
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Effort, Solution, part

STARTS_COMPARED = 5  # k-means++ starts tried for each K
RANDOM_STARTS = 20  # of which the worst is the "worst" pick
_ROWS_IN_A_FRAME = 1000  # of a table too large for dots
_ITERATIONS_IN_A_FRAME = 40
_ROWS_COMPARED = MOST_DOTS  # other starts are tried on a sample of a larger table
_CLEARLY_LOWER = 0.99  # another start is worth a word if it ends below this share of the cost
_NEGLIGIBLE = 1e-20  # of the variance: a cost that is only rounding
_LARGEST_K_CHARTED = 20
_FARTHEST_START = 1e145  # so that its square is finite


@dataclass(frozen=True, eq=False)
class Clustered:
    """A run, with the rows that it ran on."""

    measured: Measured
    run: Clustering
    sampled: bool = False  # those are only some of the rows

    @property
    def count(self) -> int:
        """K."""
        return int(self.run.centres.shape[1])

    def centres_at(self, step: int) -> Floats:
        """In the data's units."""
        return self.measured.unscaled(self.run.centres_at(step))


def with_start(scene: Scene, names: tuple[str, ...], centres: Floats) -> Scene:
    """`centres` are in the data's units."""
    return scene.but(clustering={"start": centres.clip(-1e300, 1e300).tolist(), "start_columns": names})


def hand_start(scene: Scene, names: tuple[str, ...]) -> Floats | None:
    """The centres placed by hand, if they are for these columns."""
    settings = settings_of(scene)
    suits = settings.start_columns in ((), names) and all(len(each) == len(names) for each in settings.start)
    return np.array(settings.start) if settings.start and suits else None


def _seeded(measured: Measured, count: int, seed: int, spread_out: bool = True) -> Floats:
    return measured.cells[:, seeded_rows(measured.cells, count, seed, spread_out)].T


def _picked(measured: Measured, pick: str, count: int, seed: int) -> Floats:
    if pick != "worst":
        return _seeded(measured, count, seed, spread_out=pick == "kmeans++")
    sample = measured.sample(_ROWS_COMPARED)
    seeds = range(seed * RANDOM_STARTS, (seed + 1) * RANDOM_STARTS)
    starts = [_seeded(sample, count, each, spread_out=False) for each in seeds]
    return max(starts, key=lambda start: lloyd(sample.cells, start).cost)


@part
def starting_centres(solution: Solution) -> Floats:
    """In the data's units. They keep still while rows are dragged."""
    measured = still_rows(solution)
    settings = settings_of(solution.scene)
    if (by_hand := hand_start(solution.scene, measured.names)) is not None:
        return by_hand
    key = measured, settings.pick, settings.value("clusters"), settings.value("seed")
    return measured.unscaled(solution.recall("starting centres", key, lambda: _picked(*key)))


def with_shown_start(scene: Scene, shown: Solution) -> Scene:
    """Keeps the start on show when rows are edited. Picked afresh among them, it could jump."""
    if starting_centres not in shown.results:
        return scene
    start = starting_centres(shown)
    if len(start) < settings_of(scene).value("clusters"):  # too few rows so far; K must not shrink
        return scene
    return with_start(scene, still_rows(shown).names, start)


def _run(measured: Measured, start: Floats, most_iterations: int = MOST_ITERATIONS) -> Clustering:
    """`start` is in the data's units."""
    scaled = measured.scaled(start).clip(-_FARTHEST_START, _FARTHEST_START)
    return lloyd(measured.cells, scaled, most_iterations)


@part
def clustered(solution: Solution) -> Clustered:
    """Short of full effort, a large table is stood in for by a sample, and a frame's run is cut short."""
    scene = solution.scene
    measured = still_rows(solution)
    start = starting_centres(solution)
    key = measured, start.tobytes(), scene.drag
    known: Clustered | None = solution.recall_if_known("clustered", key)
    if known:
        return known
    sampled = solution.effort < Effort.FULL and len(measured.rows) > MOST_DOTS
    hurried = sampled or solution.effort == Effort.FRAME
    measured = with_drag(scene, measured.sample(_ROWS_IN_A_FRAME) if sampled else measured)
    run = _run(measured, start, _ITERATIONS_IN_A_FRAME if hurried else MOST_ITERATIONS)
    if sampled or (hurried and not run.settled):
        solution.mark_rough()
        return Clustered(measured, run, sampled)
    return solution.remember("clustered", key, Clustered(measured, run))


def _best_run(solution: Solution, count: int) -> Clustering:
    """Of several k-means++ starts, on a sample if the table is large."""
    sample = still_rows(solution).sample(_ROWS_COMPARED)
    runs: dict[int, Clustering] = solution.recall("best runs", sample, dict)
    if count not in runs:
        tried = (lloyd(sample.cells, _seeded(sample, count, seed)) for seed in range(STARTS_COMPARED))
        runs[count] = min(tried, key=lambda run: run.cost)
    return runs[count]


@part
def better_run(solution: Solution) -> Clustered | None:
    """A run on the same rows that ends clearly lower, if one is found: this one is then a local minimum."""
    shown = clustered(solution)
    measured = still_rows(solution)
    key = measured, shown.count
    other: Clustered | None = solution.recall_if_known("better run", key)
    if solution.scene.drag or shown.sampled or (other is None and solution.effort == Effort.FRAME):
        solution.provisional = True
        return None
    if other is None:
        run = _best_run(solution, shown.count)
        if len(measured.rows) > _ROWS_COMPARED:
            run = lloyd(measured.cells, run.centres[0])
        other = solution.remember("better run", key, Clustered(measured, run))
    rounding = _NEGLIGIBLE * float(np.abs(other.run.centres[-1]).max()) ** 2
    lower = other.run.cost < _CLEARLY_LOWER * shown.run.cost - rounding
    return other if lower and shown.run.settled and other.count == shown.count else None


@dataclass(frozen=True, eq=False)
class Elbow:
    """The least cost found for K = 1, 2, …"""

    costs: Floats
    sample_size: int | None  # None: on every row
    stale: bool = False  # it is of the rows as they were before the drag


@part
def elbow(solution: Solution) -> Elbow:
    measured = still_rows(solution)
    sample = measured.sample(_ROWS_COMPARED)
    wanted = settings_of(solution.scene).value("clusters")
    largest = 8 if wanted <= 6 else 14 if wanted <= 12 else _LARGEST_K_CHARTED
    last: Elbow | None = solution.recall_if_known("elbow", measured.names)
    if last and solution.effort == Effort.FRAME and solution.recall_if_known("elbow rows", sample) is None:
        solution.provisional = True  # a slider is making new rows for each frame
        return Elbow(last.costs, last.sample_size, stale=True)
    runs = [_best_run(solution, count) for count in range(1, min(largest, len(sample.rows)) + 1)]
    costs = np.array([run.cost for count, run in enumerate(runs, 1) if run.centres.shape[1] == count])
    found = Elbow(costs, None if sample is measured else len(sample.rows), solution.scene.drag is not None)
    solution.remember("elbow rows", sample, True)
    return solution.remember("elbow", measured.names, found)
