"""The adapter that makes the base model the built-in one."""

from pathlib import Path

from ....common.errors import UsageError
from ....common.settings import setting
from ....engine.files import ModelFile, adapter_file


def builtin_adapter() -> ModelFile:
    """Ours, or the one that FILEAGENT_ADAPTER names after training one's own."""
    path = Path(setting("FILEAGENT_ADAPTER") or Path(__file__).with_name("adapter.safetensors"))
    if not path.is_file():
        raise UsageError(f"The adapter {path} is missing. Unset FILEAGENT_ADAPTER, or reinstall.")
    return adapter_file(path)
