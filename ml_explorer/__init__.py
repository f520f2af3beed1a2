"""Linear regression, gradient descent and PCA that you can grab."""

from typing import TYPE_CHECKING

from ml_explorer.common.text import InputError
from ml_explorer.common.version import VERSION

__version__ = VERSION
__all__ = ["InputError", "cluster", "explore", "fit", "load", "pca"]

if TYPE_CHECKING:
    from ml_explorer.api import cluster, explore, fit, load, pca
else:

    def __getattr__(name: str) -> object:
        """The libraries load on first use, so that the command can explain it when one cannot."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ml_explorer import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
