"""What controls say: it is whole, and agrees with the rest of the screen."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.lessons import wording
from ml_explorer.model.regression.verdict import verdict
from ml_explorer.ui.kit.widgets import Caption
from ml_explorer.ui.shell.notices import Entry, Notices
from tests.recording import record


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


def stores():
    """Long names, long numbers, and a region whose only row has a gap."""
    rng = np.random.default_rng(0)
    area = rng.uniform(50, 700, 40)
    table = {
        "Floor area of the sales space (m²)": area,
        "Staff (full-time equivalents)": np.append(area[1:] / 40 + rng.normal(size=39), np.nan),
        "Region": ["North", "South", "East"] * 13 + ["Abroad"],
        "Annual revenue after returns (€)": 2100 * area + rng.normal(0, 6e4, 40),
    }
    return mx.fit(table).solution.scene.but(pca={"colour": "Region"})


@pytest.mark.parametrize("workspace", ["regression", "pca"])
def test_long_titles_and_numbers_in_three_dimensions_keep_apart(show, workspace):
    app = show(stores().but(view={"workspace": workspace, "panels": ("space", "pca")}))
    drawing = record(app.panel("space"))
    assert not drawing.overlapping_texts() + drawing.clipped_texts()
    assert workspace == "pca" or "1,000,000" in drawing.words


def test_only_groups_in_the_plot_are_named_and_a_cut_name_says_so(show):
    app = show(stores().but(view={"workspace": "pca", "panels": ("pca", "space", "basis")}))
    for panel in ("pca", "space"):
        named = {key[0] for key in record(app.panel(panel)).legend}
        assert named & {"North", "Abroad"} == {"North"}
    assert "Annual revenue afte…" in record(app.panel("basis")).words


def test_the_closed_line_of_notes_begins_with_news_or_with_what_its_buttons_are_for(qapp):
    def line(*entries):
        notes.show_entries(list(entries))
        return notes.findChildren(Caption)[-1].text

    notes = Notices()
    plain, offer = Entry("Rows were left out.", []), Entry("-999 is a gap.", [("Keep -999", print)])
    assert line(plain, offer).startswith("-999")
    assert line(plain, Entry("No bands.", []), offer).startswith("No bands. -999")


def test_the_list_of_keys_gets_an_empty_corner_before_the_names_do(show):
    features = ("Floor area of the sales space (m²)", "Staff (full-time equivalents)", "Region")
    scene = stores().but(
        model={"features": features, "holdout": 0.2}, view={"panels": ("fit", "contour", "cost", "pca")}
    )
    scene = scene.but(data=scene.data.without_rows(np.array([39])))
    drawing = record(show(scene, (1024, 640)).panel("fit"))
    (listed,) = (name.box for name in drawing.names if "best fit" in name.text)
    dots = np.vstack([mark.pixels for mark in drawing.all("dots")])
    assert not any(listed.contains(*dot) for dot in dots[np.isfinite(dots).all(axis=1)].tolist())


def test_an_exported_table_narrows_its_columns_before_it_drops_one(qapp, tmp_path):
    out = tmp_path / "a.svg"
    step = ["--lesson", "hypothesis", "--step", "3", "--panel", "table"]
    assert main(["export", *step, "--size", "300x300", "--out", str(out)]) == 0
    svg = out.read_text()
    assert [text in svg for text in (">46<", ">8<", "…")] == [True, True, False]  # a price, a row's number
