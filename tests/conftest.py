import os
from pathlib import Path

import pytest

from fileagent.places import cache_folder
from tests.folders import Folder

MODEL_CACHE = str(cache_folder())


@pytest.fixture(autouse=True)
def own_state(monkeypatch, tmp_path_factory):
    """Keep every test away from the user's records and settings. Only models are shared."""
    scratch = tmp_path_factory.mktemp("state")
    for name in ("BASE_URL", "MODEL", "API_KEY", "EXTRA_BODY", "FALLBACK_MODEL", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FILEAGENT_HOME", str(scratch / "home"))
    monkeypatch.setenv("FILEAGENT_CACHE", MODEL_CACHE)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(scratch / "config"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.chdir(scratch)


@pytest.fixture
def folder(own_state, fs):
    """A folder on pyfakefs."""
    return Folder(Path("/outer/folder"))


@pytest.fixture
def real_folder(tmp_path):
    """A folder on the real disk, for the kernel's part and for other processes."""
    return Folder(tmp_path / "outer" / "folder")
