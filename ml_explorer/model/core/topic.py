"""What a topic tells the rest of the program. The shell knows topics only through this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import Message
from ml_explorer.maths.track import Track
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.settings.base import Tunable

Edit = Callable[[Scene], Scene]
Value = float | int | str | None  # of a figure that lessons quote, or of a cell in a table of results
Fact = Callable[[Solution], Value]
Table = list[list[Value]]
NamedColumns = list[tuple[str, Floats]]  # for a spreadsheet
Tone = Literal["plain", "good", "doubtful", "bad", "by-hand"]


class ColumnName(str):
    """A figure that names a column. Conditions compare the stable name; sentences read `in_words`."""

    in_words: str

    @classmethod
    def of(cls, scene: Scene, name: str) -> "ColumnName":
        named = cls(name)
        named.in_words = scene.data.title(name, unit=False)
        return named


@dataclass(frozen=True)
class Notice:
    """A sentence for the strip under the panels, with any edits that it offers as buttons."""

    message: Message
    remedies: tuple[tuple[Message, Edit], ...] = ()
    tone: Tone = "plain"


@dataclass(frozen=True, eq=False)
class Timeline:
    """What playback, the cost curve and GIFs need of an iterative method."""

    lead: Track  # the current run
    cost_title: Message
    floor: float | None = None  # the least cost, if it is known
    rivals: tuple[Track, ...] = ()  # runs kept for comparison
    titles: tuple[Message, ...] = ()  # with rivals: of the lead, then of each of them
    race: bool = False  # playback goes on until the slowest has finished
    step_title: Message | None = None  # on the cost curve's axis, if a step is not an iteration
    dwell: int = 1  # playback and GIFs stay this many times as long on each step
    playable: bool = True  # False: the user has switched the run off
    beside: tuple[Track, ...] = ()  # runs on another cost, which other panels show at the same step

    @property
    def clock(self) -> Track:
        """The run whose steps playback goes through."""
        if not self.race:
            return self.lead
        tracks = self.lead, *self.rivals, *self.beside
        return max(tracks, key=lambda track: int(track.steps[track.resting]))


class Result(Protocol):
    """What a topic's command prints."""

    @property
    def notices(self) -> list[str]: ...

    def to_dict(self) -> dict[str, Any]: ...

    def tables(self) -> list[Table]: ...


@dataclass(frozen=True)
class Flag:
    """An option of a command that is not a number: `--KEY TEXT`, or without a placeholder `--no-KEY`."""

    key: str
    summary: str  # marked with `later`
    placeholder: str = ""


@dataclass(frozen=True)
class Command:
    """`ml-explorer NAME FILE`, with a flag for each of the topic's options, and any `flags` of its own."""

    name: str
    summary: str  # marked with `later`
    result: Callable[[Solution], Result]
    flags: tuple[Flag, ...] = ()
    # Applies the options that were given, by key. Without it they all go to the topic's settings.
    configured: Callable[[Scene, dict[str, Any]], Scene] | None = None


@dataclass(frozen=True)
class Topic:
    """A tab of the window.

    A lesson may show any topic's panels in any tab, so `notices`, `timeline` and `script` are asked of
    every topic. The first two and `headline` run after the visible panels' parts, and speak only of
    `solution.results`.
    """

    name: str
    title: str  # marked with `later`
    first_panels: Callable[[Scene], tuple[str, ...]]
    settings: type[Tunable] | None = None  # `scene.group(name)`; each of its options gets a control
    facts: Mapping[str, Fact] = field(default_factory=dict)  # the figures that lessons may quote
    headline: Callable[[Solution], Notice | None] = lambda solution: None
    notices: Callable[[Solution], list[Notice]] = lambda solution: []
    timeline: Callable[[Solution], Timeline | None] = lambda solution: None
    script: Callable[[Script, Solution], None] = lambda script, solution: None  # for its part of the view
    # For CSV files, if its panels are on show: results by row number, and its run step by step.
    row_results: Callable[[Solution], NamedColumns] = lambda solution: []
    history: Callable[[Solution], NamedColumns] = lambda solution: []
    command: Command | None = None
    shows_table: bool = True  # False where the topic is not about the table's rows
    has_tab: bool = True  # without one, every tab offers its panels and shows its relevant controls
    # For scenes from files: raises InputError unless the columns that it names are usable.
    checked: Edit = lambda scene: scene
    # While this stays equal, what the topic's plots show may move but means the same.
    meaning: Callable[[Scene], object] = lambda scene: None
    # The scene to keep when a drag ends, given the drag's last frame.
    released: Callable[[Scene, Solution], Scene] = lambda scene, shown: scene
