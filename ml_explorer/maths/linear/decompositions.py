"""LAPACK's decompositions, in a form that Cancel and Ctrl+C can get out of."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import TypeVar

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats

T = TypeVar("T")
_BRIEF_WORK = 500**3  # the long side times the short side squared; an SVD of this takes about 0.1 s
_SECONDS_BETWEEN_LOOKS = 0.05


def interruptibly(work: Callable[[Floats], T], matrix: Floats) -> T:
    """`work(matrix)`, for work that grows with the cube of the matrix's size and cannot be cut into slices.

    Long work is done on a thread of its own, while this one looks out for Cancel. A call into LAPACK
    cannot be stopped, so a cancelled one runs to its end unheeded.
    """
    if matrix.size * min(matrix.shape) <= _BRIEF_WORK:
        return work(matrix)
    progress.report()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(matrix))
        except Exception as error:
            outcome.set_exception(error)

    # The context carries numpy's settings for overflow. A daemon does not hold up the program's end.
    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    while not wait([outcome], _SECONDS_BETWEEN_LOOKS).done:
        progress.report()
    return outcome.result()


def triangle(matrix: Floats) -> Floats:
    """The R of QR."""
    return np.asarray(interruptibly(lambda each: np.linalg.qr(each, mode="r"), matrix))


def svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """The left vectors as columns, the singular values descending, and the right vectors as rows."""
    left, values, right = interruptibly(lambda each: np.linalg.svd(each, full_matrices=False), matrix)
    return left, values, right


def eigenvalues(symmetric: Floats) -> Floats:
    """Ascending."""
    return np.asarray(interruptibly(np.linalg.eigvalsh, symmetric))


def eigenpairs(symmetric: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues descending, and the eigenvectors as rows."""
    values, vectors = interruptibly(np.linalg.eigh, symmetric)
    return values[::-1], np.ascontiguousarray(vectors.T[::-1])


def product(left: Floats, right: Floats) -> Floats:
    """left · right, where `right` is a matrix that may be large both ways."""
    return interruptibly(lambda each: left @ each, right)


def gram(matrix: Floats) -> Floats:
    """matrixᵀ · matrix."""
    return interruptibly(lambda each: each.T @ each, matrix)
