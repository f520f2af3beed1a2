"""Small files, each of a kind that is easy to misread, with the figures that a fit must give."""

import json
from pathlib import Path

import pytest

from ml_explorer.cli import main

HARD = Path(__file__).parent / "hard"
EXPECTED = json.loads((HARD / "expected.json").read_text(encoding="utf-8"))
# These are truly ambiguous, so a notice is what they get.
NOTICED = {
    "row_numbers_no_header.csv",
    "category_true_false.csv",
    "names_korean_cp949.csv",
    "names_russian_cp1251.csv",
}


@pytest.mark.parametrize("name", EXPECTED)
def test_hard_table(name, capsys):
    case = EXPECTED[name]
    status = main(["fit", str(HARD / name), *case.get("args", []), "--json", "--language", "en"])
    out, error = capsys.readouterr()
    if "refused_with" in case["right"]:
        assert status == 2
        assert case["right"]["refused_with"] in error
        return
    assert status == 0, error
    if name in NOTICED:
        assert case["or_notice_has"] in " ".join(json.loads(out)["notices"])
    else:
        result = json.loads(out)
        for key, right in case["right"].items():
            assert result[key] == (pytest.approx(right, rel=1e-8) if key in ("theta", "r2") else right)
