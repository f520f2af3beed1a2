"""k-means as a script, and as columns for a spreadsheet."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.maths.kmeans import TIE
from ml_explorer.model.clustering.running import clustered
from ml_explorer.model.core.script import Script, quoted
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import NamedColumns

_NUMPY_LOOP = """for step in range(1, {last} + 1):
    if step % 2:  # assign each row to its nearest centre; the first wins a tie
        D = np.array([((Z - centre) ** 2).sum(axis=1) for centre in mu]).T
        c = (D <= D.min(axis=1, keepdims=True) * (1 + {tie})).argmax(axis=1)
    else:  # move each centre to the mean of its rows
        for k in range(len(mu)):
            d = ((Z - mu[c]) ** 2).sum(axis=1) * (np.bincount(c)[c] > 1)
            if k not in c and d.max() > {tie} ** 2 * (Z[d.argmax()] ** 2).sum():
                c[d.argmax()] = k  # an empty cluster takes the farthest row
        for k in set(c):
            mu[k] = Z[c == k].mean(axis=0)"""
_OCTAVE_LOOP = """for step = 1:{last}
  if mod(step, 2)  % assign each row to its nearest centre; the first wins a tie
    D = zeros(size(Z, 1), size(mu, 1));
    for k = 1:size(mu, 1)
      D(:, k) = sum((Z - mu(k, :)) .^ 2, 2);
    end
    [~, c] = max(D <= min(D, [], 2) * (1 + {tie}), [], 2);
  else  % move each centre to the mean of its rows
    for k = 1:size(mu, 1)
      sizes = accumarray(c, 1);
      [d, far] = max(sum((Z - mu(c, :)) .^ 2, 2) .* (sizes(c) > 1));
      if ~any(c == k) && d > {tie} ^ 2 * sum(Z(far, :) .^ 2)
        c(far) = k;  % an empty cluster takes the farthest row
      end
    end
    for k = unique(c)'
      mu(k, :) = mean(Z(c == k, :), 1);
    end
  end
end"""


def write_clustering(script: Script, solution: Solution) -> None:
    """Up to the step on show."""
    shown = clustered(solution)
    measured = shown.measured
    script.comment(f"k-means on {', '.join(map(quoted, measured.names))}")
    script.matrix("points", solution.scene.data.take(measured.names, measured.rows))
    script.matrix("start", shown.centres_at(0))
    script.code("middle = points.mean(axis=0)", "middle = mean(points, 1);")
    if solution.scene.pca.standardize:
        script.code(
            "scale = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)",
            "scale = std(points, 1, 1);\nscale(max(points, [], 1) == min(points, [], 1)) = 1;",
        )
    else:
        script.code("scale = 1")
    script.code("Z = (points - middle) / scale", "Z = (points - middle) ./ scale;")
    script.code("mu = (start - middle) / scale", "mu = (start - middle) ./ scale;")
    # The cost at the start is that of the first assignment.
    values = {"last": max(shown.run.index_of(script.step), 1), "tie": TIE}
    script.code(_NUMPY_LOOP.format(**values), _OCTAVE_LOOP.format(**values))
    script.show("centres", "middle + mu * scale", "(middle + mu .* scale)'")
    script.show("cluster_cost", "((Z - mu[c]) ** 2).sum(axis=1).mean()", "mean(sum((Z - mu(c, :)) .^ 2, 2))")


def cluster_column(solution: Solution) -> NamedColumns:
    """Numbered from 1, as in the window."""
    shown = clustered(solution)
    numbers: Floats = np.full(solution.scene.data.size, np.nan)
    numbers[shown.measured.rows] = shown.run.labels + 1
    return [(_("cluster"), numbers)]


def centre_history(solution: Solution) -> NamedColumns:
    """A row for each centre at each step."""
    shown = clustered(solution)
    run = shown.run
    centres = np.vstack([shown.centres_at(step) for step in run.steps.tolist()])
    return [
        (_("step"), np.repeat(run.steps, shown.count).astype(np.float64)),
        (_("cluster"), np.tile(np.arange(1.0, shown.count + 1), len(run.steps))),
        *zip(shown.measured.names, centres.T, strict=True),
        ("J", np.repeat(run.costs, shown.count)),
    ]
