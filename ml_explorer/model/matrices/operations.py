"""What each operation is called, what it teaches and what it uses."""

from typing import NamedTuple

from ml_explorer.common.text import later
from ml_explorer.model.settings.matrices import Operation


class Description(NamedTuple):
    title: str
    settings: str  # the letters of those it reads
    idea: str


OPERATIONS: dict[Operation, Description] = {
    "shape": Description(
        later("Dimensions and ℝⁿ"),
        "av",
        later("A matrix is a table of numbers, and a vector of n numbers is a point of ℝⁿ."),
    ),
    "sum": Description(
        later("Sum A + B"), "ab", later("Matrices of the same shape are added entry by entry.")
    ),
    "scalar": Description(later("Scalar multiple kA"), "ak", later("A scalar multiplies every entry alike.")),
    "vector": Description(
        later("Matrix times vector Av"),
        "av",
        later("Each entry of Av is one row of A times v: multiply pair by pair, then add."),
    ),
    "product": Description(
        later("Matrix times matrix AB"),
        "ab",
        later("Each entry of AB is a row of A times a column of B; as a move, AB is first B, then A."),
    ),
    "commute": Description(
        later("AB against BA"), "ab", later("The order of a product matters: AB and BA usually differ.")
    ),
    "associate": Description(
        later("(AB)C against A(BC)"),
        "abc",
        later("The grouping of a product never matters, as long as the order stays."),
    ),
    "identity": Description(
        later("Identity I"), "a", later("The identity is to matrices what 1 is to numbers.")
    ),
    "transpose": Description(
        later("Transpose Aᵀ"), "a", later("The transpose turns every row into a column.")
    ),
    "inverse": Description(
        later("Inverse A⁻¹"),
        "a",
        later("The inverse undoes A; it exists only if A is square and its determinant is not 0."),
    ),
    "predict": Description(
        later("Predictions Xθ"), "", later("One product, Xθ, makes the predictions for all examples at once.")
    ),
}
