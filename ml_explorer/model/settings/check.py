"""A student's own run of descent."""

from typing import Literal

from ml_explorer.model.settings.base import Finite, Settings

# What the words beside a printed number call it; "" where they do not say.
Label = Literal["step", "theta", "cost", "gradient", ""]


class StudentRun(Settings, frozen=True):
    numbers: tuple[tuple[Finite, ...], ...] = ()  # as their code printed them, one row each time
    precision: tuple[tuple[Finite, ...], ...] = ()  # how far rounding may have moved each
    labels: tuple[Label, ...] = ()  # one for each column, or none at all
    # Inferred from the run. While the scene's α equals it, the student has not said which α they meant.
    guessed_alpha: Finite | None = None
    example: bool = False  # a lesson made it up, so it is not called theirs
