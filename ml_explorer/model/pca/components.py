"""The parts of a solution that concern PCA."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, Message, language, later, listed
from ml_explorer.maths.linear.basis import Layout
from ml_explorer.maths.linear.deviations import Deviations
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.pca import Components, principal_components
from ml_explorer.model.core.defaults import numeric_names
from ml_explorer.model.core.left_out import on_lesson_data, rows_left_out
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.core.summaries import Live, Source

MOST_MAPPED = 100  # columns in the heat map
_MOST_NARROW_COLUMNS = 150  # up to here all the components can be found within a frame of a drag
_MOST_UNREDUCED_ROWS_A_COLUMN = 8  # a taller table is first reduced to its triangular factor


@part
def pca_columns(solution: Solution) -> tuple[str, ...]:
    """The names of the columns that PCA works on."""
    scene = solution.scene
    return scene.pca.columns or solution.recall("numeric", scene.data, lambda: numeric_names(scene.data))


def complete_rows(solution: Solution, names: tuple[str, ...]) -> Rows:
    """These columns, keeping the rows that have no gap in them."""
    data = solution.scene.data
    return solution.recall("pca cells", (data, names), lambda: Rows(data.parts(names), data.complete(names)))


def _is_wide(names: tuple[str, ...]) -> bool:
    return len(names) > _MOST_NARROW_COLUMNS


def components_of(
    solution: Solution,
    slot: str,
    names: tuple[str, ...],
    standardize: bool,
    flipped: tuple[int, ...] = (),
    leading: int | None = None,
) -> Components:
    """PCA of some columns. Each caller has its own slot.

    It follows a drag, except that a wide table keeps the components it had until the button is let go.
    With `leading` there may be only that many, and they are exact only if they `are_large`.
    """
    scene = solution.scene
    if scene.drag and solution.effort < Effort.FULL and _is_wide(names):
        solution.mark_rough()
        at_rest = Solution(scene.but(drag=None), solution)
        return components_of(at_rest, slot, names, standardize, flipped, leading)

    def source() -> Source:
        if not names:
            raise InputError("PCA needs at least one numeric column.")
        rows = complete_rows(solution, names)
        if rows.count < 2:
            raise InputError("PCA needs at least two complete rows; there are {count}.", count=rows.count)
        # Large eigenvalues need no second pass over the rows, however small the last is.
        return Source.of(names, rows, Layout(len(names)), condition=1e6 if leading is None else np.inf)

    def compute() -> Components:
        if leading is None or not _is_wide(names):
            return principal_components(Deviations.summarised(rows.summary), standardize)
        whole = rows.source
        if scene.drag or whole.rows.count > _MOST_UNREDUCED_ROWS_A_COLUMN * len(names):
            return principal_components(Deviations.summarised(rows.summary), standardize, leading)
        return principal_components(Deviations.of_rows(whole.rows, whole.basis), standardize, leading)

    rows = Live(solution, slot, names, source)
    found = solution.recall((slot, "components"), (rows.key, standardize, leading), compute)
    if not found.varying.any():
        raise InputError("Every column is constant, so there is no variance to explain.")
    if not found.eigenvalues.any():
        raise InputError("The numbers are too small to square. Standardise them, or use smaller units.")
    usual = found  # recalled with its signs too, since it is the key to every row's position
    found = solution.recall((slot, "signs"), (usual, flipped), lambda: usual.with_signs(flipped))
    if scene.drag and (last := solution.recall_if_known((slot, "shown"), names)) is not None:
        found = found.following(last)
    solution.remember((slot, "shown"), names, found.vectors)
    return found


@part
def components(solution: Solution) -> Components:
    """Of `pca_columns`, on the rows that have no gap in any of them."""
    settings = solution.scene.pca
    return components_of(solution, "pca", pca_columns(solution), settings.standardize, settings.flipped)


def leading_components(solution: Solution, count: int) -> Components:
    """Exact in the first `count` only, and on a wide table without the others."""
    settings = solution.scene.pca
    rough = components_of(
        solution, "leading", pca_columns(solution), settings.standardize, settings.flipped, count
    )
    return rough if rough.are_large(count) else components(solution)


@part
def plane_components(solution: Solution) -> Components:
    """At least those that the rows are plotted on. PCA's own tab goes on to need them all."""
    scene = solution.scene
    if scene.view.workspace == "pca" or not _is_wide(pca_columns(solution)):
        return components(solution)
    return leading_components(solution, max(*scene.pca.plane, 1) + 1)


@part
def kept_count(solution: Solution) -> int:
    """K: as set or as the variance target needs, and no more than there are."""
    settings = solution.scene.pca
    found = components(solution)
    wanted = settings.components if settings.variance is None else found.count_for(settings.variance)
    return min(wanted, len(found.eigenvalues))


@part
def kept_share(solution: Solution) -> float:
    """Of the variance, by the first K components."""
    return min(float(components(solution).explained[: kept_count(solution)].sum()), 1.0)


@dataclass(frozen=True, eq=False)
class Covariances:
    """The top left corner of a covariance matrix."""

    names: tuple[str, ...]
    matrix: Floats  # (names, names)
    total: int  # how many columns or components there are, shown or not


def component_name(place: int) -> str:
    """`place` counts from 0, and the name from 1."""
    return f"PC{place + 1}"


@part
def covariances(solution: Solution) -> Covariances:
    """Σ of the first columns, or of the first components' scores."""
    found = components(solution)
    names = pca_columns(solution)
    of_scores = solution.scene.pca.of_scores

    def compute() -> Covariances:
        if not of_scores:
            return Covariances(names[:MOST_MAPPED], found.covariance(slice(MOST_MAPPED)), len(names))
        turned = found.root @ found.vectors[:MOST_MAPPED].T
        titles = tuple(map(component_name, range(turned.shape[1])))
        return Covariances(titles, turned.T @ turned, len(found.vectors))

    return solution.recall("covariances", (found, of_scores), compute)


def pca_notices(solution: Solution, found: Components) -> list[Message]:
    """Which rows and columns were left out."""
    notices = []
    if len(solution.scene.data) > found.count and not on_lesson_data(solution.scene):
        key = solution.scene.data, pca_columns(solution), language()
        for_gaps = later("Rows left out of PCA for a missing value: {count:,}, in {names}.")
        notices += solution.recall("pca gaps", key, lambda: rows_left_out(key[0], key[1], for_gaps))
    # A picture's blank border is no news.
    if not found.varying.all() and solution.scene.data.image_shape is None:
        constant = [
            name for name, varies in zip(pca_columns(solution), found.varying, strict=True) if not varies
        ]
        notices.append(Message("Left out of PCA because they are constant: {names}.", names=listed(constant)))
    return notices
