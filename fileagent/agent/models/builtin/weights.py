"""The built-in model's file: the base model with our adapter merged in, made on first use."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

from ....common.downloads import HubModel, digest_of
from ....common.errors import ModelError, UsageError
from ....common.places import cache_folder
from ....common.settings import setting

BASE = HubModel(
    "ibm-granite/granite-4.0-350m",
    "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
    {
        "config.json": "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d",
        "chat_template.jinja": "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce",
        "tokenizer.json": "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253",
        "model.safetensors": "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
    },
)


def adapter_path() -> Path:
    """Our adapter, or the one that FILEAGENT_ADAPTER names after training one's own."""
    path = Path(setting("FILEAGENT_ADAPTER") or Path(__file__).with_name("adapter.safetensors"))
    if not path.is_file():
        raise UsageError(f"The adapter {path} is missing. Unset FILEAGENT_ADAPTER, or reinstall.")
    return path


def model_path() -> Path:
    """Named after the adapter's hash, so that a new release never runs an old merge."""
    digest = hashlib.sha256(adapter_path().read_bytes()).hexdigest()
    return cache_folder() / f"builtin-{digest[:16]}.gguf"


def ready_model() -> Path:
    path = model_path()
    # Reading it whole takes a second, so that is done only if it has been written to since.
    if not path.exists() or (_is_touched(path) and not is_intact(path)):
        rebuild(path)
    return path


def is_intact(path: Path) -> bool:
    """Whether the file has the digest that was noted when it was made."""
    note = path.with_suffix(".sha256")
    if intact := note.exists() and note.read_bytes() == digest_of(path).encode():
        with suppress(OSError):
            note.touch()
    return intact


def _is_touched(path: Path) -> bool:
    note = path.with_suffix(".sha256")
    return note.exists() and path.stat().st_mtime_ns > note.stat().st_mtime_ns


def rebuild(path: Path) -> None:
    from filelock import FileLock

    from .convert import write_gguf

    if path.exists():  # whatever damaged it may have reached its source too
        BASE.remove_damaged()
    base, partial = BASE.fetch(), path.with_suffix(".partial")
    try:
        with FileLock(f"{path}.lock"):
            if not (path.exists() and is_intact(path)):  # another process may have been quicker
                print("Preparing the built-in model (once)", file=sys.stderr)
                write_gguf(base, adapter_path(), partial)
                path.with_suffix(".sha256").write_text(digest_of(partial))
                partial.replace(path)
    except OSError as error:
        raise ModelError(
            f"Could not write to {path.parent}: {error.strerror}. "
            "Free some space, or set FILEAGENT_CACHE to another folder."
        ) from None
