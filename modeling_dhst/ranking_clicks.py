"""A small linear ranker of headlines, trained on click data."""

import math
import re
import zlib
from collections.abc import Sequence
from itertools import pairwise
from os import PathLike

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

FORMAT_VERSION = 1
BUCKETS = 2**16
_KEY = "click_ranker_format_version"
_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")


def click_features(text: str) -> dict[int, float]:
    """Hashed unigrams and bigrams (with start and end markers), and the log length.

    A change here needs a new format version.
    """
    words = _TOKEN.findall(re.sub(r"\d+", "0", text.lower().replace("’", "'")))
    names = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    found = {zlib.crc32(name.encode()) % (BUCKETS - 1) + 1: len(names) ** -0.5 for name in names}
    return found | {0: math.log(len(text) + 1)}


class ClickRanker:
    """The difference of two scores is the log-odds that the first headline wins an A/B test."""

    def __init__(self, weights: np.ndarray) -> None:
        self._weights = weights

    def __call__(self, texts: Sequence[str]) -> list[float]:
        rows = map(click_features, texts)
        return [sum(float(self._weights[at]) * value for at, value in row.items()) for row in rows]

    def save(self, path: str | PathLike[str]) -> None:
        save_file({"weights": self._weights.astype(np.float16)}, path, {_KEY: str(FORMAT_VERSION)})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "ClickRanker":
        try:
            with safe_open(path, "np") as stored:
                version, weights = int(stored.metadata()[_KEY]), stored.get_tensor("weights")
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise ValueError(
                f"{path} is no click ranker. Make one with `tonewright train clicks`."
            ) from error
        if version > FORMAT_VERSION:
            raise ValueError(f"{path} has a newer format. Upgrade Tonewright.")
        return cls(weights)
