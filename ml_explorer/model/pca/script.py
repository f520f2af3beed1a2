"""PCA and the axis, as a script."""

import numpy as np

from ml_explorer.model.core.script import Script, quoted
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.components import components, pca_columns
from ml_explorer.model.pca.pair import axis_angle, pair


def write_pca(script: Script, solution: Solution) -> None:
    """Prints the eigenvalues, and PC1 with the sign that it has on screen."""
    data = solution.scene.data
    found = components(solution)
    names = tuple(name for name, varies in zip(pca_columns(solution), found.varying, strict=True) if varies)
    script.comment(f"PCA of {', '.join(map(quoted, names))}")
    script.matrix("P", data.take(names, data.rows(pca_columns(solution))))
    script.code("Z = P - P.mean(axis=0)", "Z = P - mean(P, 1);")
    if solution.scene.pca.standardize:
        script.code("Z = Z / Z.std(axis=0)", "Z = Z ./ std(Z, 1, 1);")
    script.code(
        "_, S, Ut = np.linalg.svd(Z / len(Z) ** 0.5, full_matrices=False)  # Sigma = U S^2 U'",
        '[~, S, U] = svd(Z / sqrt(size(Z, 1)), "econ");  % Sigma = U S^2 U\'\nS = diag(S);',
    )
    kept = len(found.eigenvalues)
    leading = found.vectors[0, found.varying]
    largest = int(np.abs(leading).argmax())
    sign = "-" if leading[largest] < 0 else ""
    script.show("eigenvalues", f"S[:{kept}] ** 2", f"S(1:{kept}) .^ 2")
    script.show(
        "pc1", f"{sign}Ut[0] * np.sign(Ut[0, {largest}])", f"{sign}U(:, 1) * sign(U({largest + 1}, 1))"
    )


def write_axis(script: Script, solution: Solution) -> None:
    """Prints the pair's eigenvalues, and the variance along u."""
    data = solution.scene.data
    shown = pair(solution)
    script.comment(f"The axis u on {', '.join(map(quoted, shown.names))}")
    script.matrix("pair", data.take(shown.names, data.rows(shown.names)))
    script.code("Z = pair - pair.mean(axis=0)", "Z = pair - mean(pair, 1);")
    if solution.scene.pca.standardize:
        script.code("s = Z.std(axis=0)", "s = std(Z, 1, 1);")
        script.code("Z = Z / (s + (s == 0))", "Z = Z ./ (s + (s == 0));")
    script.code("Sigma = Z.T @ Z / len(Z)", "Sigma = Z' * Z / size(Z, 1);")
    angle = axis_angle(solution)
    script.code(
        f"angle = np.radians({angle!r})\nu = np.array([np.cos(angle), np.sin(angle)])",
        f"u = [cosd({angle!r}); sind({angle!r})];",
    )
    script.show("pair_eigenvalues", "np.linalg.eigvalsh(Sigma)[::-1]", "flipud(eig(Sigma))")
    script.show("variance_along_u", "u @ Sigma @ u", "u' * Sigma * u")
