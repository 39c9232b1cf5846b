"""A call in plain words, so that a misreading is easy to see before anything moves."""

from typing import Any

from ..common.text import printable
from ..record.event import call_text
from .catalog import TOOLS, Call

# For each argument: how to say it in English, and in Chinese.
_FILTERS = {
    "name": ("with {} in the name", "名字含{}"),
    "starts": ("starting with {}", "以{}开头"),
    "ends": ("ending with {}", "以{}结尾"),
    "what": ("named or headed {}", "名字或标题是{}"),
    "contains": ("that say {}", "内容含{}"),
    "label": ("after the label {}", "在{}一栏"),
    "about": ("about {}", "与{}有关"),
    "camera": ("taken with {}", "用{}拍摄"),
    "artist": ("by {}", "歌手是{}"),
    "album": ("from the album {}", "专辑是{}"),
    "larger": ("larger than {}", "大于{}"),
    "smaller": ("smaller than {}", "小于{}"),
    "empty": ("that are empty", "是空文件"),
    "older": ("older than {}", "早于{}"),
    "newer": ("newer than {}", "晚于{}"),
    "since": ("since {}", "从{}起"),
    "during": ("dated {}", "日期在{}"),
    "duplicates": ("that are extra copies", "是多余的副本"),
    "pick": ("only the {}", "只取{}"),
    "keep": ("all but the {}", "保留{}"),
    "skip": ("except {}", "不含{}"),
    "skip_kind": ("except the type {}", "不含{}类型"),
    "lacks": ("that do not say {}", "内容不含{}"),
    "subfolders": ("subfolders too", "包括子文件夹"),
}
_ACTIONS = {
    "to": ("move to {}", "移到{}"),
    "topics": ("choosing among {}", "在{}中选择"),
    "rename": ("rename as {}", "改名为{}"),
    "number": ("number like {}", "照{}编号"),
    "order": ("{} first", "按{}排序"),
    "replace": ("take {} out of the name", "去掉名字里的{}"),
    "by": ("put {} in its place", "换成{}"),
    "case": ("write in {} case", "大小写改为{}"),
    "pad": ("pad numbers to {} digits", "数字补足{}位"),
    "new_ext": ("change the extension to {}", "扩展名改为{}"),
    "date": ("going by the date {}", "日期依据{}"),
}
_SINGLE = {
    "move_file": ("Move {source} to {target}", "把{source}移到{target}"),
    "rename_file": ("Rename {source}", "重命名{source}"),
    "merge_folders": ("Merge {source} into {target}", "把{source}并入{target}"),
    "make_folder": ("Make the folder {path}", "新建文件夹{path}"),
    "remove_empty_folders": ("Remove the empty folders in {path}", "删除{path}里的空文件夹"),
}


def restate(call: Call, chinese: bool = False) -> str:
    def shown(value: Any) -> str:
        values = value if isinstance(value, list) else [value]
        marked = (f"“{one}”" if chinese else f'"{one}"' for one in values)
        return printable(("或" if chinese else " or ").join(marked))

    def phrases(table: dict[str, tuple[str, str]]) -> list[str]:
        return [table[key][chinese].format(shown(given[key])) for key in table if key in given]

    if call.name not in (*_SINGLE, "move_files"):
        return call_text(*call)
    given = TOOLS[call.name].checked(call.arguments)
    if call.name in _SINGLE:
        values = {key: shown(value) for key, value in {"path": ".", **given}.items()}
        name = (
            ("，新名字{}" if chinese else " as {}").format(values["name"])
            if "name" in given
            else ""
        )
        return _SINGLE[call.name][chinese].format(**values) + name
    types = printable(
        ("、" if chinese else " and ").join(given.get("kind", []) + given.get("ext", []))
    )
    if chinese:
        place = f"{shown(given['path'])}里" if "path" in given else ""
        chosen = [f"{place}所有{f' {types} ' if types else ''}文件", *phrases(_FILTERS)]
        return f"{'，'.join(chosen)}：{'，'.join(phrases(_ACTIONS))}"
    place = f" in {shown(given['path'])}" if "path" in given else ""
    chosen = [f"All {f'{types} ' if types else ''}files{place}", *phrases(_FILTERS)]
    return f"{', '.join(chosen)}: {', '.join(phrases(_ACTIONS))}"
