"""What the candidates of one plan share.

Candidates of a product often draw the same plan, and then mostly the same words. The model's
chances at each step of an earlier text tell whether a new seed would write it again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from torch import Tensor

from .decoding_sampling import Sampling, Step
from .listing_brief import Brief
from .listing_writer import Draft
from .text_pairs import Pair


@dataclass(eq=False)
class Source:
    """The pairs of one plan, and the work done on them so far, in one call of the pipeline."""

    pairs: list[Pair]
    written: list[tuple[Draft, Sequence[Step]]] = field(default_factory=list)
    memory: Tensor | None = None  # [T, D], where the fast engine keeps the encoder's output


Sources = dict[tuple[Pair, ...], Source]


@dataclass(eq=False)
class Candidate:
    """A text that has been planned. `draft` is set once it is written."""

    planned: Brief
    sampling: Sampling
    source: Source
    draft: Draft | None = None

    def repeated(self) -> Draft | None:
        for draft, steps in self.source.written:
            if self.sampling.repeats(steps):
                return replace(draft, planned=self.planned)
        return None


def batches_to_write(candidates: Sequence[Candidate], size: int) -> Iterator[list[Candidate]]:
    """Batches of like length. A candidate that would repeat a text gets its draft instead.

    A batch has each source once, so that the source's other candidates can share its work.
    """
    waiting = sorted(candidates, key=lambda c: sum(len(v) + 8 for _, v in c.source.pairs))
    while waiting:
        batch: dict[Source, Candidate] = {}
        for candidate in waiting:
            if len(batch) < size and candidate.source not in batch:
                candidate.draft = candidate.repeated()
                if candidate.draft is None:
                    batch[candidate.source] = candidate
        if batch:
            yield list(batch.values())
        waiting = [candidate for candidate in waiting if candidate.draft is None]
