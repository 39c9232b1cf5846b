"""Choosing files by what they are about. A file that fits nowhere clearly stays.

The thresholds were set on scripts/meaning_cases.jsonl, which scripts/score_meaning.py scores.
"""

import functools
import re

import numpy as np

from ..common.errors import ToolError
from ..common.tensors import Floats
from ..workspace.kinds import folder_names, kind_of
from ..workspace.names import split_name
from ..workspace.protected import TRASH, Guard
from ..workspace.view import Entry, Workspace
from .embedding import embed
from .facts import Facts, Missing

MAX_FILES = 20_000
_EXCERPT_CHARACTERS, _CHUNK, _SAMPLES_PER_FOLDER = 300, 256, 10
_A_WORD = re.compile(r"[^\W\d_]{2}|[\u3400-\u9fff]")
# A likeness means little alone, so a topic has to beat these everyday ones.
_EVERYDAY = (
    "work|business|money and banking|tax|insurance|bills|shopping|legal contracts|"
    "health and medicine|fitness|food and cooking|travel|cars|house and home|gardening|pets|"
    "family|children|school|science|history|mathematics|languages|literature|music|films|art|"
    "sport|games|computers|software|phones|job hunting|parties and celebrations|religion|politics|"
    "clothes|tools and repairs|meetings|notes|lists|photos|forms|manuals|untitled file"
)
_SAME_TOPIC, _RIVAL_WEIGHT, _CLEAR, _DOUBTFUL = 0.4, 0.75, 0.06, -0.02
_FITS_FOLDER, _LEAD, _CONTENTS_WEIGHT = 0.17, 0.03, 0.5


def about(workspace: Workspace, files: list[Entry], topic: str) -> tuple[list[Entry], list[Entry]]:
    """The files that are clearly about a topic, and those that only may be."""
    if not files:
        return [], []
    vectors, wanted = _file_vectors(workspace, files), _vectors([topic.lower()])[0]
    everyday = _centred(_everyday())
    rivals = everyday[everyday @ wanted < _SAME_TOPIC]
    scores = vectors @ wanted - _RIVAL_WEIGHT * (vectors @ rivals.T).max(axis=1)
    scores[~vectors.any(axis=1)] = -1  # a file without words is about nothing
    scored = list(zip(files, scores, strict=True))
    return [f for f, s in scored if s > _CLEAR], [f for f, s in scored if _DOUBTFUL < s <= _CLEAR]


def sort_by_topic(
    workspace: Workspace, files: list[Entry], topics: list[str], parent: list[str], start: Entry
) -> dict[Entry, str]:
    """The folder for each file: one of `topics`, or else of those that exist under `parent`."""
    if not files:
        return {}
    names = ["/".join(workspace.jail.split(topic)) for topic in topics]
    names = list(dict.fromkeys(names)) or _existing_folders(workspace, parent, start)
    profiles = _vectors([_words(name) for name in names])
    for profile, name in zip(profiles, names, strict=True):
        folder = workspace.find([*parent, *name.split("/")])
        inside = workspace.children(folder).values() if folder and folder.is_folder else ()
        samples = [entry for entry in inside if entry.type == "file" and entry.name[0] != "."]
        if samples := sorted(samples, key=lambda entry: entry.name)[:_SAMPLES_PER_FOLDER]:
            profile += _CONTENTS_WEIGHT * _file_vectors(workspace, samples).mean(axis=0)
    scores = _file_vectors(workspace, files) @ _of_length_one(profiles).T
    chosen = {}
    for entry, row in zip(files, scores, strict=True):
        second, best = sorted([-1, *row])[-2:]
        kind = kind_of(entry.name)
        for_its_kind = {name.lower() for name in folder_names(kind)} if kind != "other" else ()
        if best > _FITS_FOLDER and best - second > _LEAD:
            chosen[entry] = names[row.argmax()]
        elif by_kind := [name for name in names if name.lower() in for_its_kind]:
            chosen[entry] = by_kind[0]  # "Photos" takes the pictures that fit nothing better
    return chosen


def _existing_folders(workspace: Workspace, parent: list[str], start: Entry) -> list[str]:
    folder, guard = workspace.find(parent), workspace.shared(Guard)
    inside = workspace.subfolders(folder) if folder else ()
    if names := [e.name for e in inside if not (e is start or e.name == TRASH or guard.reason(e))]:
        return names
    raise ToolError("There are no folders to file into. Name some in topics, or sort by {kind}.")


def _file_vectors(workspace: Workspace, files: list[Entry]) -> Floats:
    if len(files) > MAX_FILES:
        raise ToolError(f"Meaning is judged for up to {MAX_FILES:,} files. Add a filter.")
    facts, parts = Facts(workspace), []

    def described(entry: Entry) -> str:
        name = _words(split_name(entry.name)[0])
        try:
            excerpt = " ".join(facts.text(entry, _EXCERPT_CHARACTERS).words.split())
        except Missing:
            excerpt = ""  # its name may still say enough
        return f"{name}. {excerpt}" if excerpt else name

    for first in range(0, len(files), _CHUNK):
        texts = [described(entry) for entry in files[first : first + _CHUNK]]
        has_words = np.array([bool(_A_WORD.search(text)) for text in texts], np.float32)
        parts.append(_vectors(texts) * has_words[:, None])  # "k2_x9" is like nothing
        workspace.progress("Judging", min(first + _CHUNK, len(files)), len(files))
    return np.concatenate(parts)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.sub(r"[\W_\d]+", " ", spaced).strip().lower()


@functools.cache
def _everyday() -> Floats:
    return embed(_EVERYDAY.split("|"))


def _vectors(texts: list[str]) -> Floats:
    return _centred(embed(texts))


def _centred(vectors: Floats) -> Floats:
    """Take away what all texts share, which leaves what tells them apart."""
    return _of_length_one(vectors - _everyday().mean(axis=0))


def _of_length_one(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled
