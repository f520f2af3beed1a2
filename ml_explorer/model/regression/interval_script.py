"""Intervals and p-values, as a script that needs neither scipy nor an Octave package."""

from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.uncertainty import uncertainty_if_any

# numpy has no t distribution. Its tail is the incomplete beta function, which is a short series.
_NUMPY_TAIL = """\
def two_tails(t):
    from math import lgamma

    x = freedom / (freedom + t * t)
    far = t * t > 9 or x < 0.5  # a small p is summed itself, and a large one as 1 - p
    a, b, z = (freedom / 2, 0.5, x) if far else (0.5, freedom / 2, t * t / (freedom + t * t))
    total, term, k = 0.0, 1.0, 0
    while term > 1e-17 * total:
        total, term, k = total + term, term * (a + b + k) / (a + 1 + k) * z, k + 1
    share = z**a * (1 - z) ** b * np.exp(lgamma(a + b) - lgamma(a + 1) - lgamma(b)) * total
    return share if far else 1 - share"""
_OCTAVE_TAIL = "two_tails = @(t) betainc(freedom ./ (freedom + t .^ 2), freedom / 2, 0.5);"


def _write_figures(script: Script, reach: float) -> None:
    """Given `root`, whose product with its transpose is the covariance of theta, and `two_tails`."""
    script.code(
        "errors = np.sqrt(sum(unscaled(column) ** 2 for column in root.T))",
        "errors = vecnorm(cell2mat(cellfun(unscaled, num2cell(root, 1), 'UniformOutput', false)), 2, 2);",
    )
    script.code(f"reach = {reach!r}")
    script.show("standard_errors", "errors")
    script.show("interval_lows", "unscaled(theta) - reach * errors")
    script.show("interval_highs", "unscaled(theta) + reach * errors")
    script.show(
        "p_values", "[two_tails(t) for t in unscaled(theta) / errors]", "two_tails(unscaled(theta) ./ errors)"
    )


def _write_wald(script: Script, reach: float) -> None:
    """Follows Newton's method, whose `H` it uses."""
    script.comment(
        "How sure it is: the covariance of theta is inv(H), and the tails are the normal distribution's"
    )
    script.code("root = np.linalg.inv(np.linalg.cholesky(H)).T", "root = inv(chol(H));")
    script.code(
        "from math import erfc\ntwo_tails = lambda t: erfc(abs(t) / 2**0.5)",
        "two_tails = @(t) erfc(abs(t) / sqrt(2));",
    )
    _write_figures(script, reach)


def write_intervals(script: Script, solution: Solution) -> None:
    """Follows the normal equation, whose `R` and `theta` it uses."""
    scene = solution.scene
    found = uncertainty_if_any(solution)
    if found is None or found.fit.perfect:
        return
    if found.noise is None:
        _write_wald(script, found.reach)
        if scene.has_new_point:
            script.show(
                "mean_interval",
                "sigmoid(wanted @ theta + np.array([-1, 1]) * reach * np.linalg.norm(wanted @ root))",
                "sigmoid(wanted * theta + [-1, 1] * reach * norm(wanted * root))",
            )
        return
    script.comment("How sure it is: the covariance of theta is noise^2 inv(X'X), and X'X = R'R")
    script.code("freedom = m - len(theta)", "freedom = m - numel(theta);")
    script.code(
        "noise = np.sqrt(np.sum((X @ theta - y) ** 2) / freedom)",
        "noise = sqrt(sum((X * theta - y) .^ 2) / freedom);",
    )
    script.code("root = noise * np.linalg.inv(R)", "root = noise * inv(R);")
    script.comment("Student's t: the share beyond -t and t, which is 0.05 at t = reach")
    script.code(_NUMPY_TAIL, _OCTAVE_TAIL)
    _write_figures(script, found.reach)
    if scene.has_new_point:
        script.code("spread = np.linalg.norm(wanted @ root)", "spread = norm(wanted * root);")
        for name, numpy, octave in (
            ("mean_interval", "spread", "spread"),
            ("prediction_interval", "np.hypot(spread, noise)", "hypot(spread, noise)"),
        ):
            script.show(
                name,
                f"wanted @ theta + np.array([-1, 1]) * reach * {numpy}",
                f"wanted * theta + [-1, 1] * reach * {octave}",
            )
