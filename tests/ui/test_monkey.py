import pytest

from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions_leave_the_panels_agreeing_with_a_fresh_solve(show, tmp_path, seed):
    monkey = Monkey(seed, tmp_path)
    try:
        for _ in range(200):
            monkey.act()
    finally:
        monkey.app.window.close_now()
        monkey.app.window.deleteLater()
