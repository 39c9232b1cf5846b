"""Which pieces of an example's old name stand in its new one, and how they were changed."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from .cuts import CASES
from .periods import MONTH_NAMES

_TOKEN = re.compile(r"\d+|[\u2e80-\u2fff\u3040-\ud7ff]+|[^\W\d_\u2e80-\ud7ff]+(?:['’][a-z]+)?")
MONTHS = {name[:size].lower(): n for n, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)}


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Copy:
    """A stretch of the old name that stands in the new one."""

    old: Span
    new: Span
    case: str = ""
    width: int | None = None  # of a number that was padded, or lost its zeros
    separator: tuple[str, str] | None = None  # one that was replaced throughout
    is_month: bool = False  # a month's name became its number


def copies(old: str, new: str) -> list[Copy]:
    """The longest runs of words first; then digits that were cut apart or run together."""
    olds, news = ([Span(*m.span()) for m in _TOKEN.finditer(text)] for text in (old, new))
    found: list[Copy] = []
    free, used = set(range(len(news))), set[int]()
    while True:
        runs = [
            (size, i not in used, -abs(i - j), -j, i, copy)
            for j in free
            for i in range(len(olds))
            for size, copy in [_run(old, new, olds[i:], _free_from(news, free, j))]
            if copy and (i not in used or size > 1 or copy.old.end - copy.old.start > 2)
        ]
        if not runs:
            break
        size, _, _, j, i, copy = max(runs, key=lambda run: run[:5])
        found.append(copy)
        free -= set(range(-j, size - j))
        used |= set(range(i, i + size))
    unused = [span for i, span in enumerate(olds) if i not in used]
    for j in sorted(free):
        found += _from_digits(old, new, unused, news[j], found)
    return sorted(found, key=lambda copy: copy.new)


def _free_from(tokens: list[Span], free: set[int], start: int) -> list[Span]:
    end = next(n for n in range(start, len(tokens) + 1) if n not in free)
    return tokens[start:end]


def _run(old: str, new: str, olds: list[Span], news: list[Span]) -> tuple[int, Copy | None]:
    """How many tokens go on alike from here, and the copy that they make."""
    first, second = old[slice(*olds[0])], new[slice(*news[0])]
    if first.casefold() != second.casefold():
        is_number = second.isdecimal() and len(second) < 10
        if is_number and first.isdecimal() and first.lstrip("0") == second.lstrip("0"):
            return 1, Copy(olds[0], news[0], width=len(second) * (len(second) > len(first)))
        if is_number and MONTHS.get(first.lower()) == int(second):
            return 1, Copy(olds[0], news[0], width=len(second), is_month=True)
        return 0, None
    size, change, kept = 1, None, set()
    while size < min(len(olds), len(news)):
        gap = old[olds[size - 1].end : olds[size].start], new[news[size - 1].end : news[size].start]
        if old[slice(*olds[size])].casefold() != new[slice(*news[size])].casefold():
            break
        if gap[0] == gap[1] and "/" not in gap[0] and (not change or change[0] not in gap[0]):
            kept |= set(gap[0])
        elif gap != change and (change or gap[0] in kept or not _is_simple_change(*gap)):
            break
        else:
            change = gap
        size += 1
    copy = Copy(Span(olds[0].start, olds[size - 1].end), Span(news[0].start, news[size - 1].end))
    text = old[slice(*copy.old)].replace(*change or ("", ""))
    cases = (name for name, apply in CASES.items() if apply(text) == new[slice(*copy.new)])
    if (case := next(cases, None)) is None:
        return (1, Copy(olds[0], news[0])) if size > 1 and first == second else (0, None)
    return size, replace(copy, case=case, separator=change)


def _is_simple_change(old_gap: str, new_gap: str) -> bool:
    return len(old_gap) == 1 and old_gap in " ._-" and len(new_gap) <= 1 and new_gap in " ._-"


def _from_digits(
    old: str, new: str, unused: list[Span], wanted: Span, so_far: list[Copy]
) -> list[Copy]:
    """The token as slices of the old name's numbers: "06" of "20240616", or "0616" of "06-16"."""
    text, found = new[slice(*wanted)], list[Copy]()
    numbers = [span for span in unused if old[slice(*span)].isdecimal()]
    position = 0
    while text.isdecimal() and position < len(text):
        taken = {n for copy in (*so_far, *found) for n in range(*copy.old)}
        options = [
            Span(start, start + size)
            for size in range(len(text) - position, 1, -1)
            for span in numbers
            for start in range(span.start, span.end - size + 1, 2)
            if old[start : start + size] == text[position : position + size]
            and taken.isdisjoint(range(start, start + size))
            and (span.end - span.start >= 6 or start + size == span.end)
        ]
        if not options:
            return []
        size = options[0].end - options[0].start
        found.append(
            Copy(options[0], Span(wanted.start + position, wanted.start + position + size))
        )
        position += size
    return found
