"""Exact numbers as people read them."""

from fractions import Fraction

from ml_explorer.common.numbers import short

_DIGITS = 5
_MORE_DIGITS = 9
_FRACTION_LIMIT = 10_000  # a numerator or denominator this large is harder to read than a decimal


def with_minus(text: str) -> str:
    return text.replace("-", "−")


def written(value: Fraction, in_fractions: bool = False) -> str:
    """A decimal; or a small fraction such as 2/3, where no decimal is exact or `in_fractions` is asked."""
    has_decimal = 10**_MORE_DIGITS % value.denominator == 0
    small = max(value.denominator, abs(value.numerator)) < _FRACTION_LIMIT
    if small and value.denominator > 1 and (in_fractions or not has_decimal):
        return with_minus(str(value))
    rounded = short(float(value), _DIGITS)
    # Rounded, 4.000001 would pass for exactly 4.
    looks_exact = rounded == short(float(value), _DIGITS - 2)
    return short(float(value), _MORE_DIGITS) if looks_exact else rounded


def is_rounded(text: str, value: Fraction) -> bool:
    """Whether `text`, as `written` gave it, falls short of the value."""
    plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    return Fraction(plain.replace("×10", "e")) != value
