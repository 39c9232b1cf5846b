"""A tool's arguments as a dataclass: reading them from a model or a rule, and their schema.

pydantic would do this, but importing it takes as long as a rule needs for 2,000 files.
"""

import json
from contextlib import suppress
from dataclasses import MISSING, Field, field, fields
from typing import Any, Literal, TypeVar, get_args, get_origin

from ..common.errors import ToolError
from ..common.text import printable, shortened

MAX_TEXT, MAX_LIST, MAX_NUMBER = 4096, 200, 20
T = TypeVar("T")
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer"}


def option(default: Any, description: str) -> Any:
    if default == []:
        return field(default_factory=list, metadata={"description": description})
    return field(default=default, metadata={"description": description})


def required(description: str) -> Any:
    return option(MISSING, description)


def fields_of(kind: type) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(kind)}


def parse(kind: type[T], given: dict[str, Any]) -> T:
    """A misspelt filter is an error, since ignoring it would move every file."""
    known, values = fields_of(kind), {}
    try:
        for name, value in given.items():
            if name not in known:
                raise ValueError("there is no such argument")
            if value is not None:  # models often send null for what they leave out
                values[name] = _converted(value, known[name].type)
        for name in known.keys() - values.keys():
            if _is_required(known[name]):
                raise ValueError("it is missing")
    except ValueError as error:
        fault = f"{shortened(printable(name), 80)}: {error}"
        raise ToolError(f"Wrong arguments ({fault}). It takes: {', '.join(known)}.") from None
    return kind(**values)


def chosen(arguments: Any) -> dict[str, Any]:
    """The arguments that differ from their defaults."""
    known = fields_of(type(arguments))
    return {k: value for k, value in vars(arguments).items() if value not in ([], known[k].default)}


def schema(kind: type) -> dict[str, Any]:
    known = fields_of(kind)
    properties = {name: {**_json_type(each.type), **each.metadata} for name, each in known.items()}
    needed = [name for name, each in known.items() if _is_required(each)]
    return {"type": "object", "properties": properties} | ({"required": needed} if needed else {})


def _is_required(argument: Field[Any]) -> bool:
    return argument.default is MISSING and argument.default_factory is MISSING


def _json_type(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is Literal:  # some providers refuse an empty choice
        return {"type": "string", "enum": [choice for choice in get_args(kind) if choice]}
    if get_origin(kind) is list:
        return {"type": "array", "items": {"type": "string"}}
    return {"type": _JSON_TYPES[kind]}


def _converted(value: Any, kind: Any) -> Any:
    """Take what plainly means the right thing, such as "pdf" for ["pdf"] or "true" for true."""
    if get_origin(kind) is list:
        if isinstance(value, str) and value.startswith('["') and len(value) <= MAX_TEXT:
            with suppress(ValueError, RecursionError):  # a list sent as text would match nothing
                value = json.loads(value)
        items = value if isinstance(value, list) else [value] if value != "" else []
        if len(items) > MAX_LIST:
            raise ValueError(f"it can hold {MAX_LIST} values")
        return [_converted(item, str) for item in items]
    text = str(value)
    if isinstance(value, list | dict) or len(text) > MAX_TEXT:
        raise ValueError(f"it must be one value of up to {MAX_TEXT:,} characters")
    if kind is str:
        if isinstance(value, bool):
            raise ValueError("it must be text")
        return text
    if kind is int:
        if not text.isdecimal() or int(text) > MAX_NUMBER:
            raise ValueError(f"it must be a whole number up to {MAX_NUMBER}")
        return int(text)
    choices = ("true", "false") if kind is bool else get_args(kind)
    if text.lower() not in choices:
        raise ValueError(f"it must be one of {', '.join(filter(None, choices))}")
    return text.lower() == "true" if kind is bool else text.lower()
