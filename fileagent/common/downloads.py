"""Model files from huggingface.co: fetched once, resumed after an interruption, and verified."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .errors import ModelError
from .places import cache_folder

if TYPE_CHECKING:
    import httpx

_ATTEMPTS = 4


class HubModel(NamedTuple):
    repository: str
    revision: str
    files: dict[str, str]  # name to SHA-256; "" where none is known

    @property
    def folder(self) -> Path:
        return cache_folder() / f"{self.repository.replace('/', '--')}--{self.revision[:12]}"

    @property
    def is_cached(self) -> bool:
        return all((self.folder / name).exists() for name in self.files)

    def fetch(self) -> Path:
        """Return the folder that holds the files. Once they are there, no network is used."""
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        for name, digest in self.files.items():
            path = self.folder / name
            if not path.exists():
                with making(path) as partial:
                    if not path.exists():  # another process may have been quicker
                        url = f"{hub}/{self.repository}/resolve/{self.revision}/{name}"
                        _download(url, partial, f"{self.repository} {name}")
                        _verify(partial, digest)
                        partial.replace(path)
        return self.folder


@contextmanager
def making(path: Path) -> Iterator[Path]:
    """Lock a file of the cache, and give the temporary name under which to build it."""
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            yield path.with_name(path.name + ".partial")
    except OSError as error:
        raise ModelError(
            f"Could not write to {path.parent}: {error.strerror}. "
            "Free some space, or set FILEAGENT_CACHE to another folder."
        ) from None


def _download(url: str, partial: Path, label: str) -> None:
    import httpx

    for attempt in range(1, _ATTEMPTS + 1):
        have = partial.stat().st_size if partial.exists() else 0
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        try:
            with httpx.stream(
                "GET", url, headers=headers, follow_redirects=True, timeout=60
            ) as got:
                if got.status_code != httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:  # all there
                    _receive(got.raise_for_status(), partial, have, label)
            return
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else 0
            if attempt == _ATTEMPTS or status in (401, 403, 404):
                cause = f"HTTP {status}" if status else str(error) or type(error).__name__
                raise ModelError(
                    f"Could not download {label} ({cause}). Check the name and the network, or "
                    "set HF_ENDPOINT to a mirror. The next run carries on from here."
                ) from None


def _receive(response: "httpx.Response", partial: Path, have: int, label: str) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    have = have if response.status_code == 206 else 0  # the server may start over
    total = have + int(response.headers.get("Content-Length", 0))
    console = Console(stderr=True)
    if total > 1e6:
        print(f"Downloading {label} ({total / 1e6:.0f} MB, once)", file=sys.stderr)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, partial.open("ab" if have else "wb") as file:
        task = bar.add_task(label, total=total or None, completed=have)
        for chunk in response.iter_bytes():
            bar.advance(task, file.write(chunk))


def _verify(partial: Path, digest: str) -> None:
    with partial.open("rb") as file:
        intact = not digest or hashlib.file_digest(file, "sha256").hexdigest() == digest
    if not intact:
        partial.unlink()
        raise ModelError(f"The download of {partial.stem} was damaged. Run again to fetch it anew.")
