"""What `ml-explorer cluster` and `mx.cluster` take and give."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError, _, with_hints
from ml_explorer.model.clustering.notices import run_notices
from ml_explorer.model.clustering.rows import settings_of, still_rows
from ml_explorer.model.clustering.running import clustered, hand_start
from ml_explorer.model.core.left_out import left_out_of_pca
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Table
from ml_explorer.model.regression.options import names_in


@dataclass(frozen=True, eq=False)
class ClusterResult:
    rows: int
    dropped_rows: int
    columns: list[str]
    centres: Floats  # (K, columns), in the data's units
    labels: Ints = field(repr=False)  # from 0, one for each row used
    cost: float  # the mean squared distance from a row to its centre, standardised if the columns are
    iterations: int
    notices: list[str]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"centres": self.centres.tolist(), "labels": self.labels.tolist()}

    def tables(self) -> list[Table]:
        """Clusters are numbered from 1 here, as in the window."""
        sizes = np.bincount(self.labels, minlength=len(self.centres)).tolist()
        centres: Table = [[_("cluster"), _("rows"), *self.columns]]
        centres += [[place + 1, sizes[place], *centre] for place, centre in enumerate(self.centres.tolist())]
        figures: Table = [
            [_("J, the mean squared distance"), self.cost],
            [_("iterations"), self.iterations],
            [_("rows used"), self.rows],
            [_("rows dropped"), self.dropped_rows],
        ]
        return [centres, figures]


def configured(scene: Scene, options: dict[str, Any]) -> Scene:
    """`columns` and `standardize` are PCA's settings, and the other options are k-means's own."""
    own = dict(options)
    shared = {key: own.pop(key) for key in ("columns", "standardize") if key in own}
    if "columns" in shared:
        shared["columns"] = names_in(scene, shared["columns"])
    if "start" in own:
        own["start_columns"] = ()
    scene = scene.but(pca=shared, clustering=own)
    if own.get("clusters", (count := settings_of(scene).value("clusters"))) != count:
        raise InputError(
            "The start has {count:,} centres, but K is {wanted:,}.", count=count, wanted=own["clusters"]
        )
    return scene


def cluster_result(solution: Solution) -> ClusterResult:
    scene = solution.scene
    measured = still_rows(solution)
    settings = settings_of(scene)
    if settings.value("clusters") > len(measured.rows):
        raise InputError(
            "{wanted:,} clusters need at least as many complete rows; there are {count:,}.",
            wanted=settings.value("clusters"),
            count=len(measured.rows),
        )
    if settings.start and not settings.start_columns and hand_start(scene, measured.names) is None:
        raise InputError(
            "Each starting centre needs {count:,} numbers, one for each column.", count=len(measured.names)
        )
    shown = clustered(solution)
    kept = measured.varying if measured.varying.any() else ~measured.varying
    return ClusterResult(
        rows=len(measured.rows),
        dropped_rows=len(scene.data) - len(measured.rows),
        columns=[name for name, is_kept in zip(measured.names, kept, strict=True) if is_kept],
        centres=shown.centres_at(shown.run.last_step)[:, kept],
        labels=shown.run.labels,
        cost=shown.run.cost,
        iterations=shown.run.iterations,
        notices=list(
            map(str, (*with_hints(scene.data.notes), *left_out_of_pca(scene), *run_notices(solution)))
        ),
    )
