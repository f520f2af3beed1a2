"""What controls say: it is whole, and agrees with the rest of the screen."""

import re

import numpy as np
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.lessons import wording
from ml_explorer.model.regression.verdict import verdict


def test_the_target_is_not_among_the_features_on_offer(show):
    app = show(sample_scene("collinear").but(model={"features": ("x1", "x2")}))
    assert app.field("features").opener.text() == "2 of 2"


def test_alpha_and_its_limit_have_one_value_each(show):
    app = show(sample_scene("city-profit").but(model={"scaling": "none"}, descent={"alpha": 1.23456}))
    field = app.field("alpha")
    said = str(verdict(app.solution).message)
    figures = re.findall(r"\d\.\d+", said)[:2]
    assert figures == [field.typed.text(), field.bar.text.split()[-1]]
    assert wording.filled("{alpha}", {"alpha": 1.23456}) == field.typed.text()


def test_a_long_name_ends_in_an_ellipsis_and_is_whole_in_its_tooltip(show):
    name = "household income after tax and transfers in the year before"
    app = show(new_scene(Dataset((Column.of(name, np.arange(5.0)), Column.of("y", np.arange(5.0) ** 2)))))

    def shown_and_tip(control):
        box = app.field(control).box
        QApplication.sendEvent(box, QHelpEvent(QEvent.Type.ToolTip, QPoint(), QPoint()))
        QToolTip.hideText()
        return box.shown_text(), box.toolTip()

    shown, tip = shown_and_tip("x")
    assert re.fullmatch("household.*…", shown)
    assert name in tip
    assert shown_and_tip("y") == ("y", "")
