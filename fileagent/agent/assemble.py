"""From settings to an agent, in the same way for the command and the Python API."""

import functools
from collections.abc import Callable
from typing import TypeAlias

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool

from ..common.settings import Settings
from .models import choose
from .options import Options
from .runner import Agent

AnyModel: TypeAlias = BaseChatModel
AnyTool: TypeAlias = BaseTool


def assemble(
    settings: Settings, options: Options, consents: Callable[[], bool], parallel_calls: bool = True
) -> Agent:
    """`consents` is asked once, before the contents of files would go to another machine."""
    load = functools.cache(lambda name: choose.load_model(settings, name, parallel_calls))
    fallback = settings["FALLBACK_MODEL"]
    return Agent(
        load(settings["MODEL"]),
        options,
        fallback=(lambda: load(fallback)) if fallback else None,
        may_share=functools.cache(lambda: not settings.remote_host or consents()),
    )
