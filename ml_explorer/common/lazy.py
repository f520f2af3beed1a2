"""`cached_property` as it is from Python 3.12 on.

In 3.11 all instances share one lock, so a solve that was cancelled inside a long call would hold up
the next solve, and even the window, although they work on other data.
"""

import functools
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            # If two threads both work it out, both get the first result.
            return instance.__dict__.setdefault(self.attrname, self.func(instance))
