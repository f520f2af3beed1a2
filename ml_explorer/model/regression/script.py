"""The fit and the descent, as a script."""

import textwrap

import numpy as np

from ml_explorer.common.text import InputError
from ml_explorer.model.core.script import Script, quoted
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.fit import best_fit, split
from ml_explorer.model.regression.runs import run, shuffled_order
from ml_explorer.model.regression.terms import terms_of

_MOST_SHUFFLED_ROWS = 20_000_000


def _design(script: Script, solution: Solution) -> None:
    model, design = solution.scene.model, best_fit(solution).design
    place = {name: index for index, name in enumerate(model.inputs)}
    factors = [[place[name] for name in term.factors] for term in terms_of(model) if term.factors]
    if factors == [[j] for j in range(len(place))]:
        script.code("terms = lambda x: x", "terms = @(x) x;")
    else:
        numpy = [
            f"x[:, {f[0]}] * x[:, {f[1]}]" if len(set(f)) > 1 else f"x[:, {f[0]}] ** {len(f)}"
            for f in factors
        ]
        octave = [
            f"x(:,{f[0] + 1}).*x(:,{f[1] + 1})" if len(set(f)) > 1 else f"x(:,{f[0] + 1}).^{len(f)}"
            for f in factors
        ]
        script.code(
            f"terms = lambda x: np.column_stack([{', '.join(numpy)}])", f"terms = @(x) [{', '.join(octave)}];"
        )
    script.code("T, y = terms(data[:, :-1]), data[:, -1]", "T = terms(data(:, 1:end-1));\ny = data(:, end);")
    script.code("m = len(y)", "m = rows(y);")
    script.comment(f"Scaling: {model.scaling}")
    script.code(
        *(
            ("mu = T.mean(axis=0)", "mu = mean(T, 1);")
            if design.centred
            else ("mu = np.zeros(T.shape[1])", "mu = zeros(1, columns(T));")
        )
    )
    spreads = {
        "standard": (f"s = T.std(axis=0, ddof={int(design.count > 1)})", "s = std(T, 0, 1);"),
        "range": ("s = np.ptp(T, axis=0)", "s = max(T, [], 1) - min(T, [], 1);"),
        "none": ("s = np.ones(T.shape[1])", "s = ones(1, columns(T));"),
    }
    script.code(*spreads[model.scaling])
    if constant := np.flatnonzero(design.constant[int(model.intercept) :]).tolist():
        ones = [j + 1 for j in constant]
        script.code(f"s[{constant}] = 1  # constant terms", f"s({ones}) = 1;  % constant terms")
        if design.centred:
            script.code(f"mu[{constant}] = T[0, {constant}]", f"mu({ones}) = T(1, {ones});")
    if model.intercept:
        script.code(
            "design = lambda T: np.column_stack([np.ones(len(T)), (T - mu) / s])",
            "design = @(T) [ones(rows(T), 1), (T - mu) ./ s];",
        )
        script.code(
            "unscaled = lambda t: np.append(t[0] - t[1:] / s @ mu, t[1:] / s)",
            "unscaled = @(t) [t(1) - (mu ./ s) * t(2:end); t(2:end) ./ s'];",
        )
    else:
        script.code(
            "design = lambda T: T / s\nunscaled = lambda t: t / s",
            "design = @(T) T ./ s;\nunscaled = @(t) t ./ s';",
        )
    script.code("X = design(T)")
    script.code(
        "J = lambda theta: np.sum((X @ theta - y) ** 2) / (2 * m)",
        "J = @(theta) sum((X * theta - y) .^ 2) / (2 * m);",
    )


def _show_cost(script: Script, name: str, ridge: float) -> None:
    if ridge:
        script.show(
            name, "J(theta) + penalty @ theta**2 / (2 * m)", "J(theta) + penalty' * theta .^ 2 / (2 * m)"
        )
    script.show(f"{name}_without_penalty" if ridge else name, "J(theta)")


def _normal_equation(script: Script, solution: Solution) -> None:
    model, wanted, fit = solution.scene.model, solution.scene.view.predict, best_fit(solution)
    script.comment("The normal equation, solved without forming X'X, which would lose half the digits")
    terms, first = len(fit.theta), int(model.intercept)
    if model.ridge:
        script.code(
            f"penalty = {model.ridge!r} * (np.arange({terms}) >= {first})  # lambda, never on the intercept",
            f"penalty = {model.ridge!r} * ((1:{terms})' > {first});  % lambda, never on the intercept",
        )
        script.code(
            f"A, b = np.vstack([X, np.diag(penalty**0.5)]), np.append(y, np.zeros({terms}))",
            f"A = [X; diag(sqrt(penalty))];\nb = [y; zeros({terms}, 1)];",
        )
    left, right = ("A", "b") if model.ridge else ("X", "y")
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
    script.show("theta", "unscaled(theta)")
    script.show("theta_scaled", "theta")
    _show_cost(script, "J", model.ridge)
    if len(wanted) == len(model.inputs):
        script.show(
            "prediction",
            f"design(terms(np.array([{list(wanted)}]))) @ theta",
            f"design(terms({list(wanted)})) * theta",
        )
    if (held := split(solution).held_out) is not None:
        script.matrix(
            "held_out", solution.scene.data.take((*model.inputs, model.target), np.flatnonzero(held))
        )
        script.show(
            "J_held_out",
            "np.mean((design(terms(held_out[:, :-1])) @ theta - held_out[:, -1]) ** 2) / 2",
            "mean((design(terms(held_out(:, 1:end-1))) * theta - held_out(:, end)) .^ 2) / 2",
        )


def _descent(script: Script, solution: Solution) -> None:
    path, settings, ridge = run(solution), solution.scene.descent, solution.scene.model.ridge
    name, steps, start = path.variant.name, path.last_step, path.plan.start.tolist()
    script.comment(f"Gradient descent ({name})")
    script.code(f"alpha = {path.alpha!r}")
    script.code(f"theta = np.array({start})", f"theta = {start}';")
    numpy, octave = "X.T @ (X @ theta - y) / m", "X' * (X * theta - y) / m"
    if path.variant.random:
        size = settings.batch_size if "batch_size" in path.variant.options else 1
        if steps * size > _MOST_SHUFFLED_ROWS:
            raise InputError("This run visits too many rows to write out in a script. Use fewer iterations.")
        order = shuffled_order(path.plan.bowl.count, settings.seed, 0, max(steps, 1) * size)
        script.matrix("batches", order.reshape(-1, size).astype(np.float64) + script.octave)
        numpy, octave = (
            f"X[B].T @ (X[B] @ theta - y[B]) / {size}",
            f"X(B, :)' * (X(B, :) * theta - y(B)) / {size}",
        )
    if ridge:
        numpy, octave = f"{numpy} + penalty * theta / m", f"{octave} + penalty .* theta / m"
    script.code(*(line.format(momentum=settings.momentum) for line in path.variant.prelude))
    script.code(f"for step in range({steps}):", f"for step = 1:{steps}")
    if path.variant.random:
        script.code("    B = batches[step].astype(int)", "    B = batches(step, :);")
    updates = zip(path.variant.update, (numpy, octave), strict=True)
    script.code(*(textwrap.indent(update.format(gradient=gradient), "    ") for update, gradient in updates))
    script.code("", "end")
    script.show("theta_descent", "unscaled(theta)")
    _show_cost(script, "J_descent", ridge)


def write_regression(script: Script, solution: Solution) -> tuple[str, ...]:
    """Returns the columns of `data`."""
    scene, rows = solution.scene, split(solution).training_rows
    columns = (*scene.model.inputs, scene.model.target)
    script.comment(f"Columns: {', '.join(map(quoted, columns))}")
    script.matrix("data", scene.data.take(columns, rows))
    for write in (_design, _normal_equation, _descent):
        write(script, solution)
    return columns
