"""The window at 1920×1080 with its controls showing: from the input event to the last panel painted."""

import atexit
import gc
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

import ml_explorer as mx
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scripts import write_script
from ml_explorer.files.spreadsheets import write_data, write_history
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.generators import generate
from ml_explorer.model.regression.edits import pin_ladder
from ml_explorer.model.regression.options import with_options
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.stepping import Slices
from ml_explorer.ui.panels import regression
from ml_explorer.ui.plot.motion import MILLISECONDS, Motion
from ml_explorer.ui.shell import exporting
from ml_explorer.ui.shell.app import application
from ml_explorer.ui.shell.window import MainWindow
from tests.benchmarks.measuring import about, once, rng, table
from tests.driver import NO_BUTTON, Driver, Paints

PLAIN = "the plain frame"


def scene_with(rows, features=1, use_all=False, **options):
    data = mx.load(table(rows, features))
    return with_options(new_scene(data), features=data.names[:-1] if use_all else None, **options)


WITH_COLUMNS = {
    "three groups, a slope each": {"features": "x,group", "products": "x*group"},
    "log y on log x, original axes": {"features": "log(x)", "target": "log(y)"},
}


def grouped_scene(rows, **options):
    random = np.random.default_rng(0)
    x, group = random.uniform(1, 10, rows), random.integers(3, size=rows)
    y = (5 + x + 3 * group) * random.lognormal(0, 0.1, rows)
    data = mx.load({"x": x, "group": np.array(["a", "b", "c"])[group], "y": y})
    return with_options(new_scene(data), **options).but(view={"original_axes": True})


@contextmanager
def window_on(scene):
    application(headless=True)
    app = Driver(MainWindow(scene, language="en"), (1920, 1080))
    yield app
    app.window.close_now()
    app.window.deleteLater()
    app.settle()


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def is_ready_to_paint(app):
    store = app.store
    is_solved = store.up_to_date and not store.switching and "lesson" not in store.runner.running
    return is_solved and app.window.updatesEnabled()


def frame(app, act):
    """Milliseconds until the edit is solved and painted."""

    def work():
        act()
        while not is_ready_to_paint(app):
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()

    return once(work)


def point_off_the_line(app):
    """The landmark, or another row like it: in a dense cloud a press near the line takes the line."""
    fit, selection = app.panel("fit"), app.store.selection
    rows = selection[:500] if len(selection) > 1 else fit.sample_rows(500)  # a drag selects its one row
    others = sorted(zip(*fit.scatter().places(rows), strict=True), reverse=True)
    return next(at for at in (fit.landmarks()["point"], *others) if fit.gesture_at(at).label == "Move points")


def drag(app, panel="fit", landmark="point", count=150, reach=60, at=None):
    """(the frames, button down to first moved frame, release to settled)"""
    app.settle()
    lens = app.panel(panel).lens
    of_rows = (panel, landmark, at) == ("fit", "point", None)
    at = point_off_the_line(app) if of_rows else at or app.panel(panel).landmarks()[landmark]
    x, y = lens.pixel(at)
    path = [lens.data((x - reach * (1.2 - np.cos(i / 7)), y + reach * np.sin(i / 7))) for i in range(count)]
    paints = Paints([app.panel(panel).view.viewport()])
    down = once(lambda: app.send(QEvent.Type.MouseButtonPress, panel, at))
    times = [frame(app, lambda to=to: app.send(QEvent.Type.MouseMove, panel, to, NO_BUTTON)) for to in path]
    assert paints.count >= count // 3, "it was not painted"
    assert app.scene.drag or not of_rows, "no point was held"

    def release():
        frame(app, lambda: app.send(QEvent.Type.MouseButtonRelease, panel, path[-1], buttons=NO_BUTTON))
        app.store.runner.wait()
        QApplication.processEvents()

    return np.array(times[1:]), down + times[0], once(release)


def drag_frame(scene, **where):
    with window_on(scene) as app:
        return np.median(drag(app, **where)[0])


@cache
def _plain_window():
    application(headless=True)
    app = Driver(MainWindow(scene_with(100), language="en"), (1920, 1080))
    gc.freeze()  # as the program does
    atexit.register(app.window.close_now)
    for _ in range(3):
        drag(app)
        app.do("undo")
    return app


def plain():
    """Measured afresh beside each figure, since a shared machine's speed drifts."""
    app = _plain_window()
    times = drag(app, count=80)[0]
    app.do("undo")
    app.window.recovery.close()
    return float(np.median(times))


def plain_at_density(factor):
    """The plain frame in a process of its own, since Qt fixes the density as it starts."""
    code = "from tests.benchmarks.window import plain; print(plain())"
    printed = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"QT_SCALE_FACTOR": str(factor)},
    )
    return float(printed)


def slide(app, control, count=60):
    bar = app.field(control).bar
    bar.setSliderDown(True)
    middle = min(max(bar.value(), 6), bar.maximum() - 6)
    times = [frame(app, lambda i=i: bar.setValue(middle - 5 + i % 11)) for i in range(count)]
    bar.setSliderDown(False)
    app.settle()
    return np.median(times)


def longest_stall(app, start):
    """The longest gap between the ticks of a 1 ms timer, and the whole time, until the work is done."""
    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    start()
    while app.store.runner.running or app.window.findChildren(Slices):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    ticks.append(time.perf_counter())
    timer.stop()
    app.settle()
    return 1e3 * np.diff(ticks).max(), 1e3 * (ticks[-1] - ticks[0])


def frames(report):
    report.section("Dragging a point")
    report.note("**the plain frame**: four panels, 100 rows", plain(), most=8.3)
    report.within("at twice the pixel density", plain_at_density(2), PLAIN, plain_at_density(1), 1.5)
    for rows, least in ((100, 15), (10_000, 80)):
        scene = scene_with(rows)
        report.against_orange(f"{rows:,} rows", partial(drag_frame, scene), ("poly", "gd"), least, rows)
    scene = with_options(scene_with(100), scaling="none", iterations=1500)
    near_the_limit = with_options(scene, alpha=0.985 * run(solve(scene)).limit)
    for name, scene in (
        ("α near its limit", near_the_limit),
        ("degree 9", scene_with(100, degree=9)),
        ("10 features", scene_with(100, 10, True)),
        ("mini-batch", scene_with(100, variant="mini-batch")),
        ("five pinned runs", pin_ladder(scene_with(100), 2)),
        (
            "with the 3-D view",
            scene_with(100).but(view={"panels": ("fit", "contour", "cost", "pca", "bowl")}),
        ),
        ("100,000 rows × 50 features", scene_with(about(100_000), 50, True)),
    ):
        report.within(name, drag_frame(scene), PLAIN, plain(), 2)
    for rows in (100, 2400, about(1_000_000)):
        scene = scene_with(rows)
        bare = f"{rows:,} rows without"
        with_bands = scene.but(view={"bands": True})
        report.within(f"both bands, {rows:,} rows", drag_frame(with_bands), bare, drag_frame(scene), 1.5)
        with_fan = scene.but(view={"samples": 50})
        report.within(f"a fan of fifty, {rows:,} rows", drag_frame(with_fan), bare, drag_frame(scene), 2)
    curves = scene_with(100, degree=9)
    with_fan = curves.but(view={"samples": 50})
    report.within("a fan of fifty, degree 9", drag_frame(with_fan), "degree 9", drag_frame(curves), 2)
    for rows in (100, about(1_000_000)):
        for name, options in WITH_COLUMNS.items():
            scene = grouped_scene(rows, **options)
            report.within(f"{name}, {rows:,} rows", drag_frame(scene), PLAIN, plain(), 1.5)
    for rows, most in ((100, 2), (1000, 2), (about(1_000_000), 3)):
        for name in ("exam", "two-classes", "ring"):
            scene = sample_scene(name)
            scene = scene.but(data=generate(scene.data.recipe.but(size=rows)), descent={"iterations": 300})
            report.within(f"logistic, `{name}`, {rows:,} rows", drag_frame(scene), PLAIN, plain(), most)
    report.within("2,400 rows, the most drawn as dots", drag_frame(scene_with(2400)), PLAIN, plain())
    shown = tuple(p.name for p in regression.WORKSPACE.panels if p.name != "race")
    report.within(
        f"{len(shown)} panels at once",
        drag_frame(scene_with(100, holdout=0.3).but(view={"panels": shown})),
        PLAIN,
        plain(),
    )
    with window_on(scene_with(100)) as app:
        app.present((1920, 1080))
        report.within("in Present mode", np.median(drag(app)[0]), PLAIN, plain(), 1.5)


def costs_and_optimisers(report):
    report.section("Dragging a point with another cost or optimiser")
    settings = [{"loss": "absolute"}, {"loss": "huber"}]
    settings += [{"variant": name} for name in ("adagrad", "rmsprop", "adam")]
    for rows, most in ((100, 2), (1000, 2), (about(1_000_000), 3)):
        for options in (*settings, {"loss": "huber", "variant": "adam"}):
            name = f"{' and '.join(options.values())}, {rows:,} rows"
            report.within(name, drag_frame(scene_with(rows, **options)), PLAIN, plain(), most)
        moved = drag_frame(scene_with(rows, loss="huber"), panel="contour", landmark="start")
        report.within(f"the start with huber, {rows:,} rows", moved, PLAIN, plain(), most)
    for name, view in (("hills", {}), ("hills, coloured by where each start ends", {"basins": True})):
        scene = scene_with(100).but(view={"panels": ("valleys", "cost"), "landscape": "hills", **view})
        moved = drag_frame(scene, panel="valleys", landmark="start")
        report.within(f"the start on the {name}", moved, PLAIN, plain(), 2)
    scene = scene_with(100).but(view={"panels": ("valleys-surface", "cost"), "landscape": "hills"})
    turned = drag_frame(scene, panel="valleys-surface", at=(90, 90))
    report.within("turning the hills in 3-D", turned, PLAIN, plain(), 2)


def transition_frame(app, edited):
    """Median milliseconds of a frame on the way to the edited scene, and back by undo."""
    times = []
    for act in (lambda: app.store.edit("edit", edited), app.store.undo) * 2:
        frame(app, act)
        clocks = [motion for motion in app.window.findChildren(Motion) if motion.under_way]
        assert clocks, "nothing moved"
        for clock in clocks:
            clock.pause()

        def show(moment, clocks=clocks):
            for clock in clocks:
                clock.setCurrentTime(moment)
            QApplication.processEvents()

        times += [once(lambda moment=moment: show(moment)) for moment in range(15, MILLISECONDS, 15)]
        show(MILLISECONDS)
        app.settle()
    return np.median(times)


def transitions(report):
    report.section("A frame of a transition")
    with window_on(scene_with(100, 2)) as app:
        app.window.appearance.change(animate=True)
        scene = app.scene
        other = next(name for name in scene.data.names[:-1] if name not in scene.model.features)
        for name, edited in (
            ("another scaling", with_options(scene, scaling="none")),
            ("another column", with_options(scene, features=[other])),
            ("half of the rows deleted", scene.but(data=scene.data.without_rows(np.arange(50)))),
            ("four panels become three", scene.but(view={"panels": scene.view.panels[:3]})),
        ):
            report.within(name, transition_frame(app, edited), PLAIN, plain(), 2)


def pca_and_lessons(report):
    report.section("PCA, matrices and lessons")
    with window_on(sample_scene("cloud")) as app:
        app.do("pca")
        report.within("turning the axis", np.median(drag(app, "axis", "u")[0]), PLAIN, plain(), 1.5)
        report.within("dragging a point", np.median(drag(app, "axis")[0]), PLAIN, plain(), 1.5)
        app.do("matrices")
        report.within("dragging a basis vector", np.median(drag(app, "plane", "column-1")[0]), PLAIN, plain())
    with window_on(sample_scene("digits")) as app:
        app.do("pca")
        report.within("sliding K on the digits", slide(app, "components"), PLAIN, plain(), 1.5)
    with window_on(scene_with(100)) as app:
        app.present((1920, 1080))
        app.window.appearance.change(animate=True)
        times = []
        for lesson in map(built_in, COURSE):
            frame(app, lambda lesson=lesson: app.window.course.start(lesson))
            for place in range(1, len(lesson.steps)):
                app.window.playback.pause()
                pause(450)  # nobody reads a step faster
                app.settle()
                times.append(frame(app, lambda place=place: app.window.course.go_to(place)))
        report.within(
            f"first paint of a lesson's next step, median of {len(times)}",
            np.median(times),
            PLAIN,
            plain(),
            10,
        )
        report.within("the same, slowest", max(times), PLAIN, plain(), 10)


def space(report):
    report.section("The rows in 3-D, beside three other panels")
    for rows in (100, about(1_000_000)):
        scene = scene_with(rows, 2, True).but(view={"panels": ("space", "contour", "cost", "pca")})
        in_pca = scene.but(view={"workspace": "pca", "panels": ("space", "scree", "covariance", "pca")})
        for name, shown, dragging in (
            ("turning the plane", scene, False),
            ("dragging a point", scene, True),
            ("turning the cloud", in_pca, False),
        ):
            with window_on(shown) as app:
                empty_corner = None if dragging else (90, 90)
                times = drag(app, "space", count=80, at=empty_corner)[0]
                assert (app.scene.view == shown.view) == dragging
            report.within(f"{name}, {rows:,} rows", np.median(times), PLAIN, plain(), 2)


def _looking(report, app):
    fit, store = app.panel("fit"), app.store
    spots = np.column_stack(fit.scatter().locate(rng.integers(len(app.scene.data), size=60)))
    for name, act in (
        ("hover", lambda i: app.send(QEvent.Type.MouseMove, "fit", spots[i], NO_BUTTON, NO_BUTTON)),
        ("playback", lambda i: store.go_to(i)),
        ("pan", lambda i: fit.pan(3, 1)),
        ("zoom", lambda i: fit.zoom(0.99, (400, 200))),
    ):
        report.within(
            name, np.median([frame(app, lambda i=i, act=act: act(i)) for i in range(60)]), PLAIN, plain()
        )
        app.settle()
    fit.reset_zoom()


def million(report):
    report.section("A million rows × 10 columns")
    rows = about(1_000_000)
    with window_on(scene_with(rows, 9)) as app:
        for name, selected in (("one point", 0), ("a tenth of the rows", rows // 10)):
            app.store.select(np.sort(rng.choice(rows, selected, replace=False)))
            app.settle()
            times, down, up = zip(*(drag(app, count=60) for _ in range(9)), strict=True)
            report.within(f"dragging {name}", np.median(times), PLAIN, plain(), 1.5)
            report.within("– 95th percentile", np.percentile(times, 95), PLAIN, plain(), 2)
            report.within("– button down to first moved frame", np.median(down), PLAIN, plain(), 15)
            report.within("– release to settled", np.median(up), PLAIN, plain(), 15)
        report.within("undo", frame(app, app.store.undo), PLAIN, plain())
        app.store.select(np.arange(0))
        app.settle()
        report.within("the α slider", slide(app, "alpha"), PLAIN, plain())
        _looking(report, app)
        report.within(
            "changing the x column",
            frame(app, lambda: app.field("x").apply(rng.choice(["x1", "x2"]).item())),
            PLAIN,
            plain(),
        )
        app.change(view={"panels": ("fit", "contour", "cost", "table")})
        bar = app.panel("table").table.verticalScrollBar()
        scrolls = [frame(app, lambda: bar.setValue(int(rng.integers(bar.maximum())))) for _ in range(40)]
        report.within("scrolling the table", np.median(scrolls), PLAIN, plain())
        app.window.recovery.copy_now()
        app.settle()
        pause(2000)
        paints, cpu = Paints(QApplication.allWidgets()), time.process_time()
        pause(2000)
        report.note("idle for 2 s: processor time", 1e3 * (time.process_time() - cpu), most=5)
        report.note("idle for 2 s: repaints", paints.count, "paints", 0)
    with window_on(scene_with(about(10_000_000))) as app:
        big = np.median(drag(app)[0])
    report.within("dragging at 10,000,000 × 2", big, "1,000,000 × 2", drag_frame(scene_with(rows)), 1.5)


def stalls(report):
    import polars as pl

    report.section("The longest stall during background work, at a million rows × 10")
    with tempfile.TemporaryDirectory() as name, window_on(scene_with(100)) as app:
        folder, window = Path(name), app.window
        pl.from_numpy(table(about(1_000_000), 9)).write_csv(folder / "a.csv", float_precision=6)

        def results(write, name):
            return lambda: exporting.write_results(window, write, folder / name)

        def show(*panels):
            app.store.edit("panels", app.scene.but(view={"panels": panels}))

        for work, start, most in (
            ("opening the CSV", lambda: window.open(folder / "a.csv"), 5),
            (
                "solving with all features",
                lambda: app.window.sidebar.fields["all-features"].button.click(),
                5,
            ),
            ("autosave", window.recovery.copy_now, 5),
            ("saving", lambda: window.document.save_to(folder / "a.mlscene"), 5),
            ("opening the scene", lambda: window.open(folder / "a.mlscene"), 5),
            ("exporting the data", results(write_data, "b.csv"), 5),
            ("exporting the history", results(write_history, "c.csv"), 5),
            ("exporting a script", results(write_script, "d.py"), 5),
            *(
                (
                    f"exporting a {kind.upper()}",
                    lambda k=kind: exporting.save_figure(window, folder / f"e.{k}"),
                    None,
                )
                for kind in ("png", "svg", "pdf", "gif")
            ),
            ("the race", lambda: show("race"), 5),
        ):
            stall, whole = longest_stall(app, start)
            assert not window.status.message.text(), window.status.message.text()
            report.within(f"{work} ({whole:,.0f} ms in all)", stall, PLAIN, plain(), most)
