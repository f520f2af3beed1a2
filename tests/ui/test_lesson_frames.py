"""The frames that a lesson can fix, so that its words stay in the picture."""

import pytest
from PySide6.QtGui import QColor

from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import stage_step
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.regression.alpha import AlphaField
from tests.recording import record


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


def test_a_slice_with_corners_has_one_frame_for_every_start(show):
    scene = sample_scene("line").but(view={"panels": ("slice",), "slice_corners": ((0, 0), (9, 60))})
    near, far = (show(scene.but(descent={"start": start})).panel("slice") for start in ((5, 2), (90, 70)))
    left, right, bottom, top = near.lens.bounds
    assert left <= 0 < 9 <= right < 11
    assert bottom <= 0 < 60 <= top < 70
    assert far.lens.bounds == near.lens.bounds
    assert scene.view.freed().slice_corners == ()


def test_the_slice_quotes_a_derivative_only_with_its_tangent(show):
    app = show(sample_scene("line").but(view={"panels": ("slice",)}))
    assert "∂J" in app.panel("slice").caption_line.text
    app.change(view={"path": False})
    assert "∂J" not in app.panel("slice").caption_line.text
    assert "J = " in app.panel("slice").caption_line.text


def test_a_lesson_can_keep_the_limit_off_the_slider(show):
    app = show(sample_scene("line").but(view={"controls": ("alpha",)}))
    (field,) = (each for each in app.window.findChildren(AlphaField) if each.isVisible())
    marked = field.grab().toImage()
    app.change(view={"limit_mark": False})
    assert field.grab().toImage() != marked
    assert app.scene.view.freed().limit_mark


def test_the_ring_through_the_dot_is_named_while_there_is_one(show):
    staged = stage_step(built_in("cost"), 8)
    for stage, is_named in ((staged.arrival, True), (staged.solved, False)):
        keys = record(show(stage.scene).panel("contour")).legend
        assert ("same J as the dot" in [key[0] for key in keys]) == is_named


def test_on_a_level_floor_the_line_through_the_dot_crosses_the_map(show):
    panel = show(stage_step(built_in("singular"), 5).arrival.scene).panel("contour")
    image, orange = panel.grab().toImage(), QColor(look().current)

    def is_orange(x, y):
        colour = image.pixelColor(x, y)
        return abs(colour.hue() - orange.hue()) < 10 and colour.saturation() > 100

    rows = [y for y in range(0, image.height(), 10) if any(is_orange(x, y) for x in range(image.width()))]
    assert 10 * len(rows) > panel.lens.height / 2


def test_a_right_example_is_not_called_the_students_run(show):
    words = show(stage_step(built_in("exercise"), 6).solved.scene).panel("check").describe()
    assert words.startswith("This example is a right run.")
    assert "Your run" not in words
    faulty = show(stage_step(built_in("exercise"), 6).arrival.scene).panel("check").describe()
    assert faulty.startswith("An example stands in for your run.")


def test_the_notation_closes_up_to_show_every_example(show):
    app = show()
    app.present((1024, 768))
    app.window.course.start(built_in("hypothesis"), 2)
    app.settle()
    assert "x⁽⁸⁾ = 9" in record(app.panel("notation")).words


def test_the_cost_panel_says_when_the_current_run_has_ended(show):
    app = show(stage_step(built_in("learning-rate"), 8).arrival.scene)
    for step, opening in ((5, "Step 5:"), (300, "Ended at step 173:"), (None, "Ended at step 173:")):
        app.store.go_to(step)
        assert app.panel("cost").caption()[0][0].startswith(opening)


def test_a_polynomial_is_titled_as_a_curve(show):
    for degree, title in ((1, "Fitted line"), (3, "Fitted curve")):
        app = show(sample_scene("line").but(model={"degree": degree}, view={"panels": ("fit",)}))
        assert app.panel("fit").heading.text == title


def test_errors_too_short_to_see_are_not_named(show):
    scene = stage_step(built_in("learning"), 2).arrival.scene.but(model={"examples": 2})
    keys = record(show(scene).panel("fit")).legend
    assert {key[0] for key in keys} & {"errors", "held-out errors"} == {"held-out errors"}


def test_held_out_errors_have_a_name_of_their_own(show):
    scene = stage_step(built_in("learning"), 2).arrival.scene.but(model={"examples": 30})
    keys = record(show(scene).panel("fit")).legend
    colours = {text: colour for text, colour, *_symbol in keys}
    assert colours["held-out errors"] != colours["errors"]


@pytest.mark.parametrize(
    ("lesson", "number", "panel"),
    [("learning-rate", 3, "cost"), ("landscapes", 7, "cost"), ("polynomial", 6, "degrees")],
)
def test_both_sides_of_a_comparison_have_the_same_axes(show, lesson, number, panel):
    stages = stage_step(built_in(lesson), number - 1).stages()
    before, after = (show(stage.scene).panel(panel).lens.bounds for stage in stages)
    assert after == pytest.approx(before, rel=0.12)


def test_the_students_card_opens_at_its_top_and_keeps_its_last_reply_in_view(show):
    app = show(size=(1000, 560))
    bar = app.window.reader.verticalScrollBar()
    course = app.window.course
    for _visit in range(2):
        course.start(built_in("singular"), 8)
        app.settle()
        assert bar.value() == 0 < bar.maximum()
        for choice in (1, 2, 3):
            course.live.choose(choice)
            app.settle()
            assert bar.value() == bar.maximum()
