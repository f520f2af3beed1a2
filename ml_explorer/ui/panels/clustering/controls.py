"""The clustering workspace's controls."""

from ml_explorer.common.text import _, later
from ml_explorer.model.clustering.rows import settings_of
from ml_explorer.model.clustering.running import RANDOM_STARTS, hand_start
from ml_explorer.model.core.defaults import pca_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.settings.clustering import CLUSTERS, SEED
from ml_explorer.ui.controls.columns import any_column
from ml_explorer.ui.controls.field import Choice, Command, Control, Options, Toggle
from ml_explorer.ui.controls.generated import GENERATED
from ml_explorer.ui.controls.options import option_control
from ml_explorer.ui.panels.pca.controls import Columns
from ml_explorer.ui.state.store import Store

_DATA = later("Data")
_METHOD = later("k-means")
_SHOW = later("Show")


def _picks(scene: Scene) -> Options:
    worst = _("worst of {count}").format(count=RANDOM_STARTS)
    return [("kmeans++", "k-means++"), ("random", _("random rows")), ("worst", worst)]


class Start(Choice):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Start"), "clustering.pick", _picks)
        self.box.setPlaceholderText(_("kept in place"))

    def read(self, scene: Scene) -> str | None:
        return settings_of(scene).pick if hand_start(scene, pca_names(scene)) is None else None


def _another_start(store: Store) -> Scene:
    seed = settings_of(store.scene).value("seed")
    return store.scene.but(clustering={"seed": (seed + 1) % int(SEED.high)})


def _toggle(name: str, section: str, title: str, path: str, advanced: bool = False) -> Control:
    return Control(name, section, lambda store: Toggle(store, title, path), advanced=advanced)


def _shows_labels(scene: Scene) -> bool:
    return settings_of(scene).reveal or "cluster-labels" in scene.view.panels


CONTROLS = (
    Control("cluster-columns", _DATA, lambda store: Columns(store, later("Columns"), "pca.columns")),
    _toggle("cluster-standardize", _DATA, later("Standardise"), "pca.standardize"),
    *GENERATED,
    option_control("clustering", _METHOD, CLUSTERS),
    Control("cluster-start", _METHOD, Start),
    Control("another-start", _METHOD, lambda store: Command(store, later("Another start"), _another_start)),
    option_control("clustering", _METHOD, SEED),
    _toggle("reveal", _SHOW, later("Reveal the true labels"), "clustering.reveal"),
    Control(
        "true-labels",
        _SHOW,
        lambda store: Choice(store, later("Labels"), "pca.colour", any_column),
        _shows_labels,
    ),
    Control(
        "regions",
        _SHOW,
        lambda store: Toggle(store, later("Regions"), "clustering.regions"),
        lambda scene: len(pca_names(scene)) <= 2,
        advanced=True,
    ),
    _toggle("trails", _SHOW, later("Trails"), "clustering.trails", advanced=True),
)
