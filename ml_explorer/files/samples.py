"""The tables that come with the program: real ones from assets/datasets, then generated ones."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import InputError, Message, _, later, listed
from ml_explorer.files.tables import read_table
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.generators import KINDS, generate, usual_recipe
from ml_explorer.model.regression.class_edits import as_classifier
from ml_explorer.model.settings.regression import indicator_name


@dataclass(frozen=True)
class RealSample:
    title: str
    credit: str
    feature: str
    target: str
    categories: tuple[str, ...] = ()  # columns whose numbers are only names
    image_shape: tuple[int, int] | None = None
    colour: str = ""  # the text column that colours the points at first


REAL_SAMPLES = {
    "hubble": RealSample(
        later("Hubble's galaxies"), later("Data: Hubble (1929). Public domain."), "distance", "velocity"
    ),
    "taipei-homes": RealSample(
        later("Homes in New Taipei"),
        later("Data: I-Cheng Yeh; UCI repository. CC BY 4.0."),
        "metro_distance_m",
        "unit_price",
    ),
    "cars": RealSample(
        later("Cars, 1970 to 1982"), later("Data: R. Quinlan; UCI repository. CC BY 4.0."), "weight", "mpg"
    ),
    "penguins": RealSample(
        later("Palmer penguins"),
        later("Data: Gorman, Horst, Hill; Palmer Station LTER. CC0."),
        "flipper_length_mm",
        "body_mass_g",
        ("year",),
    ),
    "wine": RealSample(
        later("Wine"),
        later("Data: Aeberhard and Forina; UCI repository. CC BY 4.0."),
        "total_phenols",
        "flavanoids",
        ("cultivar",),
    ),
    "digits": RealSample(
        later("Handwritten digits"),
        later("Data: Alpaydin and Kaynak; UCI repository. CC BY 4.0."),
        "r1c3",
        "r8c3",
        ("digit",),
        (8, 8),
    ),
    "longley": RealSample(
        later("Longley's economy"), later("Data: Longley (1967). Public domain."), "gnp", "employed"
    ),
    "engel": RealSample(
        later("Engel's households"), later("Data: Engel (1857). Public domain."), "income", "food_spending"
    ),
    "anscombe": RealSample(
        later("Anscombe's quartet"), later("Made up by F. J. Anscombe (1973)."), "x", "y", colour="dataset"
    ),
}
OPENING_SAMPLE = "hubble"
SAMPLE_NAMES = (*REAL_SAMPLES, *KINDS)
# For lessons: each of Anscombe's sets by itself.
ANSCOMBE_SETS = {"anscombe-1": "I", "anscombe-2": "II", "anscombe-3": "III", "anscombe-4": "IV"}


def _as_text(column: Column) -> Column:
    values, codes = np.unique(column.values, return_inverse=True)
    return Column.of(column.name, codes.astype(float), "text", [f"{value:g}" for value in values])


def _read_opening_table(path: Path) -> Dataset:
    """It is a header and plain numbers. Loading the general reader would add half to the time to start."""
    header, *lines = path.read_text("utf-8").splitlines()
    sheet = Sheet(np.loadtxt(lines, delimiter=","))
    columns = (Column(name, sheet, place) for place, name in enumerate(header.split(",")))
    return Dataset(tuple(columns), path.name)


@cache
def _table(name: str) -> Dataset:
    sample = REAL_SAMPLES[name]
    path = ASSETS / "datasets" / f"{name}.csv"
    data = _read_opening_table(path) if name == OPENING_SAMPLE else read_table(path)
    data = data.with_columns(*(_as_text(data.column(column)) for column in sample.categories))
    return replace(data, notes=(), credit=Message(sample.credit), image_shape=sample.image_shape, sample=name)


def sample_title(name: str) -> str:
    return _(REAL_SAMPLES[name].title if name in REAL_SAMPLES else KINDS[name].title)


def _anscombe_set(label: str) -> Scene:
    scene = sample_scene("anscombe")
    others = np.flatnonzero(scene.data[indicator_name("dataset", label)] == 0)
    return scene.but(data=scene.data.without_rows(others).compacted(), view={"colour": ""})


def sample_scene(name: str) -> Scene:
    if name in ANSCOMBE_SETS:
        return _anscombe_set(ANSCOMBE_SETS[name])
    if name in KINDS:
        scene = new_scene(generate(usual_recipe(name)))
        degree = KINDS[name].boundary_degree
        return as_classifier(scene, degree) if degree else scene
    if name not in REAL_SAMPLES:
        raise InputError(
            "There is no built-in table “{name}”. Choose from {names}.",
            name=name,
            names=listed([*SAMPLE_NAMES, *ANSCOMBE_SETS], most=99),
        )
    sample = REAL_SAMPLES[name]
    scene = new_scene(replace(_table(name), name=sample.title))
    return scene.but(
        model={"target": sample.target, "features": (sample.feature,)}, view={"colour": sample.colour}
    )


def opening_scene() -> Scene:
    """What the window starts on. This table needs no scaling, so θ has one value in every panel."""
    return sample_scene(OPENING_SAMPLE).but(
        model={"scaling": "none"}, view={"panels": ("fit", "contour", "cost")}
    )
