"""The controls that choose the regression's columns."""

from ml_explorer.common.text import _, later
from ml_explorer.model.core.defaults import default_features
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression import edits
from ml_explorer.model.regression.fit_axes import x_name
from ml_explorer.model.regression.grouping import colour_names
from ml_explorer.ui.controls.columns import ColumnChoice, ColumnSet, text_columns
from ml_explorer.ui.controls.field import Choice, Options, Toggle
from ml_explorer.ui.state.store import Store

_MOST_COLUMNS_TO_MULTIPLY = 30


class XChoice(ColumnChoice):
    """Picks the feature on the axis. A transform takes its column's place, and so does any for a lone one."""

    def read(self, scene: Scene) -> str:
        name = x_name(scene)
        return name if name in scene.model.chosen or not name else scene.data.source_name(name)

    def write(self, scene: Scene, value: str) -> Scene:
        data = scene.data
        model = scene.model
        old = x_name(scene)
        if value not in model.chosen:
            numbers = [name for name in model.chosen if name not in model.categories]
            if old in numbers and (len(numbers) == 1 or data.source_name(old) == data.source_name(value)):
                scene = edits.swap_column(scene, old, value)
            else:
                scene = edits.change_model(scene, features=(*model.features, value))
        return scene.but(view={"x": value})


class Features(ColumnSet):
    def everything(self, scene: Scene) -> tuple[str, ...]:
        return default_features(scene.data, scene.model.target)

    def offered(self, scene: Scene) -> tuple[str, ...]:
        """Every column but the one that is to be predicted."""
        data = scene.data
        target = scene.model.target
        predicted = data.source_name(target) if target in data else ""
        return tuple(name for name in data.names if name != predicted or name in scene.model.features)


class Products(Choice):
    """Picking a product turns it on, or off again."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Products"), "", self._products)

    @staticmethod
    def _products(scene: Scene) -> Options:
        data = scene.data
        model = scene.model

        def title(pair: tuple[str, str]) -> str:
            return " × ".join(data.short_titles(pair))

        names = list(dict.fromkeys([*model.chosen, *default_features(data, model.target)]))
        names = names[:_MOST_COLUMNS_TO_MULTIPLY]
        others = [(a, b) for i, a in enumerate(names) for b in names[i + 1 :] if (b, a) not in model.products]
        pairs = dict.fromkeys([*model.products, *others])
        summary = ", ".join(map(title, model.products)) or _("none")
        return [
            (None, summary),
            *((pair, ("✓ " if pair in model.products else "") + title(pair)) for pair in pairs),
        ]

    def read(self, scene: Scene) -> None:
        return None

    def write(self, scene: Scene, value: tuple[str, str] | None) -> Scene:
        if value is None:
            return scene
        return edits.toggle_product(scene, value)


class Colour(Choice):
    """Any text column colours the points, without entering the model."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Colour"), "view.colour", self._columns)

    @staticmethod
    def _columns(scene: Scene) -> Options:
        by_default = _("automatic") if colour_names(scene.but(view={"colour": ""})) else _("none")
        return [("", by_default), *text_columns(scene)]


def number_and_category(scene: Scene) -> tuple[str, str] | None:
    """The column on the axis and the one category that has lines, whose product gives each its own slope."""
    names = colour_names(scene)
    x = x_name(scene)
    if len(names) != 1 or names[0] not in scene.model.categories or x not in scene.model.chosen:
        return None
    return (names[0], x) if (names[0], x) in scene.model.products else (x, names[0])


class OwnSlopes(Toggle):
    def read(self, scene: Scene) -> bool:
        return number_and_category(scene) in scene.model.products

    def write(self, scene: Scene, value: bool) -> Scene:
        pair = number_and_category(scene)
        return edits.toggle_product(scene, pair) if pair and value != self.read(scene) else scene
