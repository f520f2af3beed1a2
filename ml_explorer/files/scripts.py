"""A short numpy or Octave script that reproduces the numbers on screen, in the lessons' notation."""

import json
import textwrap
from itertools import count
from pathlib import Path

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.files.atomic import replacing
from ml_explorer.model.components import components, pca_columns
from ml_explorer.model.regression import best_fit, split
from ml_explorer.model.runs import run, shuffled_order
from ml_explorer.model.solution import Solution
from ml_explorer.model.terms import terms_of

_MOST_CELLS_INLINE, _ROWS_AT_ONCE = 5000, 20_000
_MOST_SHUFFLED_ROWS = 20_000_000


def _quoted(text: str) -> str:
    """For a comment: on one line, whatever the text holds."""
    return "".join(c if c.isprintable() else "?" for c in json.dumps(text, ensure_ascii=False))


class _Script:
    """Each line is given in both languages, numpy's first."""

    def __init__(self, path: Path) -> None:
        self.path, self.octave = path, path.suffix.lower() == ".m"
        self.lines: list[str] = []
        self.companions: dict[Path, Floats] = {}

    def code(self, numpy: str, octave: str | None = None) -> None:
        if line := (f"{numpy};" if octave is None else octave) if self.octave else numpy:
            self.lines.append(line)

    def comment(self, text: str) -> None:
        self.lines += ["", f"{'%' if self.octave else '#'} {text}"]

    def show(self, name: str, numpy: str, octave: str | None = None) -> None:
        self.code(
            f'print("{name} =", *np.ravel({numpy}))',
            f'printf("{name} =%s\\n", sprintf(" %.17g", {octave or numpy}));',
        )

    def matrix(self, name: str, values: Floats) -> None:
        """A large one goes into a new file beside the script."""
        if values.size > _MOST_CELLS_INLINE:
            stem = "".join(c if c.isascii() and c.isalnum() else "_" for c in self.path.stem)
            files = (self.path.with_name(f"{stem}_{name}{n if n > 1 else ''}.csv") for n in count(1))
            file = next(file for file in files if not file.exists())
            self.companions[file] = values
            self.code(
                f'{name} = np.loadtxt(Path(__file__).with_name("{file.name}"), delimiter=",", ndmin=2)',
                f'{name} = csvread(fullfile(fileparts(mfilename("fullpath")), "{file.name}"));',
            )
            return
        rows = [", ".join(repr(value).removesuffix(".0") for value in row) for row in values.tolist()]
        self.code(f"{name} = np.array([", f"{name} = [")
        self.lines += [f"    {row}" if self.octave else f"    [{row}]," for row in rows]
        self.code("], float)", "];")


def _design(script: _Script, solution: Solution) -> None:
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


def _show_cost(script: _Script, name: str, ridge: float) -> None:
    if ridge:
        script.show(
            name, "J(theta) + penalty @ theta**2 / (2 * m)", "J(theta) + penalty' * theta .^ 2 / (2 * m)"
        )
    script.show(f"{name}_without_penalty" if ridge else name, "J(theta)")


def _normal_equation(script: _Script, solution: Solution) -> None:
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


def _descent(script: _Script, solution: Solution) -> None:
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


def _pca(script: _Script, solution: Solution, known: tuple[str, ...]) -> None:
    data, found = solution.scene.data, components(solution)
    names = tuple(name for name, varies in zip(pca_columns(solution), found.varying, strict=True) if varies)
    script.comment(f"PCA of {', '.join(map(_quoted, names))}")
    if names == known:
        script.code("P = data")
    else:
        script.matrix("P", data.take(names, data.rows(pca_columns(solution))))
    script.code("Z = P - P.mean(axis=0)", "Z = P - mean(P, 1);")
    if solution.scene.pca.standardize:
        script.code("Z = Z / Z.std(axis=0)", "Z = Z ./ std(Z, 1, 1);")
    script.code(
        "_, S, Ut = np.linalg.svd(Z / len(Z) ** 0.5, full_matrices=False)  # Sigma = U S^2 U'",
        '[~, S, U] = svd(Z / sqrt(rows(Z)), "econ");  % Sigma = U S^2 U\'\nS = diag(S);',
    )
    kept, leading = len(found.eigenvalues), found.vectors[0, found.varying]
    largest = int(np.abs(leading).argmax())
    sign = "-" * bool(leading[largest] < 0)
    script.show("eigenvalues", f"S[:{kept}] ** 2", f"S(1:{kept}) .^ 2")
    script.show(
        "pc1", f"{sign}Ut[0] * np.sign(Ut[0, {largest}])", f"{sign}U(:, 1) * sign(U({largest + 1}, 1))"
    )


def write_script(solution: Solution, path: Path) -> list[Path]:
    """Returns the data files that it wrote beside the script."""
    scene, script = solution.scene, _Script(path)
    # No user text in the first two lines, where Python looks for an encoding.
    script.code(
        '"""Reproduces what ML Explorer showed."""\n\nimport numpy as np',
        "% Reproduces what ML Explorer showed.",
    )
    names: tuple[str, ...] = ()
    wants_pca = (scene.view.workspace == "pca" or "pca" in scene.view.panels) and not solution.problem(
        [components]
    )
    if not wants_pca or (scene.view.workspace != "pca" and not solution.problem([best_fit])):
        rows, columns = split(solution).training_rows, (*scene.model.inputs, scene.model.target)
        script.comment(f"Columns: {', '.join(map(_quoted, columns))}")
        script.matrix("data", scene.data.take(columns, rows))
        names = columns if wants_pca and len(rows) == components(solution).summary.count else ()
        for write in (_design, _normal_equation, _descent):
            write(script, solution)
    if wants_pca:
        _pca(script, solution, names)
    if script.companions and not script.octave:
        script.lines[0] = script.lines[0].replace("import numpy", "from pathlib import Path\n\nimport numpy")
    for file, values in script.companions.items():
        import polars as pl

        with replacing(file) as handle:
            for first in range(0, len(values), _ROWS_AT_ONCE):
                progress.report(first / len(values))
                frame = pl.from_numpy(values[first : first + _ROWS_AT_ONCE], orient="row")
                handle.write(frame.write_csv(include_header=False).encode())
    with replacing(path) as handle:
        handle.write(("\n".join(script.lines) + "\n").encode())
    return list(script.companions)
