"""θ and h, or w, b and f, or β and ŷ."""

import json
import re

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.common.notation import Form, notation, rewritten, rewritten_tex, set_notation
from ml_explorer.common.text import LANGUAGES, InputError, Message, _, _catalogue, set_language
from ml_explorer.files.course import COURSE, glossary
from ml_explorer.files.lessons import built_in
from ml_explorer.files.preferences import remember
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.lessons import facts, wording
from ml_explorer.model.results.regression import FitResult
from tests.files.test_exports import CASES, printed_by_script

OTHERS = ["wb", "beta"]
LEFT_OVER = re.compile(r"θ|\\theta|(?<![A-Za-z\\{])h[(_]")
ONE_SLOPE = Form(one_slope=True)
NO_INTERCEPT = Form(intercept=False)


@pytest.mark.parametrize(
    ("source", "form", "wb", "beta"),
    [
        ("hθ(x) = θ₀ + θ₁x", ONE_SLOPE, "f(x) = b + wx", "ŷ = β₀ + β₁x"),
        ("θ₁ + θ₂", ONE_SLOPE, "w₁ + w₂", "β₁ + β₂"),
        ("θ′₀, θ′₁₀, θ′", Form(), "b′, w′₁₀, (b′, w′)", "β′₀, β′₁₀, β′"),
        ("h = 1/(1 + exp(−θᵀx))", Form(), "f = 1/(1 + exp(−(w·x + b)))", "ŷ = 1/(1 + exp(−βᵀx))"),
        ("write h as θᵀx.", Form(), "write f as w·x + b.", "write ŷ as βᵀx."),
        ("J(θ) for θᵀx", NO_INTERCEPT, "J(w) for w·x", "J(β) for βᵀx"),
        ("θ = (XᵀX)⁻¹Xᵀy, Xθ", Form(), "[b; w] = (XᵀX)⁻¹Xᵀy, X[b; w]", "β = (XᵀX)⁻¹Xᵀy, Xβ"),
        ("Momentum β moves θ", Form(), "Momentum β moves (b, w)", "Momentum γ moves β"),
        ("an h, {h}, 24 h, km/h", Form(), "an f, {h}, 24 h, km/h", "a ŷ, {h}, 24 h, km/h"),
        ("h是θ的函数", Form(), "f是(b, w)的函数", "ŷ是β的函数"),
        ("One θ at a time", Form(), "One parameter at a time", "One β at a time"),
    ],
)
def test_words(source, form, wb, beta):
    for name, expected in (("theta", source), ("wb", wb), ("beta", beta)):
        set_notation(name)
        assert rewritten(source, form) == expected


@pytest.mark.parametrize(
    ("source", "form", "wb", "beta"),
    [
        (
            r"h_\theta(x)=\theta_0+\theta_1x",
            ONE_SLOPE,
            r"f_{w,b}(x)={w}x+{b}",
            r"\hat{y}=\beta_0+\beta_1x",
        ),
        (
            r"J(\theta)=h_\theta(x^{(i)})",
            Form(),
            r"J({w,b})=f_{w,b}(x^{(i)})",
            r"J(\beta)=\hat{y}^{(i)}",
        ),
        (
            r"e^{-\cur{\theta}^T\dat{x}}",
            Form(),
            r"e^{-(\cur{w}\cdot\dat{x}+\cur{b})}",
            r"e^{-\cur{\beta}^T\dat{x}}",
        ),
        (r"X\theta-y", Form(), r"X{[b;w]}-y", r"X\beta-y"),
        (
            r"\theta_j:=\theta_j-\beta v",
            Form(),
            r"{w}_j:={w}_j-\beta v\quad({w}_0=b)",
            r"\beta_j:=\beta_j-\gamma v",
        ),
        (
            r"\phi\text{h}\val{h}\cos\theta_0",
            Form(),
            r"\phi\text{h}\val{h}\cos{b}",
            r"\phi\text{h}\val{h}\cos\beta_0",
        ),
    ],
)
def test_formulas(source, form, wb, beta):
    for name, expected in (("theta", source), ("wb", wb), ("beta", beta)):
        set_notation(name)
        assert rewritten_tex(source, form).replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize("name", OTHERS)
def test_every_message_is_rewritten_and_keeps_its_blanks(name):
    set_notation(name)
    for code in LANGUAGES:
        set_language(code)
        for english in _catalogue("zh_CN"):
            assert not LEFT_OVER.search(_(english))
            assert set(re.findall(r"\{\w+", _(english))) == set(re.findall(r"\{\w+", english))
    set_language("en")
    assert str(Message("θ₀ of {name}", name="θ₀ h")).endswith("of θ₀ h")


@pytest.mark.parametrize("name", OTHERS)
def test_every_lesson_step_is_rewritten(name):
    from ml_explorer.ui.kit.formula import typeset

    texts = [term.meaning for term in glossary().terms.values()]
    formulas = []
    for lesson in map(built_in, COURSE):
        texts += [lesson.title, lesson.summary]
        for step in lesson.steps:
            texts += [text for _key, text in step.texts()]
            formulas += [part.formula for part in (step, *step.lines) if part.formula]
    set_notation(name)
    shown = [piece for code in LANGUAGES for text in texts for piece in _shown_in(code, text)]
    assert not [piece.text for piece in shown if LEFT_OVER.search(piece.text)]
    for tex in formulas:
        written = wording.shown_formula(tex)
        assert not LEFT_OVER.search(written)
        if name == "wb" and r"\theta" in tex:  # only there does the structure change
            typeset(written)


def _shown_in(code, text):
    set_language(code)
    return wording.shown(text)


def test_a_lesson_names_the_slope_as_the_panels_do():
    set_notation("wb")
    features = (["area"], ["area", "bedrooms"])
    one, two = (sample_scene("house-prices").with_setup({"model": {"features": names}}) for names in features)
    assert wording.plain(r"θ₁ or $\theta_1$", facts.figures(solve(one), [])) == "w or w"
    assert wording.plain(r"θ₁ or $\theta_1$", facts.figures(solve(two), [])) == "w₁ or w₁"
    assert wording.plain(r"θ₁ or $\theta_2$", facts.figures(solve(one), [])) == "w₁ or w₂"
    assert wording.plain("θ₀ for {x}", {"x": "θ₀ h"}) == "b for θ₀ h"


def test_a_lesson_can_give_its_own_words_for_a_notation():
    text = r"θ is {n} long. \instead{wb} w is {n} long, with b. \instead{beta} $\beta$ is {n} long."
    assert facts.names_in_text(text) == ["n", "n", "n"]
    expected = {"theta": "θ is 3 long.", "wb": "w is 3 long, with b.", "beta": "β is 3 long."}
    for name, words in expected.items():
        set_notation(name)
        assert wording.plain(text, {"n": 3}) == words
    assert wording.shown_formula(r"X\theta \instead{wb} Xw + b") == r"X\beta"
    set_notation("wb")
    assert wording.shown_formula(r"X\theta \instead{wb} Xw + b") == "Xw + b"
    assert wording.literal(r"Choosing θ \instead{wb} Choosing w and b") == "Choosing w and b"


@pytest.fixture
def angles(tmp_path):
    path = tmp_path / "theta.csv"
    path.write_text("θ₁ theta,h\n1,3\n2,5\n3,7\n4,9\n", encoding="utf-8")
    return str(path)


def test_printed_results_follow_the_option_and_else_the_preference(angles, capsys):
    remember(notation="beta")
    assert main(["--notation", "wb", "fit", angles]) == 0
    printed = capsys.readouterr().out
    assert "Target: h\n" in printed
    assert re.search(r"^w  θ₁ theta +2 ", printed, re.MULTILINE)
    assert re.search(r"^b  \S+ +1 ", printed, re.MULTILINE)
    assert printed.count("θ") == printed.count("θ₁ theta")
    main(["fit", angles])
    assert "β₁  θ₁ theta" in capsys.readouterr().out
    main(["fit", angles, "--json"])
    assert json.loads(capsys.readouterr().out)["theta"] == pytest.approx([1, 2])


def test_exports_keep_the_users_names(angles, tmp_path):
    main(["export", angles, "--notation", "wb", "--panel", "cost", "--out", str(tmp_path / "run.csv")])
    header = (tmp_path / "run.csv").read_text(encoding="utf-8").splitlines()[0]
    assert '"w θ₁ theta"' in header
    assert '"w′ θ₁ theta (scaled)"' in header
    main(["export", angles, "--notation", "beta", "--out", str(tmp_path / "fit.py")])
    script = (tmp_path / "fit.py").read_text(encoding="utf-8")
    assert '# Columns: "θ₁ theta", "h"' in script
    assert script.count("theta") == script.count("θ₁ theta")


@pytest.mark.parametrize("suffix", [".py", ".m"])
@pytest.mark.parametrize("case", ["full", "momentum", "Huber, mini-batch"])
@pytest.mark.parametrize("name", OTHERS)
def test_scripts_give_the_same_numbers(tmp_path, name, case, suffix):
    data, options = CASES[case]
    exact = mx.fit(data, iterations=40, **options)
    set_notation(name)
    printed = printed_by_script(exact.solution, tmp_path, suffix)
    assert not [key for key in printed if "theta" in key]
    for ending, expected in (("", exact), ("_descent", FitResult(exact.solution, "descent"))):
        keys = ["beta"] if name == "beta" else ["b", "w"] if options.get("intercept", True) else ["w"]
        assert np.concatenate([printed[key + ending] for key in keys]) == pytest.approx(expected.theta)


@pytest.mark.parametrize(("landscape", "keys"), [("valleys", ["w"]), ("ravine", ["b", "w"])])
def test_a_landscapes_script_uses_w_and_b_as_its_axes_do(tmp_path, landscape, keys):
    solution = solve(sample_scene("line").but(view={"panels": ("valleys",), "landscape": landscape}))
    expected = printed_by_script(solution, tmp_path, ".py")["theta_landscape"]
    set_notation("wb")
    printed = printed_by_script(solution, tmp_path, ".py")
    assert np.concatenate([printed[f"{key}_landscape"] for key in keys]) == pytest.approx(expected)
    assert f"(lambda {', '.join(keys)}:" in next(tmp_path.glob("*.py")).read_text(encoding="utf-8")


def test_the_python_keyword_holds_for_one_result():
    twins = {"a": [1, 2, 3, 4], "b": [2, 4, 6, 8], "y": [1, 3, 2, 5]}
    assert "trough of β" in " ".join(mx.fit(twins, notation="beta").notices)
    assert notation() == "theta"
    assert "trough of θ" in " ".join(mx.fit(twins).notices)
    with pytest.raises(InputError, match="no “w”"):
        mx.fit(twins, notation="w")
