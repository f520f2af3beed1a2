"""Which controls the regression workspace has, and when each is relevant."""

from collections.abc import Callable
from dataclasses import replace

from ml_explorer.common import limits
from ml_explorer.common.options import Option, log_stops
from ml_explorer.common.text import _, later
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.landscapes import LANDSCAPES
from ml_explorer.maths.objectives.loss import Loss
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Timeline
from ml_explorer.model.pca.component_features import all_features
from ml_explorer.model.regression import edits
from ml_explorer.model.regression.class_plots import plane_names
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit, loss_options
from ml_explorer.model.regression.fit_axes import has_transformed_axis
from ml_explorer.model.regression.landscape import LANDSCAPE_PANELS, only_landscape
from ml_explorer.model.regression.plots import x_name
from ml_explorer.model.regression.terms import term_count
from ml_explorer.model.settings.regression import Descent
from ml_explorer.model.topics import timeline
from ml_explorer.ui.controls.field import (
    Choice,
    Command,
    Control,
    Count,
    Options,
    Slider,
    Toggle,
    fixed,
    shows,
)
from ml_explorer.ui.controls.generated import FAN, GENERATED
from ml_explorer.ui.controls.options import option_control
from ml_explorer.ui.panels.regression.alpha import AlphaField, largest_alpha
from ml_explorer.ui.panels.regression.classes.controls import PositiveChoice, TargetChoice
from ml_explorer.ui.panels.regression.column_fields import (
    Colour,
    Features,
    OwnSlopes,
    Products,
    XChoice,
    number_and_category,
)
from ml_explorer.ui.panels.regression.fields import (
    Examples,
    PairChoice,
    Predict,
    StopEarly,
    parameter_options,
)
from ml_explorer.ui.panels.regression.fit_layers.line_marks import has_line_marks
from ml_explorer.ui.panels.regression.fit_layers.picture import shows_line_in_units_of_cost
from ml_explorer.ui.panels.regression.map_layers.axes import has_axes
from ml_explorer.ui.panels.regression.typed_theta import TypedTheta
from ml_explorer.ui.state.store import Store

DATA = later("Data")
MODEL = later("Model")
DESCENT = later("Descent")
SHOW = later("Show")


def _shown_run(store: Store) -> Run | None:
    shown: Timeline | None = store.solution.results.get(timeline) if store.solution else None
    return shown.lead if shown and isinstance(shown.lead, Run) else None


def _pin(store: Store) -> Scene:
    path = _shown_run(store)
    return edits.pin_run(store.scene, path.alpha if path else 1.0)


def _pin_ladder(store: Store) -> Scene:
    path = _shown_run(store)
    return edits.pin_ladder(store.scene, largest_alpha(path) if path else 1.0)


_shows_map = shows("contour", "pinned-contour")
_shows_landscape = shows(*LANDSCAPE_PANELS)


def _shows_line(scene: Scene) -> bool:
    """Or a curve, as opposed to a boundary between two classes."""
    return "fit" in scene.view.panels and not plane_names(scene)


def _shows_numbers(scene: Scene) -> bool:
    return "fit" in scene.view.panels and not classifies(scene.model)


def _shows_one_curve(scene: Scene) -> bool:
    model = scene.model
    return "fit" in scene.view.panels and classifies(model) and len(model.inputs) == 1 and not model.levels


def _switch(name: str, title: str, relevant: Callable[[Scene], bool]) -> Control:
    """For the setting of the view with the same name."""
    path = "view." + name.replace("-", "_")
    return Control(name, SHOW, lambda store: Toggle(store, title, path), relevant, advanced=True)


def _has_start(scene: Scene) -> bool:
    return scene.view.path or not scene.view.exact


def _has_scaled_start(scene: Scene) -> bool:
    return _has_start(scene) and scene.model.scaling != "none"


def _error_styles(scene: Scene) -> Options:
    if plane_names(scene):  # there is no height for a line to span
        style = "lines" if scene.view.residuals == "none" else scene.view.residuals
        return [("none", _("hidden")), (style, _("areas"))]
    areas = _("squares") if scene.model.loss == "squared" else _("areas")
    return [("none", _("hidden")), ("lines", _("lines")), ("squares", areas)]


def _optimiser_control(option: Option) -> Control:
    return option_control(
        "descent", DESCENT, option, lambda scene: option in OPTIMISERS[scene.descent.variant].options
    )


def _loss_control(loss: Loss, option: Option) -> Control:
    def in_use(scene: Scene) -> bool:
        return scene.model.loss == loss.name or scene.view.all_losses

    def chosen(solution: Solution) -> float | None:
        known = best_fit in solution.results and in_use(solution.scene)
        return loss_options(solution, loss)[option.key] if known else None

    return option_control("model", MODEL, option, in_use, chosen)


def _unless_landscape(control: Control) -> Control:
    """With only a made-up cost on show, the table and its model act on nothing."""
    if control.section not in (DATA, MODEL) and control.name not in _ABOUT_THE_TABLE:
        return control
    return replace(control, relevant=lambda scene: control.relevant(scene) and not only_landscape(scene))


def _beside_its_panels(control: Control) -> Control:
    """The exact fit's panels show nothing of descent."""
    usual = _SHOW_A_RUN if control.section == DESCENT else ()
    return replace(control, seen_in=_SEEN_IN.get(control.name, usual))


def _several_columns(scene: Scene) -> bool:
    return len(scene.data.columns) > 2 or len(scene.model.chosen) > 1


def _unused_features(scene: Scene) -> bool:
    features = scene.model.features
    data = scene.data
    return not set(all_features(scene)) <= {*features, *map(data.source_name, data.cellwise_in_use(features))}


def _picks_pair(scene: Scene) -> bool:
    return term_count(scene.model) > 2 and scene.view.shows("contour", "bowl")


def _use_all(store: Store) -> Scene:
    scene = store.scene.but(view={"x": x_name(store.scene)})
    return edits.use_features(scene, all_features(scene))


_SCALINGS = fixed(standard=later("standard"), range=later("by range"), none=later("none"))
_LAMBDAS = [0.0, *log_stops(1e-4, 1e4, 8)]
_SHARES = [k / 20 for k in range(17)]

_SHOW_PINS = ("contour", "pinned-contour", "bowl", "cost", *LANDSCAPE_PANELS)
_SHOW_THE_MINIMUM = (*_SHOW_PINS, "fit", "space", "slice")
_SHOW_A_RUN = (*_SHOW_THE_MINIMUM, "mathematics", "confusion", "check")
_SEEN_IN = {
    "scaling": (),  # it also changes ridge, and the scaled θ of the results
    "pin": _SHOW_PINS,
    "ladder": _SHOW_PINS,
    "race-methods": _SHOW_PINS,
    "resample-fifty": ("fit", "contour"),
    "best-fit": _SHOW_THE_MINIMUM,
    "path": _SHOW_A_RUN,
}
_ABOUT_THE_TABLE = ("scaling", "compare-scaling", "restart", "scaled-theta")
_LANDSCAPES = fixed(**{each.name: each.title for each in LANDSCAPES.values()})
_LOSSES = fixed(**{loss.name: loss.title for loss in LOSSES.values()})

_CONTROLS = (
    Control("x", DATA, lambda s: XChoice(s, "x")),
    Control("y", DATA, TargetChoice),
    Control("positive", DATA, PositiveChoice, lambda scene: classifies(scene.model)),
    Control(
        "original-axes",
        DATA,
        lambda s: Toggle(s, later("Original axes"), "view.original_axes"),
        lambda scene: _shows_line(scene) and has_transformed_axis(scene),
    ),
    Control("features", DATA, lambda s: Features(s, later("Features"), "model.features"), _several_columns),
    Control(
        "all-features", DATA, lambda s: Command(s, later("Use all features"), _use_all), _unused_features
    ),
    Control(
        "own-slopes",
        DATA,
        lambda s: OwnSlopes(s, later("A slope for each group")),
        lambda scene: number_and_category(scene) is not None,
    ),
    Control("fit-colour", DATA, Colour, lambda scene: _shows_line(scene) and bool(scene.data.text_names)),
    *GENERATED,
    *FAN,
    Control(
        "landscape",
        DESCENT,
        lambda s: Choice(s, later("Landscape"), "view.landscape", _LANDSCAPES),
        _shows_landscape,
    ),
    Control("alpha", DESCENT, AlphaField),
    Control("scaling", DESCENT, lambda s: Choice(s, later("Scaling"), "model.scaling", _SCALINGS)),
    Control(
        "iterations",
        DESCENT,
        lambda s: Count(s, later("Iterations"), "descent.iterations", 0, limits.ITERATIONS, 50),
    ),
    Control("stop", DESCENT, lambda s: StopEarly(s, later("Stop when converged")), advanced=True),
    Control(
        "variant",
        DESCENT,
        lambda s: Choice(
            s, later("Method"), "descent.variant", fixed(**{v.name: v.title for v in OPTIMISERS.values()})
        ),
        advanced=True,
    ),
    *map(_optimiser_control, Descent.options().values()),
    Control("pin", DESCENT, lambda s: Command(s, later("Pin this run"), _pin), advanced=True),
    Control("ladder", DESCENT, lambda s: Command(s, later("Compare α values"), _pin_ladder), advanced=True),
    Control(
        "race-methods",
        DESCENT,
        lambda s: Command(s, later("Race the methods"), lambda s: edits.pin_optimisers(s.scene)),
        advanced=True,
    ),
    Control(
        "compare-scaling",
        DESCENT,
        lambda s: Command(s, later("Compare scaling on and off"), lambda s: edits.pin_scalings(s.scene)),
        advanced=True,
    ),
    Control(
        "unpin",
        DESCENT,
        lambda s: Command(s, later("Clear pinned runs"), lambda s: edits.clear_pins(s.scene)),
        lambda scene: bool(scene.pins),
    ),
    Control(
        "restart",
        DESCENT,
        lambda s: Command(s, later("Start from θ = 0"), lambda s: s.scene.but(descent={"start": ()})),
        lambda scene: any(scene.descent.start),
    ),
    Control("theta", DESCENT, TypedTheta, _has_start, advanced=True),
    Control("scaled-theta", DESCENT, lambda s: TypedTheta(s, scaled=True), _has_scaled_start, advanced=True),
    Control("loss", MODEL, lambda s: Choice(s, later("Cost"), "model.loss", _LOSSES), advanced=True),
    *(_loss_control(loss, option) for loss in LOSSES.values() for option in loss.options),
    Control(
        "degree",
        MODEL,
        lambda s: Slider(s, later("Degree"), "model.degree", range(1, limits.DEGREE + 1)),
    ),
    Control("products", MODEL, Products, _several_columns, True),
    Control("intercept", MODEL, lambda s: Toggle(s, later("Intercept θ₀"), "model.intercept"), advanced=True),
    Control("ridge", MODEL, lambda s: Slider(s, later("Ridge λ"), "model.ridge", _LAMBDAS), advanced=True),
    Control(
        "holdout",
        MODEL,
        lambda s: Slider(
            s, later("Held out"), "model.holdout", _SHARES, lambda share: f"{100 * share:.0f} %"
        ),
        advanced=True,
        main_beside=("degrees", "examples"),
    ),
    Control(
        "split-seed",
        MODEL,
        lambda s: Count(s, later("Split seed"), "model.seed", 0, 9999),
        lambda scene: scene.model.holdout > 0 or scene.model.examples is not None,
        True,
    ),
    Control(
        "examples", MODEL, Examples, lambda s: "examples" in s.view.panels or s.model.examples is not None
    ),
    Control("predict", MODEL, Predict, advanced=True),
    Control(
        "residuals",
        SHOW,
        lambda s: Choice(s, later("Errors"), "view.residuals", _error_styles),
        shows("fit", "space"),
    ),
    Control("bands", SHOW, lambda s: Toggle(s, later("95 % bands"), "view.bands"), _shows_line, True),
    Control(
        "all-losses",
        SHOW,
        lambda s: Toggle(s, later("Each cost's best line"), "view.all_losses"),
        _shows_numbers,
        advanced=True,
    ),
    _switch(
        "pulls", later("Each point's pull"), lambda s: s.view.shows("fit") and shows_line_in_units_of_cost(s)
    ),
    _switch("line-marks", later("Intercept and slope"), lambda s: _shows_numbers(s) and has_line_marks(s)),
    _switch("straight-fit", later("Straight fit"), _shows_one_curve),
    _switch("gradient-field", later("Gradient field"), _shows_map),
    _switch("step-parts", later("One step in two parts"), _shows_map),
    _switch("bowl-axes", later("The bowl's axes"), lambda s: _shows_map(s) and has_axes(s)),
    Control(
        "basins", SHOW, lambda s: Toggle(s, later("Where each start ends"), "view.basins"), _shows_landscape
    ),
    Control("best-fit", SHOW, lambda s: Toggle(s, later("Best fit"), "view.best_fit"), advanced=True),
    Control("path", SHOW, lambda s: Toggle(s, later("Descent path"), "view.path"), advanced=True),
    Control("map-x", SHOW, lambda s: PairChoice(s, later("Map across"), 0), _picks_pair),
    Control("map-y", SHOW, lambda s: PairChoice(s, later("Map up"), 1), _picks_pair),
    Control(
        "slice",
        SHOW,
        lambda s: Choice(s, later("Parameter"), "view.slice", parameter_options),
        lambda scene: "slice" in scene.view.panels and term_count(scene.model) > 1,
    ),
)
CONTROLS = tuple(_beside_its_panels(_unless_landscape(control)) for control in _CONTROLS)
