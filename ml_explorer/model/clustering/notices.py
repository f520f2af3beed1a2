"""What is said of a run."""

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message, language, later, listed
from ml_explorer.model.clustering.rows import settings_of, still_rows
from ml_explorer.model.clustering.running import better_run, clustered, with_start
from ml_explorer.model.core.left_out import on_lesson_data, rows_left_out
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Notice


def run_notices(solution: Solution) -> list[Message]:
    measured = still_rows(solution)
    shown = clustered(solution)
    wanted = settings_of(solution.scene).value("clusters")
    data = solution.scene.data
    for_gaps = later("Rows left out of k-means for a missing value: {count:,}, in {names}.")
    key = data, measured.names, language()
    notices: list[Message] = []
    if not on_lesson_data(solution.scene):
        notices += solution.recall("k-means gaps", key, lambda: rows_left_out(data, measured.names, for_gaps))
    if measured.varying.any() and not measured.varying.all():
        constant = [name for name, varies in zip(measured.names, measured.varying, strict=True) if not varies]
        notices.append(
            Message("Left out of k-means because they are constant: {names}.", names=listed(constant))
        )
    if solution.rough:
        return notices
    if shown.count < wanted:
        notices.append(
            Message(
                "K is {count:,}, not {wanted:,}: that is how many different rows there are.",
                count=shown.count,
                wanted=wanted,
            )
        )
    if shown.run.refills:
        notices.append(
            Message("A centre was left with no rows, so it took the row farthest from its centre.")
        )
    if empty := shown.count - np.count_nonzero(np.bincount(shown.run.labels)):
        notices.append(Message("Clusters that end with no rows: {count:,}.", count=empty))
    if not shown.run.settled:
        notices.append(
            Message(
                "Rows were still changing cluster after {count:,} iterations.", count=shown.run.iterations
            )
        )
    return notices


def headline(solution: Solution) -> Notice | None:
    if clustered not in solution.results:
        return None
    run = clustered(solution).run
    if not run.settled:
        return Notice(Message("Assign each row to its nearest centre, move each centre to its mean, repeat."))
    if better := solution.results.get(better_run):
        message = Message(
            "A local minimum: this start settles at J = {cost}, but another reaches {lower}.",
            cost=short(run.cost),
            lower=short(better.run.cost),
        )
        names = better.measured.names
        start = better.centres_at(0)
        remedy = Message("Use the better start"), lambda scene: with_start(scene, names, start)
        return Notice(message, (remedy,), "doubtful")
    return Notice(
        Message(
            "Settled at J = {cost}: at step {step:,} no row changes cluster.",
            cost=short(run.cost),
            step=run.last_step,
        )
    )
