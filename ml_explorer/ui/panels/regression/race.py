"""Descent against the normal equation, really timed as n grows."""

import math

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths import race
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_laps: list[race.Lap] = []  # they describe this computer, not a scene
_RULE_OF_THUMB = 10_000
_FARTHEST = 100_000


class RacePanel(PlotPanel):
    name = "race"
    title = later("Race")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.tool = self.add_tool(_("Run"), _("Time both methods on this computer, or stop"))
        self.tool.clicked.connect(self._toggle)
        self._begun = False
        store.runner.changed.connect(self._show_running)

    @property
    def running(self) -> bool:
        job = self.store.runner.running.get("race")
        return job is not None and not job.progress.cancelled

    def _show_running(self) -> None:
        self.tool.setChecked(self.running)
        self.tool.setText(_("Cancel") if self.running else _("Run"))

    def _toggle(self) -> None:
        if self.running:
            self.store.runner.cancel("race")
        else:
            _laps.clear()
            self._next_lap()
        self._show_running()

    def _next_lap(self) -> None:
        if size := race.next_size(_laps):
            self.store.runner.submit("race", lambda: race.lap(size), self._lap_done, title=_("Racing…"))

    def _lap_done(self, lap: race.Lap) -> None:
        if lap.features == race.next_size(_laps):
            _laps.append(lap)
        self._next_lap()
        if self.ready:
            self.show_solution(self.solution)

    def refresh(self) -> None:
        if not self._begun:
            self._begun = True
            self._next_lap()
        super().refresh()

    def rest(self) -> None:
        self.store.runner.cancel("race")
        self._begun = False
        super().rest()

    def titles(self) -> Titles:
        return (_("features n (with 2n rows)"), "log"), (_("seconds"), "log")

    def bounds(self) -> Bounds | None:
        return math.log10(race.SIZES[0]), math.log10(_FARTHEST), -5.5, 4.5

    def caption(self) -> list[Span]:
        if not _laps:
            return [(_("Racing…"), look().muted)]
        last = _laps[-1]
        return [
            (f"n = {last.features:,}:  ", look().ink),
            (_("descent: {value}").format(value=f"{short(last.descent, 2)} s") + "    ", look().current),
            (_("normal equation: {value}").format(value=f"{short(last.normal, 2)} s"), look().best),
        ]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        bottom = sketch.lens.bounds[2]
        rule = math.log10(_RULE_OF_THUMB)
        sketch.vertical(rule, theme.muted, 0)
        sketch.text((rule, bottom), _("rule of thumb"), theme.muted, 11, (1, 1), (-4, -2))
        beyond = (
            [_laps[-1], race.extrapolated(_laps[-1], _FARTHEST)]
            if _laps and _laps[-1].features >= 400
            else []
        )
        for laps, dashed in ((_laps, False), (beyond, True)):
            sizes, descent, normal = (
                np.log10([[lap.features, lap.descent, lap.normal] for lap in laps]).reshape(-1, 3).T
            )
            sketch.curve(sizes, descent, theme.current, 2, dashed)
            sketch.curve(sizes, normal, theme.best, 2, dashed)
            if not dashed:
                sketch.dots(sizes, descent, theme.current, 3.5)
                sketch.dots(sizes, normal, theme.best, 3.5, "square")
        sketch.legend(
            [
                (_("{count} steps of descent, O(kn²)").format(count=race.STEPS), theme.current, "dot"),
                (_("normal equation, O(n³)"), theme.best, "square"),
                (_("extrapolated, not timed"), theme.muted, "dash"),
            ]
        )
