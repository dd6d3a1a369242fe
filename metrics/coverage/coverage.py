"""Coverage: the share of a product's pairs that its text states."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import datasets
import evaluate

from modeling_styled2t.text_mentions import mentions, occurrences
from modeling_styled2t.text_pairs import Pair, as_pairs, attribute_name, flag_value

_USAGE = """
Args:
    predictions: Texts.
    references: For each text, its `[attribute, value]` pairs.
    synonyms: Maps a value, or "attribute: value", to other wordings that state it too.
Returns:
    coverage: The mean share of pairs stated, 0 to 1.
    complete: The share of texts that state all their pairs.
    yes_no: The share of yes/no pairs stated the right way round; None if there are none.
    per_text: Each text's coverage.
"""


def _key(*parts: str) -> tuple[str, ...]:
    return tuple(map(attribute_name, parts))


def _wordings(pair: Pair, table: Mapping[tuple[str, ...], Sequence[str]]) -> list[str]:
    return [*table.get(_key(*pair), ()), *table.get(_key(pair[1]), ())]


class Coverage(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        pairs = datasets.List(datasets.List(text))
        return evaluate.MetricInfo(
            description=__doc__,
            citation="",
            inputs_description=_USAGE,
            features=datasets.Features(predictions=text, references=pairs),
        )

    def _compute(
        self,
        predictions: list[str],
        references: list[Any],
        synonyms: Mapping[str, Sequence[str]] | None = None,
    ) -> dict[str, Any]:
        table = {_key(*key.split(": ", 1)): others for key, others in (synonyms or {}).items()}
        shares, flags = [], []
        for text, pairs in zip(predictions, map(as_pairs, references), strict=True):
            stated = [
                span is not None
                or any(occurrences(text, other) for other in _wordings(pair, table))
                for pair, span in zip(pairs, mentions(text, pairs), strict=True)
            ]
            shares.append(fmean(stated) if stated else 1.0)
            both = zip(pairs, stated, strict=True)
            flags += [found for (_, value), found in both if flag_value(value) is not None]
        return {
            "coverage": fmean(shares),
            "complete": fmean(share == 1 for share in shares),
            "yes_no": fmean(flags) if flags else None,
            "per_text": shares,
        }
