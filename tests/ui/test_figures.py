import io
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from ml_explorer.cli import main
from ml_explorer.common.text import InputError
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.lessons.patch import Patch, patched
from ml_explorer.ui.export.figures import Figure, figure_bytes
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.shell.exporting import save_figure
from tests.oracles import dataset

RENDERERS = {
    ".pdf": ["pdftoppm", "-png", "-r", "192"],
    ".svg": ["rsvg-convert", "--zoom", "2"],
}
# Pictures are compared as the mean colours of small tiles, since no two programs smooth an edge alike.
TILE = 12
MOST_DIFFERENCE = 22  # of 255, in any tile
MOST_FOR_CHINESE = 30  # Qt draws small Chinese characters heavier than the renderers do


def busy_scene(name):
    """One in which this panel has much to draw, and marks that overlap."""
    samples = {"component-pictures": "digits", "confusion": "two-classes"}
    scene = sample_scene(samples.get(name, "penguins"))
    view = {"residuals": "squares", "landscape": "hills"}
    patch = Patch(model={"holdout": 0.2}, view=view, pins=[{}], example_run="batch")
    scene = patched(scene, patch, lambda scene, _patch: scene)
    if name == "space":
        return scene.but(model={"features": ("bill_length_mm", "flipper_length_mm")})
    return scene


def tiles(png, size):
    picture = Image.open(io.BytesIO(png)).convert("RGB").crop((0, 0, 2 * size[0], 2 * size[1]))
    return np.asarray(picture.reduce(2 * TILE), float)


def assert_vectors_look_like_the_picture(figure, most=MOST_DIFFERENCE):
    size = figure.size
    vectors = {suffix: figure_bytes(figure, suffix) for suffix in RENDERERS}
    figure.size = 2 * size[0], 2 * size[1]
    expected = tiles(figure_bytes(figure, ".png"), size)
    assert (expected[5:].min(axis=2) < 235).sum() > 20, "the body is empty"
    for suffix, command in RENDERERS.items():
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        rendered = subprocess.run(command, input=vectors[suffix], capture_output=True, check=True).stdout
        difference = np.abs(tiles(rendered, size) - expected).max(axis=2)
        down, across = np.unravel_index(difference.argmax(), difference.shape)
        assert difference.max() < most, f"{suffix} differs at {across * TILE}, {down * TILE}"


@pytest.mark.parametrize("name", sorted(PANELS.keys() - {"race"}))  # the race shows measured times
def test_every_panels_pdf_and_svg_look_like_its_png(qapp, name):
    with Figure(Stage(busy_scene(name)), name, (576, 400)) as figure:
        assert figure.grid.shown[0].ready
        most = MOST_FOR_CHINESE if name == "sentence-pairs" else MOST_DIFFERENCE
        assert_vectors_look_like_the_picture(figure, most)


def test_a_table_is_exported_as_scrolled_with_its_names_and_no_clipping(show, tmp_path):
    app = show(sample_scene("wine").but(view={"panels": ("table",)}))
    app.panel("table").table.verticalScrollBar().setValue(100)
    save_figure(app.window, tmp_path / "a.svg")
    app.settle()
    svg = (tmp_path / "a.svg").read_text()
    assert (">101<" in svg, ">100<" in svg, ">alcohol<" in svg, "clip-path" in svg) == (
        True,
        False,
        True,
        False,
    )


@pytest.mark.parametrize("broken", ["draw", "caption", "bounds"])
@pytest.mark.parametrize("ending", ["png", "svg", "pdf", "gif", "handout.pdf"])
def test_export_fails_and_writes_nothing_when_a_panel_raises(
    qapp, tmp_path, monkeypatch, capsys, broken, ending
):
    monkeypatch.setattr(PANELS["fit"], broken, lambda *_arguments: [][0])
    out = tmp_path / f"a.{ending}"
    step = [] if ending == "handout.pdf" else ["--step", "1", "--panel", "fit"]
    assert main(["export", "--lesson", "descent", *step, "--out", str(out)]) == 2
    assert "could not be drawn (IndexError" in capsys.readouterr().err
    assert not out.exists()


def test_a_figure_whose_solving_raises_is_refused(qapp, monkeypatch):
    monkeypatch.setattr(PANELS["fit"], "needs", (lambda _solution: 1 / 0,))
    with pytest.raises(InputError, match="ZeroDivisionError"):
        Figure(Stage(sample_scene("engel")), "fit")


def test_control_characters_in_names_leave_the_svg_well_formed(qapp):
    names = ["a\x01b", "c\x00\x1bd", "e\uffff\x0bf"]
    data = dataset(**dict(zip(names, [[1, 2, 3, 5], [2, 4, 7, 1], [1, 5, 2, 2]], strict=True)))
    panels = ("fit", "contour", "table", "results", "loadings", "covariance")
    scene = new_scene(data).but(model={"features": tuple(names[:2])}, view={"panels": panels})
    with Figure(Stage(scene)) as figure:
        words = "".join(ElementTree.fromstring(figure_bytes(figure, ".svg")).itertext())
    assert "a b" in words
