"""Pairing files with partners by one rule, and choosing the rule that fits best."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..workspace.names import folded
from ..workspace.view import Entry
from .join_rules import RULES


class Pairing(NamedTuple):
    rule: str
    partners: dict[Entry, list[int]]  # for each file that has any, their positions

    @property
    def score(self) -> int:
        """How many partners are some file's only one."""
        return len({found[0] for found in self.partners.values() if len(found) == 1})


def pair(
    rule: str,
    files: Iterable[Entry],
    columns: Sequence[Sequence[str]],
    may_pair: Callable[[Entry, int], bool] | None = None,
) -> list[Pairing]:
    """A pairing for each column of partners' names. Each file's keys are worked out once."""
    index: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for column, texts in enumerate(columns):
        for position, text in enumerate(texts):
            for key in RULES[rule].of_partner(text) if text else ():
                index[key].append((column, position))
    for key in [key for key, places in index.items() if len(places) > 1000]:
        del index[key]  # it tells nothing, and would take time for every file
    pairings = [Pairing(rule, {}) for _ in columns]
    for entry in files if index else ():
        keys = [key for key in RULES[rule].of_file(entry.name) if key in index]
        if rule == "name" and entry.parent and entry.parent.parent:
            keys += [key for key in [folded(entry.path)] if key in index]
        found = [(key, *place) for key in keys for place in index[key]]
        if may_pair:
            found = [each for each in found if may_pair(entry, each[2])]
        for key, column, position in found:
            # "Night Ferry" beats "Night".
            if len(keys) > 1 and rule == "part" and _is_inside_another(key, column, found):
                continue
            own = pairings[column].partners.setdefault(entry, [])
            if position not in own:
                own.append(position)
    return pairings


def _is_inside_another(key: str, column: int, found: list[tuple[str, int, int]]) -> bool:
    return any(key != other and key in other and column == its for other, its, _ in found)


def beats(looser: Pairing, stricter: Pairing | None, is_sure: bool = False) -> bool:
    """A looser rule finds chance matches too, so it must find twice as many, unless it is sure."""
    if stricter is None or not stricter.partners:
        return stricter is None or bool(looser.partners)
    return looser.score > stricter.score * (1 if is_sure else 2)
