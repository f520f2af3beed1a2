"""The fit and the descent, as a script."""

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.common.code import Code
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.script import Script, quoted
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.cellwise import source_of, transform_of
from ml_explorer.model.regression.descent_script import write_descent
from ml_explorer.model.regression.fit import best_fit, loss_options
from ml_explorer.model.regression.interval_script import write_intervals
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import input_places, terms_of


def _table(script: Script, scene: Scene, name: str, rows: Ints) -> None:
    """The inputs and the target. Cells are written as the user has them, and transformed by the script."""
    columns = [scene.data.column(each) for each in (*scene.model.inputs, scene.model.target)]
    written = [source_of(column).name if transform_of(column) else column.name for column in columns]
    if written == [column.name for column in columns]:
        script.matrix(name, scene.data.take(written, rows))
        return
    script.matrix(f"{name}_as_given", scene.data.take(written, rows))
    script.code(f"{name} = {name}_as_given.copy()", f"{name} = {name}_as_given;")
    for place, column in enumerate(columns):
        if transform := transform_of(column):
            numpy, octave = f"{name}[:, {place}]", f"{name}(:, {place + 1})"
            script.code(
                f"{numpy} = {transform.code.numpy.format(numpy)}",
                f"{octave} = {transform.code.octave.format(octave)};",
            )


def _term_code(places: list[int]) -> Code:
    """A product of two inputs, or a power of one."""
    first, last = places[0], places[-1]
    if first != last:
        return Code(f"x[:, {first}] * x[:, {last}]", f"x(:,{first + 1}).*x(:,{last + 1})")
    if len(places) > 1:
        return Code(f"x[:, {first}] ** {len(places)}", f"x(:,{first + 1}).^{len(places)}")
    return Code(f"x[:, {first}]", f"x(:,{first + 1})")


def _design(script: Script, solution: Solution) -> None:
    model = solution.scene.model
    design = best_fit(solution).design
    place = input_places(model)
    factors = [[place[name] for name in term.factors] for term in terms_of(model) if term.factors]
    if factors == [[j] for j in range(len(place))]:
        script.code("terms = lambda x: x", "terms = @(x) x;")
    else:
        numpy, octave = zip(*map(_term_code, factors), strict=True)
        script.code(
            f"terms = lambda x: np.column_stack([{', '.join(numpy)}])", f"terms = @(x) [{', '.join(octave)}];"
        )
    script.code("T, y = terms(data[:, :-1]), data[:, -1]", "T = terms(data(:, 1:end-1));\ny = data(:, end);")
    script.code("m = len(y)", "m = size(y, 1);")
    script.comment(f"Scaling: {model.scaling}")
    script.code(
        *(
            ("mu = T.mean(axis=0)", "mu = mean(T, 1);")
            if design.centred
            else ("mu = np.zeros(T.shape[1])", "mu = zeros(1, size(T, 2));")
        )
    )
    spreads = {
        "standard": (f"sigma = T.std(axis=0, ddof={int(design.count > 1)})", "sigma = std(T, 0, 1);"),
        "range": ("sigma = np.ptp(T, axis=0)", "sigma = max(T, [], 1) - min(T, [], 1);"),
        "none": ("sigma = np.ones(T.shape[1])", "sigma = ones(1, size(T, 2));"),
    }
    script.code(*spreads[model.scaling])
    if constant := np.flatnonzero(design.constant[int(model.intercept) :]).tolist():
        ones = [j + 1 for j in constant]
        script.code(f"sigma[{constant}] = 1  # constant terms", f"sigma({ones}) = 1;  % constant terms")
        if design.centred:
            script.code(f"mu[{constant}] = T[0, {constant}]", f"mu({ones}) = T(1, {ones});")
    if model.intercept:
        script.code(
            "design = lambda T: np.column_stack([np.ones(len(T)), (T - mu) / sigma])",
            "design = @(T) [ones(size(T, 1), 1), (T - mu) ./ sigma];",
        )
        script.code(
            "unscaled = lambda t: np.append(t[0] - t[1:] / sigma @ mu, t[1:] / sigma)",
            "unscaled = @(t) [t(1) - (mu ./ sigma) * t(2:end); t(2:end) ./ sigma'];",
        )
    else:
        script.code(
            "design = lambda T: T / sigma\nunscaled = lambda t: t / sigma",
            "design = @(T) T ./ sigma;\nunscaled = @(t) t ./ sigma';",
        )
    script.code("X = design(T)")


def _cost(script: Script, solution: Solution) -> None:
    """Defines J, without the penalty, and the gradient with it."""
    model = solution.scene.model
    terms = len(best_fit(solution).theta)
    loss = LOSSES[model.loss]
    first = int(model.intercept)
    script.comment(f"The cost: {loss.name}")
    for key, value in loss_options(solution, loss).items():
        script.code(f"{key} = {value!r}")
    if loss.link:
        script.code(f"sigmoid = lambda z: {loss.link.code.numpy}", f"sigmoid = @(z) {loss.link.code.octave};")
    score = loss.score_name
    for name, code in (("loss", loss.value_code), ("slope", loss.slope_code)):
        script.code(f"{name} = lambda {score}, y: {code.numpy}", f"{name} = @({score}, y) {code.octave};")
    script.code("J = lambda theta: np.mean(loss(X @ theta, y))", "J = @(theta) mean(loss(X * theta, y));")
    if model.ridge or loss.minimise_code:
        script.code(
            f"penalty = {model.ridge!r} * (np.arange({terms}) >= {first})  # lambda, never on the intercept",
            f"penalty = {model.ridge!r} * ((1:{terms})' > {first});  % lambda, never on the intercept",
        )
    ridge = Code(" + penalty * theta / m", " + penalty .* theta / m") if model.ridge else Code("", "")
    if run(solution).optimiser.random:
        script.code(
            f"gradient_on = lambda theta, B: X[B].T @ slope(X[B] @ theta, y[B]) / len(B){ridge.numpy}",
            f"gradient_on = @(theta, B) X(B, :)' * slope(X(B, :) * theta, y(B)) / numel(B){ridge.octave};",
        )
    else:
        script.code(
            f"gradient_of = lambda theta: X.T @ slope(X @ theta, y) / m{ridge.numpy}",
            f"gradient_of = @(theta) X' * slope(X * theta, y) / m{ridge.octave};",
        )


def _show_cost(script: Script, name: str, ridge: float) -> None:
    if ridge:
        script.show(
            name, "J(theta) + penalty @ theta**2 / (2 * m)", "J(theta) + penalty' * theta .^ 2 / (2 * m)"
        )
    script.show(f"{name}_without_penalty" if ridge else name, "J(theta)")


def _least_squares(script: Script, solution: Solution) -> None:
    model = solution.scene.model
    fit = best_fit(solution)
    script.comment("The normal equation, solved without forming X'X, which would lose half the digits")
    terms = len(fit.theta)
    if model.ridge:
        script.code(
            f"A, padded_y = np.vstack([X, np.diag(penalty**0.5)]), np.append(y, np.zeros({terms}))",
            f"A = [X; diag(sqrt(penalty))];\npadded_y = [y; zeros({terms}, 1)];",
        )
    left, right = ("A", "padded_y") if model.ridge else ("X", "y")
    if fit.singular and not model.ridge:
        script.code(
            "theta = np.linalg.pinv(X, 1e-12) @ y  # singular: the least-norm answer",
            "theta = pinv(X, 1e-12 * norm(X)) * y;  % singular: the least-norm answer",
        )
    else:
        script.code(
            f"Q, R = np.linalg.qr({left})\ntheta = np.linalg.solve(R, Q.T @ {right})",
            f"[Q, R] = qr({left}, 0);\ntheta = R \\ (Q' * {right});",
        )


def _minimum(script: Script, solution: Solution) -> None:
    model = solution.scene.model
    wanted = solution.scene.view.predict
    fit = best_fit(solution)
    loss = LOSSES[model.loss]
    if fit.separable != "no":
        script.comment("The classes are separable, so J has no minimum. This theta only marks a boundary")
        script.code(f"theta = np.array({fit.scaled.tolist()})", f"theta = {fit.scaled.tolist()}';")
    else:
        if loss.classifies:
            script.code("theta = np.zeros(X.shape[1])", "theta = zeros(size(X, 2), 1);")
        else:
            _least_squares(script, solution)
        if loss.minimise_code:
            script.comment("From there to the minimum of this cost")
            script.code(*loss.minimise_code)
    script.show("theta", "unscaled(theta)")
    script.show("theta_scaled", "theta")
    _show_cost(script, "J", model.ridge)
    if loss.classifies:
        script.show("accuracy", "np.mean((X @ theta >= 0) == y)", "mean((X * theta >= 0) == y)")
    if solution.scene.has_new_point:
        script.code(
            f"wanted = design(terms(np.array([{list(wanted)}])))", f"wanted = design(terms({list(wanted)}));"
        )
        h = "sigmoid({})" if loss.link else "{}"
        script.show("prediction", h.format("wanted @ theta"), h.format("wanted * theta"))
    if (held := split(solution).held_out) is not None:
        _table(script, solution.scene, "held_out", np.flatnonzero(held))
        script.show(
            "J_held_out",
            "np.mean(loss(design(terms(held_out[:, :-1])) @ theta, held_out[:, -1]))",
            "mean(loss(design(terms(held_out(:, 1:end-1))) * theta, held_out(:, end)))",
        )


def write_regression(script: Script, solution: Solution) -> None:
    scene = solution.scene
    rows = split(solution).training_rows
    columns = (*scene.model.inputs, scene.model.target)
    script.comment(f"Columns: {', '.join(map(quoted, columns))}")
    for name, levels in scene.model.levels:
        script.comment(f"{quoted(name)} is {quoted(levels[0])} where all its indicators are 0")
    _table(script, scene, "data", rows)
    script.name_parameters(scene.model.intercept)
    for write in (_design, _cost, _minimum, write_intervals):
        write(script, solution)
    write_descent(script, run(solution))
    script.show("theta_descent", "unscaled(theta)")
    _show_cost(script, "J_descent", scene.model.ridge)
