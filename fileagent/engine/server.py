"""llama.cpp, loaded into this process."""

import os
import secrets
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from ..common.errors import ModelError
from ..common.settings import setting

_MAX_THREADS = 8  # a small model gains nothing from more


class Server:
    """`options` are llama.cpp's own, such as n_ctx. `timeout` is for each request, in seconds."""

    def __init__(self, path: Path, adapter: Path | None, timeout: float, **options: Any) -> None:
        self._path, self._adapter, self._timeout, self._options = path, adapter, timeout, options
        self._loaded = self._load()

    def _load(self) -> Any:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(self._path)
        if self._adapter:
            params.lora_adapters = [xllamacpp.CommonAdapterLoraInfo(str(self._adapter))]
        params.n_parallel, params.cache_ram_mib = 1, 0
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
        params.warmup = params.fit_params = params.use_jinja = False
        params.verbosity = -1
        # The library also listens on a loopback port. We call it directly, so lock that door.
        params.ui, params.n_threads_http = False, 1
        params.api_keys = [secrets.token_hex(32)]
        for name, value in self._options.items():
            setattr(params, name, value)
        if not params.use_jinja:
            params.chat_template = "chatml"  # never used, and quicker to set up than the model's
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"Could not load {self._path} ({error}). It may be damaged, or too large for the "
                "memory: delete it and fetch it again, or choose a smaller model."
            ) from None

    def ask(self, method: str, request: dict[str, Any]) -> dict[str, Any]:
        """A call into llama.cpp cannot be interrupted, so it gets a thread, and we only wait."""
        server, self._loaded = (
            self._loaded or self._load(),
            None,
        )  # not used again unless it answers
        answer: Future[dict[str, Any]] = Future()

        def work() -> None:
            try:
                answer.set_result(getattr(server, f"handle_{method}")(request))
            except Exception as error:
                answer.set_result({"error": {"message": str(error)}})

        threading.Thread(target=work, daemon=True).start()
        try:
            response = answer.result(self._timeout)
        except TimeoutError:
            raise ModelError(
                f"It gave no answer in {self._timeout:g} s. "
                "Try other words, or raise FILEAGENT_TIMEOUT."
            ) from None
        self._loaded = server
        if failure := response.get("error") or ("code" in response and response):
            raise ModelError(f"llama.cpp failed: {failure.get('message', failure)}")
        return response


def _threads() -> int:
    if chosen := setting("FILEAGENT_THREADS"):
        return max(int(chosen), 1) if chosen.isdecimal() else 1
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return min(cores if cores <= 4 else max(cores // 2, 4), _MAX_THREADS)
