"""The frames that a lesson can fix, so that its words stay in the picture."""

from ml_explorer.files.samples import sample_scene


def test_the_fit_panel_keeps_the_named_heights_in_view(show):
    app = show(sample_scene("line").but(view={"panels": ("fit",)}))
    assert app.panel("fit").lens.bounds[2] > -20
    app = show(app.scene.but(view={"fit_heights": (-20, 40)}))
    _left, _right, bottom, top = app.panel("fit").lens.bounds
    assert bottom <= -20
    assert top >= 40


def test_a_map_with_corners_has_one_frame_for_every_start(show):
    scene = sample_scene("line").but(view={"panels": ("contour",), "map_corners": ((0, -2), (9, 6))})
    near, far = (show(scene.but(descent={"start": start})).panel("contour") for start in ((5, 2), (90, 70)))
    left, right, bottom, top = near.lens.bounds
    assert left <= 0 < 9 <= right
    assert bottom <= -2 < 6 <= top
    assert far.lens.bounds == near.lens.bounds


def test_leaving_a_lesson_frees_the_frames():
    view = sample_scene("line").view.but(fit_heights=(0,), map_corners=((0, 0), (1, 1))).freed()
    assert (view.fit_heights, view.map_corners) == ((), ())
