"""Which headlines to rewrite, which structures to try, and which candidate to keep."""

import hashlib
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

import torch
from torch import Tensor

from .guard_faults import Fault
from .guard_review import Review

_FEWEST_WORDS = 2
_USED_OPENING = 3.0
_RAREST_OPENING = 0.01  # as a share of its category's likeliest
_BEFORE_VOWEL = re.compile(
    r"(?<!\S)([Aa]) ((?:[AIai]|[Oo](?!ne\b|nce)|[Ee](?!u)|[Uu][b-mp-z]{2}|[Uu]n[a-hj-z]"
    r"|[FHLMNRSX][A-Z]{1,2}\b|8|1[18]\b)\w*)"  # and "an FCC vote", "an 8-month low"
)
# Toward the log-odds that a rewrite is usable, after a logistic fit to 1,400 model-labelled
# candidates. "Why", "How", "Inside" and the source's own structure are then held down: they
# would fill the page, and some editors take them for a word stuck on.
_WEIGHTS = {
    "first_token": 0.15,
    "other_tokens": 0.62,
    "only_spelt_out": -0.7,
    "articles_on_names": -0.4,
    "indefinite_articles": -0.15,
    "pronoun_first": -0.8,
    "two_parts": -0.7,
    "already_personal": -0.3,
    "fronts_a_clause": 0.8,
    "fronts_a_fragment": -0.5,
    "leaves_no_verb": -1.5,
    "credits_first": 0.65,
    "why": -0.5,
    "how": -0.4,
    "gives_its_own_reason": -1.0,
    "inside": 0.4,
    "names_the_thing": -0.65,
    "names_the_move": -1.5,
    "quiz": -0.55,
    "same_structure": -0.5,
}


@dataclass
class Candidate:
    text: str
    asked: str  # the category that it was decoded from
    structure: str
    ids: list[int]
    review: Review
    rejected: list[Fault] = field(default_factory=list)
    score: float | None = None
    logs: list[float] = field(default_factory=list)  # the log-probability of each token


def reason_to_leave(headline: str) -> str | None:
    """Why this text cannot be rewritten, if it cannot."""
    letters = [unicodedata.name(char, "") for char in headline if char.isalpha()]
    if not headline:
        return "the line is empty"
    if 2 * sum("LATIN" in name for name in letters) < len(letters):
        return "the text is not in the Latin script"
    if sum(any(map(str.isalpha, word)) for word in headline.split()) < _FEWEST_WORDS:
        return "the headline is too short to rewrite"
    if re.search(r"(?:\.\.\.|…)$", headline):
        return "the headline is cut short, so its meaning is unknown"
    return None


def mend_articles(text: str, source: str) -> str:
    """An article that the model put before a vowel, as in "a iPhone", becomes "an"."""

    def mended(match: re.Match[str]) -> str:
        return match[0] if match[0].lower() in source.lower() else f"{match[1]}n {match[2]}"

    return _BEFORE_VOWEL.sub(mended, text)


def sample_categories(odds: Tensor, count: int, temperature: float, *seed: object) -> list[int]:
    """Draw without replacement, by the Gumbel trick, from a seed of the row's own."""
    digest = hashlib.sha256(repr(seed).encode()).digest()
    generator = torch.Generator().manual_seed(int.from_bytes(digest[:7], "big"))
    noise = -torch.empty(len(odds)).exponential_(generator=generator).log()
    keys = odds.cpu().log() + temperature * noise
    return keys.topk(min(count, max(1, int((odds > 0).sum())))).indices.tolist()


def choose_openings(logs: Tensor, odds: Tensor, count: int) -> list[tuple[int, int]]:
    """The likeliest pairs of a category and a first token, from the categories' odds and the
    tokens' [K, V] log-odds under each.

    A token's later uses count for less, as they tend to give the same text.
    """
    plausible = logs >= logs.amax(-1, keepdim=True) + math.log(_RAREST_OPENING)
    joint = (logs + odds[:, None].log()).masked_fill(~plausible, -torch.inf)
    best = joint.flatten().topk(min(8 * count, int(plausible.sum())))
    uses, ranked = Counter[int](), []
    for log, place in zip(best.values.tolist(), best.indices.tolist(), strict=True):
        category, token = divmod(place, logs.shape[1])
        ranked.append((_USED_OPENING * uses[token] - log, category, token))
        uses[token] += 1
    return [(category, token) for _, category, token in sorted(ranked)[:count]]


def merit(candidate: Candidate, similarity: float, source_structure: str) -> float:
    """BERTScore, moved by how likely the model found the text and by its signs."""
    found = candidate.review.signs | {
        "first_token": sum(candidate.logs[:1]),
        "other_tokens": sum(candidate.logs[1:]),
        "same_structure": candidate.structure == source_structure,
    }
    return similarity + sum(_WEIGHTS[name] * value for name, value in found.items())
