"""The PCA workspace's controls."""

from collections.abc import Callable
from typing import Any

from ml_explorer.common.options import log_stops
from ml_explorer.common.text import _, later
from ml_explorer.model.core.defaults import numeric_names, pca_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.classifying import CLASSIFIER_PANELS, classifier
from ml_explorer.model.pca.component_features import with_component_features
from ml_explorer.model.pca.components import component_name, components, kept_count, plane_components
from ml_explorer.model.pca.pair import axis_angle, pair_names
from ml_explorer.model.pca.projection import plane
from ml_explorer.model.pca.views import TITLES, topic_panels
from ml_explorer.ui.controls.columns import ColumnChoice, ColumnSet, any_column
from ml_explorer.ui.controls.field import Choice, Control, Field, Options, Slider, Toggle, fixed, shows
from ml_explorer.ui.controls.generated import GENERATED
from ml_explorer.ui.kit.widgets import button, row, tip
from ml_explorer.ui.panels.pca.shared import degrees
from ml_explorer.ui.state.store import Store

DATA = later("Data")
AXIS = later("Axis")
BASIS = later("Change of basis")
COMPONENTS = later("Components")
SHOW = later("Show")
_MOST_LISTED_COMPONENTS = 200
_UNITS = fixed(raw=later("raw"), centred=later("centred"), standardized=later("standardised"))
_ENTRIES = [("xx", "x × x"), ("xy", "x × y"), ("yx", "y × x"), ("yy", "y × y")]
_SHARES = [step / 100 for step in range(101)]
_NOISES = [step / 20 for step in range(41)]
_TARGETS = [0, *(step / 100 for step in range(50, 101))]
_EXAMPLES = [*range(2, 20), *(int(count) for count in log_stops(20, 10_000))]


def _whole_percent(share: float) -> str:
    return f"{100 * share:g} %"


class Topic(Choice):
    """The named views, for a lesson's step to offer."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Topic"), "", fixed(**TITLES))
        self.box.setPlaceholderText(_("your own panels"))

    def read(self, scene: Scene) -> str | None:
        return next((topic for topic in TITLES if topic_panels(scene, topic) == scene.view.panels), None)

    def write(self, scene: Scene, value: str) -> Scene:
        return scene.but(view={"panels": topic_panels(scene, value)})


class Columns(ColumnSet):
    def everything(self, scene: Scene) -> tuple[str, ...]:
        return numeric_names(scene.data)

    def read(self, scene: Scene) -> tuple[str, ...]:
        return pca_names(scene)

    def write(self, scene: Scene, value: tuple[str, ...]) -> Scene:
        return scene.but(pca={"columns": value, "flipped": ()})


class Units(Choice):
    def read(self, scene: Scene) -> str:
        if scene.pca.standardize:
            return "standardized"
        return "centred" if scene.pca.centre else "raw"

    def write(self, scene: Scene, value: str) -> Scene:
        return scene.but(pca={"standardize": value == "standardized", "centre": value != "raw"})


class Entry(Choice):
    """Which two deviations are multiplied."""

    def read(self, scene: Scene) -> str:
        return scene.pca.entry or "yx"


def _with_member(members: tuple[Any, ...], place: int, value: Any) -> tuple[Any, ...]:
    """The two axes' values, with a new one at `place`. Choosing the other axis's value swaps the two."""
    other = members[place] if members[1 - place] == value else members[1 - place]
    return (other, value) if place else (value, other)


class PairMember(ColumnChoice):
    def __init__(self, store: Store, title: str, place: int) -> None:
        super().__init__(store, title)
        self._place = place

    def read(self, scene: Scene) -> str:
        return (*pair_names(scene), "", "")[self._place]

    def write(self, scene: Scene, value: str) -> Scene:
        return scene.but(pca={"pair": _with_member((*pair_names(scene), "", ""), self._place, value)})


class PlaneMember(Choice):
    """Only the solution knows how many components there are."""

    def __init__(self, store: Store, title: str, place: int) -> None:
        super().__init__(store, title, "", self._components)
        self._place = place
        self._count = 2
        self._plane = (0, 1)

    def _components(self, scene: Scene) -> Options:
        return [(place, component_name(place)) for place in range(self._count)]

    def read(self, scene: Scene) -> int:
        return self._plane[self._place]

    def write(self, scene: Scene, value: int) -> Scene:
        return scene.but(pca={"plane": _with_member(self._plane, self._place, value)})

    def show_scene(self, scene: Scene) -> None:
        pass

    def show_solution(self, solution: Solution) -> None:
        if plane not in solution.results:
            return
        across, up = (*plane(solution), 1)[:2]
        count = min(plane_components(solution).possible, _MOST_LISTED_COMPONENTS)
        if count != self._count or (across, up) != self._plane or not self.box.count():
            self._count = count
            self._plane = across, up
            super().show_scene(solution.scene)


class SolvedSlider(Slider):
    """Its value and range are results, so it follows the solution rather than the scene."""

    def show_scene(self, scene: Scene) -> None:
        pass


class Angle(SolvedSlider):
    def write(self, scene: Scene, value: float) -> Scene:
        return scene.but(pca={"angle": float(value), "snap": False})

    def show_solution(self, solution: Solution) -> None:
        if axis_angle in solution.results:
            self.show_value(axis_angle(solution) % 180)


class Kept(SolvedSlider):
    def write(self, scene: Scene, value: int) -> Scene:
        return scene.but(pca={"components": value, "variance": None})

    def show_solution(self, solution: Solution) -> None:
        if components in solution.results:
            self.show_value(kept_count(solution), range(1, len(components(solution).eigenvalues) + 1))


class Examples(SolvedSlider):
    def write(self, scene: Scene, value: int) -> Scene:
        return scene.but(pca={"examples": None if value == self.stops[-1] else value})

    def show_solution(self, solution: Solution) -> None:
        model = solution.results.get(classifier)
        used = len(model.training) if model else 0
        most = model.available if model else 0
        self.setEnabled(model is not None)
        self.show_value(used, [*(n for n in _EXAMPLES if n < most), most])


class Target(Slider):
    """Its left end is no target."""

    def __init__(self, store: Store) -> None:
        title = later("Variance to keep")
        super().__init__(store, title, "", _TARGETS, lambda share: _whole_percent(share) if share else "—")

    def read(self, scene: Scene) -> float:
        return scene.pca.variance or 0

    def write(self, scene: Scene, value: float) -> Scene:
        return scene.but(pca={"variance": value or None})


class UseComponents(Field):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Regress on K components"))
        self.button = button(self.title, self._start)
        self.button.setToolTip(
            tip(_("Make the first K components of the other columns the target's features"))
        )
        self.setLayout(row(self.button))

    def _start(self) -> None:
        store = self.store
        scene = store.scene
        title = self.title

        def done(changed: Scene) -> None:
            if store.scene is scene:  # or it would undo what was done meanwhile
                store.edit(title, changed)

        store.runner.submit("features", lambda: with_component_features(scene), done, title=_("Solving…"))


def _switch(
    name: str, title: str, setting: str, relevant: Callable[[Scene], bool], more: bool = False
) -> Control:
    return Control(name, SHOW, lambda store: Toggle(store, title, f"pca.{setting}"), relevant, more)


def _many(scene: Scene) -> bool:
    return len(scene.data.columns) > 2


def _with_u(scene: Scene) -> bool:
    return scene.pca.axis and "axis" in scene.view.panels


def _plane_to_choose(scene: Scene) -> bool:
    return _many(scene) and scene.view.shows("pca", "synthesis")


def _needs_snap_box(scene: Scene) -> bool:
    """The panel `axis` has a button for it."""
    return _TURNS_U(scene) and (scene.view.in_lesson or not scene.view.shows("axis"))


def _with_sigma_u(scene: Scene) -> bool:
    return _with_u(scene) and scene.pca.sigma_u


def _with_products(scene: Scene) -> bool:
    return scene.pca.products and "axis" in scene.view.panels


_PAIR = shows("axis", "axis-variance", "basis")
_TURNS_U = shows("axis", "axis-variance")
_CLASSES = shows(*CLASSIFIER_PANELS)
_USES_K = shows("scree", "rebuild", "rebuild-error", "anomalies", "component-pictures", *CLASSIFIER_PANELS)

CONTROLS = (
    Control("topic", DATA, Topic, lambda scene: scene.view.in_lesson),
    Control("pca-columns", DATA, lambda s: Columns(s, later("Columns"), ""), _many),
    Control("pair-x", DATA, lambda s: PairMember(s, "x", 0), _PAIR),
    Control("pair-y", DATA, lambda s: PairMember(s, "y", 1), _PAIR),
    Control("units", DATA, lambda s: Units(s, later("Units"), "", _UNITS), shows("axis")),
    Control(
        "standardize",
        DATA,
        lambda s: Toggle(s, later("Standardise"), "pca.standardize"),
        lambda scene: "axis" not in scene.view.panels,
    ),
    *GENERATED,
    Control("angle", AXIS, lambda s: Angle(s, later("Angle of u"), "", range(180), degrees), _TURNS_U, True),
    Control(
        "snap", AXIS, lambda s: Toggle(s, later("Snap to the best axis"), "pca.snap"), _needs_snap_box, True
    ),
    Control(
        "turn",
        BASIS,
        lambda s: Slider(s, later("Turn the cloud"), "pca.turn", _SHARES, _whole_percent),
        shows("basis"),
    ),
    Control(
        "drop",
        BASIS,
        lambda s: Slider(s, later("Drop PC2"), "pca.drop", _SHARES, _whole_percent),
        shows("basis"),
    ),
    Control(
        "components",
        COMPONENTS,
        lambda s: Kept(s, later("Components kept"), "", (1, 2)),
        lambda scene: _USES_K(scene) or "use-components" in (scene.view.controls or ()),
    ),
    Control("variance-target", COMPONENTS, Target, _USES_K, True),
    Control(
        "added-noise",
        COMPONENTS,
        lambda s: Slider(s, later("Added noise"), "pca.noise", _NOISES),
        shows("rebuild", "rebuild-error"),
    ),
    Control("class-examples", COMPONENTS, lambda s: Examples(s, later("Examples"), "", _EXAMPLES), _CLASSES),
    Control(
        "use-components",
        COMPONENTS,
        UseComponents,
        lambda scene: (
            _many(scene) and not scene.data.image_shape and (_USES_K(scene) or scene.view.in_lesson)
        ),
    ),
    Control(
        "colour",
        SHOW,
        lambda s: Choice(s, later("Colour"), "pca.colour", any_column),
        lambda scene: _CLASSES(scene) or (_many(scene) and scene.view.shows("pca", "space")),
    ),
    Control("plane-x", SHOW, lambda s: PlaneMember(s, later("Across"), 0), _plane_to_choose),
    Control("plane-y", SHOW, lambda s: PlaneMember(s, later("Up"), 1), _plane_to_choose),
    _switch("arrows", later("Loading arrows"), "arrows", shows("pca")),
    _switch(
        "class-means", later("Class means"), "means", lambda s: bool(s.pca.colour) and s.view.shows("pca")
    ),
    _switch("regression-line", later("Regression line"), "regression", shows("axis")),
    _switch("ellipse", later("Covariance ellipse"), "ellipse", shows("axis", "space"), more=True),
    _switch(
        "eigenvectors",
        later("Eigenvectors"),
        "eigenvectors",
        lambda s: _TURNS_U(s) or s.view.shows("space"),
        more=True,
    ),
    _switch("axis-u", later("The axis u"), "axis", shows("axis"), more=True),
    _switch("projections", later("Projections"), "projections", _with_u, more=True),
    _switch("sigma-u", later("The arrow Σu"), "sigma_u", _with_u, more=True),
    _switch("pull", later("The two parts of Σu"), "pull", _with_sigma_u, more=True),
    _switch("rectangles", later("Products as rectangles"), "products", shows("axis"), more=True),
    Control(
        "entry",
        SHOW,
        lambda s: Entry(s, later("Deviations"), "pca.entry", lambda scene: _ENTRIES),
        _with_products,
        True,
    ),
    _switch("of-scores", later("Σ of the scores"), "of_scores", shows("covariance"), more=True),
)
