"""What every topic's result shares."""

import math
from typing import Any, ClassVar

import numpy as np


class Result:
    """Its public figures are attributes, and `KEYS` lists them in the order in which they are printed."""

    KEYS: ClassVar[tuple[str, ...]]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {key: _strict(getattr(self, key)) for key in self.KEYS}

    def __repr__(self) -> str:
        figures = ", ".join(f"{key}={getattr(self, key)!r}" for key in self.KEYS)
        return f"{type(self).__name__}({figures})"


def _strict(value: Any) -> Any:
    """JSON has neither arrays, NaN nor infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
