"""What `move_files` can do to the files that it selects, each declared once."""

from typing import Literal

from .arguments import Argument
from .templates import FIELD_HELP, shows_contents

_DECLARED = (
    Argument(
        "to", str,
        'The destination folder, from the top ("." is the top; "_Trash" deletes). Leave it out to '
        f"rename in place. Fields: {FIELD_HELP}; {{subfolder}} keeps the structure; {{topic}} is "
        "the folder that fits by meaning.",
        ("move to {}", "移到{}"), group="Where to", shows_contents=shows_contents,
    ),
    Argument("topics", list[str], "The folders for {topic} to choose among; default: those that "
             "exist.", ("choosing among {}", "在{}中选择"), group="Where to"),
    Argument("rename", str, "The new name, with the same fields as to. The extension is kept.",
             ("rename as {}", "改名为{}"), shows_contents=shows_contents),
    Argument("number", str, 'Number the files after this first example: "scan_001".',
             ("number like {}", "照{}编号"), shows_contents=shows_contents),
    Argument("order", Literal["", "name", "oldest", "newest", "largest", "smallest"],
             "The order of numbering. Default: by name, or oldest first if date is given.",
             ("{} first", "按{}排序")),
    Argument("replace", str, "Text to replace in names. {digits} is a leading number, {brackets} "
             "a bracketed part, {0} what regex finds, {key} what a join matched.",
             ("take {} out of the name", "去掉名字里的{}")),
    Argument("by", str, "What replaces it, with any fields; nothing if left out.",
             ("put {} in its place", "换成{}"), shows_contents=shows_contents),
    Argument("case", Literal["", "lower", "upper", "title"], "Change the case of names.",
             ("write in {} case", "大小写改为{}")),
    Argument("pad", int, "Pad numbers in names with zeros to this width.",
             ("pad numbers to {} digits", "数字补足{}位"), numbers=range(21)),
    Argument("new_ext", str, "Change the extension to this.",
             ("change the extension to {}", "扩展名改为{}")),
    Argument("cut", list[str], 'Cut from names: "first 3", "last 3", "before X", "after X", '
             '"after last X", "through X", "from X", digits, letters, spaces, symbols, chinese, '
             "brackets or accents.", ("cut {}", "删去{}")),
    Argument("shift", int, "Add this to the number in each name; it may be negative.",
             ("add {} to the number", "数字加{}"), numbers=range(-1_000_000, 1_000_001)),
    Argument("at", Literal["", "start", "end", "first", "last"], "Where replace, pad and shift "
             "apply: only at the start or end, or to the first or last match.",
             ("only at the {}", "只在{}")),
    Argument("example", list[str], "A name as it is now, for becomes.",
             ("as {}", "照{}"), group="By example"),
    Argument("becomes", list[str], "What the example should be called; the rest follow likewise.",
             ("becomes {}", "改成{}的样子"), group="By example"),
    Argument("batch", int, "Deal the files into folders of this many; {batch} counts those.",
             ("in batches of {}", "每{}个一批"), group="Dealing out"),
    Argument("split", str, 'Deal the files at random into shares, such as "80/10/10" or '
             '"train 80, test 20"; {split} is the share.', ("split as {}", "按{}随机划分"),
             group="Dealing out"),
    Argument("seed", int, "Another number gives another split.", ("with the seed {}", "随机种子{}"),
             numbers=range(2**32), group="Dealing out"),
    Argument("least", int, "Move files only to a folder that gets at least this many.",
             ("only where there are at least {}", "至少{}个才建文件夹"), group="Dealing out"),
)  # fmt: skip
ACTIONS = {argument.name: argument for argument in _DECLARED}
