"""How many rows of each class a hypothesis puts in each class."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit, held_out_sample, training_sample
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import hypothesis_at
from ml_explorer.model.regression.sampling import thinned


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Floats  # (actual class, predicted class); class 1 is predicted from h = 0.5 up
    estimated: bool  # from a sample of the rows

    @property
    def right(self) -> int:
        return int(np.trace(self.counts))

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def accuracy(self) -> float:
        return self.right / self.total


def confusion_of(solution: Solution, hypothesis: Hypothesis, held_out: bool = False) -> Confusion | None:
    """On the training or the held-out rows. None if there are none, or if the model does not classify."""
    count = split(solution).held_out_count if held_out else hypothesis.design.count
    if not count or not classifies(solution.scene.model):
        return None
    sample = held_out_sample(solution) if held_out else training_sample(solution)
    slot = "confusion", held_out, hypothesis is best_fit(solution).hypothesis
    if solution.effort == Effort.FRAME and not solution.recall_if_known(slot, (sample, hypothesis)):
        whole = sample
        sample = solution.recall(
            ("rows to count", held_out), whole, lambda: thinned(whole, len(hypothesis.beta))
        )
        solution.provisional |= sample is not whole
    return solution.recall(
        slot,
        (sample, hypothesis),
        lambda: Confusion((sample.confusion(hypothesis) * count).round(), len(sample.y) < count),
    )


def confusions_at(solution: Solution, step: int | None) -> tuple[Confusion, Confusion | None]:
    """On the training and the held-out rows, at this step of the current run."""
    if not classifies(solution.scene.model):
        raise InputError("There are no classes to count. Choose a column with two values as y.")
    hypothesis = hypothesis_at(solution, step)
    training = confusion_of(solution, hypothesis)
    assert training is not None
    return training, confusion_of(solution, hypothesis, held_out=True)


@part
def resting_confusions(solution: Solution) -> tuple[Confusion, Confusion | None]:
    """So that the usual step is counted on the worker."""
    return confusions_at(solution, None)
