"""The runs on show, for playback and the cost curve."""

from collections.abc import Sequence
from dataclasses import replace

from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import as_typed, short
from ml_explorer.common.text import Message
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Timeline
from ml_explorer.model.regression.landscape import landscape_pins, landscape_run, only_landscape
from ml_explorer.model.regression.runs import pinned, run


def outcome_of(path: Run) -> Message:
    if path.status == "diverged":
        return Message("diverges")
    if not path.objective.attained:
        return Message("no minimum")
    if path.steps_needed is None:
        return Message("not there after {count:,} steps", count=path.last_step)
    return Message("{count:,} steps", count=path.steps_needed)


def _differences(path: Run, runs: list[Run]) -> list[Message]:
    """Its α, with its method and that method's options where another run has others."""
    optimiser = path.optimiser
    alike = [other for other in runs if other.optimiser is optimiser]
    parts = [Message(optimiser.title)] if len(alike) < len(runs) else []
    parts.append(Message("α = {alpha}", alpha=as_typed(path.alpha)))
    for option in optimiser.options:
        value = path.plan.options[option.key]
        if any(other.plan.options[option.key] != value for other in alike):
            parts.append(Message("{name} = {value}", name=Message(option.title), value=short(value)))
    return parts


def _start_of(path: Run) -> Message:
    return Message("from ({start})", start=in_a_row(short(value, 2) for value in path.plan.start[:3]))


def run_titles(runs: list[Run], scalings: Sequence[str] | None = None) -> list[Message]:
    """Each run by what sets it apart from the others, such as "Adam, α = 0.1"."""
    parts = [_differences(path, runs) for path in runs]
    if scalings and len(set(scalings)) > 1:
        for each, scaling in zip(parts, scalings, strict=True):
            each.append(Message("unscaled") if scaling == "none" else Message("scaled"))
    settings = [str(_joined(each)) for each in parts]
    for path, each, setting in zip(runs, parts, settings, strict=True):
        twins = [other for other, its in zip(runs, settings, strict=True) if its == setting]
        if len({twin.plan.start.tobytes() for twin in twins}) > 1:
            if len(twins) == len(runs):  # the start is all that differs
                each.clear()
            each.append(_start_of(path))
    return [_joined(each) for each in parts]


def _table_runs(solution: Solution) -> tuple[list[Run], list[str]]:
    """The current run and then the pinned ones, and the scaling of each."""
    scene = solution.scene
    runs = [run(solution), *(each.run for each in pinned(solution))]
    return runs, [scene.model.scaling, *(pin.scaling for pin in scene.pins)]


def table_run_titles(solution: Solution) -> list[Message]:
    """Of the current run, and then of each pinned one."""
    return run_titles(*_table_runs(solution))


def _joined(parts: list[Message]) -> Message:
    first, *rest = parts
    return Message("{first}, {rest}", first=first, rest=_joined(rest)) if rest else first


def _timeline(scene: Scene, runs: list[Run], scalings: Sequence[str] | None, cost_title: Message) -> Timeline:
    lead, *rivals = runs
    titles = []
    if rivals:
        for path, title in zip(runs, run_titles(runs, scalings), strict=True):
            titles.append(Message("{run}: {outcome}", run=title, outcome=outcome_of(path)))
    floor = lead.objective.minimum if lead.objective.attained else None
    return Timeline(
        lead, cost_title, floor, tuple(rivals), tuple(titles), race=True, playable=scene.view.path
    )


def descent_timeline(solution: Solution) -> Timeline | None:
    """The table's runs where a panel shows them, and otherwise the landscape's."""
    scene = solution.scene
    shows_table_run = run in solution.results or "cost" in scene.view.panels
    if only_landscape(scene) or (landscape_run in solution.results and not shows_table_run):
        return _timeline(scene, [landscape_run(solution), *landscape_pins(solution)], None, Message("cost J"))
    if not shows_table_run:
        return None
    cost_title = Message("J with the ridge penalty") if scene.model.ridge else Message("cost J")
    shown = _timeline(scene, *_table_runs(solution), cost_title)
    if landscape_run in solution.results:
        return replace(shown, beside=(landscape_run(solution), *landscape_pins(solution)))
    return shown
