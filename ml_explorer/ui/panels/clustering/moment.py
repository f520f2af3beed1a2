"""One step of a run, as the panels show it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.numbers import percent, subscript
from ml_explorer.common.text import _
from ml_explorer.model.clustering.rows import settings_of
from ml_explorer.model.clustering.running import Clustered, clustered
from ml_explorer.model.clustering.truth import Comparison, true_labels
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.projection import Groups


def centre_name(cluster: int) -> str:
    return f"μ{subscript(cluster + 1)}"


def agreement_text(comparison: Comparison) -> str:
    return _("{share} have their cluster's commonest label").format(share=percent(comparison.agreement))


@dataclass(frozen=True)
class Moment:
    shown: Clustered
    step: int
    truth: Groups | None  # once the labels are revealed
    table_size: int

    @cached_property
    def labels(self) -> Ints:
        """Of the run's rows; at the start, those that they are about to get."""
        return self.shown.run.labels_at(self.step)

    @cached_property
    def labels_by_row(self) -> Ints:
        """By row number; 0 for a row that is not in the run."""
        labels = np.zeros(self.table_size, np.intp)
        labels[self.shown.measured.rows] = self.labels
        return labels

    @cached_property
    def centres(self) -> Floats:
        """In the data's units."""
        return self.shown.centres_at(self.step)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=self.shown.count)

    @cached_property
    def comparison(self) -> Comparison | None:
        return Comparison.of(self.shown, self.truth, self.labels) if self.truth else None

    @property
    def story(self) -> str:
        """What this step did."""
        run = self.shown.run
        changed = len(run.changes[self.step].rows)
        if self.step == 0:
            return _("Start: drag a centre, then press play")
        if self.step == 1:
            return _("Assign: each row joins its nearest centre")
        if self.step % 2 == 0 and changed:
            return _("Move: an empty cluster takes the farthest row")
        if self.step % 2 == 0:
            return _("Move: each centre goes to the mean of its rows")
        if changed:
            return _("Assign: rows that change cluster: {count:,}").format(count=changed)
        return _("Settled: no row changes cluster")


def moment_of(solution: Solution, step: int | None, reveal: bool = False) -> Moment:
    """The same object while nothing changes, so that the labels of a large table are found once."""
    shown = clustered(solution)
    reveal = (reveal or settings_of(solution.scene).reveal) and not solution.problem([true_labels])
    truth = true_labels(solution) if reveal else None
    moment = Moment(shown, shown.run.index_of(step), truth, solution.scene.data.size)
    return solution.recall(("cluster moment", reveal), moment, lambda: moment)
