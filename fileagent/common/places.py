"""Where fileagent keeps its own files."""

import os
from pathlib import Path

import platformdirs

from .settings import setting


def _chosen(variable: str, default: Path) -> Path:
    value = setting(variable)
    return Path(os.path.abspath(os.path.expanduser(value))) if value else default


def home_folder() -> Path:
    """Journals, rules, conversations and the demo workspace."""
    # On Windows the cache lies inside the platform's state folder; "state" keeps them apart.
    default = platformdirs.user_state_path("fileagent", appauthor=False) / "state"
    return _chosen("FILEAGENT_HOME", default)


def cache_folder() -> Path:
    """Models, which can be downloaded again."""
    return _chosen("FILEAGENT_CACHE", platformdirs.user_cache_path("fileagent", appauthor=False))


def demo_folder() -> Path:
    return home_folder() / "demo-workspace"
