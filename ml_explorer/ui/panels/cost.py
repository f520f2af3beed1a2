"""The cost against the iteration, for whichever method the scene shows."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, _, later
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.maths.track import Track
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Timeline
from ml_explorer.model.topics import timeline
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.axis import Ticks
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_MOST_DOTTED_STEPS = 40
_FEWEST_STEPS = 4
_HEADROOM = 4  # a run that climbs is followed up to this many times its first or its resting cost


@part
def _shown_timeline(solution: Solution) -> Timeline:
    shown = timeline(solution)
    if shown is None:
        raise InputError("These panels show no run, so there is nothing to animate.")
    return shown


def _coincide(first: Track, second: Track) -> bool:
    """As far as both go."""
    count = min(len(first.costs), len(second.costs))
    return bool(np.allclose(first.costs[:count], second.costs[:count], rtol=1e-9, atol=0))


class CostPanel(PlotPanel):
    name = "cost"
    title = later("Cost per iteration")
    wish = Wish(shape=1.7, share=0.8)
    landmark_names = ("step",)
    needs = (_shown_timeline,)
    can_be_rough = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.log_tool = self.add_tool(_("Log"), _("Logarithmic cost axis"))
        self.log_tool.clicked.connect(
            lambda on: store.edit(_("Logarithmic cost axis"), store.scene.but(view={"log_cost": on}))
        )

    @property
    def timeline(self) -> Timeline:
        return _shown_timeline(self.solution)

    def refresh(self) -> None:
        self.log_tool.setChecked(self.scene.view.log_cost)
        super().refresh()

    def titles(self) -> Titles:
        ticks: Ticks = "log" if self.scene.view.log_cost else "number"
        return (str(self.timeline.step_title or _("iteration")), "count"), (
            str(self.timeline.cost_title),
            ticks,
        )

    def heights(self, costs: Floats | float) -> Floats:
        if not self.scene.view.log_cost:
            return np.asarray(costs)
        heights: Floats = np.log10(np.maximum(costs, self._rounding()))
        return heights

    def _rounding(self) -> float:
        return max(float(self.timeline.lead.costs[0]) * 1e-16, 1e-300)

    def _has_place(self, cost: float | None) -> bool:
        """A logarithmic axis has no 0."""
        return cost is not None and not (self.scene.view.log_cost and cost <= self._rounding())

    def _end(self, track: Track) -> float:
        """A run that leaves the chart is followed only a little further."""
        leaves = track.resting < len(track.steps) - 1 and not self.scene.view.log_cost
        return 1.3 * float(track.steps[track.resting]) if leaves else track.last_step

    def bounds(self) -> Bounds | None:
        shown = self.timeline
        view = self.scene.view
        log = view.log_cost
        tracks = (shown.lead, *shown.rivals)
        ends = [self._end(track) for track in tracks]
        # A very slow rival must not squeeze the others into the corner.
        last = max(min(max(ends), 2 * float(np.median(ends))), ends[0], _FEWEST_STEPS, view.cost_steps)
        costs = shown.lead.costs
        top = max(track.costs[0] for track in tracks)
        ceiling = np.inf if log else max(_HEADROOM * top, 2 * costs[shown.lead.resting])
        top = max(top, min(costs.max(), ceiling))
        least = shown.floor if self._has_place(shown.floor) else min(track.costs.min() for track in tracks)
        heights = self.heights(np.array([least if log else 0, top, *view.cost_heights]))
        low, high = float(heights.min()), float(heights.max())
        return 0, last, low, max(high, low + 0.05) if log else high or 1

    def _floor(self) -> float | None:
        return self.timeline.floor if self.scene.view.best_fit else None

    def _player_step(self) -> int:
        """It is past the end of the current run where a rival goes on for longer."""
        clock = self.timeline.clock
        return int(clock.steps[clock.index_of(None)]) if self.store.step is None else self.store.step

    def caption(self) -> list[Span]:
        theme = look()
        path = self.timeline.lead
        now = path.index_of(self.store.step)
        text = _("Step {step:,}: J = {cost}")
        if self._player_step() > path.last_step:
            text = _("Ended at step {step:,}: J = {cost}")
        spans = [(text.format(step=path.steps[now], cost=short(path.costs[now])), theme.current)]
        if self._floor() is not None:
            spans.append(("    " + _("minimum {cost}").format(cost=short(self._floor())), theme.best))
        return spans

    def describe(self) -> str:
        path = self.timeline.lead
        text = _("J goes from {first} to {last} in {steps:,} steps. Its minimum is {least}.")
        if self.timeline.floor is None:
            text = _("J goes from {first} to {last} in {steps:,} steps.")
        return text.format(
            first=short(path.costs[0]),
            last=short(path.costs[-1]),
            steps=path.last_step,
            least=short(self.timeline.floor, 15),
        )

    def _draw_rivals(self, sketch: Sketch) -> list[Key]:
        """Each is drawn as far as the current step, so that they race."""
        theme = sketch.theme
        shown = self.timeline
        step = self.store.step
        keys: list[Key] = [(str(title), theme.current, "line") for title in shown.titles[:1]]
        for place, (rival, title) in enumerate(zip(shown.rivals, shown.titles[1:], strict=True)):
            colour = theme.serial(place)
            heights = self.heights(rival.costs)
            reached = len(heights) if step is None else rival.index_of(step) + 1
            sketch.curve(rival.steps[reached - 1 :], heights[reached - 1 :], faded(colour, 0.35), 0)
            sketch.curve(rival.steps[:reached], heights[:reached], colour, 1.6)
            if step is not None:
                sketch.dots(float(rival.steps[reached - 1]), float(heights[reached - 1]), colour, 4)
            if str(title) == str(shown.titles[0]) and _coincide(rival, shown.lead):
                keys[0] = _("{run} (also pinned)").format(run=title), theme.current, "line"
            else:
                keys.append((str(title), colour, "line"))
        return keys

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        path = self.timeline.lead
        _left, right, _bottom, top = sketch.lens.bounds
        now = path.index_of(self.store.step)
        heights = self.heights(path.costs)
        if (floor := self._floor()) is not None and self._has_place(floor):
            sketch.horizontal(self.heights(floor), theme.best, 1.5, True)
        keys = self._draw_rivals(sketch)
        if now + 1 < len(heights):
            sketch.curve(path.steps[now:], heights[now:], faded(theme.current, 0.4), 1.5)
        clock = self._player_step()
        sketch.vertical(clock, theme.rule, 0)
        sketch.curve(path.steps[: now + 1], heights[: now + 1], theme.current, 2.5)
        if path.last_step <= _MOST_DOTTED_STEPS:
            sketch.dots(path.steps[: now + 1], heights[: now + 1], theme.current, 3.2)
        if heights[now] > top or path.steps[now] > right:
            at = min(float(path.steps[now]), right), top
            text = "↑ " + _("off the chart")
            sketch.text(at, text, theme.current, anchor=(0.5, 0), bold=True, plate=theme.paper)
        sketch.dots(path.steps[now], heights[now], theme.current, 6.5)
        sketch.legend(keys, right=True)

    def landmarks(self) -> dict[str, Point]:
        path = self.timeline.lead
        now = path.index_of(self.store.step)
        height = min(float(self.heights(path.costs[now])), self.lens.bounds[3])
        return {"step": (float(path.steps[now]), height)}

    def _step_at(self, at: Point) -> int:
        return round(min(max(at[0], 0), self.timeline.clock.last_step))

    def gesture_at(self, at: Point) -> Gesture | None:
        path = self.timeline.lead

        def move(to: Point) -> None:
            self.store.go_to(self._step_at(to))

        place = path.index_of(self._step_at(at))
        text = _("Step {step:,}: J = {cost}").format(
            step=path.steps[place], cost=short(path.costs[place], 10)
        )
        hint = text + "\n" + _("Click or drag to go there")
        return Gesture("", hint, move, lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor)

    def ghost_at(self, at: Point) -> Floats | None:
        path = self.timeline.lead
        return path.thetas[path.index_of(self._step_at(at))] if isinstance(path, Run) else None
