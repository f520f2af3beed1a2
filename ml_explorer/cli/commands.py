"""What each command does, and the exit status that it gives. Qt is imported only by those that draw."""

import gc
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ml_explorer import api
from ml_explorer.cli.arguments import model_options, reading_options, topic_commands, topic_options
from ml_explorer.cli.printing import print_json, print_lines, print_table
from ml_explorer.common.libraries import loading
from ml_explorer.common.text import InputError, _, with_hints
from ml_explorer.files import tables
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.left_out import left_out_of_fit
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, solve
from ml_explorer.model.core.topic import Table
from ml_explorer.model.regression.notices import fit_notices
from ml_explorer.model.regression.options import with_options
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.verdict import verdict
from ml_explorer.model.results.pca import component_table
from ml_explorer.model.results.regression_tables import (
    coefficient_table,
    figure_table,
    interval_table,
    prediction_table,
)
from ml_explorer.model.topics import TOPICS

if TYPE_CHECKING:
    from ml_explorer.files.staging import Stage


def _adjusted(scene: Scene, options: Namespace) -> Scene:
    """With the model's options, and any run to be checked."""
    scene = with_options(scene, **model_options(options))
    return api.with_history(scene, Path(options.check)) if options.check else scene


def fit(options: Namespace) -> int:
    given = reading_options(options) | model_options(options)
    result = api.fit(
        options.file,
        method=options.method,
        predict=options.predict,
        history=options.check and Path(options.check),
        **given,
    )
    if options.json:
        print_json(result.to_dict())
    else:
        print_lines([_("Target: {name}").format(name=result.target), ""])
        for table_of in (coefficient_table, interval_table, figure_table, prediction_table):
            if table := table_of(result):
                print_table(table)
        if result.status == "converged":  # any other verdict is among the notices
            print_lines([verdict(result.solution).message])
        print_lines(result.notices)
    return int(result.status == "diverged")


def pca(options: Namespace) -> int:
    chosen = {key: getattr(options, key) for key in ("columns", "components", "variance", "standardize")}
    result = api.pca(options.file, **chosen, **reading_options(options))
    if options.json:
        print_json(result.to_dict())
    else:
        print_table(component_table(result))
        print_table([[_("rows used"), result.rows], [_("rows dropped"), result.dropped_rows]])
        print_lines(result.notices)
    return 0


def topic_command(name: str, options: Namespace) -> int:
    """The command of any topic that has one."""
    topic = TOPICS[name]
    assert topic.command
    scene = api.topic_scene(name, options.file, **reading_options(options), **topic_options(topic, options))
    result = topic.command.result(solve(scene))
    if options.json:
        print_json(result.to_dict())
    else:
        for table in result.tables():
            print_table(table)
        print_lines(result.notices)
    return 0


def lessons(options: Namespace) -> int:
    from ml_explorer.files.course import COURSE
    from ml_explorer.files.lessons import built_in
    from ml_explorer.model.lessons import wording

    rows: Table = [
        [each.name, wording.literal(each.title), len(each.steps)] for each in map(built_in, COURSE)
    ]
    if options.json:
        print_json({"lessons": [dict(zip(("name", "title", "steps"), row, strict=True)) for row in rows]})
    else:
        print_table([["", _("Lesson"), _("Steps")], *rows], left=2)
    return 0


def _lesson_stage(name: str, step: int) -> "Stage":
    """`step` counts from 1."""
    from ml_explorer.files.lessons import find_lesson
    from ml_explorer.files.staging import stage_step

    lesson = find_lesson(name)
    if not 1 <= step <= len(lesson.steps):
        raise InputError("The lesson has steps 1 to {count}.", count=len(lesson.steps))
    return stage_step(lesson, step - 1).arrival


def _stage(options: Namespace) -> "Stage":
    """What is to be exported."""
    from ml_explorer.files.staging import Stage

    if options.lesson:
        return _lesson_stage(options.lesson, 1 if options.step is None else options.step)
    source = api.source_of(options.file, **reading_options(options))
    if isinstance(source, Scene):
        return Stage(_adjusted(source, options))
    # The columns that `fit` would use, drawn against the one the window would open on.
    scene = new_scene(source)
    across = next(iter(scene.model.features), "")
    scene = scene.but(model={"target": "", "features": ()}, view={"x": across})
    return Stage(_adjusted(scene, options))


def _is_handout(options: Namespace, out: Path) -> bool:
    is_whole_lesson = bool(options.lesson) and options.step is None and not options.panel
    return is_whole_lesson and out.suffix.lower() == ".pdf"


def _check_export(options: Namespace, out: Path) -> None:
    """Refuses what can be refused before anything is read."""
    from ml_explorer.files import atomic, scene_file

    if out.suffix.lower() not in (".png", ".svg", ".pdf", ".gif", ".csv", ".py", ".m", scene_file.SUFFIX):
        raise InputError("“{name}” must end in png, svg, pdf, gif, csv, py, m or mlscene.", name=out.name)
    if bool(options.file) == bool(options.lesson):
        raise InputError("Give either a file or --lesson.")
    if options.answers and not _is_handout(options, out):
        raise InputError("--answers is for a whole lesson as a PDF.")
    atomic.check_not_source(out, Path(options.file or options.lesson))


def _draw(options: Namespace, stage: "Stage", solution: Solution, out: Path) -> None:
    from ml_explorer.ui.launch import check_platform

    check_platform(window=False)  # before Qt is imported
    from ml_explorer.ui.shell.headless import draw_figure, draw_handout

    if _is_handout(options, out):
        draw_handout(options.lesson, out, options.answers)
    else:
        draw_figure(stage, out, options.panel or "", options.size, solution)


def _write(options: Namespace, stage: "Stage", solution: Solution, out: Path) -> None:
    """The ending of `out` says what."""
    from ml_explorer.files import scene_file, scripts, spreadsheets

    suffix = out.suffix.lower()
    if suffix == ".csv" and options.panel in ("cost", "contour"):
        spreadsheets.write_history(solution, out)
    elif suffix == ".csv":
        spreadsheets.write_data(solution, out)
    elif suffix in (".py", ".m"):
        companions = scripts.write_script(solution, out, stage.step)
        print_lines(_("Saved {name}").format(name=file) for file in companions)
    elif suffix == scene_file.SUFFIX:
        scene_file.save_scene(stage.scene.but(view=stage.scene.view.freed()), out)
    else:
        _draw(options, stage, solution, out)


def export(options: Namespace) -> int:
    out = Path(options.out)
    _check_export(options, out)
    stage = _stage(options)
    is_users_fit = stage.scene.view.workspace == "regression" and not options.lesson
    solution = solve(stage.scene, [fit_notices] if is_users_fit else [])
    has_notices = fit_notices in solution.results
    _write(options, stage, solution, out)
    print_lines(with_hints(stage.scene.data.notes))
    if has_notices:
        print_lines(left_out_of_fit(stage.scene))
        print_lines(notice.message for notice in fit_notices(solution))
    has_run = options.method == "descent" and not solution.problem([run])
    return int(has_run and run(solution).status == "diverged")


def window(options: Namespace) -> int:
    from ml_explorer.files.lessons import find_lesson, is_lesson_file
    from ml_explorer.files.samples import opening_scene
    from ml_explorer.model.core.defaults import demo_scene
    from ml_explorer.ui.launch import check_platform, stop_watching_imports

    file = options.file and Path(options.file).expanduser()
    lesson = options.lesson
    if file and is_lesson_file(file):
        file, lesson = None, str(file)
    if file and not file.exists():
        raise InputError("There is no file or command “{name}”.", name=file)
    if lesson:
        find_lesson(lesson)
    reading = tables.ImportOptions().patched(reading_options(options))
    is_bare = not (file or lesson or options.check or model_options(options))
    scene = opening_scene() if is_bare else demo_scene() if file else _adjusted(demo_scene(), options)
    with loading():
        check_platform()
        stop_watching_imports()
        from ml_explorer.ui.shell import app

        shown = app.new_window(scene, language=options.language or "", notation=options.notation)
    gc.freeze()  # going through all that the libraries hold would cost several frames now and then
    if is_bare:
        shown.welcome.begin()
    if file:
        shown.document.open(file, reading, lambda scene: _adjusted(scene, options))
    if lesson:
        shown.course.open(lesson, on_next_table=bool(file))
    if options.present:
        shown.presenter.toggle()
    return app.run()


def command_named(name: str) -> Callable[[Namespace], int]:
    if topic := topic_commands().get(name):
        return lambda options: topic_command(topic.name, options)
    return {"fit": fit, "pca": pca, "export": export, "lessons": lessons, "window": window}[name]
