from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from ml_explorer.cli import main
from ml_explorer.common.text import InputError
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.lessons.lesson import Patch, patched
from ml_explorer.ui.export.figures import Figure, figure_bytes
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.shell.exporting import save_figure
from tests.oracles import dataset


@pytest.mark.parametrize("name", sorted(PANELS.keys() - {"race"}))
def test_every_panel_exports_with_its_body(qapp, tmp_path, name):
    scene = sample_scene("digits" if name == "component-pictures" else "penguins")
    scene = patched(
        scene, Patch(model={"holdout": 0.2}, pins=[{}], example_run="batch"), lambda scene, _patch: scene
    )
    with Figure(Stage(scene), name) as figure:
        assert figure.grid.shown[0].ready
        (tmp_path / "a.png").write_bytes(figure_bytes(figure, ".png"))
        assert figure_bytes(figure, ".svg").count(b"<") > 60
        assert figure_bytes(figure, ".pdf").startswith(b"%PDF")
    assert (np.asarray(Image.open(tmp_path / "a.png").convert("L"))[70:] < 200).sum() > 500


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
