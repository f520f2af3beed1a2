"""What the fit panel draws, from the back to the front. A new layer is one module and one entry here."""

from ml_explorer.ui.panels.regression.fit_layers.bands import BAND_NAMES, BANDS
from ml_explorer.ui.panels.regression.fit_layers.errors import DELTA, ERRORS
from ml_explorer.ui.panels.regression.fit_layers.fan import FAN
from ml_explorer.ui.panels.regression.fit_layers.influence import INFLUENCE
from ml_explorer.ui.panels.regression.fit_layers.level_names import LEVEL_NAMES
from ml_explorer.ui.panels.regression.fit_layers.line_marks import LINE_MARKS
from ml_explorer.ui.panels.regression.fit_layers.lines import BEST_LINE, CURRENT_LINE, GHOST_LINE
from ml_explorer.ui.panels.regression.fit_layers.other_costs import OTHER_COSTS
from ml_explorer.ui.panels.regression.fit_layers.prediction import PREDICTION
from ml_explorer.ui.panels.regression.fit_layers.pulls import PULLS
from ml_explorer.ui.panels.regression.fit_layers.rows import DENSE_ROWS, ROWS

FIT_LAYERS = (
    DENSE_ROWS,
    BANDS,
    FAN,
    ERRORS,
    BEST_LINE,
    ROWS,
    CURRENT_LINE,
    GHOST_LINE,
    INFLUENCE,
    LEVEL_NAMES,
    OTHER_COSTS,
    DELTA,
    PULLS,
    LINE_MARKS,
    PREDICTION,
    BAND_NAMES,
)
