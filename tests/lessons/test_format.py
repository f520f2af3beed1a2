"""The lesson format: its text, its problems, its glossary, and the checks that writers rely on."""

import math
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import InputError
from ml_explorer.files.course import glossary
from ml_explorer.files.lessons import built_in, parse_lesson, read_lesson, save_lesson
from ml_explorer.files.staging import faults, stage_step
from ml_explorer.model.core.solution import solve
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.arithmetic import value_of
from ml_explorer.model.lessons.problem import Problem, Slip, typed_number
from ml_explorer.model.lessons.progress import Record, after
from ml_explorer.model.lessons.text import Piece, pieces, without_markup
from ml_explorer.model.regression.row_split import split
from ml_explorer.ui.lessons.checks import checked_lesson
from tests.lessons import rules

SAMPLE = Path(__file__).parents[1] / "files" / "fixtures" / "version-2.mllesson"


def test_format_2_opens_whole_and_is_saved_whole(tmp_path):
    lesson = read_lesson(SAMPLE)
    task, question, derivation, problem, own, recap = lesson.steps
    assert (lesson.minutes, task.defines, task.task.close) == (10, ("learning-rate",), ("steps < 100",))
    assert question.question.choices[0].why == "A step that long lands beyond the minimum."
    assert (len(derivation.lines), len(problem.problem.slips), len(recap.recap)) == (2, 1, 2)
    staged = stage_step(lesson, 4)
    assert wording.plain(own.text, staged.values(own, staged.arrival)) == "Prices are in $, and m = 235."
    assert [faults(step, stage_step(lesson, place)) for place, step in enumerate(lesson.steps)] == [[]] * 6
    save_lesson(lesson, tmp_path / "again.mllesson")
    assert read_lesson(tmp_path / "again.mllesson").steps == lesson.steps


@pytest.mark.parametrize(
    "source",
    [
        "[base]\ndata = 'penguins'\nmodel.examples = 30\n[[steps]]",
        "[[steps]]\ndata = 'penguins'\nmodel.examples = 30",
        "[[steps]]\ndata = 'penguins'\ntask = {text = 't', goal = ['m == 30'], solution.model.examples = 30}",
    ],
)
def test_the_examples_of_version_1_stay_the_first_rows_also_when_saved_again(source, tmp_path):
    def species_met(lesson):
        scene = stage_step(lesson, 0).stages()[-1].scene
        return len(set(scene.data["species"][split(solve(scene)).training_rows]))

    old, new = (parse_lesson("t", f"version = {n}\ntitle = 't'\n{source}".encode()) for n in (1, 2))
    save_lesson(old, tmp_path / "again.mllesson")
    assert list(map(species_met, (old, read_lesson(tmp_path / "again.mllesson"), new))) == [1, 1, 3]


def test_version_1_keeps_its_dollars_and_brackets_also_when_saved_again(tmp_path):
    text = r"$w$ costs \$5 {(m)} {{m}}"
    question = "{ text = '', choices = ['$a$', 'b'], answer = 1 }"
    source = f"title = 't'\n[[steps]]\ntext = '{text}'\nquestion = {question}"
    save_lesson(parse_lesson("old", source.encode()), tmp_path / "a.mllesson")
    step = read_lesson(tmp_path / "a.mllesson").steps[0]
    assert wording.shown(step.text) == (Piece(r"$w$ costs \$5 {(m)} {m}"),)
    assert wording.shown(step.question.choices[0].text) == (Piece("$a$"),)


@given(st.text(r"$\a 5{}()", max_size=14))
def test_no_text_of_version_1_turns_into_mathematics(text):
    assert not any(piece.is_maths for piece in pieces(without_markup(text)))


def test_mathematics_is_told_from_money_and_figures_stay_text():
    assert pieces("from $5 to $10, or $ 3 $") == [Piece("from $5 to $10, or $ 3 $")]
    assert wording.shown(r"$x^{m}$ is {y}, {(n)} and $\val{(n)}$", {"y": "$a$ {m}", "n": -2}) == (
        Piece("x^{m}", True),
        Piece(" is $a$ {m}, (−2) and "),
        Piece("({-2})", True),
    )


@given(*[st.integers(-9, 9)] * 3)
def test_sums_agree_with_exact_arithmetic(a, b, c):
    numbers = {"a": float(a), "b": float(b), "c": float(c)}
    exact = Fraction(-(a**2) + (b - c) ** 2, 4) - Fraction(a + b + c, 3) * abs(c) + max(a, b)
    assert value_of("(-a^2 + (b - c)^2) / 4 - mean(a, b, c) * abs(c) + max(a, b)", numbers) == pytest.approx(
        exact
    )


@pytest.mark.parametrize(
    "source", ["a.real", "a[0]", "open('f')", "'a'", "a if a else a", "2a", "", "b", "1+" * 200 + "1"]
)
def test_whatever_is_not_a_sum_is_refused(source):
    with pytest.raises(InputError):
        value_of(source, {"a": 1.0})


@pytest.mark.parametrize("source", ["1 / 0", "9^9^9^9", "sqrt(-1)", "(-8)^0.5", "ln(0)"])
def test_an_undefined_sum_has_no_value(source):
    assert math.isnan(value_of(source, {}))


def test_typed_numbers():
    typed = ["2.5", " 5 / 2", "−3", "－２。５", ".5", "1,200", "1,2", "1/0", "nan", "2+2", "1 2", ""]
    assert [typed_number(text) for text in typed] == [2.5, 2.5, -3, -2.5, 0.5, 1200, *[None] * 6]


def test_only_an_answer_that_needs_rounding_may_be_rounded():
    problem = Problem("", {}, "0")
    assert [problem.is_right(n, {"answer": 2 / 3}) for n in (0.67, 0.667, 2 / 3, 0.66, 0.7)] == [
        1,
        1,
        1,
        0,
        0,
    ]
    assert [problem.is_right(n, {"answer": 2.5}) for n in (2.5, 2.504)] == [True, False]


def test_numbers_are_fresh_keep_their_rules_and_never_let_a_slip_pass():
    numbers = {"a": "1 to 3", "b": "0.1 to 0.3 by 0.1", "c": "2 or 5", "d": "1 / (a - 1)"}
    problem = Problem("", numbers, "a * c", slips=(Slip("a + c", ""),), require=("b != 0.2",))
    drawn = [problem.draw(seed) for seed in range(60)]
    assert {(each["a"], each["c"]) for each in drawn} == {(2, 5), (3, 2), (3, 5)}
    assert {each["b"] for each in drawn} == {0.1, 0.3}
    assert problem.draw(7) == drawn[7]


def test_the_ready_made_problems_agree_with_the_program(qapp):
    lesson = read_lesson(ASSETS / "problems.toml")
    assert [bool(step.problem.claims) for step in lesson.steps] == [True] * 7
    assert [*rules.untrue(lesson), *rules.untranslated(lesson), *rules.wordy(lesson)] == []


@pytest.mark.parametrize(
    ("mistake", "key"),
    [
        ("more = '$\\frac{$'", "more"),
        ('more = "$\\theta$"', "single quotes"),
        ("text = '$\\val{a}$'", "text.*“a”"),
        ("defines = ['sloap']", "defines.*sloap"),
        ("lines = [{ formula = 'x', point = 'fit:lien' }]", "lines.1.point"),
        ("lines = [{ formula = 'x' }, { claims = ['m < 0'] }]", "lines.2.claims"),
        ("recap = ['a']\nlines = [{ formula = 'x' }]", "of its own"),
        ("table = { x = [1, 2], y = [1] }", "length"),
        ("table = { x = [1, '{a}'], y = [1, 2] }", "float"),
        ("rows = [9999]", "9999"),
        ("columns = ['nope']", "nope"),
        (
            "task = { text = 'a', goal = ['alpha > 9'], close = ['m > 0'], solution.descent.alpha = 10 }",
            "close",
        ),
        ("problem = { text = 'a', numbers = { a = '5 to 1' }, answer = 'a' }", "problem.*upwards"),
        ("problem = { text = 'a', numbers = { a = 'b', b = '1' }, answer = 'a' }", "problem.*“b”"),
        (
            "problem = { text = 'a', numbers = { a = '1 to 3' }, answer = 'a', require = ['a > 3'] }",
            "require",
        ),
        ("problem = { text = 'a', numbers = {}, answer = '1', claims = ['m ~= answer'] }", "problem.claims"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_key(qapp, tmp_path, mistake, key):
    (tmp_path / "a.toml").write_text(f"version = 2\ntitle = 't'\n[[steps]]\n[[steps]]\n{mistake}\n")
    with pytest.raises(InputError, match=f"step 2.*{key}"):
        checked_lesson(str(tmp_path / "a.toml"))


def test_a_term_is_found_by_its_longest_name_and_as_a_whole_word():
    def keys(text, code):
        return [use.key for use in glossary().uses(text, code)]

    assert keys("协方差矩阵的特征值与方差", "zh_CN") == ["covariance-matrix", "eigenvalue", "variance"]
    assert keys("Slopes, frankly, of matrices", "en") == ["slope", "matrix"]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        (
            {"notes": "The slope, or an eigenvalue", "more": "A slope", "everyday": ("slope",)},
            "not translated",
        ),
        ({"more": {"en": "A slope", "zh_CN": "", "zh_TW": ""}}, "not defined until step 4"),
        ({"more": {"en": "", "zh_CN": "特征值", "zh_TW": ""}}, "not defined until the lesson pca"),
        ({"defines": ("target",)}, "no step defines “training-set”"),
        ({"more": {"en": "{m}", "zh_CN": "", "zh_TW": ""}}, "different figures"),
        ({"more": {"en": "", "zh_CN": "", "zh_TW": "拖曳"}}, "handout"),
        ({"title": {"en": "", "zh_CN": "长" * 25, "zh_TW": ""}}, "50 characters"),
        ({"claims": ("m == 9",)}, "claims"),
        ({"claims": ()}, "needs claims"),
    ],
)
def test_each_rule_of_the_course_catches_its_fault(qapp, changes, fault):
    lesson = built_in("hypothesis")
    spoilt = replace(lesson, steps=(lesson.steps[0].but(**changes), *lesson.steps[1:]))
    found = rules.all_faults(spoilt)
    assert found
    assert all(fault in each for each in found)


@pytest.mark.parametrize(
    ("events", "result"),
    [
        ("right", "alone"),
        ("wrong", "missed"),
        ("wrong right", "helped"),
        ("hint right right", "helped"),
        ("shown wrong", "shown"),
        ("shown right", "helped"),
        ("right shown wrong", "alone"),
    ],
)
def test_what_counts_as_solved(events, result):
    record = Record()
    for event in events.split():
        record = after(record, event, "now")
    assert record.result == result
