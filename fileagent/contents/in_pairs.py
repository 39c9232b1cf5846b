"""Work on two files at once, so that one is analysed while the PDF reader has the other."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def in_pairs(items: Collection[T], work: Callable[[T], None], done: Callable[[int], None]) -> None:
    """`done` gets the count so far, in the caller's thread."""
    waiting = list(items)[::-1]

    def take_turns(is_caller: bool) -> None:
        try:
            while True:
                try:
                    item = waiting.pop()
                except IndexError:
                    return
                work(item)
                if is_caller:
                    done(len(items) - len(waiting))
        finally:
            waiting.clear()  # after Ctrl-C, the other stops too

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(take_turns, False)
        take_turns(True)
        other.result()
    done(len(items))
