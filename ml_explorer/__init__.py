"""Linear regression, gradient descent and PCA that you can grab."""

__version__ = "0.1.0"

from ml_explorer.api import explore, fit, load, pca
from ml_explorer.common.text import InputError

__all__ = ["InputError", "explore", "fit", "load", "pca"]
