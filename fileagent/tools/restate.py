"""A call in plain words, so that a misreading is easy to see before anything moves."""

from typing import Any

from ..common.text import printable
from ..selection.filters import FILTERS
from .catalog import TOOLS
from .tool import Call


def restate(call: Call, chinese: bool = False) -> str:
    def shown(value: Any) -> str:
        values = value if isinstance(value, list) else [value]
        marked = (f"“{one}”" if chinese else f'"{one}"' for one in values)
        return printable(("或" if chinese else " or ").join(marked))

    tool = TOOLS[call.name]
    given, order = tool.checked(call.arguments), list(tool.arguments)
    used = [tool.arguments[name] for name in given]
    used.sort(key=lambda each: (order.index(each.said_after or each.name), bool(each.said_after)))
    phrases = {a: a.says[chinese].format(shown(given[a.name])) for a in used if a.says}
    if tool.says:
        values = {name: shown(given.get(name, a.default)) for name, a in tool.arguments.items()}
        return tool.says[chinese].format(**values) + "".join(phrases.values())
    which = [text for each, text in phrases.items() if (each.said_after or each.name) in FILTERS]
    what = list(phrases.values())[len(which) :]
    types = ("、" if chinese else " and ").join(given.get("kind", []) + given.get("ext", []))
    if chinese:
        place = f"{shown(given['path'])}里" if "path" in given else ""
        noun = "文件夹" if "folders" in given else "文件"
        files = f"{place}所有{f' {printable(types)} ' if types else ''}{noun}"
        return f"{'，'.join([files, *which])}：{'，'.join(what)}".removesuffix("：")
    place = f" in {shown(given['path'])}" if "path" in given else ""
    noun = "folders" if "folders" in given else "files"
    files = f"All {f'{printable(types)} ' if types else ''}{noun}{place}"
    return f"{', '.join([files, *which])}: {', '.join(what)}".removesuffix(": ")
