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
        ("move to {}", "移到{}"), shows_contents=shows_contents,
    ),
    Argument("topics", list[str], "The folders for {topic} to choose among; default: those that "
             "exist.", ("choosing among {}", "在{}中选择")),
    Argument("rename", str, "The new name, with the same fields as to. The extension is kept.",
             ("rename as {}", "改名为{}"), shows_contents=shows_contents),
    Argument("number", str, 'Number the files after this first example: "scan_001".',
             ("number like {}", "照{}编号"), shows_contents=shows_contents),
    Argument("order", Literal["", "name", "oldest", "newest", "largest", "smallest"],
             "The order of numbering. Default: by name, or oldest first if date is given.",
             ("{} first", "按{}排序")),
    Argument("replace", str, "Text to replace in names. {digits} is a leading number, {brackets} "
             "a bracketed part.", ("take {} out of the name", "去掉名字里的{}")),
    Argument("by", str, "What replaces it; nothing if left out.",
             ("put {} in its place", "换成{}")),
    Argument("case", Literal["", "lower", "upper", "title"], "Change the case of names.",
             ("write in {} case", "大小写改为{}")),
    Argument("pad", int, "Pad numbers in names with zeros to this width.",
             ("pad numbers to {} digits", "数字补足{}位")),
    Argument("new_ext", str, "Change the extension to this.",
             ("change the extension to {}", "扩展名改为{}")),
)  # fmt: skip
ACTIONS = {argument.name: argument for argument in _DECLARED}
