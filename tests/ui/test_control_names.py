"""A lesson asks for a control by its name alone."""

from ml_explorer.ui.panels import CONTROLS, WORKSPACES


def test_no_control_hides_a_different_one_of_the_same_name():
    """Workspaces share the controls of generated data, which are then in the same section."""
    controls = [control for space in WORKSPACES.values() for control in space.controls]
    assert [each.name for each in controls if CONTROLS[each.name].section != each.section] == []
