"""Fit the click ranker to A/B tests."""

import math
import random
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from datasets_scripts.headlines.ab_tests import Arm
from modeling_dhst.ranking_clicks import BUCKETS, ClickRanker, click_features
from tonewright_io.errors import InputError

_SURE = 3.0  # a win by this many standard errors or more gets the full sample weight
_HELD_OUT = 0.2
Win = tuple[str, str, float]  # the winner, the loser, and a confidence weight up to 1


def _wins(tests: Sequence[Sequence[Arm]]) -> list[Win]:
    wins = []
    for arms in tests:
        for worse, better in combinations(sorted(arms, key=lambda arm: arm.rate), 2):
            rate = (worse.clicks + better.clicks) / (worse.impressions + better.impressions)
            error = math.sqrt(rate * (1 - rate) * (1 / worse.impressions + 1 / better.impressions))
            if better.rate > worse.rate:
                wins.append(
                    (
                        better.headline,
                        worse.headline,
                        min((better.rate - worse.rate) / error / _SURE, 1),
                    )
                )
    return wins


def _matrix(texts: Sequence[str]) -> csr_matrix:
    cells = [
        (value, row, at)
        for row, text in enumerate(texts)
        for at, value in click_features(text).items()
    ]
    values, rows, columns = zip(*cells, strict=True)
    return csr_matrix((values, (rows, columns)), shape=(len(texts), BUCKETS))


def fit_ranker(tests: Sequence[Sequence[Arm]]) -> ClickRanker:
    """A logistic regression on the differences between winners and losers."""
    if not (wins := _wins(tests)):
        raise InputError("No test has two headlines with different click rates. Add such tests.")
    winners, losers, weights = zip(*wins, strict=True)
    leads = _matrix(winners) - _matrix(losers)
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    model.fit(vstack([leads, -leads]), [1] * len(wins) + [0] * len(wins), np.tile(weights, 2))
    return ClickRanker(model.coef_[0])


def held_out_accuracy(tests: Sequence[Sequence[Arm]], seed: int = 0) -> tuple[float, int] | None:
    """How often a ranker fitted to the other tests picks the winner, and of how many pairs."""
    shuffled, count = (
        random.Random(seed).sample(list(tests), len(tests)),
        int(_HELD_OUT * len(tests)),
    )
    unseen = {arm.headline for arms in shuffled[:count] for arm in arms}
    others = [[arm for arm in arms if arm.headline not in unseen] for arms in shuffled[count:]]
    wins = _wins(shuffled[:count])
    if not wins or not _wins(others):
        return None
    ranker = fit_ranker(others)
    return fmean(first > second for first, second in (ranker(win[:2]) for win in wins)), len(wins)
