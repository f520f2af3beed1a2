"""Where the eye is, for pictures in three dimensions.

Both angles are in degrees. At a turn of 0 the first axis points right and the second away from the eye;
a positive turn takes the eye round to the right. At a tilt of 0 the third axis points straight up, and
at 90 it points at the eye. There is no perspective, so equal lengths in one direction look equal.
"""

import math

import numpy as np

from ml_explorer.common.arrays import Floats


def rotation(turn: float, tilt: float) -> Floats:
    """(3, 3). Its rows are the unit vectors that point right, up, and at the eye."""
    cos_turn = math.cos(math.radians(turn))
    sin_turn = math.sin(math.radians(turn))
    cos_tilt = math.cos(math.radians(tilt))
    sin_tilt = math.sin(math.radians(tilt))
    return np.array(
        [
            [cos_turn, sin_turn, 0],
            [-sin_turn * sin_tilt, cos_turn * sin_tilt, cos_tilt],
            [sin_turn * cos_tilt, -cos_turn * cos_tilt, sin_tilt],
        ]
    )


def looking_along(line: Floats) -> tuple[float, float]:
    """The turn and tilt at which this direction shrinks to a point, seen from its upper end."""
    x, y, z = (line if line[2] >= 0 else -line).tolist()
    return math.degrees(math.atan2(x, -y)), math.degrees(math.atan2(z, math.hypot(x, y)))


def wrapped(turn: float) -> float:
    """The same turn, from −180 to 180."""
    return (turn + 180) % 360 - 180
