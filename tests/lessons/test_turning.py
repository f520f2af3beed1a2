"""Going to the next step does no work twice."""

import pytest

from ml_explorer.files.lessons import built_in
from ml_explorer.model.regression import runs
from ml_explorer.ui.lessons import course as course_module
from tests.driver import Paints


@pytest.fixture
def app(show):
    """At the fourth step of a lesson, whose next has the same two panels under other words."""
    app = show()
    app.present((1280, 720))
    app.window.course.start(built_in("scaling"), 4)
    app.settle()
    return app


def rehearse(app):
    app.window.course._look_ahead()
    app.settle()


def test_a_step_that_was_got_ready_is_not_staged_or_solved_again(app, monkeypatch):
    course = app.window.course
    course.go_to(5)
    app.settle()
    expected = app.scene.setup, course.live.values()
    course.go_to(4)
    app.settle()
    rehearse(app)
    monkeypatch.setattr(runs, "descend", None)
    monkeypatch.setattr(course_module, "stage_on_first_that_suits", None)
    course.go_to(5)
    app.settle()
    assert (app.scene.setup, course.live.values()) == expected


def test_what_was_got_ready_is_not_shown_for_another_step(app):
    rehearse(app)
    ready = app.window.course._rehearsal
    app.window.course.go_to(3)
    app.settle()
    assert app.scene.view.panels != ready.staged.arrival.scene.view.panels
    assert app.store.up_to_date


@pytest.mark.parametrize("place", [5, 6])
def test_the_next_step_is_painted_once_and_in_its_final_layout(app, monkeypatch, place):
    monkeypatch.setattr("ml_explorer.ui.shell.curtain._LONGEST", 60_000)  # however slow this machine is
    paints = Paints([app.panel("contour").view.viewport()])
    app.window.course.go_to(place)
    app.settle()
    assert paints.count == 1
