"""The least cost found for each number of clusters."""

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.clustering.rows import settings_of
from ml_explorer.model.clustering.running import STARTS_COMPARED, clustered, elbow
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.counting import choosing_count
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch


class ElbowPanel(PlotPanel):
    name = "elbow"
    title = later("Cost against K")
    wish = Wish(shape=1.7, share=0.8)
    landmark_names = ("k",)
    needs = (clustered, elbow)

    def titles(self) -> Titles:
        return (_("number of clusters K"), "count"), (_("J at the end"), "number")

    def _this_run(self) -> Point:
        shown = clustered(self.solution)
        return float(shown.count), shown.run.cost

    def bounds(self) -> Bounds | None:
        costs = elbow(self.solution).costs
        count, cost = self._this_run()
        return 1, max(len(costs), count, 2), 0, max(float(costs.max()), cost) or 1

    def drawn_from(self) -> object:
        found = elbow(self.solution)
        return found.costs.tobytes(), found.stale, self._this_run()

    def caption(self) -> list[Span]:
        theme = look()
        found = elbow(self.solution)
        count, cost = self._this_run()
        spans = [(f"K = {count:.0f}: J = {short(cost)}", theme.current)]
        if found.stale:
            spans.append(("    " + _("the curve follows when you let go"), theme.muted))
        elif found.sample_size:
            sample = _("the curve is from a sample of {count:,} rows").format(count=found.sample_size)
            spans.append(("    " + sample, theme.muted))
        return spans

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        found = elbow(self.solution)
        count, cost = self._this_run()
        counts = np.arange(1, len(found.costs) + 1)
        colour = faded(theme.best, 0.35) if found.stale else theme.best
        sketch.vertical(count, theme.rule, 0)
        sketch.curve(counts, found.costs, colour, 2)
        sketch.dots(counts, found.costs, colour, 4, "diamond")
        sketch.dots(count, cost, faded(theme.current, 0.25), 11)
        sketch.dots(count, cost, theme.current, 6.5)
        best = _("best of {count} starts").format(count=STARTS_COMPARED)
        sketch.legend([(_("this start"), theme.current, "dot"), (best, theme.best, "diamond")], right=True)

    def landmarks(self) -> dict[str, Point]:
        return {"k": self._this_run()}

    def gesture_at(self, at: Point) -> Gesture | None:
        costs = elbow(self.solution).costs
        store = self.store

        def choose(count: int) -> None:
            if count != settings_of(store.scene).value("clusters"):
                store.preview(store.scene.but(clustering={"clusters": count}))

        def hint_at(count: int) -> str:
            return f"K = {count}: J = {short(costs[count - 1])}\n" + _("Click or drag to choose K")

        return choosing_count(self, at, (1, len(costs)), choose, _("Clusters K"), hint_at)
