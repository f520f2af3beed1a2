"""A PCA's figures under their public names, for Python and the command line."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _, with_hints
from ml_explorer.model.core.left_out import left_out_of_pca
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Table
from ml_explorer.model.pca.components import (
    complete_rows,
    components,
    leading_components,
    pca_columns,
    pca_notices,
)
from ml_explorer.model.results.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class PcaResult(Result):
    KEYS = (
        *("rows", "dropped_rows", "columns", "eigenvalues", "explained_ratio", "components"),
        *("mean", "scale", "notices"),
    )

    rows: int
    dropped_rows: int
    columns: list[str]
    eigenvalues: Floats
    explained_ratio: Floats
    components: Floats
    mean: Floats
    scale: Floats
    notices: list[str]
    scores: Floats  # (rows used, components)

    def reconstruct(self, scores: ArrayLike | None = None) -> Floats:
        """Rows in the data's own units, from these scores or from the data's own."""
        given: Floats = self.scores if scores is None else np.asarray(scores, np.float64)
        rows: Floats = self.mean + given @ self.components * self.scale
        return rows


@np.errstate(all="ignore")
def pca_result(solution: Solution, count: int | None = None) -> PcaResult:
    """With the first `count` components, or all of them."""
    data = solution.scene.data
    names = pca_columns(solution)
    if count is None or components in solution.results:  # as when the count came from a share of them all
        found = components(solution)
    else:
        found = leading_components(solution, count)
    first = slice(count)
    rows = complete_rows(solution, names)
    scores = found.scores(rows.parts, first)
    return PcaResult(
        rows=found.count,
        dropped_rows=len(data) - found.count,
        columns=list(compress(names, found.varying.tolist())),
        eigenvalues=found.eigenvalues[first],
        explained_ratio=found.explained[first],
        components=found.vectors[first][:, found.varying],
        mean=found.mean[found.varying],
        scale=found.scale[found.varying],
        notices=list(
            map(
                str,
                (*with_hints(data.notes), *left_out_of_pca(solution.scene), *pca_notices(solution, found)),
            )
        ),
        scores=scores if rows.keep is None else scores[rows.keep],
    )


def component_table(result: PcaResult) -> Table:
    names = [f"PC{k + 1}" for k in range(len(result.eigenvalues))]
    return [
        ["", *names],
        [_("eigenvalue"), *result.eigenvalues.tolist()],
        [_("share explained"), *result.explained_ratio.tolist()],
        [_("cumulative share"), *result.explained_ratio.cumsum().tolist()],
        *(
            [name, *loadings]
            for name, loadings in zip(result.columns, result.components.T.tolist(), strict=True)
        ),
    ]
