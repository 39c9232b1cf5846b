"""Renaming by example: a pair of names becomes a pattern and a template, for the rest to follow.

An example fits many rules. The strictest keeps every dropped word as it is written, and looser ones
are taken only where something else in the name anchors them, or where the strict one fits no other
file.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

from ..common.errors import ToolError
from ..common.text import quoted
from ..workspace.names import loose
from .cuts import CASES
from .example_alignment import MONTHS, Copy, Span, copies
from .patterns import Pattern

_YEAR = r"(?:19|20)\d\d"
_MAX_CHARACTERS, _SAMPLE = 255, 500


@dataclass
class Program:
    pattern: Pattern
    output: list[str | tuple[int, Copy]]  # fixed text, and groups with what is done to each
    finished: Pattern | None  # names that have the new shape already
    words: str
    is_safe: bool

    def apply(self, stem: str) -> str | None:
        """The new stem, or None if the old one has another shape."""
        if self.finished and self.finished.search(stem):
            return stem
        if not (match := self.pattern.search(stem)):
            return None
        pieces = (p if isinstance(p, str) else _changed(match[p[0]], p[1]) for p in self.output)
        return "".join(pieces) + (match.groupdict().get("rest") or "")


def learn(pairs: Sequence[tuple[str, str]], stems: Sequence[str]) -> tuple[Program, list[str]]:
    """The best rule for these stems, and those on which an equally good one disagrees."""
    pairs = [(loose(old), loose(new)) for old, new in pairs]
    if any(len(text) > _MAX_CHARACTERS for pair in pairs for text in pair):
        raise ToolError(f"An example can be {_MAX_CHARACTERS} characters long.", "Shorten it.")
    for by_first_word in (False, True):
        made = (program for pair in pairs[:5] for program in _programs(*pair, by_first_word))
        if programs := [p for p in made if all(p.apply(old) == new for old, new in pairs)]:
            break
    else:
        raise ToolError(
            f"No one rule turns {quoted(pairs[0][0])} into {quoted(pairs[0][1])}"
            f"{', and fits the other examples' if pairs[1:] else ''}.",
            "Give an example that keeps a part of the old name, or use rename or number.",
        )
    examples = {text for pair in pairs for text in pair}
    others = [stem for stem in stems if loose(stem) not in examples]
    sample = others[:: len(others) // _SAMPLE + 1]
    scored = [(sum(p.apply(stem) not in (None, stem) for stem in sample), p) for p in programs]
    if any(p.is_safe and count for count, p in scored):
        scored = [(count, p) for count, p in scored if p.is_safe]
    most = max(count for count, _ in scored)
    best, *rivals = (program for count, program in scored if count == most)
    return best, [s for s in sample if any(rival.apply(s) != best.apply(s) for rival in rivals)]


def _programs(old: str, new: str, by_first_word: bool) -> Iterator[Program]:
    """`by_first_word` tells where a piece starts by its own word, such as "Ep" or "Chapter"."""
    found = _with_habits(copies(old, new), old, new)
    spans = sorted({copy.old for copy in found})
    if not spans or any(a.end > b.start for a, b in pairwise(spans)):
        return
    shapes = [_shape(old, span, found) for span in spans]
    is_anchored = any(shape.startswith((_YEAR, r"\d")) for shape in shapes)
    output: list[str | tuple[int, Copy]] = []
    for copy, after in zip(found, [*(c.new.start for c in found[1:]), len(new)], strict=True):
        output += (spans.index(copy.old) + 1, copy), new[copy.new.end : after]
    output.insert(0, new[: found[0].new.start])
    edges = [0, *(edge for span in spans for edge in span), len(old)]
    gaps = [old[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    firsts = [re.split(r"[\W\d_]", old[slice(*span)])[0] * by_first_word for span in spans[1:]]
    marks = ["", *(word and rf"(?={word}(?![^\W\d_]))" for word in firsts)]
    finished = _finished(output, shapes, old)
    is_greedy_first = _YEAR in shapes  # in "Blade.Runner.2049.2017", the year is the last
    for looseness, is_greedy in product(range(3), (is_greedy_first, not is_greedy_first)):
        dropped = [_dropped(gap, looseness, n, len(gaps)) for n, gap in enumerate(gaps)]
        free = "[^/]+" if is_greedy else "[^/]+?"
        groups = [f"({s or mark + free})" for s, mark in zip(shapes, marks, strict=True)]
        keeps_rest = looseness > 0 and not gaps[-1] and bool(shapes[-1]) and len(shapes) > 1
        pattern = "".join(gap[0] + group for gap, group in zip(dropped, [*groups, ""], strict=True))
        pattern = f"(?i)^{pattern}{'(?P<rest>[ _.-][^/]+)?' * keeps_rest}\\Z"
        words = _in_words([gap[1] for gap in dropped], shapes, output)
        has_words = any(map(str.isalpha, "".join(gaps)))
        is_safe = not looseness or not has_words or is_anchored
        yield Program(Pattern(pattern), output, finished, words, is_safe)


def _with_habits(found: list[Copy], old: str, new: str) -> list[Copy]:
    """What was done to one piece holds for the others, which may just not have shown it."""
    case = next((c.case for c in found if c.case and CASES[c.case](new) == new), "")
    change = next((c.separator for c in found if c.separator and c.separator[0] not in new), None)
    if not change and " " in new and " " not in old:
        change = next(((mark, " ") for mark in "._" if mark in old and mark not in new), None)
    return [replace(c, case=c.case or case, separator=c.separator or change) for c in found]


def _shape(old: str, span: Span, found: list[Copy]) -> str:
    """The pattern of a kept piece, or nothing for free text."""
    text, copy = old[slice(*span)], next(each for each in found if each.old == span)
    touches_digit = old[span.end : span.end + 1].isdecimal() or old[: span.start][-1:].isdecimal()
    if copy.is_month:
        return "|".join(sorted(MONTHS, key=len, reverse=True))
    if re.fullmatch(_YEAR, text):
        return _YEAR
    if text.isdecimal() and (touches_digit or (copy.width is None and len(text) > 5)):
        return rf"\d{{{len(text)}}}"
    if text.isdecimal():  # a day or a month has two digits at most, and a counter any number
        return r"\d\d?" if len(text) < 3 and re.search(_YEAR, old) else r"\d+"
    if re.fullmatch(r"[\d ._:-]+", text):
        return re.sub(r"\d+", lambda digits: rf"\d{{{len(digits[0])}}}", re.escape(text))
    if re.fullmatch(r"[A-Za-z]{1,2}\d+(?:[A-Za-z]{1,2}\d+)*", text) and len(found) > 1:
        return r"(?<![a-z])" + re.sub(r"\d+", r"\\d+", text)  # a code, such as S01E05
    return re.escape(text) if touches_digit and len(text) < 3 and text.isascii() else ""


def _dropped(gap: str, looseness: int, position: int, gaps: int) -> tuple[str, str]:
    """The pattern and the words for what lies between kept pieces."""
    parts = re.fullmatch(r"([\W_]*)(.*?)([\W_]*)", gap, re.DOTALL)
    assert parts
    before, inside, after = parts.groups()
    if not inside or not looseness:
        return re.sub(r"\d+", r"\\d+", re.escape(gap)), re.sub(r"\d+", "#", gap)
    if looseness == 1:  # as many pieces as the example has, whatever they say
        marks = "".join(sorted({*re.findall(r"[\W_]", gap), "/"}))
        piece = f"[^{re.escape(marks)}]+"
        return re.sub(r"[^\W_]+", lambda _: piece, re.escape(gap)), re.sub(r"[^\W_]+", "…", gap)
    pattern = f"{re.escape(before)}[^/]+?{re.escape(after)}"
    is_edge = position in (0, gaps - 1)
    return (f"(?:{pattern})?" if is_edge and position else pattern), f"{before}…{after}"


def _finished(output: list[str | tuple[int, Copy]], shapes: list[str], old: str) -> Pattern | None:
    def shape(number: int, copy: Copy) -> str:
        if copy.width is not None:
            return rf"\d{{{copy.width or 1},}}"
        return "" if copy.separator and shapes[number - 1][:2] == r"\d" else shapes[number - 1]

    pieces = (re.escape(p) if isinstance(p, str) else f"(?:{shape(*p) or '.+'})" for p in output)
    pattern = Pattern(f"^{''.join(pieces)}\\Z")
    return None if pattern.search(old) else pattern  # a swap looks the same before and after


def _changed(text: str, copy: Copy) -> str:
    if copy.width is not None:
        return str(MONTHS[text.lower()] if copy.is_month else int(text)).zfill(copy.width)
    return CASES[copy.case](text.replace(*copy.separator or ("", "")))


def _in_words(gaps: list[str], shapes: list[str], output: list[str | tuple[int, Copy]]) -> str:
    def label(number: int) -> str:
        shape = shapes[number - 1]
        if shape.isalpha():
            return shape
        kind = "year" if shape == _YEAR else "number" if r"\d" in shape else "text"
        return f"<{kind} {number}>"

    old = "".join(gap + label(n) for n, gap in enumerate(gaps[:-1], 1)) + gaps[-1]
    new = "".join(p if isinstance(p, str) else label(p[0]) for p in output)
    changes = [p[1] for p in output if not isinstance(p, str)]
    notes = [f"in {copy.case} case" for copy in changes if copy.case]
    notes += [f'with "{c.separator[1]}" for "{c.separator[0]}"' for c in changes if c.separator]
    notes += [f"with numbers of {copy.width} digits" for copy in changes if copy.width]
    return ", ".join([f'"{old}" becomes "{new}"', *dict.fromkeys(notes)])
