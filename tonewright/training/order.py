"""The order of a run's rows, laid out in advance so that it can resume exactly."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

Row = TypeVar("Row")
_SORTED_STEPS = 32  # this many steps' rows are sorted by length together, to save padding


def _endless(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    while True:
        yield from rng.sample(rows, len(rows))


def lay_out(
    groups: Sequence[Sequence[Row]], each: int, steps: int, seed: int, length: Callable[[Row], int]
) -> list[Row]:
    """The rows of all steps in order. A step has `each` rows from every group, interleaved."""
    rng = random.Random(seed)
    streams = [_endless(rows, rng) for rows in groups]
    order: list[Row] = []
    for done in range(0, steps, _SORTED_STEPS):
        count = min(_SORTED_STEPS, steps - done)
        pools = [sorted(islice(stream, count * each), key=length) for stream in streams]
        for step in rng.sample(range(count), count):
            order += [pool[at] for at in range(step * each, (step + 1) * each) for pool in pools]
    return order
