"""The user's table in a lesson. It is taken only when they ask, and only by the lesson that they ask in."""

from dataclasses import replace

from ml_explorer.files.staging import Stage, StagedStep, stage_step
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons.lesson import Lesson


def stage_on_first_that_suits(lesson: Lesson, place: int, tables: list[Scene], seed: int) -> StagedStep:
    """The course's exercise has two files, and each step takes the one that suits it, if either does."""
    for table in tables:
        staged = stage_step(lesson, place, table, seed)
        if staged.on_own_table:
            return staged
    return stage_step(lesson, place, seed=seed)


def _same_start(one: Scene, other: Scene) -> bool:
    """A step may make its table anew each time, so tables are told apart by their recipe if they have one."""
    same_recipe = one.data.recipe is not None and one.data.recipe == other.data.recipe
    return (one.data is other.data or same_recipe) and one.setup == other.setup


class PassedRuns:
    """A student's own run that passed a step's check is shown again when they come back to that step."""

    def __init__(self) -> None:
        # By lesson and step: the scene as the step began, and with the run.
        self._scenes: dict[tuple[str, int], tuple[Scene, Scene]] = {}

    def keep(self, lesson: Lesson, place: int, began: Scene, scene: Scene) -> None:
        if scene.check.numbers and not scene.check.example and scene.check != began.check:
            self._scenes[lesson.name, place] = (began, scene)

    def forget(self, lesson: Lesson, place: int) -> None:
        self._scenes.pop((lesson.name, place), None)

    def restored(self, lesson: Lesson, place: int, arrival: Stage) -> Stage:
        """Unless the step is now on other data."""
        began, passed = self._scenes.get((lesson.name, place), (None, arrival.scene))
        return replace(arrival, scene=passed) if began and _same_start(began, arrival.scene) else arrival
