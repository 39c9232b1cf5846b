"""The loops. Each is a generator: (model, tools, history) in, messages out, one at a time."""

import functools
import importlib
from collections.abc import Callable, Iterator, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool

from ..options import Options

Loop = Callable[[BaseChatModel, Sequence[BaseTool], Sequence[BaseMessage]], Iterator[BaseMessage]]


def load_loop(options: Options) -> Loop:
    """Import only the loop that is asked for: LangGraph alone takes a second."""
    loop: Callable[..., Iterator[BaseMessage]]
    loop = importlib.import_module(f".{options.loop}", __name__).run
    return functools.partial(loop, thoughts=options.thoughts) if options.loop == "react" else loop
