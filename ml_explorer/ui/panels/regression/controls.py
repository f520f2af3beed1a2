"""The regression workspace's controls."""

from typing import Any

from PySide6.QtWidgets import QLineEdit

from ml_explorer.common import limits
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later, listed
from ml_explorer.files.tables import parse_number
from ml_explorer.maths.descent import VARIANTS
from ml_explorer.model import edits
from ml_explorer.model.defaults import default_features, selectable_names
from ml_explorer.model.plots import x_name
from ml_explorer.model.regression import best_fit
from ml_explorer.model.runs import run
from ml_explorer.model.scene import Scene
from ml_explorer.model.solution import Solution
from ml_explorer.model.terms import term_count, terms_of, theta_symbol
from ml_explorer.ui.controls.columns import ColumnSet, column_options
from ml_explorer.ui.controls.field import (
    Choice,
    Command,
    Control,
    Count,
    Field,
    Options,
    Slider,
    Toggle,
    fixed,
    log_stops,
)
from ml_explorer.ui.controls.generated import GENERATED
from ml_explorer.ui.panels.regression.alpha import AlphaField
from ml_explorer.ui.store import Store
from ml_explorer.ui.theme import look
from ml_explorer.ui.widgets import Caption, column, one_line, tip

DATA, MODEL, DESCENT, SHOW = later("Data"), later("Model"), later("Descent"), later("Show")
_MOST_COLUMNS_TO_MULTIPLY = 30


class XChoice(Choice):
    """With one feature it swaps the feature; with several it picks the one on the axis."""

    def read(self, scene: Scene) -> str:
        return x_name(scene)

    def write(self, scene: Scene, value: str) -> Scene:
        if value not in scene.model.inputs:
            others = scene.model.features if len(scene.model.inputs) > 1 else ()
            scene = edits.change_model(scene, features=(*others, value))
        return scene.but(view={"x": value})


class Features(ColumnSet):
    def everything(self, scene: Scene) -> tuple[str, ...]:
        return default_features(scene.data, scene.model.target)


class Products(Choice):
    """Picking a product turns it on, or off again."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Products"), "", self._products)

    @staticmethod
    def _products(scene: Scene) -> Options:
        model = scene.model
        names = list(dict.fromkeys([*model.inputs, *default_features(scene.data, model.target)]))
        names = names[:_MOST_COLUMNS_TO_MULTIPLY]
        pairs = [
            *model.products,
            *((a, b) for i, a in enumerate(names) for b in names[i + 1 :] if (b, a) not in model.products),
        ]
        chosen = ", ".join(" × ".join(pair) for pair in model.products) or _("none")
        return [
            (None, chosen),
            *((pair, "✓ " * (pair in model.products) + " × ".join(pair)) for pair in dict.fromkeys(pairs)),
        ]

    def read(self, scene: Scene) -> None:
        return None

    def write(self, scene: Scene, value: tuple[str, str] | None) -> Scene:
        products = scene.model.products
        if value is None:
            return scene
        return edits.change_model(
            scene,
            products=tuple(p for p in products if p != value) if value in products else (*products, value),
        )


class PairChoice(Choice):
    def __init__(self, store: Store, title: str, axis: int) -> None:
        super().__init__(store, title, "", _parameters)
        self._axis = axis

    def read(self, scene: Scene) -> int:
        pair = scene.view.pair
        return pair[self._axis] if max(pair) < term_count(scene.model) else self._axis

    def write(self, scene: Scene, value: int) -> Scene:
        pair = list(scene.view.pair if max(scene.view.pair) < term_count(scene.model) else (0, 1))
        if pair[1 - self._axis] == value:
            pair.reverse()
        pair[self._axis] = value
        return scene.but(view={"pair": tuple(pair)})


class StopEarly(Toggle):
    def read(self, scene: Scene) -> bool:
        return scene.descent.stop != "never"

    def write(self, scene: Scene, value: bool) -> Scene:
        return scene.but(descent={"stop": "converged" if value else "never"})


class Examples(Slider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Training examples"), "model.examples", [1])

    def show_scene(self, scene: Scene) -> None:
        most = max(len(scene.data) - round(scene.model.holdout * len(scene.data)), 1)
        stops = sorted(
            {*range(1, min(most, 30)), *(round(n) for n in log_stops(30, max(most, 30)) if n < most), most}
        )
        self.show_value(min(scene.model.examples or most, most), stops)


class Predict(Field):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Predict for"), "view.predict")
        self.typed, self.exact, self.descended = QLineEdit(), Caption(12), Caption(12)
        self.typed.editingFinished.connect(self._typed)
        holder = Field(store, later("Predict for"))
        holder.beside_title(self.typed)
        self.setLayout(column(holder, self.exact, self.descended, gap=1))

    def _typed(self) -> None:
        if not self.typed.isModified():
            return
        self.typed.setModified(False)
        inputs, text = self.store.scene.model.inputs, self.typed.text()
        words = text.replace("，", ",").replace(",", " ").replace(";", " ").split()
        values = [parse_number(word) for word in words]
        if words and (
            len(values) != len(inputs) or not all(v is not None and abs(v) < 1e300 for v in values)
        ):
            self.store.said.emit(
                _("A prediction needs a value for each of {names}.").format(names=listed(inputs))
            )
        else:
            self.apply(tuple(values))

    def show_scene(self, scene: Scene) -> None:
        names = one_line(", ".join(scene.model.inputs[:20]))
        self.typed.setPlaceholderText(names)
        self.typed.setToolTip(tip(names))
        if not self.typed.isModified():
            self.typed.setText(", ".join(f"{value:.15g}" for value in scene.view.predict))
        for line in (self.exact, self.descended):
            line.setVisible(bool(scene.view.predict))

    def show_solution(self, solution: Solution) -> None:
        wanted, theme = solution.scene.view.predict, look()
        exact = descended = None
        if run in solution.results and len(wanted) == len(solution.scene.model.inputs):
            fit, path = best_fit(solution), run(solution)
            exact = fit.hypothesis.at(wanted)
            descended = (
                None if path.status == "diverged" else fit.design.hypothesis(path.thetas[-1]).at(wanted)
            )
        self.exact.show_spans([(_("normal equation: {value}").format(value=short(exact, 7)), theme.best)])
        self.descended.show_spans([(_("descent: {value}").format(value=short(descended, 7)), theme.current)])


def _parameters(scene: Scene) -> Options:
    return [
        (place, f"{theta_symbol(scene.model, place)} {term.name}")
        for place, term in enumerate(terms_of(scene.model))
    ]


def _run_figure(store: Store, name: str) -> Any:
    path = store.solution.results.get(run) if store.solution else None
    return getattr(path, name, 1.0)


def _shows(*panels: str) -> Any:
    return lambda scene: any(name in scene.view.panels for name in panels)


def _reads(option: str) -> Any:
    return lambda scene: (
        scene.descent.variant in VARIANTS and option in VARIANTS[scene.descent.variant].options
    )


def _several_columns(scene: Scene) -> bool:
    return len(selectable_names(scene.data)) > 2


def _unused_features(scene: Scene) -> bool:
    return not set(default_features(scene.data, scene.model.target)) <= set(scene.model.features)


def _picks_pair(scene: Scene) -> bool:
    return term_count(scene.model) > 2 and bool(_shows("contour", "bowl")(scene))


def _use_all(store: Store) -> Scene:
    scene = store.scene.but(view={"x": x_name(store.scene)})
    return edits.change_model(scene, features=default_features(scene.data, scene.model.target))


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
    Control("examples", MODEL, Examples, _shows("examples")),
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
        lambda s: Choice(s, later("Parameter"), "view.slice", _parameters),
        lambda scene: "slice" in scene.view.panels and term_count(scene.model) > 1,
    ),
)
