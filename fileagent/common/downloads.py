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
        with (self.folder / name).open("rb") as file:
            intact = self.files[name] in ("", hashlib.file_digest(file, "sha256").hexdigest())
        if not intact:
            (self.folder / name).unlink()
            raise ModelError(f"The download of {name} was damaged. Run again to fetch it anew.")
