import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ml_explorer.common.text import set_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """Keeps preferences and recovery files away from the real ones."""
    monkeypatch.setenv("ML_EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    set_language("en")


@pytest.fixture(scope="session")
def reference():
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("../shared/reference is absent; its files may not be part of the project")
    return folder
