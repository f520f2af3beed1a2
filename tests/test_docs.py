import re
import shlex
from pathlib import Path

import pytest

from ml_explorer.cli import main
from ml_explorer.files.lessons import parse_lesson
from ml_explorer.files.staging import faults, stage_step
from ml_explorer.ui.panels import PANELS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)[1]


@pytest.fixture(autouse=True)
def _houses(tmp_path, monkeypatch):
    (tmp_path / "houses.csv").write_text(
        "area,rooms,price\n900,2,180\n1200,3,250\n1500,3,310\n2100,5,420\n1800,3,330\n"
    )
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", example("scripting.md", "sh").splitlines())
def test_command_line_examples(qapp, line):
    assert main(shlex.split(line)[1:]) == 0


def test_the_python_example(qapp):
    names = {}
    exec(example("scripting.md", "python"), names)
    assert not names["window"].isVisible()


def test_the_lesson_example():
    lesson = parse_lesson("example", example("lesson-format.md", "toml").encode())
    for place, step in enumerate(lesson.steps):
        assert faults(step, stage_step(lesson, place)) == []


def test_links_lead_somewhere_and_every_panel_is_described():
    texts = {page: page.read_text("utf-8") for page in PAGES}
    links = [page.parent / link for page, text in texts.items() for link in re.findall(r"\]\(([^)#]+)", text)]
    assert [link for link in links if not link.exists()] == []
    assert [name for name in PANELS if f"`{name}`" not in "".join(texts.values())] == []
