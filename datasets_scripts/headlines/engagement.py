"""From readers' engagement to the paper's filter and its style bias (Eq. 10)."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean, median, pvariance

from .style_corpus import Example

_OMEGA, _NU = 2, 0.05
_LEAST_VARIANCE = 1e-4  # so that equal counts give a large score, not an infinite one


def style_score(engagement: Sequence[float]) -> float:
    """Eq. 10: mean^ω / variance^ν."""
    return fmean(engagement) ** _OMEGA / max(pvariance(engagement), _LEAST_VARIANCE) ** _NU


def style_bias(scores: Mapping[str, float | None]) -> dict[str, float]:
    """The paper's I_test: scores normalised to sum to 1. A missing score takes the median."""
    known = [score for score in scores.values() if score is not None]
    usual = median(known) if known else 1.0
    filled = {name: usual if score is None else score for name, score in scores.items()}
    total = sum(filled.values())
    return {name: score / total if total else 1 / len(filled) for name, score in filled.items()}


def within_outlets(examples: Sequence[Example], min_percentile: float) -> list[Example]:
    """Engagement as a multiple of its outlet's mean. Rows below the percentile become unwanted."""
    amounts = defaultdict(list)
    for example in examples:
        if example.engagement is not None:
            amounts[example.outlet].append(example.engagement)
    ordered = {outlet: (sorted(values), fmean(values)) for outlet, values in amounts.items()}

    def judged(example: Example) -> Example:
        if example.engagement is None:
            return example
        values, mean = ordered[example.outlet]
        low = 100 * bisect_right(values, example.engagement) <= min_percentile * len(values)
        unwanted = f"headlines in the lowest {min_percentile:g}% of engagement" if low else None
        relative = example.engagement / mean if mean else 1.0
        return replace(example, engagement=relative, unwanted=example.unwanted or unwanted)

    return list(map(judged, examples))
