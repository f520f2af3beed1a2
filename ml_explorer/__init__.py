"""Linear regression, gradient descent and PCA that you can grab."""

from ml_explorer.api import cluster, explore, fit, load, pca
from ml_explorer.common.text import InputError
from ml_explorer.common.version import VERSION

__version__ = VERSION
__all__ = ["InputError", "cluster", "explore", "fit", "load", "pca"]
