"""Confidence intervals, and the paired bootstrap (Koehn, 2004)."""

import numpy as np

from .measures import Measure

SAMPLES = 1000


def _redrawn(measure: Measure, seed: int) -> np.ndarray:
    """The score on each bootstrap resample. Measures with equally many items share resamples."""
    rng, count = np.random.default_rng(seed), len(measure.statistics)
    draws = (rng.integers(count, size=count) for _ in range(SAMPLES))
    return np.array([measure.total(measure.statistics[rows].sum(0)) for rows in draws])


def _middle(values: np.ndarray) -> list[float]:
    return [round(float(bound), 2) for bound in np.percentile(values, [2.5, 97.5])]


def interval(measure: Measure, seed: int = 0) -> list[float]:
    """The 95% interval."""
    return _middle(_redrawn(measure, seed))


def compare(first: Measure, second: Measure, seed: int = 0) -> dict[str, object]:
    """The score difference (first minus second), its 95% interval and its two-sided p-value."""
    difference, redrawn = first.score - second.score, _redrawn(first, seed) - _redrawn(second, seed)
    as_large = int((abs(redrawn - difference) >= abs(difference) - 1e-9).sum())
    p_value = round((as_large + 1) / (SAMPLES + 1), 4)
    return {"difference": round(difference, 2), "interval": _middle(redrawn), "p": p_value}
