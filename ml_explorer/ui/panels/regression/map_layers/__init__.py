"""What the cost map draws over its contours, from the back to the front.

A new layer is one module and one entry here.
"""

from ml_explorer.ui.panels.regression.map_layers.axes import BOWL_AXES
from ml_explorer.ui.panels.regression.map_layers.comparisons import PINS, STUDENT
from ml_explorer.ui.panels.regression.map_layers.gradient import FIELD, STEP_PARTS
from ml_explorer.ui.panels.regression.map_layers.minima import MINIMA
from ml_explorer.ui.panels.regression.map_layers.path import MINIMUM, PATH

MAP_LAYERS = (
    FIELD,
    PINS,
    STUDENT,
    PATH,
    MINIMA,
    MINIMUM,
    BOWL_AXES,
    STEP_PARTS,
)
