"""Make more candidates by decoding again from steps where the runner-up token was likely."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

_RAREST_BRANCH = math.log(0.002)  # a token's probability, as a share of the chosen token's


@dataclass(frozen=True)
class Step:
    """One decoded token and the runner-up, each with its log-probability."""

    token: int
    log: float
    rival: int = -1
    rival_log: float = -math.inf


@dataclass(frozen=True)
class Draft:
    """A text that is being decoded from one row of the encoded inputs, in one category."""

    row: int
    category: int
    steps: tuple[Step, ...] = ()

    @property
    def ids(self) -> list[int]:
        return [step.token for step in self.steps]


def branches(drafts: Sequence[Draft], count: int, end: int) -> list[Draft]:
    """Up to `count` new prefixes that follow a draft and then take a runner-up token.

    The runners-up that came closest to the chosen token go first.
    """
    forks = []
    for draft in drafts:
        for at, step in enumerate(draft.steps):
            regret = step.rival_log - step.log
            if regret > _RAREST_BRANCH and step.rival != end:
                steps = (*draft.steps[:at], Step(step.rival, step.rival_log))
                forks.append((regret, replace(draft, steps=steps)))
    chosen: list[Draft] = []
    for _, fork in sorted(forks, key=lambda pair: -pair[0]):
        is_new = all(other.ids[: len(fork.ids)] != fork.ids for other in (*drafts, *chosen))
        if is_new and len(chosen) < count:
            chosen.append(fork)
    return chosen
