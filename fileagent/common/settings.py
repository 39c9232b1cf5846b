"""Settings: a flag, else the environment, else .env in this folder, else the user's config."""

import io
import ipaddress
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from .errors import UsageError
from .places import config_folder
from .text import decoded, quoted

MODEL_NAMES = ("BASE_URL", "MODEL", "API_KEY", "EXTRA_BODY", "FALLBACK_MODEL", "FILEAGENT_TIMEOUT")
# Other modules and libraries read these from the environment.
PROCESS_NAMES = (
    "FILEAGENT_HOME", "FILEAGENT_CACHE", "FILEAGENT_THREADS", "FILEAGENT_ADAPTER", "HF_ENDPOINT",
)  # fmt: skip
NAMES = MODEL_NAMES + PROCESS_NAMES
BUILTIN = "builtin"
_MAX_FILE_BYTES = 1_000_000
Source = Literal["builtin", "gguf", "endpoint"]


@dataclass(frozen=True)
class Settings:
    values: dict[str, str] = field(default_factory=dict, repr=False)
    origins: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def source_of(self, model: str) -> Source:
        """Where a model of this name runs. Without BASE_URL, no request is ever made."""
        is_file = model.lower().endswith(".gguf")
        if model == BUILTIN or not (model or self["BASE_URL"]):
            return "builtin"
        if model.startswith("hf:") or (is_file and not self["BASE_URL"]):
            return "gguf"
        if not self["BASE_URL"]:
            raise UsageError(
                f"MODEL is {quoted(model)}, but BASE_URL is not set. Set BASE_URL to the "
                "provider's address, or unset MODEL to use the built-in model."
            )
        if not model:
            raise UsageError("BASE_URL is set, but MODEL is not. Set MODEL to the model's name.")
        return "endpoint"

    @property
    def host(self) -> str:
        try:
            parts = urlsplit(self["BASE_URL"])
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                return parts.hostname
        except ValueError:
            pass
        raise self._wrong("BASE_URL", "a web address such as http://localhost:11434/v1")

    @property
    def remote_host(self) -> str | None:
        """The other machine that requests go to, if there is one."""
        models = [self["MODEL"], *filter(None, [self["FALLBACK_MODEL"]])]
        if "endpoint" not in [self.source_of(model) for model in models]:
            return None
        return None if is_this_machine(self.host) else self.host

    @property
    def extra_body(self) -> dict[str, Any]:
        try:
            if isinstance(body := json.loads(self["EXTRA_BODY"] or "{}"), dict):
                return body
        except ValueError:
            pass
        raise self._wrong("EXTRA_BODY", 'a JSON object such as {"enable_thinking": false}')

    @property
    def timeout(self) -> float:
        if re.fullmatch(r"[1-9]\d{0,4}", seconds := self["FILEAGENT_TIMEOUT"] or "120"):
            return float(seconds)
        raise self._wrong("FILEAGENT_TIMEOUT", "a number of seconds")

    def _wrong(self, name: str, wanted: str) -> UsageError:
        return UsageError(f"{name} (from {self.origins.get(name)}) must be {wanted}. Mend it.")


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def config_file() -> Path:
    return config_folder() / "config.env"


def load_settings(
    flags: Mapping[str, str | None] | None = None, root: Path | None = None
) -> Settings:
    """Read the settings. A .env inside `root`, the folder being organised, is a user's file."""
    layers: list[tuple[str, Mapping[str, str | None]]]
    layers = [("a flag", flags or {}), ("the environment", os.environ)]
    here = Path(os.path.realpath(os.curdir))
    if root is None or not here.is_relative_to(os.path.realpath(os.path.expanduser(root))):
        layers.append((".env", _read(here / ".env")))
    layers.append((str(config_file()), _read(config_file())))
    settings = Settings()
    for origin, layer in reversed(layers):
        for name in NAMES:
            if value := (layer.get(name) or "").strip():
                settings.values[name], settings.origins[name] = value, origin
    os.environ.update({name: settings[name] for name in PROCESS_NAMES if settings[name]})
    return settings


def _read(path: Path) -> dict[str, str]:
    if not os.path.isfile(path):
        return {}
    from dotenv.parser import parse_stream

    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise ValueError("it is over 1 MB")
        text = decoded(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UsageError(f"Could not read {path} ({error}). Mend or remove it.") from None
    values = {}
    for binding in parse_stream(io.StringIO("\n".join(text.splitlines()))):
        written = binding.original.string
        name, value = (binding.key or "").upper(), binding.value
        start = re.match(r"\s*(?:export |set |\$env:)?\s*(\w*)", written, re.IGNORECASE)
        assert start
        if name in NAMES and value is not None and not re.search(r"[\x00-\x1f]", value):
            values[name] = re.sub(r"^[“‘](.*)[”’]$", r"\1", value.strip())
        elif start[1].upper() in NAMES:  # other programs' lines are none of our business
            line = binding.original.line + written[: start.start(1)].count("\n")
            raise UsageError(
                f"{path} line {line} cannot be read. Write it as {start[1].upper()}=value, "
                "with no quotation marks round a Windows path."
            )
    return values
