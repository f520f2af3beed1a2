"""A student's own run of descent."""

from typing import Annotated

from msgspec import Meta

from ml_explorer.model.settings.base import Finite, Settings


class StudentRun(Settings, frozen=True):
    thetas: tuple[tuple[Finite, ...], ...] = ()  # one row a step, as their code printed it
    precision: tuple[tuple[Finite, ...], ...] = ()  # half a unit in each number's last printed digit
    alpha: Annotated[float, Meta(gt=0, le=1e300)] | None = None  # what they meant to use, if they said
