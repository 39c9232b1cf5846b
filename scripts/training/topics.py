"""Examples for the judge, which says whether a file is about a topic."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fileagent.contents.judge import ANSWERS, question


def topic_examples(seed: int) -> Iterator[list[tuple[str, bool]]]:
    """Pieces of text, each with whether it is learned. Every pair comes once before any again."""
    paths = sorted(Path(__file__).with_name("topics").glob("*.jsonl"))
    fields = [[json.loads(line) for line in p.read_text("utf-8").splitlines()] for p in paths]
    uses = Counter(entry for lines in fields for line in lines for entry in line["no"])
    rng = random.Random(seed)
    while True:
        pairs = []
        for lines in fields:
            others = [e for own in fields if own is not lines for line in own for e in line["yes"]]
            for line in lines:
                # A file that is a no for many topics would be learned as one, whatever the topic.
                noes = [entry if uses[entry] < 3 else rng.choice(others) for entry in line["no"]]
                for answer, entries in zip(ANSWERS, (noes, line["yes"]), strict=True):
                    pairs += [(entry, line["topic"], answer) for entry in entries]
        for entry, topic, answer in rng.sample(pairs, len(pairs)):
            name, _, excerpt = entry.partition("|")
            yield [(question(name, excerpt, topic), False), (answer, True)]
