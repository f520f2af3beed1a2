"""What the mathematics panel says: the formulas of the cost and the optimiser in use, with live numbers."""

import re

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import notation, rewritten, rewritten_tex
from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import short, subscript, superscript
from ml_explorer.common.text import _
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.cost_map import next_step
from ml_explorer.model.regression.fit import best_fit, loss_options, objective
from ml_explorer.model.regression.landscape import landscape_of, only_landscape, shown_run
from ml_explorer.model.regression.symbols import shown_form
from ml_explorer.model.regression.terms import moved_symbol, term_count
from ml_explorer.model.settings.view import Formula
from ml_explorer.ui.kit.formula import typeset
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.regression.equation import equation, usable_digits

_MISS = r"h_\theta(x^{(i)})-y^{(i)}"
_SLOPE = r"\frac{\partial J}{\partial\theta_j}"
_LEAST = r"\best{\theta}=\mathrm{arg\,min}\;J(\theta)"
_NEXT_RULE = r",\quad"  # between the rules of one optimiser
_EQUATION_ROOM = 48  # characters
_MOST_WORKED = 2  # θⱼ whose update is worked out
_MOST_LISTED = 3  # entries of the best θ

Formulas = dict[Formula, list[str]]  # LaTeX
Numbers = dict[Formula, list[list[str]]]  # for each of those formulas, its lines of text


def _put(template: str, letter: str, text: str) -> str:
    return re.sub(letter, lambda _match: text, template)


def _is_plain_step(scene: Scene) -> bool:
    formula = OPTIMISERS[scene.descent.variant].formula
    return _NEXT_RULE not in formula and formula.endswith("G")


def _intercept_has_own_rule(scene: Scene) -> bool:
    """As b has in the courses that write w and b."""
    if notation() != "wb" or only_landscape(scene) or scene.model.ridge:
        return False
    return scene.model.intercept and term_count(scene.model) > 1 and _is_plain_step(scene)


def _in_notation(scene: Scene, formulas: Formulas) -> Formulas:
    form = shown_form(scene)
    written = {name: [rewritten_tex(tex, form) for tex in section] for name, section in formulas.items()}
    if _intercept_has_own_rule(scene):
        for_slopes = formulas["update"][1]
        if form.one_slope:
            for_slopes = for_slopes.replace("}_j^{(i)}", "}^{(i)}").replace("_j", "_1")
        written["update"][1] = rewritten_tex(for_slopes, form).partition(r"\quad")[0]  # without "w₀ = b"
    return written


def _update(scene: Scene, gradient: str, one_term: bool = True) -> list[str]:
    """A single plain step has a `gradient` of `one_term` written into it. Otherwise that is named first."""
    rules = [rule.strip() for rule in OPTIMISERS[scene.descent.variant].formula.split(_NEXT_RULE)]
    if one_term and _is_plain_step(scene):
        return [_put(rules[0], "G", gradient)]
    if any("G" in rule for rule in rules):
        return [f"g_j={gradient}", *(_put(rule, "G", " g_j") for rule in rules)]
    return rules


def _table_formulas(solution: Solution) -> Formulas:
    scene = solution.scene
    model = solution.scene.model
    loss = LOSSES[model.loss]
    prime = "" if model.scaling == "none" else "'"
    simple = model.intercept and term_count(model) == 2
    hypothesis = r"\cur{\theta_0}+\cur{\theta_1}\dat{x}" if simple else r"\cur{\theta}^T\dat{x}"
    if loss.link:
        hypothesis = rf"\sigma({hypothesis}),\quad\sigma(z)={loss.link.formula}"
    cost = _put(_put(_put(loss.formula, "E", _MISS), "H", r" h_\theta(x^{(i)})"), "Y", " y^{(i)}")
    mean = r"\frac{1}{|B|}\sum_{i\in B}" if OPTIMISERS[scene.descent.variant].random else r"\frac{1}{m}\sum_i"
    intercept_slope = mean + _put(loss.slope_formula, "E", _MISS)
    slope = intercept_slope + rf"\,\dat{{{{x{prime}}}_j^{{(i)}}}}"
    gram = r"\dat{X}^T\dat{X}"
    if model.ridge:
        cost += rf"+\frac{{\lambda}}{{2m}}\sum_{{j\ge 1}}\cur{{{{\theta{prime}}}_j^2}}"
        slope += r"+\frac{\lambda}{m}\cur{\theta_j}[j\ge 1]"
        gram += r"+\lambda L"
    update = _update(scene, slope, one_term=not model.ridge)
    if _intercept_has_own_rule(scene):
        update.insert(0, _update(scene, intercept_slope)[0].replace("_j", "_0"))
    normal = rf"\best{{\theta}}=({gram})^{{-1}}\dat{{X}}^T\dat{{y}}"
    return {
        "hypothesis": [rf"h_\theta(x)={hypothesis}"],
        "cost": [rf"J(\cur{{\theta}})={cost}", *filter(None, [loss.definition])],
        "update": [rule.replace(r"\theta_", rf"{{\theta{prime}}}_") for rule in update],
        "normal": [normal if solves_normal_equation(solution) else _LEAST],
    }


def solves_normal_equation(solution: Solution) -> bool:
    if only_landscape(solution.scene) or not isinstance(objective(solution), Bowl):
        return False
    return bool(solution.scene.model.ridge) or not best_fit(solution).singular


def _landscape_formulas(scene: Scene) -> Formulas:
    landscape = landscape_of(scene)
    slope = _SLOPE.replace("J", "J_B") if OPTIMISERS[scene.descent.variant].random else _SLOPE
    update = _update(scene, slope)
    if len(landscape.box) == 1:
        update = [rule.replace("_j", "") for rule in update]
    return {"cost": [rf"J(\cur{{\theta}})={landscape.formula}"], "update": update, "normal": [_LEAST]}


@part
def typeset_formulas(solution: Solution) -> Formulas:
    """Those that the view asks for, ready to draw."""
    scene = solution.scene
    formulas = _landscape_formulas(scene) if only_landscape(scene) else _table_formulas(solution)
    formulas = _in_notation(scene, formulas)
    chosen = {name: each for name, each in formulas.items() if name in scene.view.formulas} or formulas
    for section in chosen.values():
        for tex in section:
            typeset(tex)
    return chosen


def _factor(value: float, digits: int = 4) -> str:
    """In brackets if it would be misread after a sign or before a power."""
    text = short(value, digits)
    return f"({text})" if value < 0 or "×" in text else text


def _symbols(scene: Scene, count: int) -> list[tuple[str, str]]:
    """Of the first θⱼ, each with the subscript that its slope and its running values take."""
    if only_landscape(scene):
        indices = [""] if count == 1 else [subscript(place) for place in range(count)]
        return [(rewritten("θ" + index, shown_form(scene)), index) for index in indices]
    first = int(not scene.model.intercept)
    return [(moved_symbol(scene.model, place), subscript(first + place)) for place in range(count)]


def _update_numbers(solution: Solution, step: int | None, rules: int) -> list[list[str]]:
    """For each of the update's `rules`, a line for each of the first θⱼ."""
    path = shown_run(solution)
    before, slopes, after = next_step(solution, path, step)
    number = int(path.steps[path.index_of(step)]) + 1
    columns = []
    for j, (symbol, index) in enumerate(_symbols(solution.scene, min(len(slopes), _MOST_WORKED))):
        blanks = {key: short(value, 6) for key, value in path.plan.options.items()}
        for name, old, new in zip(path.optimiser.running, before[1:], after[1:], strict=True):
            blanks[name] = _factor(old[j])
            blanks[f"new_{name}"] = _factor(new[j])
        for name, values in path.optimiser.derived(after, number).items():
            blanks[name] = _factor(values[j])
        working = path.optimiser.working.format(
            **blanks,
            theta=symbol,
            before=short(before[0][j]),
            after=short(after[0][j]),
            stride=_factor(before[0][j] - after[0][j]),
            alpha=_factor(path.alpha, 6),
            g=_factor(slopes[j]),
            t=number,
            to_the_t=superscript(number),
        )
        for name in path.optimiser.running:
            working = re.sub(f"(?m)^{name} :=", f"{name}{index} :=", working)
        lines = re.sub(r"(?m) = \(([^()]*)\)$", r" = \1", working).split("\n")
        columns.append([f"g{index} = {short(slopes[j])}", *lines][-rules:])
    if rules == 2 and _intercept_has_own_rule(solution.scene):
        return [column[-1:] for column in columns]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return [[]] * (rules - len(rows)) + rows


def _vector(values: Floats, digits: list[int]) -> str:
    entries = list(map(short, values[:_MOST_LISTED].tolist(), digits))
    if len(values) > _MOST_LISTED:
        entries.append("…")
    return entries[0] if len(values) == 1 else f"({in_a_row(entries)})"


def _best(scene: Scene, values: Floats, digits: list[int]) -> str:
    return rewritten("θ = ", shown_form(scene)) + _vector(values, digits)


def _table_numbers(solution: Solution, theta: Floats, cost: float) -> Numbers:
    model = solution.scene.model
    fit = best_fit(solution)
    whole = objective(solution)
    loss = LOSSES[model.loss]
    penalty = whole.guide.penalty(theta)
    halved = isinstance(whole, Bowl)
    total = (1 + halved) * whole.count * max(cost - penalty, 0)
    divisor = f"(2 × {whole.count:,})" if halved else f"{whole.count:,}"
    ridge = f" + {short(penalty)}" if model.ridge else ""
    least = _best(solution.scene, fit.theta, usable_digits(fit.design, fit.theta))
    values = loss_options(solution, loss)
    options = [f"{_(option.title)} = {short(values[option.key])}" for option in loss.options]
    return {
        "hypothesis": [
            [one_line(equation(solution.scene, fit.design, fit.design.unscale(theta), room=_EQUATION_ROOM))]
        ],
        "cost": [
            [f"J = {short(total)} / {divisor}{ridge} = {short(cost)}"],
            *[options] * bool(loss.definition),
        ],
        "normal": [[least if whole.attained else _("no minimum")]],
    }


@np.errstate(all="ignore")
def live_numbers(solution: Solution, step: int | None) -> Numbers:
    """To go with `typeset_formulas`."""
    path = shown_run(solution)
    formulas = typeset_formulas(solution)
    now = path.index_of(step)
    cost = float(path.costs[now])
    numbers: Numbers
    if only_landscape(solution.scene):
        best = path.objective.best
        numbers = {
            "cost": [[f"J = {short(cost)}"]],
            "normal": [[_best(solution.scene, best, [4] * len(best))]],
        }
    else:
        numbers = _table_numbers(solution, path.thetas[now], cost)
    if "update" in formulas:
        numbers["update"] = _update_numbers(solution, step, len(formulas["update"]))
    return {name: numbers[name] for name in formulas}
