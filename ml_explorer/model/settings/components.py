"""What PCA works on and how it is shown."""

from typing import Annotated

from msgspec import Meta

from ml_explorer.model.settings.base import Index, Settings


class Pca(Settings, frozen=True):
    columns: tuple[str, ...] = ()  # none named: every numeric column
    standardize: bool = True
    components: Annotated[int, Meta(ge=1)] = 2  # K, capped at what the data has
    variance: Annotated[float, Meta(gt=0, le=1)] | None = None  # when set, it picks K
    plane: tuple[Index, Index] = (0, 1)  # the components on the projection's axes
    colour: str = ""  # the column that colours the points
    flipped: tuple[Index, ...] = ()  # signs kept from a drag, so that letting go flips nothing
