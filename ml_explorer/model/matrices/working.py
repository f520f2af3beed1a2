"""The parts of a solution that concern the matrix playground."""

from dataclasses import dataclass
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
    written,
)
from ml_explorer.model.regression.fit import best_fit, split
from ml_explorer.model.regression.terms import terms_of
from ml_explorer.model.settings.matrices import Matrices

_ROWS_PREDICTED = _TERMS_SHOWN = 4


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


def named(settings: Matrices, setting: str) -> Named:
    name = setting if setting in "vk" else setting.upper()
    return Named(name, exact.exact(settings.grid(setting)), setting)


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
    ab, ba = product(a, b), product(b, a)
    if ab.result.cells == ba.result.cells:
        remark = Message("AB = BA for this pair, which is the exception.")
    elif ab.result.shape_text == ba.result.shape_text:
        remark = Message("AB ≠ BA: the underlined entries differ.")
    else:
        remark = Message("AB ≠ BA: even their shapes differ.")
    return Working((ab, ba), remark, (ab.result, ba.result))


def _both_groupings(a: Named, b: Named, c: Named) -> Working:
    ab, bc = product(a, b), product(b, c)
    left, right = product(ab.result, c, "(AB)C"), product(a, bc.result, "A(BC)")
    remark = Message("(AB)C = A(BC): every entry agrees.")
    return Working((ab, left, bc, right), remark, (left.result, right.result))


def _identities(a: Named) -> Working:
    before, after = (Named("I", exact.identity(size)) for size in a.shape)
    right, left = product(a, after), product(before, a)
    return Working((right, left), Message("AI = IA = A: nothing has changed."), (right.result, left.result))


def _undoing(a: Named) -> Working:
    found = inverse(a)
    check = product(a, found.result)
    if found.problem:
        return Working((found, check), found.problem)
    remark = Message(
        "det A = {value} is not 0, so A⁻¹ exists, and AA⁻¹ = I.", value=written(exact.det(a.cells))
    )
    return Working((found, check), remark, (check.result, Named("I", exact.identity(len(a.cells)))))


def _predictions(solution: Solution) -> Working:
    scene, fit = solution.scene, best_fit(solution)
    rows, inputs = split(solution).training_rows[:_ROWS_PREDICTED], scene.model.inputs
    cells, count = scene.take(inputs, rows), len(fit.theta)
    terms = terms_of(scene.model)[:_TERMS_SHOWN]
    design = np.column_stack(
        [cells[:, [inputs.index(name) for name in term.factors]].prod(axis=1) for term in terms]
    )

    def corner(name: str, values: Floats, whole: tuple[int, int]) -> Named:
        if not np.isfinite(values).all():
            raise InputError("The entries of {name} are too large to write down.", name=name)
        return Named(name, exact.exact(values.tolist()), whole=whole)

    examples = fit.design.count
    operands = corner("X", design, (examples, count)), corner("θ", fit.theta[:_TERMS_SHOWN, None], (count, 1))
    result = corner("Xθ", fit.hypothesis(cells)[:, None], (examples, 1))
    remark = Message(
        "Each row of X is one example ({terms}), and θ is the best fit.",
        terms=", ".join(term.name[:24] if term.factors else "1" for term in terms)
        + ", …" * (count > len(terms)),
    )
    return Working((Equation("product", operands, result),), remark, rows=tuple(rows.tolist()))


@part
def working(solution: Solution) -> Working:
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
    a = named(solution.scene.matrices, "a")
    if a.shape[0] != a.shape[1]:
        raise InputError("A is {shape}; only a square matrix has a determinant.", shape=a.shape_text)
    return exact.det(a.cells)


@part
def plane_map(solution: Solution) -> exact.Exact:
    """The 2×2 matrix that has moved the plane so far: I at the start and A at the end."""
    settings = solution.scene.matrices
    a, share = named(settings, "a"), exact.decimal(settings.progress)
    if a.shape != (2, 2):
        raise InputError(
            "A is {shape}: it maps ℝ{columns} to ℝ{rows}. Make it 2×2 to see it move the plane.",
            shape=a.shape_text,
            rows=superscript(a.shape[0]),
            columns=superscript(a.shape[1]),
        )
    return exact.added(exact.scaled(1 - share, exact.identity(2)), exact.scaled(share, a.cells))
