"""Share a file's chunks among the processes of `accelerate launch`. The first does all writing."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")


def rank_count() -> int:
    """Read from the launcher's variables, so that one process imports nothing for it."""
    return int(os.environ.get("WORLD_SIZE", 1)) if "LOCAL_RANK" in os.environ else 1


def is_first() -> bool:
    return rank_count() == 1 or os.environ.get("RANK", "0") == "0"


def join() -> None:
    """Meet the other ranks, and take this one's device."""
    if rank_count() > 1:
        import torch
        from accelerate import PartialState

        PartialState(cpu=not torch.cuda.is_available())


def from_first(value: Done) -> Done:
    if rank_count() == 1:
        return value
    from accelerate.utils import broadcast_object_list

    return broadcast_object_list([value])[0]


def in_chunks(
    work: Callable[[list[Item]], list[Done]], items: Iterable[Item], size: int
) -> Iterator[list[Done]]:
    """The work on `size` items a rank at a time, in the items' order. Every rank must iterate."""
    waiting = iter(items)
    while chunk := list(islice(waiting, size * rank_count())):
        if rank_count() == 1:
            yield work(chunk)
            continue
        from accelerate import PartialState
        from accelerate.utils import gather_object

        with PartialState().split_between_processes(chunk) as own:
            yield gather_object(work(own) if own else [])
