"""How a generated table is made."""

from typing import Annotated

from msgspec import Meta

from ml_explorer.model.settings.base import Index, Settings


class Recipe(Settings, frozen=True):
    kind: str = "city-profit"
    size: Annotated[int, Meta(ge=0, le=10_000_000)] = 60
    noise: Annotated[float, Meta(ge=0, le=10)] = 1.0  # 1 is the kind's usual amount
    correlation: Annotated[float, Meta(ge=-1, le=1)] = 0.8
    seed: Index = 0
