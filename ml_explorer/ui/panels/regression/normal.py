"""X, XᵀX, its inverse and Xᵀy, live."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import column_symbol, rewritten
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.normal_equation import column_titles, normal_equation
from ml_explorer.model.regression.terms import form_of
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.matrix import Light, MatrixFigure
from ml_explorer.ui.plot.sketch import Sketch

_LINES = (((0, 1, 2), (3, 4, 5)), ((0, 1), (2, 4), (3, 5)))  # two ways to arrange the six
_STAGES = (1, 1, 2, 3, 2, 4)  # the `view.normal_stage` at which each of the six appears
_SIGNS = {(3, 4): "·", (4, 5): "="}  # between two of the six, where they stand side by side
_LARGEST_TEXT = 26


@dataclass(frozen=True)
class _Block:
    title: str
    texts: list[list[str]]
    colour: str


def _texts(values: Floats, height: int, width: int) -> list[list[str]]:
    texts = [[short(value, 3 if width > 1 else 4) for value in row] for row in values.tolist()]
    if width > len(texts[0]):
        texts = [[*row[:-1], "…", row[-1]] for row in texts]
    if height > len(texts):
        texts.insert(-1, ["⋮"] * len(texts[0]))
    return texts


class NormalPanel(PlotPanel):
    name = "normal-equation"
    title = later("Normal equation")
    wish = Wish(shape=1.7, share=1.25)
    needs = (normal_equation,)
    has_axes = False

    def _gram_name(self) -> str:
        return "XᵀX + λL" if self.scene.model.ridge else "XᵀX"

    def _invertible(self) -> bool:
        return not best_fit(self.solution).singular or bool(self.scene.model.ridge)

    def caption(self) -> list[Span]:
        model = self.scene.model
        theme = look()
        if self.scene.view.normal_stage < max(_STAGES):
            return self._column_key()
        if not self._invertible() and model.scaling == "none":
            return [(_("XᵀX has no inverse, so the pseudo-inverse stands in."), theme.warning)]
        if not self._invertible():
            return [
                (_("No inverse. G is the pseudo-inverse of the scaled terms, in these units."), theme.warning)
            ]
        entries = ["0"] * model.intercept + (
            ["1", "…", "1"] if model.scaling == "none" else ["s₁²", "…", "sₙ²"]
        )
        penalty = [(f"    L = diag({', '.join(entries)})", theme.muted)] * bool(model.ridge)
        solved = rewritten(f"θ = ({self._gram_name()})⁻¹ Xᵀy", form_of(model))
        return [(solved, theme.best), *penalty, *self._column_key()]

    def _column_key(self) -> list[Span]:
        """Columns of 0 and 1 do not say which group they mark."""
        if not self.scene.model.levels:
            return []
        return [("    X = [" + one_line(", ".join(column_titles(self.scene))) + "]", look().muted)]

    def _inverse_name(self) -> str:
        if self._invertible():
            return f"({self._gram_name()})⁻¹"
        return "(XᵀX)⁺" if self.scene.model.scaling == "none" else "G"

    def blocks(self) -> list[_Block]:
        found = normal_equation(self.solution)
        theme = look()
        m = found.count
        n = found.terms
        return [
            _Block(f"X  ({m:,} × {n:,})", _texts(found.x, m, n), theme.data),
            _Block("y", _texts(found.y, m, 1), theme.data),
            _Block(self._gram_name(), _texts(found.gram, n, n), theme.ink),
            _Block(
                self._inverse_name(),
                _texts(found.inverse, n, n),
                theme.ink,
            ),
            _Block("Xᵀy", _texts(found.moment, n, 1), theme.ink),
            _Block(column_symbol(form_of(self.scene.model)), _texts(found.theta, n, 1), theme.best),
        ]

    def _reached(self, place: int) -> bool:
        """A block that a lesson has yet to reach keeps its room, so that the others stay where they are."""
        return _STAGES[place] <= self.scene.view.normal_stage

    def describe(self) -> str:
        shown = [block for place, block in enumerate(self.blocks()) if self._reached(place)]
        return "\n".join(f"{block.title}: " + "; ".join(map("  ".join, block.texts)) for block in shown)

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        blocks = self.blocks()
        width = sketch.lens.width
        height = sketch.lens.height
        figures = [MatrixFigure(block.texts, 14) for block in blocks]
        em = theme.px(14)

        def growth(lines: tuple[tuple[int, ...], ...]) -> float:
            across = max(sum(figures[i].width + em for i in line) for line in lines)
            down = sum(max(figures[i].height for i in line) + 2.2 * em for line in lines)
            return min(width / across, height / down)

        lines = max(_LINES, key=growth)
        size = max(int(min(14 * growth(lines), _LARGEST_TEXT) * theme.scale), 5) / theme.scale
        figures = [MatrixFigure(block.texts, size) for block in blocks]
        em = theme.px(size)
        heights = [max(figures[i].height for i in line) + 1.7 * em for line in lines]
        spare = (height - sum(heights)) / (len(lines) + 1)
        top = 0.0
        for line, tall in zip(lines, heights, strict=True):
            gap = (width - sum(figures[i].width for i in line)) / (len(line) + 1)
            left, top = gap, top + spare
            for i in line:
                if not self._reached(i):
                    left += figures[i].width + gap
                    continue
                sketch.text(
                    (left + figures[i].width / 2, max(top, 0)),
                    blocks[i].title,
                    blocks[i].colour,
                    size,
                    (0.5, 0),
                    bold=True,
                )
                figures[i].draw(
                    sketch,
                    (left, top + 1.7 * em),
                    blocks[i].colour,
                    self._lights(len(blocks[i].texts)) if i < 2 else (),
                )
                if self._reached(len(blocks) - 1) and i - 1 in line and (sign := _SIGNS.get((i - 1, i))):
                    middle = left - gap / 2, top + 1.7 * em + figures[i].height / 2
                    sketch.text(middle, sign, theme.ink, size, bold=True)
                left += figures[i].width + gap
            top += tall

    def _lights(self, lines: int) -> list[Light]:
        rows = normal_equation(self.solution).rows
        places = np.flatnonzero(rows == self.store.hover).tolist()
        return [Light(look().selection, lines - 1 if place == len(rows) - 1 else place) for place in places]
