"""Text with its places: rows in reading order, and what stands beside or below a label."""

import re
import statistics
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from ...common.text import plain_characters
from ..readers.records import Piece

_LINE, _LETTER, _TAB = 12, 6, 240  # for text that has no places of its own
_PUNCTUATION = " :.#=_*|-–—"


class Found(NamedTuple):
    value: str
    line: str  # the words of the document that it was taken from


@dataclass(eq=False, slots=True)
class Box:
    """Words that stand together on one line."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    row: int = 0
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = key_of(self.text)

    @property
    def height(self) -> float:
        return self.bottom - self.top


class _Bare(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", chr(code).lower())[0]
        return self[code]


_BARE = _Bare({ord(old): new for old, new in zip("’（）°", "'()o", strict=True)})


def key_of(text: str) -> str:
    """In lower case and without accents, letter for letter."""
    return text.lower() if text.isascii() else text.translate(_BARE)


class Place(NamedTuple):
    """Where a label's value may start."""

    box: Box
    start: int
    is_below: bool = False

    @property
    def text(self) -> str:
        return self.box.text[self.start :]

    @property
    def key(self) -> str:
        return self.box.key[self.start :]


class Label(NamedTuple):
    box: Box
    start: int
    end: int

    @property
    def stands_alone(self) -> bool:
        """Whether no word leads up to it, as "due" does to "date"."""
        letter = "[a-z]" if self.box.key[self.start].isascii() else "[一-龥]"  # "日期 Date" is two
        return not re.search(rf"{letter}(?:[ '.-]|\.-)?$", self.box.key[: self.start])

    def found(self, value: str, place: Place) -> Found:
        beside = "" if place.box is self.box else f" {place.box.text}"
        return Found(value, self.box.text + beside)


class Page:
    """A document's first pages, one below the other."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        boxes = [Box(text, *piece[1:]) for piece in pieces if (text := _cleaned(piece[0][:400]))]
        self.rows: list[list[Box]] = []
        for box in sorted(boxes, key=lambda box: box.top + box.bottom):
            if not self.rows or not _share_a_line(self.rows[-1][0], box):
                self.rows.append([])
            box.row = len(self.rows) - 1
            self.rows[-1].append(box)
        for row in self.rows:
            row.sort(key=lambda box: box.left)
        self.boxes = [box for row in self.rows for box in row]
        self.keys = "\n".join(box.key for box in self.boxes)
        self._starts = list(accumulate((len(box.key) + 1 for box in self.boxes), initial=0))
        self._below: dict[tuple[Box, float], Box | None] = {}
        self.usual_height = statistics.median([box.height for box in boxes] or [_LINE])

    @classmethod
    def of_text(cls, words: str) -> "Page":
        """Tabs and runs of spaces part the columns."""
        pieces = []
        for number, line in enumerate(words.split("\n")):
            for column, cell in enumerate(line.split("\t")):
                for run in re.finditer(r"\S+(?: \S+)*", cell):
                    left, top = column * _TAB + run.start() * _LETTER, number * _LINE
                    width = min(len(run[0]) * _LETTER, _TAB - 1 if "\t" in line else 1e6)
                    pieces.append((run[0], left, top, left + width, top + _LINE - 1))
        return cls(pieces)

    @property
    def text(self) -> str:
        return "\n".join("\t".join(box.text for box in row) for row in self.rows)

    def labels(self, pattern: re.Pattern[str]) -> Iterator[Label]:
        """In reading order. The pattern is written for `Box.key`, and stays on one line."""
        for match in pattern.finditer(self.keys):
            number = bisect_right(self._starts, match.start()) - 1
            offset = self._starts[number]
            yield Label(self.boxes[number], match.start() - offset, match.end() - offset)

    def places(self, label: Label) -> list[Place]:
        """The rest of the label's box or, if that is empty, what is beside it and below it."""
        box = label.box
        if rest := box.key[label.end :].lstrip(_PUNCTUATION):
            return [Place(box, len(box.key) - len(rest))]
        beside = [each for each in self.beside(box) if each.key.strip(_PUNCTUATION)][:1]
        below = self.below(box, label.start / len(box.key)) or self.below(box)
        return [Place(e, 2 * e.key.startswith(": "), e is below) for e in (*beside, below) if e]

    def beside(self, box: Box) -> list[Box]:
        row = self.rows[box.row]
        return row[row.index(box) + 1 :]

    def before(self, box: Box) -> Box | None:
        row = self.rows[box.row]
        return row[position - 1] if (position := row.index(box)) else None

    def below(self, box: Box, skipped_share: float = 0) -> Box | None:
        left = box.left + (box.right - box.left) * skipped_share
        if (box, left) not in self._below:
            rows = self.rows[box.row + 1 : box.row + 5]
            self._below[box, left] = self._in_column(box, left, rows)
        return self._below[box, left]

    def above(self, box: Box) -> Box | None:
        return self._in_column(box, box.left, self.rows[max(box.row - 4, 0) : box.row][::-1])

    def block(self, box: Box, most: int) -> list[Box]:
        """The lines that go on below this one, as in an address."""
        lines = [box]
        while len(lines) <= most and (below := self.below(lines[-1])):
            if below.top - lines[-1].bottom > below.height * (1.6 if len(lines) == 1 else 1.1):
                break
            lines.append(below)
        return lines[1:]

    def _in_column(self, box: Box, left: float, rows: list[list[Box]]) -> Box | None:
        for row in rows:
            best = max(row, key=lambda each: min(each.right, box.right) - max(each.left, left))
            if best.left < box.right and best.right > left:
                distance = max(best.top - box.bottom, box.top - best.bottom)
                return best if distance < 2.2 * max(box.height, self.usual_height) else None
        return None

    def heading(self) -> str:
        """The largest words near the top, or else the first."""
        top = [box for row in self.rows[:25] for box in row if re.search(r"[^\W\d_]{2}", box.text)]
        if not top:
            return ""
        size = max(box.height for box in top)
        if size < 1.15 * self.usual_height:
            return top[0].text
        title = next(box for box in top if box.height > 0.95 * size)
        more = [box for box in self.block(title, 1) if abs(box.height - size) < 0.05 * size]
        return " ".join(box.text for box in [title, *more * (len(title.text) > 30)])

    def labelled(self, words: str) -> list[str]:
        """The values of a label such as "Ref", wherever it stands."""
        key = re.escape(key_of(_cleaned(words).strip(" :")))
        labels = list(self.labels(re.compile(rf"(?<![a-z]){key}(?![a-z])")))
        # "Date" is not "Due date", nor "Date due:", where the page has both.
        exact = [
            label
            for label in labels
            if label.stands_alone and not re.match(r" [^\W\d]", label.box.key[label.end :])
        ]
        values = (self._value(label) for label in exact or labels)
        return [re.split(r"[\s,;]+\S+:\s| [·|•] ", value)[0] for value in values if value]

    def _value(self, label: Label) -> str:
        places = [place for place in self.places(label) if not place.text.endswith(":")]
        if len(places) == 2:
            beside, below = (bool(re.search(r"\d", place.text)) for place in places)
            row = self.rows[label.box.row]
            is_header = len(row) > 2 and not re.search(r"[\d:]", "".join(b.text for b in row))
            is_far = places[0].box.left - label.box.right > 15 * label.box.height
            has_colon = label.box.text.endswith(":")
            return places[not beside and (is_header or is_far or (below and not has_colon))].text
        return places[0].text if places else ""


def words_pattern(alternatives: str) -> re.Pattern[str]:
    """Any of these labels as whole words. A line break parts two, as | does."""
    choices = "|".join(line.strip() for line in alternatives.strip().split("\n"))
    return re.compile(rf"(?<![a-z_])(?:{choices})(?:(?<![a-z])|(?![a-z]|_[a-z\d]))", re.M)


def _cleaned(text: str) -> str:
    if not text.isascii():
        text = re.sub(r"(?<=[Nn][°º])(?=\w)", " ", text)
        text = re.sub(
            r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff](?: |:|$))", "", plain_characters(text)
        )
    is_spaced_out = text[1:2] == " " and re.fullmatch(
        r"(?:[^\W\d]{1,2} ){4,}\S\S?", text
    )  # T O T A L
    return text.replace(" ", "") if is_spaced_out else text.strip()


def _share_a_line(first: Box, second: Box) -> bool:
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    return shared > 0.5 * min(first.height, second.height)
