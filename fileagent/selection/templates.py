"""Templates for folders and names, such as "Photos/{year}". Never through str.format."""

import re

from ..common.errors import ToolError
from ..common.text import quoted
from ..contents.facts import Missing
from ..workspace.view import Entry
from .fields import FIELDS, Context

FIELD_HELP = " ".join(f"{{{form}}}" for field in FIELDS.values() for form in field.forms[:2])
_FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")


def shows_contents(text: str) -> bool:
    """Whether a template would carry a file's words into the names that a result shows."""
    return any(name in FIELDS and FIELDS[name].reads_contents for name, _ in _FIELD.findall(text))


class Template:
    def __init__(self, text: str) -> None:
        self.text = text
        self.fixed_start, *rest = _FIELD.split(text)
        self.fields = rest[::3]
        options = [option or "" for option in rest[1::3]]
        self._pieces = list(zip(self.fields, options, rest[2::3], strict=True))
        for name, option, _ in self._pieces:
            _check_field(name, option)
        if re.search(r"\{\w[^{}]*(\}|$)", _FIELD.sub("", text)):
            raise ToolError(f"{quoted(text)} has a broken field. Write fields like {{year}}.")

    def fill(self, entry: Entry, context: Context) -> list[tuple[str, str]]:
        """The pieces of the result, each with its field ("" for fixed text)."""
        filled, context.so_far = [("", self.fixed_start)], self.fixed_start
        for name, option, text in self._pieces:
            value = FIELDS[name].get(entry, context, option)
            if not value and name != "subfolder":
                raise Missing(f"it has no {'extension' if name == 'ext' else name}")
            filled += (name, value), ("", text)
            context.so_far += value + text
        return filled


def _check_field(name: str, option: str) -> None:
    if name not in FIELDS:
        raise ToolError(f"There is no field {{{name}}}. The fields are {FIELD_HELP}.")
    if not FIELDS[name].accepts(option):
        forms = " or ".join(f"{{{form}}}" for form in FIELDS[name].forms[:2])
        raise ToolError(f"{{{name}}} cannot take {quoted(option)}. Write it like {forms}.")
