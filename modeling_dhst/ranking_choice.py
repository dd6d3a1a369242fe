"""Which structures to try, and the score by which a candidate is kept."""

import hashlib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from .decoding_branches import Draft
from .guard_faults import Fault
from .guard_review import Review

# For a model with no ranker of its own: the likeliest text wins, whatever word it opens with.
_UNLEARNED = {"decoded": 0.9, "first_token": 0.15, "other_tokens": 0.6, "dropped_words": -0.1}
MODEL, RULES = "model", "rules"  # who wrote a text
_RAREST = -12
UNLEARNED_FLOOR = -0.5  # on that scale, a text that scores less seldom reads well
_BEFORE_VOWEL = re.compile(
    r"(?<!\S)([Aa]) ((?:[AIai]|[Oo](?!ne\b|nce)|[Ee](?!u)|[Uu][b-mp-z]{2}|[Uu]n[a-hj-z]"
    r"|[FHLMNRSX][A-Z]{1,2}\b|8|1[18]\b)\w*)"  # and "an FCC vote", "an 8-month low"
)


@dataclass
class Candidate:
    text: str
    asked: str  # the category that it was decoded from
    structure: str
    review: Review
    written_by: str = MODEL
    draft: Draft | None = None  # its tokens, once the model has read or written them
    logs: list[float] = field(default_factory=list)  # the log-probability of each token
    rejected: list[Fault] = field(default_factory=list)
    score: float | None = None

    def explained(self) -> dict[str, object]:
        names = ("text", "written_by", "asked", "structure", "score")
        shown = {name: getattr(self, name) for name in names}
        logs = [round(log, 2) for log in self.logs]
        return shown | {"rejected": list(map(str, self.rejected)), "log_probs": logs}


def all_features(
    review: Review, logs: Sequence[float], written_by: str, on_request: bool
) -> dict[str, float]:
    """A candidate's ranking features. The unchanged source has none, and so scores 0.

    `on_request` says that a structure was asked for.
    """
    found = review.features | {"decoded" if written_by == MODEL else "by_rule": 1.0}
    if logs:
        task = next((name for name in ("detail", "shortened") if name in found), "reworded")
        found |= {
            "first_token": logs[0],
            "other_tokens": sum(logs[1:]),
            f"{task}_surprise": math.log1p(-sum(logs)),
            f"{task}_worst_token": max(min(logs), _RAREST) / 4,
            f"{task}_last_token": max(logs[-1], _RAREST) / 4,  # how finished the model finds it
        }
    if on_request and "reordered" in found:  # a moved phrase is then wanted, not buried news
        return {f"on_request_{name}": value for name, value in found.items()}
    return found


def mend_articles(text: str, source: str) -> str:
    """An article that the model put before a vowel, as in "a iPhone", becomes "an"."""

    def mended(match: re.Match[str]) -> str:
        return match[0] if match[0].lower() in source.lower() else f"{match[1]}n {match[2]}"

    return _BEFORE_VOWEL.sub(mended, text)


def sample_categories(odds: Tensor, count: int, temperature: float, *seed: object) -> list[int]:
    """Sample without replacement by the Gumbel top-k trick, with a separate seed for each row."""
    digest = hashlib.sha256(repr(seed).encode()).digest()
    generator = torch.Generator().manual_seed(int.from_bytes(digest[:7], "big"))
    noise = -torch.empty(len(odds)).exponential_(generator=generator).log()
    keys = odds.cpu().log() + temperature * noise
    return keys.topk(min(count, max(1, int((odds > 0).sum())))).indices.tolist()


def learned_score(
    candidate: Candidate, weights: Mapping[str, float] | None, on_request: bool
) -> float:
    """The log-odds that an editor would take the candidate over its source."""
    features = all_features(candidate.review, candidate.logs, candidate.written_by, on_request)
    return sum(weight * features.get(name, 0) for name, weight in (weights or _UNLEARNED).items())
