"""Numbers as people read them."""

import math

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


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
    if -4 <= power < max(7, digits):
        text = f"{value + 0.0:,.{max(digits - 1 - power, 0)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        text = f"{float(mantissa):.{digits}g}×10{superscript(power)}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"
