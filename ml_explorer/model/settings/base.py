"""Frozen settings, and the checked ways to change them."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from msgspec import Meta

from ml_explorer.common.options import Option
from ml_explorer.common.text import InputError, check_among

# Bounds on both sides also keep out NaN and infinity.
Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]
Index = Annotated[int, Meta(ge=0, le=2**31)]


def _plain(value: Any) -> Any:
    """Files cannot hold numpy's own number types."""
    if isinstance(value, tuple) and any(isinstance(item, np.generic | tuple) for item in value):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def converted(value: object, kind: Any) -> Any:
    """`value` as this type; an InputError names whatever does not fit."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError("A setting is not valid: {why}", why=str(error).replace("$.", "")) from None


@cache
def _none_by_default(kind: type[msgspec.Struct]) -> frozenset[str]:
    """Kept, since msgspec evaluates every annotation each time that it lists the fields."""
    return frozenset(field.name for field in msgspec.structs.fields(kind) if field.default is None)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A group of values. No change gets in with an unknown key, a wrong type or a value out of range."""

    @classmethod
    def key_names(cls) -> tuple[str, ...]:
        return cls.__struct_fields__

    def value(self, key: str) -> Any:
        return getattr(self, key)

    def but(self, /, **changes: Any) -> Self:
        """A changed copy."""
        values = msgspec.structs.asdict(self) | {key: _plain(value) for key, value in changes.items()}
        changed: Self = converted(values, type(self))
        return changed

    def patched(self, changes: Mapping[str, Any]) -> Self:
        """A copy changed by values as files spell them, where `false` unsets an optional setting."""
        values = dict(changes)
        for key, value in changes.items():
            if value is False and self._is_optional(key):
                values[key] = None
            elif isinstance(value, Mapping) and isinstance(inner := getattr(self, key, None), Settings):
                values[key] = inner.patched(value)
        return self.but(**values)

    def _is_optional(self, key: str) -> bool:
        return key in _none_by_default(type(self))

    def spelled(self) -> dict[str, Any]:
        """Every value as files spell it. `patched` is the way back."""
        values = {key: self.value(key) for key in self.key_names()}
        return {
            key: value.spelled() if isinstance(value, Settings) else msgspec.to_builtins(value)
            for key, value in values.items()
        }


class Tunable(Settings, frozen=True, kw_only=True):
    """Settings whose keys include some `Option`s, which are declared beside the code that reads them."""

    tuned: tuple[tuple[str, Any], ...] = ()  # the options that differ from their defaults, sorted by key

    @classmethod
    def options(cls) -> dict[str, Option]:
        raise NotImplementedError

    @classmethod
    def key_names(cls) -> tuple[str, ...]:
        return (*(key for key in cls.__struct_fields__ if key != "tuned"), *cls.options())

    def value(self, key: str) -> Any:
        if key in self.__struct_fields__:
            return getattr(self, key)
        return dict(self.tuned).get(key, self.options()[key].default)

    def values_of(self, options: Iterable[Option]) -> dict[str, float]:
        """Without those that are still to be chosen from the data."""
        values = {option.key: self.value(option.key) for option in options}
        return {key: value for key, value in values.items() if value is not None}

    def but(self, /, **changes: Any) -> Self:
        options = self.options()
        check_among(changes.keys() & {"tuned"}, self.key_names())
        tuned = dict(self.tuned)
        for key in changes.keys() & options.keys():
            value = _plain(changes.pop(key))
            tuned.pop(key, None)
            if value is not None and options[key].checked(value) != options[key].default:
                tuned[key] = options[key].checked(value)
        return super().but(tuned=tuple(sorted(tuned.items())), **changes)

    def _is_optional(self, key: str) -> bool:
        return key in self.options() or super()._is_optional(key)
