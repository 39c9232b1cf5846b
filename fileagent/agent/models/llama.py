"""A chat model that runs in this process."""

from pathlib import Path
from typing import Any

from pydantic import PrivateAttr

from ...engine.server import Server
from .base import ToolCallingModel


class LocalModel(ToolCallingModel):
    """A model file in llama.cpp. It loads at once, so that no loop's time includes that."""

    path: Path
    adapter: Path | None = None
    context_tokens: int
    uses_chat_template: bool
    timeout: float  # for each decode, in seconds
    _server: Server = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        options = {"n_ctx": self.context_tokens, "use_jinja": self.uses_chat_template}
        self._server = Server(self.path, self.adapter, self.timeout, **options)

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._server.ask("completions", request)

    def chat(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._server.ask("chat_completions", request)
