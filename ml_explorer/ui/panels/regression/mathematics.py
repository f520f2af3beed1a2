"""The four formulas, typeset, each with the current step's numbers."""

from typing import get_args

import numpy as np
from PySide6.QtCore import QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit, objective
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import term_count, theta_symbol
from ml_explorer.model.settings.view import Formula
from ml_explorer.ui.kit.formula import draw_formula, typeset
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.equation import equation
from ml_explorer.ui.plot.sketch import Sketch

_ERROR = r"\res{(h_\theta(x^{(i)})-y^{(i)})}"
_TITLES = later("Hypothesis"), later("Cost"), later("Update"), later("Normal equation")
_HEIGHTS = 0.8, 1.1, 1.3, 0.8


def _formulas(scene: Scene) -> list[str]:
    model, variant = scene.model, scene.descent.variant
    simple = model.intercept and term_count(model) == 2
    hypothesis = r"\cur{\theta_0}+\cur{\theta_1}\dat{x}" if simple else r"\cur{\theta}^T\dat{x}"
    penalty, shrink = (
        (r"+\frac{\lambda}{2m}\sum_{j\ge 1}\cur{\theta_j}^2", r"-\alpha\frac{\lambda}{m}\cur{\theta_j}")
        if model.ridge
        else ("", "")
    )
    mean = r"\frac{1}{b}\sum_{i\in B}" if variant in ("stochastic", "mini-batch") else r"\frac{1}{m}\sum_i"
    update = rf"\cur{{\theta_j}}:=\cur{{\theta_j}}-\alpha{mean}{_ERROR}\,\dat{{x_j^{{(i)}}}}{shrink}"
    if variant == "momentum":
        update = r"v:=\beta v+\nabla J(\cur{\theta}),\quad\cur{\theta}:=\cur{\theta}-\alpha v"
    gram = r"\dat{X}^T\dat{X}" + (r"+\lambda L" if model.ridge else "")
    return [
        rf"h_\theta(x)={hypothesis}",
        rf"J(\cur{{\theta}})=\frac{{1}}{{2m}}\sum_i{_ERROR}^2{penalty}",
        update,
        rf"\best{{\theta}}=({gram})^{{-1}}\dat{{X}}^T\dat{{y}}",
    ]


@part
def typeset_formulas(solution: Solution) -> list[str]:
    formulas = _formulas(solution.scene)
    for tex in formulas:
        typeset(tex)
    return formulas


def _vector(values: Floats) -> str:
    return "(" + ", ".join(map(short, values[:5].tolist())) + (", …)" if len(values) > 5 else ")")


class MathematicsPanel(PlotPanel):
    name, title = "mathematics", later("The mathematics")
    needs, has_axes = (run, typeset_formulas), False

    def caption(self) -> list[Span]:
        path = run(self.solution)
        step = _("step {step:,} / {last:,}").format(
            step=path.steps[path.index_of(self.store.step)], last=path.last_step
        )
        scaled = _("the update works on the scaled θ") if self.scene.model.scaling != "none" else ""
        return [(f"{step}    ", look().current), (scaled, look().muted)]

    def numbers(self) -> list[tuple[str, str]]:
        """The line under each formula, and its colour."""
        path, fit, model, theme = run(self.solution), best_fit(self.solution), self.scene.model, look()
        now, bowl = path.index_of(self.store.step), objective(self.solution)
        theta = path.thetas[now]
        with np.errstate(all="ignore"):
            penalty, slopes = float(bowl.penalties * theta @ theta) / 2, bowl.gradient(theta)
            after = theta - path.alpha * slopes
        if path.optimiser.name != "batch":  # the slope it really used shows in the step it took
            follows = now + 1 < len(path.steps) and path.steps[now + 1] == path.steps[now] + 1
            after = path.thetas[now + 1] if follows else np.full(len(theta), np.nan)
            slopes = (theta - after) / path.alpha
        updates = [
            f"{theta_symbol(model, j)} := {short(theta[j])} − {short(path.alpha)} "
            f"× ({short(slopes[j], 3)}) = {short(after[j])}"
            for j in range(min(len(theta), 2))
            if np.isfinite(after[j])
        ]
        squares = short(2 * bowl.count * max(path.costs[now] - penalty, 0))
        cost = f"J = {squares} / (2 × {bowl.count:,})" + (f" + {short(penalty)}" if model.ridge else "")
        return [
            (one_line(equation(self.scene, fit.design, fit.design.unscale(theta))), theme.current),
            (f"{cost} = {short(path.costs[now])}", theme.residual),
            (
                "\n".join(updates) + ("   …" if len(theta) > 2 else "")
                if updates
                else f"θ = {_vector(theta)}",
                theme.current,
            ),
            (f"θ = {_vector(fit.theta)}", theme.best),
        ]

    def describe(self) -> str:
        return "\n".join(text for text, _colour in self.numbers())

    def draw(self, sketch: Sketch) -> None:
        theme, width, height = sketch.theme, sketch.lens.width, sketch.lens.height
        chosen = self.scene.view.formulas or get_args(Formula)
        rows = zip(
            get_args(Formula), _TITLES, typeset_formulas(self.solution), self.numbers(), _HEIGHTS, strict=True
        )
        shown = [row for row in rows if row[0] in chosen]
        total = sum(row[-1] for row in shown)
        # A low panel has the numbers beside the formulas, a tall one below them.
        beside = width > 6.8 * height / total
        fitting = min(width / 44, height / total / 4.2) if beside else min(width / 27, height / total / 7.4)
        size = min(max(fitting / theme.scale, 10), 19)
        first = top = max(height - 9 * total * theme.px(size), 0) / 2  # few formulas keep together
        height -= 2 * top
        for _name, title, tex, (text, colour), weight in shown:
            share = weight / total
            tall, line = height * share, theme.px(size * 1.35)
            if top > first:
                sketch.segments((0, round(top) + 0.5), (width, round(top) + 0.5), theme.rule, 0)
            if beside:
                box = QRectF(0, top + 2, width * 0.47, tall - 4)
                sketch.text(
                    (width * 0.49, top + tall / 2), text, colour, size * 0.92, (0, 0.5), most=width * 0.51
                )
            else:
                sketch.text((0, top + 2), _(title), theme.muted, size * 0.8, (0, 0))
                below = line * (text.count("\n") + 1)
                box = QRectF(0, top + 0.8 * line, width, tall - below - 0.8 * line - 4)
                sketch.text((width / 2, top + tall - 3), text, colour, size, (0.5, 1))
            draw_formula(sketch.painter, tex, box, size * 1.35, 0 if beside else 0.5)
            top += tall
