"""The terms of a model: their names and their places in the basis."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Ints
from ml_explorer.common.numbers import subscript, superscript
from ml_explorer.common.text import InputError, _
from ml_explorer.maths.linear.basis import Layout
from ml_explorer.model.core.defaults import selectable_names
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.settings.regression import Model


@dataclass(frozen=True)
class Term:
    factors: tuple[str, ...]  # none for the intercept; a power repeats its column

    @property
    def name(self) -> str:
        if not self.factors:
            return _("intercept")
        if len(set(self.factors)) > 1:
            return " × ".join(self.factors)
        return self.factors[0] + (superscript(len(self.factors)) if len(self.factors) > 1 else "")


def term_count(model: Model) -> int:
    return model.intercept + len(model.features) * model.degree + len(model.products)


def check_terms(model: Model, data: Dataset) -> None:
    if not model.inputs:
        if len(selectable_names(data)) < 2:
            raise InputError(
                "A fit needs two numeric columns, and this table has only “{name}”.", name=model.target
            )
        raise InputError("Choose at least one feature.")
    if (count := term_count(model)) - model.intercept > limits.TERMS:
        raise InputError(
            "The model has {count:,} terms; the limit is {limit:,}.", count=count, limit=limits.TERMS
        )


@lru_cache(8)
def terms_of(model: Model) -> tuple[Term, ...]:
    """In θ's order: the intercept, each feature's powers ascending, then the products."""
    powers = [(name,) * k for name in model.features for k in range(1, model.degree + 1)]
    return tuple(map(Term, [*[()] * model.intercept, *powers, *model.products]))


def theta_symbol(model: Model, place: int) -> str:
    """θ₀ is always the intercept, so a model without one begins at θ₁."""
    return "θ" + subscript(place + (not model.intercept))


def prime(model: Model) -> str:
    """The mark that sets the θ and x of scaled terms apart from those in the data's units."""
    return "" if model.scaling == "none" else "′"


def moved_symbol(model: Model, place: int) -> str:
    """Of the θⱼ that descent moves: θ′ⱼ if the terms are scaled."""
    return theta_symbol(model, place).replace("θ", "θ" + prime(model))


@lru_cache(8)
def layout_of(model: Model) -> Layout:
    """The variables are the inputs, then the target."""
    place = {name: index for index, name in enumerate(model.inputs)}
    pairs = tuple((place[a], place[b]) for a, b in model.products)
    return Layout(len(place) + 1, len(model.features), model.degree, pairs, not model.intercept)


def columns_of(model: Model, layout: Layout) -> Ints:
    """The model's terms among the columns of a layout, which may go to a higher degree."""
    powers = layout.powers[:, 1 : model.degree + 1].ravel()
    ones = np.zeros(int(model.intercept), np.intp)
    return np.concatenate([ones, powers, np.arange(layout.first_product, layout.width)])
