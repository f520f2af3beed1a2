"""The runs on show, for playback and the cost curve."""

from collections.abc import Sequence
from dataclasses import replace

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Timeline
from ml_explorer.model.regression.landscape import landscape_pins, landscape_run, only_landscape
from ml_explorer.model.regression.runs import pinned, run


def outcome_of(path: Run) -> Message:
    if path.status == "diverged":
        return Message("diverges")
    if path.steps_needed is None:
        return Message("does not settle")
    return Message("{count:,} steps", count=path.steps_needed)


def run_titles(runs: list[Run], scalings: Sequence[str] | None = None) -> list[Message]:
    """Each run by what sets it apart from the others, such as "Adam, α = 0.1"."""
    parts: list[list[Message]] = [[] for _path in runs]
    methods_differ = len({path.optimiser.name for path in runs}) > 1
    for place, path in enumerate(runs):
        if methods_differ:
            parts[place].append(Message(path.optimiser.title))
        parts[place].append(Message("α = {alpha}", alpha=short(path.alpha, 3)))
        if scalings and len(set(scalings)) > 1:
            parts[place].append(Message("unscaled") if scalings[place] == "none" else Message("scaled"))
    if len({str(each) for each in parts}) == 1 and len({path.plan.start.tobytes() for path in runs}) > 1:
        starts = [", ".join(short(value, 2) for value in path.plan.start[:3]) for path in runs]
        return [Message("from ({start})", start=start) for start in starts]
    return [_joined(each) for each in parts]


def _joined(parts: list[Message]) -> Message:
    first, *rest = parts
    return Message("{first}, {rest}", first=first, rest=_joined(rest)) if rest else first


def _timeline(runs: list[Run], scalings: Sequence[str] | None, cost_title: Message, race: bool) -> Timeline:
    titles = []
    if len(runs) > 1:
        for path, title in zip(runs, run_titles(runs, scalings), strict=True):
            titles.append(Message("{run}: {outcome}", run=title, outcome=outcome_of(path)))
    return Timeline(runs[0], cost_title, runs[0].objective.minimum, tuple(runs[1:]), tuple(titles), race)


def descent_timeline(solution: Solution) -> Timeline | None:
    scene = solution.scene
    if only_landscape(scene):
        runs = [landscape_run(solution), *landscape_pins(solution)]
        return replace(_timeline(runs, None, Message("cost J"), race=True), playable=scene.view.path)
    if run not in solution.results and "cost" not in scene.view.panels:
        return None
    runs = [run(solution), *(each.run for each in pinned(solution))]
    scalings = [scene.model.scaling, *(pin.scaling for pin in scene.pins)]
    cost_title = Message("J with the ridge penalty") if scene.model.ridge else Message("cost J")
    return replace(_timeline(runs, scalings, cost_title, race=False), playable=scene.view.path)
