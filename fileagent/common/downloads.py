"""Model files from huggingface.co: fetched once, and checked against their digests."""

import hashlib
import sys
from pathlib import Path
from typing import NamedTuple

from .errors import ModelError
from .places import cache_folder
from .settings import setting
from .text import shortened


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
        for name in self.files:
            if not (self.folder / name).exists():
                self._download(name)
        return self.folder

    def _download(self, name: str) -> None:
        from huggingface_hub import constants, hf_hub_download

        constants.HF_HUB_DISABLE_TELEMETRY = True  # or it calls home, even past a mirror
        print(f"Downloading {self.repository} {name} (once)", file=sys.stderr)
        try:
            hf_hub_download(
                self.repository, name, revision=self.revision, local_dir=self.folder,
                endpoint=setting("HF_ENDPOINT").rstrip("/") or None,
            )  # fmt: skip
        except Exception as error:  # it raises many kinds, and all mean the same here
            cause = shortened(str(error.__cause__ or error).strip().partition("\n")[0], 120)
            raise ModelError(
                f"Could not download {self.repository} {name} ({cause}). Check the name, the "
                "network and the space in FILEAGENT_CACHE, or set HF_ENDPOINT to a mirror."
            ) from None
        if self._remove_if_damaged(name):
            raise ModelError(f"The download of {name} was damaged. Run again to fetch it anew.")

    def remove_damaged(self) -> bool:
        """Remove each file that fails its check, so that it is fetched anew. Tell if any did."""
        present = [name for name in self.files if (self.folder / name).exists()]
        return sum(map(self._remove_if_damaged, present)) > 0

    def _remove_if_damaged(self, name: str) -> bool:
        if is_damaged := self.files[name] not in ("", digest_of(self.folder / name)):
            (self.folder / name).unlink()
        return is_damaged


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
