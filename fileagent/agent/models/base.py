"""What our own chat models share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool

Stop = list[str] | None
ToolSchemas = list[dict[str, Any]]


class ToolCallingModel(BaseChatModel):
    """A chat model that needs only `reply`."""

    @abstractmethod
    def reply(self, messages: list[BaseMessage], tools: ToolSchemas, stop: list[str]) -> AIMessage:
        """The model's next message."""

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(
        self, messages: list[BaseMessage], stop: Stop = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        message = self.reply(messages, kwargs.get("tools", []), stop or [])
        return ChatResult(generations=[ChatGeneration(message=message)])

    @property
    def _llm_type(self) -> str:
        return type(self).__name__


def label_of(model: BaseChatModel) -> str:
    return model.name or str(getattr(model, "model_name", type(model).__name__))
