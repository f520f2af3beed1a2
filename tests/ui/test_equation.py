"""The equation on show can be typed into a calculator."""

import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_explorer.common.numbers import short
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.ui.panels.regression.equation import equation
from tests.oracles import dataset

PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ", ")


def worked_out(text, x):
    """A polynomial as it is written, in exact arithmetic."""
    terms = re.split(r" (?=[+−] )", text.removeprefix("h(x) = "))
    numbers = [term.partition("·")[0].replace("×10", "e").translate(PLAIN) for term in terms]
    return float(sum(Fraction(number) * Fraction(x) ** power for power, number in enumerate(numbers)))


@given(st.sampled_from([0, 100, 1990]), st.integers(1, 3), st.integers(-9, 9), st.integers(0, 99))
def test_the_written_equation_gives_the_curve(start, degree, size, seed):
    x = start + np.arange(30.0)
    y = (300 + np.random.default_rng(seed).normal(1, 2, 30).cumsum()) * 10.0**size
    scene = new_scene(dataset(x=x, y=y)).but(model={"degree": degree})
    fit = best_fit(solve(scene))
    text = equation(scene, fit.design, fit.theta)
    curve = np.polynomial.Polynomial.fit(x, y, degree)(x)
    assert [worked_out(text, each) for each in x] == pytest.approx(curve, abs=0.01 * y.std())


def test_an_ordinary_line_keeps_four_digits():
    scene = new_scene(dataset(x=[1, 2, 3], y=[1 / 3 + 10 / 7 * x for x in (1, 2, 3)]))
    fit = best_fit(solve(scene))
    assert equation(scene, fit.design, fit.theta) == "h(x) = 0.3333 + 1.429·x"


def test_the_caption_of_a_quadratic_in_years_is_usable_and_years_have_no_comma(show):
    year = np.arange(1960.0, 2021)
    y = 316.3 + 0.7712 * (year - 1960) + 0.012937 * (year - 1960) ** 2
    scene = new_scene(dataset(year=year, co2=y)).but(model={"degree": 2})
    app = show(scene.but(view={"panels": ("fit", "table"), "path": False, "exact": True}))
    text = app.panel("fit").caption_line.spans[0][0]
    assert worked_out(text, 2000) == pytest.approx(y[40], abs=0.2)
    assert app.panel("fit").view.x_axis.tickStrings([1990, 2000], 1, 10) == ["1990", "2000"]
    assert app.panel("table").model.cell(0, 0)[0] == "1960"


def test_only_five_digits_and_more_are_grouped():
    values = (2024, 2024.4, 9999.9, 12345, -1.5e-7, 2e9)
    assert list(map(short, values)) == ["2024", "2024", "10,000", "12,345", "−1.5×10⁻⁷", "2×10⁹"]
