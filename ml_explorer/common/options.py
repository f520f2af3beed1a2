"""A number that tunes a cost, an optimiser or a topic."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ml_explorer.common.text import InputError

Values = Mapping[str, float]  # by option key


@dataclass(frozen=True)
class Option:
    """Its control, its command-line flag, its Python keyword and its key in files all come from this.

    The key `batch_size` gives the control `batch-size` and the flag `--batch-size`.
    """

    key: str
    title: str  # marked with `later`
    default: float | None  # None: chosen from the data
    low: float  # the least and the greatest value allowed
    high: float
    whole: bool = False
    stops: Sequence[float] = ()  # of its slider; without them it is typed
    advanced: bool = False  # its control is behind "More"
    control: str = ""  # its control's name in lessons, if that is not `name`

    @property
    def name(self) -> str:
        return self.key.replace("_", "-")

    def checked(self, value: object) -> float:
        """The value as it is stored. Raises InputError if it is not allowed."""
        kinds = (int,) if self.whole else (int, float)
        if isinstance(value, kinds) and not isinstance(value, bool) and self.low <= value <= self.high:
            return value if self.whole else float(value)
        limits = {"key": self.key, "low": f"{self.low:.10g}", "high": f"{self.high:.10g}", "value": value}
        if self.whole:
            raise InputError("{key} must be a whole number from {low} to {high}, not {value}.", **limits)
        raise InputError("{key} must be a number from {low} to {high}, not {value}.", **limits)


def log_stops(low: float, high: float, each_decade: int = 10) -> list[float]:
    """Round values, evenly spaced in the logarithm."""
    first = round(math.log10(low) * each_decade)
    last = round(math.log10(high) * each_decade)
    return sorted({float(f"{10 ** (k / each_decade):.2g}") for k in range(first, last + 1)})


def rounded_down(value: float) -> float:
    """To two significant digits."""
    value *= 1 + 1e-9  # so that 0.29999999999 counts as 0.3
    exponent = math.floor(math.log10(value)) - 1
    return float(f"{math.floor(value / 10.0**exponent)}e{exponent}")
