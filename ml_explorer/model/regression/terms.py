"""The terms of a model: their names and their places in the basis."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Ints
from ml_explorer.common.notation import Form, rewritten
from ml_explorer.common.numbers import subscript, superscript
from ml_explorer.common.text import InputError, _
from ml_explorer.maths.linear.basis import Layout
from ml_explorer.model.core.defaults import selectable_names
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.category_checks import check_categories
from ml_explorer.model.settings.regression import Model


@dataclass(frozen=True)
class Term:
    """One column of X: a product of the model's `inputs`."""

    factors: tuple[str, ...]  # none for the intercept; a power repeats its column
    # What it was made from: one of the model's `features`, or a pair among its `products`.
    origin: tuple[str, ...] = field(default=(), compare=False)

    @property
    def name(self) -> str:
        """In the columns' stable names, for files."""
        return _product_name(self.factors)

    def title(self, data: Dataset) -> str:
        """For the window."""
        return _product_name(data.short_titles(self.factors))


def _product_name(factors: tuple[str, ...]) -> str:
    if not factors:
        return _("intercept")
    if len(set(factors)) > 1:
        return " × ".join(factors)
    return factors[0] + (superscript(len(factors)) if len(factors) > 1 else "")


def term_count(model: Model) -> int:
    """Without making the terms, of which there may be too many."""
    if not model.levels:
        return model.intercept + len(model.features) * model.degree + len(model.products)
    numbers = model.numeric_features
    indicators = sum(len(model.inputs_of(name)) for name in model.features) - len(numbers)
    products = sum(len(model.inputs_of(a)) * len(model.inputs_of(b)) for a, b in model.products)
    return model.intercept + len(numbers) * model.degree + indicators + products


def check_terms(model: Model, data: Dataset) -> None:
    if not model.chosen:
        if len(selectable_names(data)) < 2 and not data.text_names:
            raise InputError(
                "A fit needs two numeric columns, and this table has only “{name}”.", name=model.target
            )
        raise InputError("Choose at least one feature.")
    check_categories(model, data)
    count = term_count(model)
    if count - model.intercept > limits.TERMS:
        raise InputError(
            "The model has {count:,} terms; the limit is {limit:,}.", count=count, limit=limits.TERMS
        )


def _product_terms(model: Model) -> list[Term]:
    return [
        Term((first, second), origin=pair)
        for pair in model.products
        for second in model.inputs_of(pair[1])
        for first in model.inputs_of(pair[0])
    ]


@lru_cache(8)
def terms_of(model: Model) -> tuple[Term, ...]:
    """In θ's order: the intercept, each feature's powers ascending or its indicators, then the products.

    An indicator has no powers: 0 and 1 are their own squares.
    """
    terms = [Term(())] if model.intercept else []
    for feature in model.features:
        if feature in model.categories:
            terms += [Term((indicator,), origin=(feature,)) for indicator in model.inputs_of(feature)]
        else:
            terms += [Term((feature,) * power, origin=(feature,)) for power in range(1, model.degree + 1)]
    return (*terms, *_product_terms(model))


def form_of(model: Model) -> Form:
    return Form(model.intercept, one_slope=term_count(model) - model.intercept == 1)


def theta_symbol(model: Model, place: int, mark: str = "") -> str:
    """θ₀ is always the intercept, so a model without one begins at θ₁."""
    return rewritten("θ" + mark + subscript(place + (not model.intercept)), form_of(model))


def prime(model: Model) -> str:
    """The mark that sets the θ and x of scaled terms apart from those in the data's units."""
    return "" if model.scaling == "none" else "′"


def moved_symbol(model: Model, place: int) -> str:
    """Of the θⱼ that descent moves: θ′ⱼ if the terms are scaled."""
    return theta_symbol(model, place, prime(model))


def moved_vector(model: Model) -> str:
    """The symbol for all of them together."""
    return rewritten("θ" + prime(model), form_of(model))


def input_places(model: Model) -> dict[str, int]:
    return {name: place for place, name in enumerate(model.inputs)}


@lru_cache(8)
def layout_of(model: Model) -> Layout:
    """The variables are the inputs, then the target."""
    place = input_places(model)
    pairs = tuple((place[term.factors[0]], place[term.factors[1]]) for term in _product_terms(model))
    powered = len(model.numeric_features)
    return Layout(len(place) + 1, powered, model.degree if powered else 1, pairs, not model.intercept)


def columns_of(model: Model, layout: Layout) -> Ints:
    """The model's terms among the columns of a layout, which may go to a higher degree."""
    features = layout.powers[:, 1 : model.degree + 1].ravel()
    if model.levels:
        place = input_places(model)
        single = [term.factors for term in terms_of(model) if len(term.origin) == 1]
        features = np.array(
            [
                layout.powers[place[factors[0]], len(factors)] if len(factors) > 1 else 1 + place[factors[0]]
                for factors in single
            ],
            np.intp,
        )
    ones = np.zeros(int(model.intercept), np.intp)
    return np.concatenate([ones, features, np.arange(layout.first_product, layout.width)])
