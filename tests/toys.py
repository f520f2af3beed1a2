"""A toy cost, optimiser and topic, each registered once. `python -m tests.toys FOLDER` looks for them."""

import contextlib
import io
import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ml_explorer.common.code import Code
from ml_explorer.common.options import Option
from ml_explorer.common.text import verbatim
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.loss import Minimum
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.maths.optimisers.optimiser import Optimiser
from ml_explorer.maths.track import Track
from ml_explorer.model.core.topic import Command, Timeline, Topic
from ml_explorer.model.settings.base import Tunable
from ml_explorer.model.topics import register

LOSSES["weighted"] = replace(
    LOSSES["squared"],
    name="weighted",
    title="weighted squares",
    value=lambda h, y, options: options["weight"] * (h - y) ** 2 / 2,
    slope=lambda h, y, options: options["weight"] * (h - y),
    minimise=lambda problem, options: Minimum(np.zeros(problem.terms.shape[1])),
    options=(Option("weight", "Weight", 1.0, 0.1, 2),),
)
OPTIMISERS["signs"] = Optimiser(
    name="signs",
    title="Signs",
    step=lambda state, gradient, plan, t: (state[0] - plan.options["gain"] * np.sign(gradient(state[0])),),
    formula="G",
    working="{after}",
    code=Code("", ""),
    options=(Option("gain", "Gain", 0.1, 0, 1, stops=(0.1, 0.25, 0.5)),),
)


class Halving(Tunable, frozen=True):
    @classmethod
    def options(cls):
        return {"rounds": Option("rounds", "Rounds", 3, 1, 20, whole=True)}


def halving(solution):
    steps = np.arange(solution.scene.group("halving").value("rounds") + 1)
    return Timeline(Track(steps, len(solution.scene.data) / 2.0**steps), verbatim("rows left"))


@dataclass
class Left:
    rows: float
    notices = ()

    def to_dict(self):
        return {"rows": self.rows}


register(
    Topic(
        name="halving",
        title="Halving",
        first_panels=lambda scene: ("cost", "table"),
        settings=Halving,
        timeline=halving,
        command=Command("halve", "Halves a table.", lambda solution: Left(halving(solution).lead.costs[-1])),
    )
)


def printed(*words):
    from ml_explorer.cli import main

    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main([*map(str, words), "--json"]) == 0
    return json.loads(output.getvalue())


def look_for_them(folder):
    from ml_explorer.files.scene_file import open_scene, save_scene
    from ml_explorer.model.core.defaults import demo_scene
    from ml_explorer.ui.shell.app import application
    from ml_explorer.ui.shell.window import MainWindow
    from tests.driver import Driver

    application(headless=True)
    app = Driver(MainWindow(demo_scene(), language="en"))
    app.field("loss").box.setCurrentText("weighted squares")
    app.field("variant").box.setCurrentText("Signs")
    app.field("weight").apply(2)
    app.field("gain").bar.setValue(1)
    app.do("halving")
    app.field("rounds").box.setValue(2)
    app.settle()
    assert app.window.playback.run.costs.tolist() == [60, 30, 15]
    assert app.panel("cost").ready
    save_scene(app.scene, folder / "toys.mlscene")
    app.window.close_now()

    back = open_scene(folder / "toys.mlscene")
    assert (back.model.loss, back.model.value("weight")) == ("weighted", 2)
    assert (back.descent.variant, back.descent.value("gain")) == ("signs", 0.25)
    assert (back.view.workspace, back.group("halving").value("rounds")) == ("halving", 2)

    (table := folder / "a.csv").write_text("x,y\n1,2\n2,3\n3,7\n4,8\n")
    assert printed("halve", table, "--rounds", 1) == {"rows": 2}
    doubled = printed("fit", table, "--loss", "weighted", "--weight", 2)["cost"]
    assert np.isclose(doubled, 2 * printed("fit", table)["cost"])
    stepped = printed("fit", table, "--method=descent", "--variant=signs", "--gain=0.5", "--iterations=2")
    assert stepped["theta_scaled"] == [1, 1]


if __name__ == "__main__":
    look_for_them(Path(sys.argv[1]))
    print("found")
