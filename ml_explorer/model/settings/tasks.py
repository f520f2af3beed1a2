"""What the transcription and translation panels work on."""

from typing import Annotated

from msgspec import Meta

from ml_explorer.common.options import Option
from ml_explorer.model.settings.base import Tunable

PAD_WIDTH = 300
PAD_HEIGHT = 100
MOST_STROKES = 40
MOST_POINTS = 1000  # in a stroke
MOST_LETTERS = 80
PAIR_COUNT = 30

# On the pad, from its top left corner.
Spot = tuple[Annotated[float, Meta(ge=0, le=PAD_WIDTH)], Annotated[float, Meta(ge=0, le=PAD_HEIGHT)]]
Stroke = Annotated[tuple[Spot, ...], Meta(min_length=1, max_length=MOST_POINTS)]


class Tasks(Tunable, frozen=True):
    strokes: Annotated[tuple[Stroke, ...], Meta(max_length=MOST_STROKES)] = ()
    pairs: Annotated[int, Meta(ge=0, le=PAIR_COUNT)] = PAIR_COUNT  # the first so many are learned from
    sentence: Annotated[str, Meta(max_length=MOST_LETTERS)] = "dogs like rice"  # to be translated

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {}
