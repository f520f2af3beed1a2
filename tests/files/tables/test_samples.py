import json
from pathlib import Path

import numpy as np
import pytest

from ml_explorer.common.text import InputError
from ml_explorer.files.tables import preview, read_table

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
REFUSED = {"empty.csv": "empty", "header-only.csv": "no rows", "no-numbers.csv": "no column of numbers"}
READABLE = [name for name in EXPECTED if not EXPECTED[name].get("refused")]
NOTED = {"octave-save", "same-name-twice", "stray-text", "title-rows", "total-row", "years-as-names"}
NOTED |= {"gbk", "big5"}  # their encoding is a guess


@pytest.mark.parametrize("name", READABLE)
def test_sample_gives_its_fit(name):
    data, expected = read_table(SAMPLES / name), EXPECTED[name]
    *features, target = [c.name for c in data.columns if c.kind != "text" and not c.identifier]
    rows = data.rows([*features, target])
    design = np.column_stack([np.ones(len(rows)), data.take(features, rows)])
    theta = np.linalg.lstsq(design, data[target][rows])[0]
    assert data.name == name
    assert (len(rows), len(data) - len(rows)) == (expected["rows"], expected.get("dropped_rows", 0))
    assert (features, target) == (expected.get("features", features), expected.get("target", target))
    if "slope" in expected:
        assert theta[1] == pytest.approx(expected["slope"], rel=1e-9)
    else:
        assert theta == pytest.approx(expected["theta"], rel=1e-9)
    assert expected.get("notice_has", "") in " ".join(map(str, data.notes))
    assert bool(data.notes) == (Path(name).stem in NOTED)


@pytest.mark.parametrize("name", READABLE)
def test_previewed_options_read_the_same(name, contents):
    shown = preview(SAMPLES / name)
    assert contents(read_table(SAMPLES / name, shown.options)) == contents(shown.data)
    assert contents(read_table(SAMPLES / name)) == contents(shown.data)


@pytest.mark.parametrize("name", REFUSED)
def test_sample_is_refused_with_its_cause(name):
    with pytest.raises(InputError, match=REFUSED[name]):
        read_table(SAMPLES / name)
