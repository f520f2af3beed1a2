"""The normal equation's matrices, as a lesson brings them in."""

from ml_explorer.files.samples import sample_scene
from tests.recording import record


def test_the_matrices_come_in_by_stages_and_stay_in_place(show):
    scene = sample_scene("line").but(view={"panels": ("normal-equation",)})
    titles = []
    lefts = set()
    for stage, added in enumerate([["X  (30 × 2)", "y"], ["XᵀX", "Xᵀy"], ["(XᵀX)⁻¹"], ["θ"]], 1):
        driver = show(scene.but(view={"normal_stage": stage}))
        panel = driver.panel("normal-equation")
        titles += added
        drawn = {text.text for text in record(panel).texts}
        assert drawn & {block.title for block in panel.blocks()} == set(titles)
        lefts |= {round(text.box.left()) for text in record(panel).texts if text.text == "Xᵀy"}
        assert bool(panel.caption()) == (stage == 4)
    assert len(lefts) == 1
    assert scene.view.but(normal_stage=1).freed().normal_stage == 4
