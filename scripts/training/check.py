"""List the lines of phrasings/ that give no example: python -m scripts.training.check [FILE]"""

import random
import sys

from .examples import Rejected, make_example, read_lines


def main() -> None:
    lines = [line for line in read_lines() if line.source.startswith("".join(sys.argv[1:2]))]
    rng, bad = random.Random(0), 0
    for line in lines:
        for attempt in range(3):  # one unlucky filling is no fault of the line
            try:
                make_example(line, rng)
                break
            except (Rejected, AssertionError, KeyError, ValueError) as error:
                if attempt == 2:
                    bad += 1
                    print(f"{line.source}: {line.text}\n    {error!r}")
    print(f"{len(lines) - bad} of {len(lines)} lines are usable")


if __name__ == "__main__":
    main()
