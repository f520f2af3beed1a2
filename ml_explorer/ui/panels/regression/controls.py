"""Which controls the regression workspace has, and when each is relevant."""

from collections.abc import Callable

from ml_explorer.common import limits
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers import VARIANTS
from ml_explorer.model.core.defaults import selectable_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.pca.component_features import all_features
from ml_explorer.model.regression import edits
from ml_explorer.model.regression.plots import x_name
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import term_count
from ml_explorer.ui.controls.columns import column_options
from ml_explorer.ui.controls.field import (
    Choice,
    Command,
    Control,
    Count,
    Slider,
    Toggle,
    fixed,
    log_stops,
)
from ml_explorer.ui.controls.generated import GENERATED
from ml_explorer.ui.panels.regression.alpha import AlphaField
from ml_explorer.ui.panels.regression.fields import (
    Examples,
    Features,
    PairChoice,
    Predict,
    Products,
    StopEarly,
    XChoice,
    parameter_options,
)
from ml_explorer.ui.state.store import Store

DATA, MODEL, DESCENT, SHOW = later("Data"), later("Model"), later("Descent"), later("Show")


def _run_figure(store: Store, name: str) -> float:
    path = store.solution.results.get(run) if store.solution else None
    return getattr(path, name, 1.0)


def _shows(*panels: str) -> Callable[[Scene], bool]:
    return lambda scene: any(name in scene.view.panels for name in panels)


def _reads(option: str) -> Callable[[Scene], bool]:
    return lambda scene: (
        scene.descent.variant in VARIANTS and option in VARIANTS[scene.descent.variant].options
    )


def _several_columns(scene: Scene) -> bool:
    return len(selectable_names(scene.data)) > 2


def _unused_features(scene: Scene) -> bool:
    return not set(all_features(scene)) <= set(scene.model.features)


def _picks_pair(scene: Scene) -> bool:
    return term_count(scene.model) > 2 and _shows("contour", "bowl")(scene)


def _use_all(store: Store) -> Scene:
    scene = store.scene.but(view={"x": x_name(store.scene)})
    return edits.change_model(scene, features=all_features(scene))


_SCALINGS = fixed(standard=later("standard"), range=later("by range"), none=later("none"))
_RESIDUALS = fixed(none=later("hidden"), lines=later("lines"), squares=later("squares"))
_LAMBDAS = [0.0, *log_stops(1e-4, 1e4, 8)]
_SHARES = [k / 20 for k in range(17)]

CONTROLS = (
    Control("x", DATA, lambda s: XChoice(s, "x", "", column_options)),
    Control("y", DATA, lambda s: Choice(s, "y", "model.target", column_options)),
    Control("features", DATA, lambda s: Features(s, later("Features"), "model.features"), _several_columns),
    Control(
        "all-features", DATA, lambda s: Command(s, later("Use all features"), _use_all), _unused_features
    ),
    *GENERATED,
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
            s, later("Method"), "descent.variant", fixed(**{v.name: v.title for v in VARIANTS.values()})
        ),
        advanced=True,
    ),
    Control(
        "momentum",
        DESCENT,
        lambda s: Slider(s, later("Momentum β"), "descent.momentum", [k / 100 for k in range(100)]),
        _reads("momentum"),
    ),
    Control(
        "batch-size",
        DESCENT,
        lambda s: Count(s, later("Batch size"), "descent.batch_size", 1, 4096),
        _reads("batch_size"),
    ),
    Control(
        "shuffle",
        DESCENT,
        lambda s: Count(s, later("Shuffle seed"), "descent.seed", 0, 9999),
        _reads("seed"),
        True,
    ),
    Control(
        "pin",
        DESCENT,
        lambda s: Command(
            s, later("Pin this run"), lambda s: edits.pin_run(s.scene, _run_figure(s, "alpha"))
        ),
        advanced=True,
    ),
    Control(
        "ladder",
        DESCENT,
        lambda s: Command(
            s, later("Compare α values"), lambda s: edits.pin_ladder(s.scene, _run_figure(s, "limit"))
        ),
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
    Control(
        "degree",
        MODEL,
        lambda s: Slider(s, later("Degree"), "model.degree", range(1, limits.DEGREE + 1)),
        advanced=True,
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
    ),
    Control(
        "split-seed",
        MODEL,
        lambda s: Count(s, later("Split seed"), "model.seed", 0, 9999),
        lambda scene: scene.model.holdout > 0,
        True,
    ),
    Control(
        "examples", MODEL, Examples, lambda s: "examples" in s.view.panels or s.model.examples is not None
    ),
    Control("predict", MODEL, Predict, advanced=True),
    Control(
        "residuals", SHOW, lambda s: Choice(s, later("Errors"), "view.residuals", _RESIDUALS), _shows("fit")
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
