"""llama.cpp, loaded into this process."""

import os
import secrets
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from pydantic import PrivateAttr

from ...common.errors import ModelError
from ...common.settings import setting
from .base import ToolCallingModel

_MAX_THREADS = 8  # a small model gains nothing from more


class LocalModel(ToolCallingModel):
    """A model file in llama.cpp. It loads at once, so that no loop's time includes that."""

    path: Path
    context_tokens: int
    uses_chat_template: bool
    timeout: float  # for each decode, in seconds
    _server: Any = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        self._load()

    def _load(self) -> None:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(self.path)
        params.n_ctx, params.n_parallel, params.cache_ram_mib = self.context_tokens, 1, 0
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
        params.warmup = params.fit_params = False
        params.verbosity = -1
        params.use_jinja = self.uses_chat_template
        if not self.uses_chat_template:
            params.chat_template = "chatml"  # never used, and quicker to set up than the model's
        # The library also listens on a loopback port. We call it directly, so lock that door.
        params.ui, params.n_threads_http = False, 1
        params.api_keys = [secrets.token_hex(32)]
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"Could not load {self.path} ({error}). It may be damaged, or too large for the "
                "memory: delete it and fetch it again, or choose a smaller model."
            ) from None

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._decode("handle_completions", request)

    def chat(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._decode("handle_chat_completions", request)

    def _decode(self, method: str, request: dict[str, Any]) -> dict[str, Any]:
        """A call into llama.cpp cannot be interrupted, so it gets a thread, and we only wait."""
        if self._server is None:
            self._load()
        server, self._server = self._server, None  # not used again unless it answers
        answer: Future[dict[str, Any]] = Future()

        def work() -> None:
            try:
                answer.set_result(getattr(server, method)(request))
            except Exception as error:
                answer.set_result({"error": {"message": str(error)}})

        threading.Thread(target=work, daemon=True).start()
        try:
            response = answer.result(self.timeout)
        except TimeoutError:
            raise ModelError(
                f"It gave no answer in {self.timeout:g} s. "
                "Try other words, or raise FILEAGENT_TIMEOUT."
            ) from None
        self._server = server
        if failure := response.get("error") or ("code" in response and response):
            raise ModelError(f"llama.cpp failed: {failure.get('message', failure)}")
        return response


def _threads() -> int:
    if chosen := setting("FILEAGENT_THREADS"):
        return max(int(chosen), 1) if chosen.isdecimal() else 1
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return min(cores if cores <= 4 else max(cores // 2, 4), _MAX_THREADS)
