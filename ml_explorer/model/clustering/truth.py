"""The clusters beside the true labels, which k-means never sees."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.common.text import InputError
from ml_explorer.model.clustering.running import Clustered
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.projection import Groups, groups


@part
def true_labels(solution: Solution) -> Groups:
    found = groups(solution)
    if found is None or not found.titles:
        raise InputError("Choose the column that holds the true labels.")
    return found


@dataclass(frozen=True, eq=False)
class Comparison:
    counts: Ints  # (clusters, true labels). Rows without a label are not counted.

    @classmethod
    def of(cls, shown: Clustered, truth: Groups, labels: Ints) -> "Comparison":
        """`labels` are the run's at some step."""
        width = len(truth.titles) + 1  # with those that have no label
        pairs = labels * width + truth.codes[shown.measured.rows]
        return cls(np.bincount(pairs, minlength=shown.count * width).reshape(-1, width)[:, :-1])

    @property
    def commonest(self) -> Ints:
        """Each cluster's commonest label."""
        labels: Ints = self.counts.argmax(axis=1)
        return labels

    @property
    def agreement(self) -> float:
        """The share of the rows that have their cluster's commonest label."""
        return float(self.counts.max(axis=1).sum() / max(self.counts.sum(), 1))

    def partners(self) -> list[int]:
        """A different cluster for each label, the largest overlaps first. Spare labels count on from K."""
        counts = self.counts.astype(np.float64)
        clusters, labels = counts.shape
        found: dict[int, int] = {}
        for _pair in range(min(clusters, labels)):
            cluster, label = divmod(int(counts.argmax()), labels)
            found[label] = cluster
            counts[cluster] = counts[:, label] = -1
        spare = iter(range(clusters, clusters + labels))
        return [found[label] if label in found else next(spare) for label in range(labels)]
