"""The normal equation's matrices, as a lesson brings them in."""

from ml_explorer.files.samples import sample_scene
from tests.recording import record


def test_the_matrices_come_in_by_stages(show):
    scene = sample_scene("line").but(view={"panels": ("normal-equation",)})
    titles = []
    for stage, added in enumerate([["X  (30 × 2)", "y"], ["XᵀX", "Xᵀy"], ["(XᵀX)⁻¹"], ["θ"]], 1):
        driver = show(scene.but(view={"normal_stage": stage}))
        panel = driver.panel("normal-equation")
        titles += added
        drawn = {text.text for text in record(panel).texts}
        assert drawn & {block.title for block in panel.blocks()} == set(titles)
        assert bool(panel.caption()) == (stage == 4)
    assert scene.view.but(normal_stage=1).freed().normal_stage == 4
