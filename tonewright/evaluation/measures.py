"""Each metric as per-item sufficient statistics, so that the bootstrap can resample them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sacrebleu import BLEU

from modeling_styled2t.guard_checks import added_numbers

from .metric_modules import load_metric
from .system_outputs import Item

_BETA = 1.2
# Penn Treebank tokenisation, without the punctuation that the E2E scorer drops.
_TREEBANK = re.compile(
    r"\w+(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|\w+(?:(?:[-/]|(?<=\d)[.,](?=\d))\w+)*|[£$%&]"
)


@dataclass(frozen=True)
class Measure:
    """`total` turns the sum of any rows of `statistics` [items, N] into a score from 0 to 100."""

    statistics: np.ndarray
    total: Callable[[np.ndarray], float]

    @classmethod
    def mean_of(cls, shares: Sequence[float]) -> "Measure":
        return cls(np.array([[share, 1] for share in shares]), lambda s: 100 * s[0] / s[1])

    @property
    def score(self) -> float:
        return float(self.total(self.statistics.sum(0)))


def bleu(items: Sequence[Item], lowercase: bool) -> tuple[Measure, str]:
    """Corpus BLEU-4, and its settings."""
    chinese = any(re.search("[\u3400-\u9fff]", text) for i in items for text in i.references)
    scorer = BLEU(lowercase, tokenize="zh" if chinese else "13a", effective_order=True)
    scores = [scorer.sentence_score(item.text, item.references) for item in items]

    def total(sums: np.ndarray) -> float:
        values = list(map(int, sums))
        return BLEU.compute_bleu(
            values[:4], values[4:8], values[8], values[9], "exp", None, True
        ).score

    rows = np.array([[*s.counts, *s.totals, s.sys_len, s.ref_len] for s in scores])
    return Measure(
        rows, total
    ), f"case:{'lc' if lowercase else 'mixed'}|tok:{scorer.tokenizer_signature}"


def _longest_common(first: Sequence[str], second: Sequence[str]) -> int:
    above = [0] * (len(second) + 1)
    for word in first:
        row = [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if word == other else max(above[at + 1], row[at]))
        above = row
    return above[-1]


def e2e_rouge(text: str, references: Sequence[str]) -> float:
    """ROUGE-L with β = 1.2, from the best precision and the best recall over the references."""
    own, *others = (_TREEBANK.findall(each.lower()) for each in (text, *references))
    common = [_longest_common(own, other) for other in others]
    if not max(common):
        return 0.0
    precision = max(common) / len(own)
    recall = max(count / len(other) for count, other in zip(common, others, strict=True) if other)
    return (1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision)


def _of_headlines(items: Sequence[Item]) -> dict[str, Measure]:
    from modeling_dhst.measures import structures_changed, trade_off
    from modeling_dhst.text_clutter import drop_clutter

    texts, sources = (
        [drop_clutter(getattr(i, name)) for i in items] for name in ("text", "source")
    )
    kept = load_metric("content_preservation").compute(predictions=texts, references=sources)
    moved = structures_changed(texts, sources)
    rows = np.array([[*both, 1] for both in zip(kept["per_text"], moved, strict=True)])
    return {
        "cp": Measure.mean_of(kept["per_text"]),
        "str": Measure.mean_of(moved),
        "sct": Measure(rows, lambda s: 100 * trade_off(s[0] / s[2], s[1] / s[2])),
    }


def measures(
    items: Sequence[Item], protocol: str | None, synonyms: Mapping[str, Sequence[str]] | None = None
) -> tuple[dict[str, Measure], list[str]]:
    """Every measure that the items allow, and the parts of their signature."""
    found, signature = dict[str, Measure](), [f"protocol:{protocol or 'default'}"]
    texts = [item.text for item in items]
    if all(item.references for item in items):
        found["bleu"], settings = bleu(items, lowercase=protocol == "e2e")
        if protocol == "e2e":
            rouge = [e2e_rouge(item.text, item.references) for item in items]
        else:
            references = [list(item.references) for item in items]
            rouge = load_metric("rouge_l").compute(predictions=texts, references=references)[
                "per_text"
            ]
        found["rouge_l"] = Measure.mean_of(rouge)
        signature += [f"refs:{sum(len(item.references) for item in items)}", settings]
    if any(item.pairs for item in items):
        pairs = [list(map(list, item.pairs)) for item in items]
        stated = load_metric("coverage").compute(
            predictions=texts, references=pairs, synonyms=synonyms
        )
        found["coverage"] = Measure.mean_of(stated["per_text"])
        both = zip(items, stated["per_text"], strict=True)
        found["faithful"] = Measure.mean_of(
            [s == 1 and not added_numbers(i.text, i.pairs) for i, s in both]
        )
    elif any(item.source for item in items):
        found |= _of_headlines(items)
    return found, signature
