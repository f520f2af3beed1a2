import subprocess
import sys
from pathlib import Path

import pytest

from ml_explorer import InputError
from ml_explorer.model.core.defaults import demo_scene


def test_a_new_cost_optimiser_and_topic_reach_the_controls_the_command_line_and_files(tmp_path):
    """In a process of its own, since the toys would stay registered."""
    command = [sys.executable, "-m", "tests.toys", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert done.stdout == "found\n", done.stderr


@pytest.mark.parametrize(
    "changes",
    [
        {"view": {"residuals": "sqares"}},
        {"view": {"residual": "squares"}},
        {"descent": {"variant": "adan"}},
        {"descent": {"momentum": 1}},
        {"model": {"loss": "hubert"}},
        {"veiw": {"path": True}},
    ],
)
def test_a_misspelt_setting_is_an_error(changes):
    with pytest.raises(InputError):
        demo_scene().but(**changes)
