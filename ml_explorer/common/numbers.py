"""Numbers as people read them."""

import math

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Powers of ten. Outside the first two, a number is written as a multiple of one.
_SMALLEST_PLAIN_POWER = -4
_LARGEST_PLAIN_POWER = 6
_SMALLEST_GROUPED_POWER = 4  # four digits may be a year, and read well without a comma
TYPED_DIGITS = 6


def superscript(value: int) -> str:
    return str(value).translate(_RAISED)


def subscript(value: int) -> str:
    return str(value).translate(_LOWERED)


def short(value: float | None, digits: int = 4) -> str:
    """A few significant digits, a true minus sign, and a dash for what is not a number."""
    if value is None or not math.isfinite(value):
        return "—"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    if _SMALLEST_PLAIN_POWER <= power <= max(_LARGEST_PLAIN_POWER, digits - 1):
        grouping = "," if power >= _SMALLEST_GROUPED_POWER else ""
        decimals = max(digits - 1 - power, 0)
        text = f"{value + 0.0:{grouping}.{decimals}f}"  # adding zero turns −0 into 0
        if decimals:
            text = text.rstrip("0").rstrip(".")
    else:
        text = f"{mantissa.rstrip('0').rstrip('.')}×10{superscript(power)}"
    return text.replace("-", "−")


def as_typed(value: float | None) -> str:
    """For a setting that has a box, such as α: as many digits as the box shows."""
    return short(value, TYPED_DIGITS)


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"
