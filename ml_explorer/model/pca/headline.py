"""The sentence under the PCA panels."""

from ml_explorer.common.numbers import percent
from ml_explorer.common.text import Message
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.basis import change_of_basis
from ml_explorer.model.pca.classifying import classifier, classifier_count, held_out_accuracy
from ml_explorer.model.pca.components import components, kept_count, kept_share
from ml_explorer.model.pca.pair import angle_to_best, axis_variance, pair

_LINED_UP = 1e-6  # degrees


def _axis_headline(solution: Solution) -> Message:
    shown = pair(solution)
    apart = angle_to_best(solution)
    total = shown.eigenvalues.sum()
    share = percent(axis_variance(solution) / total)
    best = percent(shown.eigenvalues[0] / total)
    if shown.round:
        return Message("The cloud is round: every direction has the same variance, so no axis is best.")
    if not solution.scene.pca.axis:
        return Message("The cloud's longest direction holds {share} of its variance.", share=best)
    if apart < _LINED_UP:
        return Message(
            "u is the first eigenvector: Σu = λ₁u, and no axis keeps more than its {share}.", share=share
        )
    if apart > 90 - _LINED_UP:
        return Message(
            "u is the second eigenvector: Σu = λ₂u, and no axis keeps less than its {share}.", share=share
        )
    return Message("u keeps {share} of the variance. Turn it towards Σu to keep more.", share=share)


def _basis_headline(solution: Solution) -> Message:
    settings = solution.scene.pca
    eigenvalues = pair(solution).eigenvalues
    if settings.drop == 1:
        share = percent(eigenvalues[0] / eigenvalues.sum())
        return Message("One number now places each point, and it keeps {share} of the variance.", share=share)
    if settings.drop:
        return Message("The points fall straight onto the first component. Their distance from it is lost.")
    if settings.turn == 1:
        return Message("The components are now the axes: the covariance is 0, and no variance was lost.")
    return Message("Turn the cloud until its components are the axes. Distances stay as they are.")


def headline(solution: Solution) -> Message | None:
    """Built only on parts that some panel has asked for."""
    if change_of_basis in solution.results:
        return _basis_headline(solution)
    if axis_variance in solution.results:
        return _axis_headline(solution)
    if held_out_accuracy in solution.results:
        return Message(
            "With K = {count}, the nearest class mean gives the right “{name}” for {share} of unseen rows.",
            count=classifier_count(solution),
            name=classifier(solution).classes.column,
            share=percent(held_out_accuracy(solution)),
        )
    if components in solution.results:
        return Message(
            "K = {count:,} of {all:,} components keeps {share} of the variance in {rows:,} rows.",
            count=kept_count(solution),
            all=len(components(solution).eigenvalues),
            share=percent(kept_share(solution)),
            rows=components(solution).count,
        )
    return solution.refusals.get(components) or solution.refusals.get(pair)
