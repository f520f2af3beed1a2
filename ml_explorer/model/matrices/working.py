"""The parts of a solution that concern the matrix playground."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import superscript
from ml_explorer.common.text import InputError, Message
from ml_explorer.maths import exact
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.matrices.equations import (
    Equation,
    Named,
    inverse,
    multiple,
    product,
    total,
    transpose,
)
from ml_explorer.model.matrices.writing import written
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.terms import form_of, terms_of
from ml_explorer.model.settings.matrices import Matrices

_ROWS_PREDICTED = 4
_TERMS_SHOWN = 4
_LONGEST_TERM_NAME = 24


@dataclass(frozen=True)
class Working:
    """The chosen operation, worked out."""

    equations: tuple[Equation, ...]
    remark: Message  # what to conclude, if everything is defined
    compared: tuple[Named, Named] | None = None  # the two sides of a law
    rows: tuple[int, ...] = ()  # the data's rows, where the matrices come from the data

    @property
    def problem(self) -> Message | None:
        return next((equation.problem for equation in self.equations if equation.problem), None)

    @property
    def verdict(self) -> Message:
        return self.problem or self.remark

    @property
    def equal(self) -> bool | None:
        """Whether the compared sides are equal; None if there are not two to compare."""
        if self.compared is None or self.problem:
            return None
        return self.compared[0].cells == self.compared[1].cells

    def landmarks(self) -> list[str]:
        """The entries that a lesson can point at: those of the results, and those that can be edited."""
        matrices = []
        for equation in self.equations:
            matrices += [operand for operand in equation.operands if operand.setting]
            matrices.append(equation.result)
        return list(dict.fromkeys(each.landmark(*entry) for each in matrices for entry in each.entries()))


def named(settings: Matrices, setting: str) -> Named:
    """One of the settings a, b, c, v and k, as a matrix."""
    name = setting if setting in "vk" else setting.upper()
    grid = settings.grid(setting)
    in_fractions = any(isinstance(entry, str) for row in grid for entry in row)
    return Named(name, exact.exact(grid), setting, grid, in_fractions=in_fractions)


def _shapes(a: Named, v: Named) -> Working:
    remark = Message(
        "A is {shape}, rows first, so it lies in ℝ{space}. A vector has one column: v lies in ℝ{length}.",
        shape=a.shape_text,
        space="ˣ".join(map(superscript, a.shape)),
        length=superscript(v.shape[0]),
    )
    return Working((Equation("alone", (), a), Equation("alone", (), v)), remark)


def _one_product(left: Named, right: Named) -> Working:
    equation = product(left, right)
    remark = Message(
        "{first} times {second} gives {result}: the inner sizes match, and the outer ones remain.",
        first=left.shape_text,
        second=right.shape_text,
        result=equation.result.shape_text,
    )
    return Working((equation,), remark)


def _both_orders(a: Named, b: Named) -> Working:
    ab = product(a, b)
    ba = product(b, a)
    if ab.result.cells == ba.result.cells:
        remark = Message("AB = BA for this pair, which is the exception.")
    elif ab.result.shape_text == ba.result.shape_text:
        remark = Message("AB ≠ BA: the underlined entries differ.")
    else:
        remark = Message("AB ≠ BA: even their shapes differ.")
    return Working((ab, ba), remark, (ab.result, ba.result))


def _both_groupings(a: Named, b: Named, c: Named) -> Working:
    ab = product(a, b)
    bc = product(b, c)
    left = product(ab.result, c, "(AB)C")
    right = product(a, bc.result, "A(BC)")
    remark = Message("(AB)C = A(BC): every entry agrees.")
    return Working((ab, left, bc, right), remark, (left.result, right.result))


def _identities(a: Named) -> Working:
    before, after = (Named("I", exact.identity(size)) for size in a.shape)
    right = product(a, after)
    left = product(before, a)
    return Working((right, left), Message("AI = IA = A: nothing has changed."), (right.result, left.result))


def _undoing(a: Named) -> Working:
    found = inverse(a)
    check = product(a, found.result)
    if found.problem:
        return Working((found, check), found.problem)
    value = written(exact.det(a.cells), in_fractions=a.in_fractions)
    remark = Message("det A = {value} is not 0, so A⁻¹ exists, and AA⁻¹ = I.", value=value)
    return Working((found, check), remark, (check.result, Named("I", exact.identity(len(a.cells)))))


def _corner(name: str, values: Floats, whole: tuple[int, int]) -> Named:
    """A matrix of the shape `whole`, of which only these top left values are written out."""
    if not np.isfinite(values).all():
        raise InputError("The entries of {name} are too large to write down.", name=name)
    return Named(name, exact.exact(values.tolist()), whole=whole)


def _predictions(solution: Solution) -> Working:
    scene = solution.scene
    fit = best_fit(solution)
    inputs = scene.model.inputs
    rows = split(solution).training_rows[:_ROWS_PREDICTED]
    cells = scene.take(inputs, rows)
    terms = terms_of(scene.model)[:_TERMS_SHOWN]
    design = np.column_stack(
        [cells[:, [inputs.index(name) for name in term.factors]].prod(axis=1) for term in terms]
    )
    example_count = fit.design.count
    term_count = len(fit.theta)
    x = _corner("X", design, (example_count, term_count))
    theta = _corner("θ", fit.theta[:_TERMS_SHOWN, None], (term_count, 1))
    result = _corner("Xθ", fit.hypothesis(cells)[:, None], (example_count, 1))
    theta, result = (replace(each, form=form_of(scene.model)) for each in (theta, result))

    term_names = [term.title(scene.data)[:_LONGEST_TERM_NAME] if term.factors else "1" for term in terms]
    if term_count > len(terms):
        term_names.append("…")
    remark = Message(
        "Each row of X is one example ({terms}), and θ is the best fit.", terms=", ".join(term_names)
    )
    return Working((Equation("product", (x, theta), result),), remark, rows=tuple(rows.tolist()))


@part
def working(solution: Solution) -> Working:
    """The scene's operation. An undefined result is part of the working, not a refusal."""
    settings = solution.scene.matrices
    a, b, c, v, k = (named(settings, setting) for setting in "abcvk")
    match settings.operation:
        case "shape":
            return _shapes(a, v)
        case "sum":
            return Working((total(a, b),), Message("A, B and their sum are all {shape}.", shape=a.shape_text))
        case "scalar":
            return Working((multiple(k, a),), Message("kA is {shape}, like A.", shape=a.shape_text))
        case "vector":
            return _one_product(a, v)
        case "product":
            return _one_product(a, b)
        case "commute":
            return _both_orders(a, b)
        case "associate":
            return _both_groupings(a, b, c)
        case "identity":
            return _identities(a)
        case "transpose":
            flipped = transpose(a)
            remark = Message(
                "A is {first}, so Aᵀ is {second}.", first=a.shape_text, second=flipped.result.shape_text
            )
            return Working((flipped,), remark)
        case "inverse":
            return _undoing(a)
        case "predict":
            return _predictions(solution)


@part
def determinant(solution: Solution) -> Fraction:
    """Of A."""
    a = named(solution.scene.matrices, "a")
    if a.shape[0] != a.shape[1]:
        raise InputError("A is {shape}; only a square matrix has a determinant.", shape=a.shape_text)
    return exact.det(a.cells)


@part
def plane_map(solution: Solution) -> exact.Exact:
    """The 2×2 matrix that has moved the plane so far: I at the start and A at the end."""
    settings = solution.scene.matrices
    a = named(settings, "a")
    share = exact.as_typed(settings.progress)
    if a.shape != (2, 2):
        raise InputError(
            "A is {shape}: it maps ℝ{columns} to ℝ{rows}. Make it 2×2 to see it move the plane.",
            shape=a.shape_text,
            rows=superscript(a.shape[0]),
            columns=superscript(a.shape[1]),
        )
    return exact.added(exact.scaled(1 - share, exact.identity(2)), exact.scaled(share, a.cells))
