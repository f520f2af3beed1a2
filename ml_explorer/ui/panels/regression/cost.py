"""J against the iteration."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.regression.runs import pinned, run
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.shared import outcome_text, pin_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store


class CostPanel(PlotPanel):
    name, title = "cost", later("Cost per iteration")
    landmark_names = ("step",)
    needs, extras = (run,), (pinned,)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.log_tool = self.add_tool(_("Log"), _("Logarithmic cost axis"))
        self.log_tool.clicked.connect(
            lambda on: store.edit(_("Logarithmic cost axis"), store.scene.but(view={"log_cost": on}))
        )

    def refresh(self) -> None:
        self.log_tool.setChecked(self.scene.view.log_cost)
        super().refresh()

    def titles(self) -> Titles:
        name = _("J with the ridge penalty") if self.scene.model.ridge else _("cost J")
        return (_("iteration"), "count"), (name, "log" if self.scene.view.log_cost else "number")

    def heights(self, costs: Floats | float) -> Floats:
        if not self.scene.view.log_cost:
            return np.asarray(costs)
        heights: Floats = np.log10(np.maximum(costs, max(run(self.solution).costs[0] * 1e-16, 1e-300)))
        return heights

    def _runs(self) -> list[Run]:
        return [run(self.solution), *(each.run for each in self.solution.results.get(pinned, ()))]

    def bounds(self) -> Bounds | None:
        runs, log = self._runs(), self.scene.view.log_cost
        path = runs[0]
        ends = [
            each.last_step if log or each.status != "diverged" else 1.3 * each.steps[each.resting]
            for each in runs
        ]
        # A very slow pinned run must not squeeze the others into the corner.
        last = max(min(max(ends), 2 * float(np.median(ends))), ends[0], 4)
        top = max(each.costs[0] for each in runs)
        top = max(
            top, path.costs.max() if log else min(path.costs.max(), 4 * max(top, path.plan.bowl.variation))
        )
        low, high = self.heights(np.array([path.plan.bowl.minimum if log else 0, top])).tolist()
        return 0, last, low, max(high, low + 0.05) if log else high or 1

    def caption(self) -> list[Span]:
        theme, path = look(), run(self.solution)
        now = path.index_of(self.store.step)
        text = _("Step {step:,}: J = {cost}").format(step=path.steps[now], cost=short(path.costs[now]))
        least = "    " + _("minimum {cost}").format(cost=short(path.plan.bowl.minimum))
        return [(text, theme.current), *[(least, theme.best)] * self.scene.view.best_fit]

    def describe(self) -> str:
        path = run(self.solution)
        return _("J goes from {first} to {last} in {steps:,} steps. Its minimum is {least}.").format(
            first=short(path.costs[0]),
            last=short(path.costs[-1]),
            steps=path.last_step,
            least=short(path.plan.bowl.minimum, 15),
        )

    def draw(self, sketch: Sketch) -> None:
        theme, path, (left, right, bottom, top) = sketch.theme, run(self.solution), sketch.lens.bounds
        now, heights = path.index_of(self.store.step), self.heights(path.costs)
        keys: list[Key] = []
        if self.scene.view.best_fit:
            floor = self.heights(path.plan.bowl.minimum)
            sketch.segments((left, floor), (right, floor), theme.best, 1.5, dashed=True)
        for place, each in enumerate(self.solution.results.get(pinned, ())):
            sketch.curve(each.run.steps, self.heights(each.run.costs), theme.serial(place), 1.6)
            outcome = outcome_text(each.run.status, each.steps_needed)
            keys.append((f"{pin_title(self.scene, each)}: {outcome}", theme.serial(place), "line"))
        if keys:
            outcome = outcome_text(path.status, path.steps_needed)
            keys.insert(0, (f"α = {short(path.alpha, 3)}: {outcome}", theme.current, "dot"))
        if now + 1 < len(heights):
            sketch.curve(path.steps[now:], heights[now:], faded(theme.current, 0.4), 1.5)
        sketch.segments((path.steps[now], bottom), (path.steps[now], top), theme.rule, 0)
        sketch.curve(path.steps[: now + 1], heights[: now + 1], theme.current, 2.5)
        if path.last_step <= 40:
            sketch.dots(path.steps[: now + 1], heights[: now + 1], theme.current, 3.2)
        if heights[now] > top or path.steps[now] > right:
            at = min(float(path.steps[now]), right), top
            sketch.text(
                at, "↑ " + _("off the chart"), theme.current, anchor=(0.5, 0), bold=True, plate=theme.paper
            )
        sketch.dots(path.steps[now], heights[now], theme.current, 6.5)
        sketch.legend(keys, right=True)

    def landmarks(self) -> dict[str, Point]:
        path = run(self.solution)
        now = path.index_of(self.store.step)
        return {
            "step": (float(path.steps[now]), min(float(self.heights(path.costs[now])), self.lens.bounds[3]))
        }

    def gesture_at(self, at: Point) -> Gesture | None:
        path = run(self.solution)

        def step_at(to: Point) -> int:
            return round(min(max(to[0], 0), path.last_step))

        def move(to: Point) -> None:
            self.store.go_to(step_at(to))

        place = path.index_of(step_at(at))
        text = _("Step {step:,}: J = {cost}").format(
            step=path.steps[place], cost=short(path.costs[place], 10)
        )
        hint = text + "\n" + _("Click or drag to go there")
        return Gesture("", hint, move, lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor)

    def ghost_at(self, at: Point) -> Floats | None:
        path = run(self.solution)
        theta: Floats = path.thetas[path.index_of(round(min(max(at[0], 0), path.last_step)))]
        return theta
