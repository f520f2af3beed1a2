import numpy as np
import pytest
from PIL import Image

from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import Stage
from ml_explorer.model.lessons.lesson import Patch, patched
from ml_explorer.ui.export.figures import Figure, figure_bytes
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.shell.exporting import save_figure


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
