"""Frozen settings, and the one checked way to change them from outside input."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from msgspec import Meta

from ml_explorer.common.text import InputError

# Bounds on both sides also keep out NaN and infinity.
Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]
Index = Annotated[int, Meta(ge=0, le=2**31)]


def _plain(value: Any) -> Any:
    """Files cannot hold numpy's own number types."""
    if isinstance(value, tuple):
        return (
            tuple(map(_plain, value))
            if any(isinstance(item, np.generic | tuple) for item in value)
            else value
        )
    return value.item() if isinstance(value, np.generic) else value


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        """A changed copy, unchecked: for values that the program itself made."""
        return msgspec.structs.replace(self, **{key: _plain(value) for key, value in changes.items()})

    def patched(self, changes: Mapping[str, Any]) -> Self:
        """A changed copy, checked for keys, types and ranges: for values from files and users."""
        # TOML has no null, so there `false` unsets an optional setting.
        optional = (
            {f.name for f in msgspec.structs.fields(self) if f.default is None}
            if False in changes.values()
            else ()
        )
        changes = {
            key: None if value is False and key in optional else value for key, value in changes.items()
        }
        try:
            return msgspec.convert({**msgspec.to_builtins(self), **changes}, type(self))
        except msgspec.ValidationError as error:
            raise InputError("A setting is not valid: {why}", why=str(error).replace("$.", "")) from None
