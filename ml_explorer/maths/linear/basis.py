"""Well-conditioned stand-ins for powers and products.

In place of xᵏ stands (x − c₀)…(x − cₖ₋₁), with the nodes c taken from the data. These columns span
the same space as the raw terms, lose nothing on timestamps, and are exactly zero where the data has
too few distinct values. Raw terms are the same basis with every node at 0, and moving rows is the
same as moving the nodes the other way, so one change of basis serves for both.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.lazy import cached_property


@dataclass(frozen=True)
class Layout:
    """Columns run: ones, each variable, powers from 2 up of the first `powered` variables, products."""

    variables: int
    powered: int = 0
    degree: int = 1
    pairs: tuple[tuple[int, int], ...] = ()
    through_zero: bool = False  # there is no intercept, so every power must vanish at 0

    @cached_property
    def first_product(self) -> int:
        return 1 + self.variables + self.powered * (self.degree - 1)

    @cached_property
    def width(self) -> int:
        return self.first_product + len(self.pairs)

    @property
    def is_linear(self) -> bool:
        """Whether there are no powers or products."""
        return self.width == 1 + self.variables

    @cached_property
    def powers(self) -> Ints:
        """powers[j, k] is the column of variable j to the power k."""
        table = np.zeros((self.powered, self.degree + 1), np.intp)
        table[:, 1] = 1 + np.arange(self.powered)
        table[:, 2:] = np.arange(1 + self.variables, self.first_product).reshape(table[:, 2:].shape)
        return table

    @cached_property
    def factors(self) -> Ints:
        return np.array(self.pairs, np.intp).reshape(-1, 2)

    def over_factors(self, amounts: NDArray[Any]) -> NDArray[Any]:
        """For each column, the sum of a per-variable amount over the column's factors."""
        if self.is_linear:
            return np.concatenate([[0], amounts])
        higher = np.outer(amounts[: self.powered], np.arange(2, self.degree + 1))
        return np.concatenate([[0], amounts, higher.ravel(), amounts[self.factors].sum(axis=1)])


class Change(Protocol):
    """A change of basis: new columns = old columns · M. Both methods work along the last axis."""

    def columns(self, old: NDArray[Any]) -> NDArray[Any]: ...

    def coefficients(self, of_new: NDArray[Any]) -> NDArray[Any]:
        """The old columns' coefficients for the same function."""

    def __abs__(self) -> Self: ...


@dataclass(frozen=True, eq=False)
class _Shift:
    """The change where there are no powers or products: each column gains a multiple of the ones."""

    amounts: NDArray[Any]  # (variables,)

    def columns(self, old: NDArray[Any]) -> NDArray[Any]:
        new = old.copy()
        new[..., 1:] += old[..., :1] * self.amounts
        return new

    def coefficients(self, of_new: NDArray[Any]) -> NDArray[Any]:
        of_old = of_new.copy()
        of_old[..., 0] += of_new[..., 1:] @ self.amounts
        return of_old

    def __abs__(self) -> Self:
        return type(self)(np.abs(self.amounts))


@dataclass(frozen=True, eq=False)
class _SparseChange:
    """Any square matrix M with a full diagonal, as a list of its entries."""

    old: Ints
    new: Ints
    weights: NDArray[Any]

    def _combine(self, values: NDArray[Any], source: Ints, target: Ints) -> NDArray[Any]:
        order = np.argsort(target, kind="stable")
        starts = np.searchsorted(target[order], np.arange(values.shape[-1]))
        sums: NDArray[Any] = np.add.reduceat(
            values[..., source[order]] * self.weights[order], starts, axis=-1
        )
        return sums

    def columns(self, old: NDArray[Any]) -> NDArray[Any]:
        return self._combine(old, self.old, self.new)

    def coefficients(self, of_new: NDArray[Any]) -> NDArray[Any]:
        return self._combine(of_new, self.new, self.old)

    def __abs__(self) -> Self:
        return replace(self, weights=np.abs(self.weights))


def _subtract(cells: Floats, nodes: Floats, out: Floats) -> None:
    """Where `out` lies by columns and `cells` by rows, numpy is quickest to copy first and subtract after."""
    if out.strides[0] < out.strides[1] and cells.strides[0] > cells.strides[1]:
        out[:] = cells
        cells = out
    np.subtract(cells, nodes, out=out)


@dataclass(frozen=True, eq=False)
class Basis:
    layout: Layout
    exponents: Ints  # each variable is counted in units of 2**exponent, which is exact
    nodes: NDArray[Any]  # (variables, degree), in those units
    pair_nodes: NDArray[Any]  # (products, 2)

    @classmethod
    def suited_to(cls, layout: Layout, sample: Floats) -> Self:
        """`sample` is (rows, variables), with at least one row."""
        middle = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
        reach = np.abs(sample / 2 - middle / 2).max(axis=0)
        exponents = np.frexp(np.where(reach > 0, reach, middle))[1].clip(-1000, 1000).astype(np.intp)
        if layout.is_linear and np.abs(exponents).max() < 100:
            exponents[:] = 0
        nodes = np.repeat(np.ldexp(middle, -exponents)[:, None], layout.degree, axis=1)
        if layout.degree > 1:
            values = np.ldexp(sample, -exponents)[:, : layout.powered]
            product = np.ones_like(values)
            nodes[: layout.powered, 0] *= not layout.through_zero
            for k in range(1, layout.degree):  # Leja's order: each node where the last column peaks
                product *= values - nodes[: layout.powered, k - 1]
                nodes[: layout.powered, k] = values[np.abs(product).argmax(axis=0), np.arange(layout.powered)]
        return cls(layout, exponents, nodes, nodes[layout.factors, 0])

    @cached_property
    def only_shifts(self) -> bool:
        """Whether each column after the ones is just a variable less its node."""
        return self.layout.is_linear and not self.exponents.any()

    @cached_property
    def raw(self) -> Self:
        return replace(self, nodes=self.nodes * 0, pair_nodes=self.pair_nodes * 0)

    @cached_property
    def column_exponents(self) -> Ints:
        return self.layout.over_factors(self.exponents)

    def inputs_at(self, offsets: Floats) -> Floats:
        """(variables,) in the data's units, where their first powers in this basis are `offsets`."""
        inputs: Floats = np.ldexp(self.nodes[:, 0] + offsets, self.exponents)
        return inputs

    def following(self, shift: Floats) -> Self:
        """Gives on the old rows what this basis gives on the rows moved by `shift`."""
        step = np.ldexp(shift, -self.exponents)
        return replace(
            self, nodes=self.nodes - step[:, None], pair_nodes=self.pair_nodes - step[self.layout.factors]
        )

    def exact(self) -> Self:
        """With rational nodes, so that a change of basis is free of rounding."""
        rational = np.frompyfunc(Fraction, 1, 1)
        return replace(self, nodes=rational(self.nodes), pair_nodes=rational(self.pair_nodes))

    def evaluate(self, parts: list[Floats], out: Floats | None = None) -> Floats:
        """The columns on rows given as 2-D arrays that lie side by side."""
        layout = self.layout
        out = np.empty((len(parts[0]), layout.width), order="F") if out is None else out
        out[:, 0] = 1
        if self.only_shifts:
            first = 0
            for part in parts:
                last = first + part.shape[1]
                _subtract(part, self.nodes[first:last, 0], out=out[:, 1 + first : 1 + last])
                first = last
            return out
        values = np.empty((len(out), layout.variables), order="F")
        np.concatenate(parts, axis=1, out=values)
        values *= np.ldexp(1.0, -self.exponents)
        np.subtract(values, self.nodes[:, 0], out=out[:, 1 : 1 + layout.variables])
        for k in range(1, layout.degree):
            factor = values[:, : layout.powered] - self.nodes[: layout.powered, k]
            out[:, layout.powers[:, k + 1]] = out[:, layout.powers[:, k]] * factor
        if layout.pairs:
            out[:, layout.first_product :] = (values[:, layout.factors] - self.pair_nodes).prod(axis=2)
        return out

    def change_to(self, other: "Basis") -> Change:
        layout = self.layout
        shifts = self.nodes[:, 0] - other.nodes[:, 0]
        if layout.is_linear:
            return _Shift(shifts)
        kind = self.nodes.dtype
        everything = np.arange(layout.width)
        linear = everything[1 : 1 + layout.variables]
        entries = [
            (everything, everything, np.ones(layout.width, kind)),
            (0 * linear, linear, shifts),
        ]
        if layout.degree > 1:
            mine = self.nodes[: layout.powered]
            theirs = other.nodes[: layout.powered]
            weights = np.zeros((layout.powered, layout.degree + 1), kind)
            weights[:, 0] = 1
            for k in range(layout.degree):  # (x − c′)·Nᵢ = Nᵢ₊₁ + (cᵢ − c′)·Nᵢ
                previous = weights[:, : k + 1]
                weights = np.zeros_like(weights)
                weights[:, 1 : k + 2] = previous
                weights[:, : k + 1] += previous * (mine[:, : k + 1] - theirs[:, k, None])
                if k:
                    new = np.repeat(layout.powers[:, k + 1], k + 1)
                    entries.append((layout.powers[:, : k + 1].ravel(), new, weights[:, : k + 1].ravel()))
        if layout.pairs:
            products = everything[layout.first_product :]
            gap = self.pair_nodes - other.pair_nodes
            offset = self.nodes[layout.factors, 0] - self.pair_nodes
            constant = gap[:, 0] * gap[:, 1] + gap[:, 0] * offset[:, 1] + gap[:, 1] * offset[:, 0]
            entries += [
                (1 + layout.factors[:, 1], products, gap[:, 0]),
                (1 + layout.factors[:, 0], products, gap[:, 1]),
                (0 * products, products, constant),
            ]
        return _SparseChange(*(np.concatenate(field) for field in zip(*entries, strict=True)))
