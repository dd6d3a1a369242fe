"""Ranks the candidates that passed the checks: a linear model over their frames.

A frame is a text with each value replaced by its attribute: "The <name> suits <use> ."
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from .text_lexicon import words
from .text_mentions import mentions, occurrences
from .text_pairs import USE, Pair, attribute_name, benefit_subject

# For a model with no ranker: the likeliest text, unless it leaves pairs out.
_DEFAULT_WEIGHTS = {"mean log-probability": 1.0, "share missing": -10.0}


def frame(text: str, pairs: Sequence[Pair]) -> list[str]:
    places = []
    for (name, value), span in zip(pairs, mentions(text, pairs), strict=True):
        subject = benefit_subject(name)
        if span and name == USE:  # "for trimming hedges" and "for wet commutes" join differently
            places.append((span, "<doing>" if value.split()[0].endswith("ing") else "<use>"))
        elif span:
            places.append((span, "<benefit>" if subject else f"<{attribute_name(name)}>"))
        places += [(place, "<subject>") for place in occurrences(text, subject or "")]
    pieces, done = [], 0
    for (start, end), slot in sorted(places, key=lambda place: (place[0][0], -place[0][1])):
        if start >= done:
            pieces += [*re.findall(r"[\w']+|\S", text[done:start].lower()), slot]
            done = end
    return [*pieces, *re.findall(r"[\w']+|\S", text[done:].lower())]


def features(
    text: str, pairs: Sequence[Pair], log_probs: Sequence[float], style: str
) -> dict[str, float]:
    pieces, spans = frame(text, pairs), mentions(text, pairs)
    own_words = [piece for piece in pieces if piece.isalpha()]
    given = set(words(" ".join(value for _, value in pairs)))
    subjects = filter(None, (benefit_subject(name) for name, _ in pairs))
    named = [subject for subject in subjects if occurrences(dict(pairs).get("name", ""), subject)]
    slots = [piece for piece in pieces if piece.startswith("<")]
    found = {
        "mean log-probability": sum(log_probs) / max(len(log_probs), 1),
        "total log-probability": sum(log_probs) / 10,
        "lowest log-probability": min(log_probs, default=0.0) / 3,
        "share missing": spans.count(None) / len(pairs),
        "values": len(slots) / 5,
        "own words": len(own_words) / 10,
        "repeated words": (len(own_words) - len(set(own_words))) / 3,
        "words of values": sum(word in given for word in own_words if len(word) > 4),
        "that in that": len(re.findall(r"\bthat\b[^.;:,]*\bthat\b", text)),
        "in what the name says": sum(f" in {subject}" in text.lower() for subject in named),
        "sentences": sum(piece in ".!?" for piece in pieces) / 3,
    }
    if USE not in dict(pairs):  # then little is known of the product, and a bold verb is a guess
        found |= {f"no use: {word}": 0.2 for word in own_words}
        found["no use: own words"] = len(own_words) / 10
    padded = ["^", *pieces, "$"]
    for length in (1, 2, 3):
        grams = (" ".join(padded[at : at + length]) for at in range(len(padded) - length + 1))
        found |= dict.fromkeys(grams, 0.2)
    return found | {f"{style}: {gram}": 0.2 for gram in [*pieces, f"^ {padded[1]}"]}


class Ranker:
    """`good` is the score from which a text needs no further rivals."""

    def __init__(self, weights: Mapping[str, float] | None = None, good: float = -1.0) -> None:
        self.weights, self.good = dict(weights or {}), good

    def __call__(self, found: Mapping[str, float]) -> float:
        weights = self.weights or _DEFAULT_WEIGHTS
        return sum(weights.get(name, 0.0) * value for name, value in found.items())

    def save(self, path: str | Path) -> None:
        stored = {"good": self.good, "weights": self.weights}
        Path(path).write_text(json.dumps(stored, indent=0, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> "Ranker":
        return cls(**json.loads(Path(path).read_text(encoding="utf-8")))
