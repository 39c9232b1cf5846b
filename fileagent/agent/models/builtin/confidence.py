"""How sure the model was of the calls that change files."""

import math
from typing import Any

MIN_CONFIDENCE = 0.5  # below this it declines; docs/model.md shows the trade
_CHANGING = ("file", "merge", "mkdir", "prune", "undo")


def confidence_in(lines: list[str], tokens: list[dict[str, Any]], has_looked: bool) -> float:
    """The probability of the least likely token. Doubt about a listing or a thought is harmless."""
    changes = [line.startswith(_CHANGING) for line in lines]
    number, lowest = 0, 0.0
    for token in tokens:
        breaks = token["token"].count("\n")
        counts = all(changes[number : number + breaks + 1])
        if has_looked and (breaks or token is tokens[-1]):
            counts = False  # the doubt is whether to look again now or in the next reply
        lowest = min(lowest, token["logprob"]) if counts else lowest
        number += breaks
    return math.exp(lowest)
