import numpy as np
import pytest
from PIL import Image

from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import Stage
from ml_explorer.model.lesson import Patch, patched
from ml_explorer.ui.figures import Figure, figure_bytes
from ml_explorer.ui.panels import PANELS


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
