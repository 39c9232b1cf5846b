"""A tool, declared once: its schema, its "Understood:" line and its checks come from here."""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from ..common.text import Words, printable
from ..selection.arguments import REQUIRED, Argument, Arguments, checked
from ..workspace.view import Workspace
from .results import Result, Staged

Function = Callable[..., Result | None]  # with no result of its own, it reports what it staged


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]

    @property
    def text(self) -> str:
        pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in self.arguments.items())
        return printable(f"{self.name}({', '.join(pairs)})")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    function: Function
    arguments: Arguments
    says: Words | None = None  # for "Understood:"; with none, the filters and actions say it
    changes_files: bool = True
    shows_contents: bool = False

    @classmethod
    def of(cls, function: Function, takes: Arguments | None = None, **declared: Any) -> "Tool":
        """Its arguments are the `Annotated[type, help]` parameters, and those that it `takes`."""
        arguments = dict(takes or {})
        for name, each in inspect.signature(function).parameters.items():
            if get_origin(each.annotation) is Annotated:
                preset = REQUIRED if each.default is each.empty else each.default
                arguments[name] = replace(Argument(name, *get_args(each.annotation)), preset=preset)
        return cls(function.__name__, function.__doc__ or "", function, arguments, **declared)

    @property
    def schema(self) -> dict[str, Any]:
        shape = {"type": "object", "properties": {n: a.schema for n, a in self.arguments.items()}}
        needed = [name for name, each in self.arguments.items() if each.default is REQUIRED]
        return {**shape, "required": needed} if needed else shape

    def checked(self, given: dict[str, Any]) -> dict[str, Any]:
        """The arguments in their proper types, without those that only repeat a default."""
        values = checked(self.arguments, given)
        return {name: v for name, v in values.items() if v != self.arguments[name].default}

    def reveals_contents(self, given: dict[str, Any]) -> bool:
        """Whether this call's result may quote what is inside a file."""
        used = (each for each in self.arguments.values() if each.name in given)
        return self.shows_contents or any(a.shows_contents(str(given[a.name])) for a in used)

    def run(self, workspace: Workspace, given: dict[str, Any]) -> Result:
        workspace.begin_call()
        result = self.function(workspace, **checked(self.arguments, given))
        return result or Staged.of(workspace.call_plan)
