"""Does "inviting" mean clicks? Eq. 10 and a learned ranker on Upworthy's A/B tests."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from datasets_scripts.headlines.ab_tests import Arm, by_test, read_arms
from datasets_scripts.headlines.engagement import style_bias, style_score
from modeling_dhst.categories import open_category
from modeling_dhst.structures import structure
from tonewright.evaluation.measures import Measure
from tonewright.training.clicks import fit_ranker
from tonewright_io.descriptions.blocks import plain_text
from tonewright_io.tables import read_table

from .copy_scores import summary
from .workspace import Job, Result, Workspace

_DOUBTFUL_WEEKS = range(201325, 201403)  # the archive's authors warn of their randomisation
_FEWEST = 10  # headlines, for a structure to have a score
_TWIN = 0.5  # TF-IDF cosine
Scorer = Callable[[Sequence[str]], Sequence[float]]


def _key(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _structure_scorer(tests: list[list[Arm]]) -> Scorer:
    """Eq. 10 over click rates relative to each test's mean, backing off as our default does."""
    rates = defaultdict(list)
    for arms in tests:
        mean = sum(arm.rate for arm in arms) / len(arms) or 1
        for arm in arms:
            own = structure(arm.headline)
            rates[own].append(arm.rate / mean)
            rates[open_category(own)].append(arm.rate / mean)
    known = {name: style_score(values) for name, values in rates.items() if len(values) >= _FEWEST}
    scores = style_bias({**known, "": None})

    @cache
    def score(text: str) -> float:
        own = structure(text)
        return scores.get(own, scores.get(open_category(own), scores[""]))

    return lambda texts: list(map(score, texts))


def _unlike(tests: list[list[list[str]]], fitted: list[str]) -> list[list[list[str]]]:
    """A story was often tested again in nearly the same words. These tests have no such twin."""
    words = TfidfVectorizer().fit(fitted)
    known = words.transform(list(set(fitted))).T.tocsr()
    nearest = (
        (words.transform([text for pair in test for text in pair]) @ known).max() for test in tests
    )
    return [test for test, cosine in zip(tests, nearest, strict=True) if cosine < _TWIN]


def _run(space: Workspace) -> Result:
    """A tie counts half. Pairs of one test are not independent, so the bootstrap draws tests."""
    folder = space.data / "upworthy"
    arms, table = read_arms(folder / "tests.csv"), read_table(folder / "tests.csv")
    doubtful = {
        row.get("clickability_test_id")
        for row in table.rows
        if int(row.get("test_week")) in _DOUBTFUL_WEEKS
    }
    tests = space.few(by_test(arm for arm in arms if arm.test.split()[0] not in doubtful), 300)
    seen, pairs = {_key(arm.headline) for arm in arms}, defaultdict(list)
    for row in read_table(folder / "winner_pairs.csv").rows:
        both = [plain_text(row.get(f"headline_{n}")) for n in (1, 2)]
        if seen.isdisjoint(map(_key, both)):
            pairs[row.get("clickability_test_id")].append(
                both if float(row.get("higher_ctr")) == 1 else both[::-1]
            )
    scorers: dict[str, Scorer] = {
        "structure_score": _structure_scorer(tests),
        "learned_ranker": fit_ranker(tests),
        "longer": lambda texts: list(map(len, texts)),
    }

    def accuracy(score: Scorer, tests: Iterable[list[list[str]]]) -> Measure:
        rows = [
            [sum((np.sign(a - b) + 1) / 2 for a, b in map(score, test)), len(test)]
            for test in tests
        ]
        return Measure(np.array(rows), lambda sums: 100 * sums[0] / sums[1])

    found = {name: accuracy(score, pairs.values()) for name, score in scorers.items()}
    new = _unlike(list(pairs.values()), [arm.headline for arm in arms])
    found["learned_ranker_on_new_stories"] = accuracy(scorers["learned_ranker"], new)
    return summary(found) | {
        "pairs": sum(map(len, pairs.values())),
        "tests_of_new_stories": len(new),
        "fitted_on_tests": len(tests),
    }


JOBS: dict[str, Job] = {"clicks/upworthy": _run}
