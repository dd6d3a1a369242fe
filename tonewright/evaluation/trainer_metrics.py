"""Each paper's measures, in the shape of Trainer's `compute_metrics`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, cycle
from statistics import fmean
from typing import Any

from modeling_dhst.bertscore import DEFAULT_ENCODER

from .metric_modules import load_metric


def kendall_tau(order: Sequence[int], other: Sequence[int]) -> float | None:
    """Agreement of two orders on the items that both hold, -1 to 1; None for fewer than two."""
    rank = {item: place for place, item in enumerate(other)}
    shared = [rank[item] for item in order if item in rank]
    signs = [1 if earlier < later else -1 for earlier, later in combinations(shared, 2)]
    return fmean(signs) if signs else None


def mean_tau(orders: Iterable[Sequence[int]], others: Iterable[Sequence[int]]) -> float:
    taus = [tau for tau in map(kendall_tau, orders, others) if tau is not None]
    return fmean(taus) if taus else 1.0


def _with_rows(
    prediction: Any,
    processor: Any,
    rows: Sequence[Mapping[str, Any]],
    gold_ids: Callable[[Mapping[str, Any]], list[int]],
) -> tuple[list[str], list[Mapping[str, Any]]]:
    """The generated texts, and the row of each one's gold text. Rows that share one take turns."""
    if prediction.predictions.ndim != 2:
        raise ValueError("These metrics read texts. Use Seq2SeqTrainer with predict_with_generate.")
    texts, golds = (
        processor.batch_decode(ids, skip_special_tokens=True)
        for ids in (prediction.predictions, prediction.label_ids)
    )
    by_gold = defaultdict(list)
    for row in rows:
        by_gold[processor.decode(gold_ids(row), skip_special_tokens=True)].append(row)
    if unknown := [gold for gold in golds if gold not in by_gold]:
        raise ValueError(
            f"The metrics have no row with the target {unknown[0]!r:.60}. Pass them the rows of "
            "every split that you evaluate or predict, as `evaluation`."
        )
    turns = {gold: cycle(own) for gold, own in by_gold.items()}
    return texts, [next(turns[gold]) for gold in golds]


class CopyMetrics:
    """Coverage, style accuracy, ROUGE-L and BLEU-4, for a trainer that predicts by generating.

    Args:
        processor: Decodes the generated ids.
        evaluation: Every row that will be evaluated, each with `data`, `style` and `target`. A
            prediction is matched to its row by its gold text.
        training: Rows with `style` and `target`, from which the style classifier learns.
    """

    def __init__(
        self,
        processor: Any,
        evaluation: Iterable[Mapping[str, Any]],
        training: Iterable[Mapping[str, Any]],
    ) -> None:
        self._processor, self._rows = processor, list(evaluation)
        texts, styles = zip(*((row["target"], row["style"]) for row in training), strict=True)
        self.style_classifier = load_metric("style_accuracy").fit(texts, styles)
        self._modules = [
            (load_metric("coverage"), "data"),
            (self.style_classifier, "style"),
            (load_metric("rouge_l"), "target"),
            (load_metric("bleu4"), "target"),
        ]

    def __call__(self, prediction: Any) -> dict[str, float]:
        def gold_ids(row: Mapping[str, Any]) -> list[int]:
            return self._processor.text_ids(row["target"])

        return self.of_texts(*_with_rows(prediction, self._processor, self._rows, gold_ids))

    def of_texts(
        self, texts: Sequence[str], rows: Sequence[Mapping[str, Any]] | None = None
    ) -> dict[str, float]:
        """`score`, which picks the best checkpoint, averages coverage, style and ROUGE-L."""
        result: dict[str, float] = {}
        for module, column in self._modules:
            wanted = [row[column] for row in rows or self._rows]
            scores = module.compute(predictions=list(texts), references=wanted)
            result |= {name: value for name, value in scores.items() if isinstance(value, float)}
        result["score"] = fmean(result[name] for name in ("coverage", "style_accuracy", "rouge_l"))
        return result


class HeadlineMetrics:
    """STR, CP and SCT against each row's `content`, for a trainer that predicts by generating.

    Args:
        processor: Decodes the generated ids.
        evaluation: Every row that will be evaluated, each with `content` and `target`.
        scorer: The encoder of CP's BERTScore.
    """

    def __init__(
        self, processor: Any, evaluation: Iterable[Mapping[str, Any]], scorer: str = DEFAULT_ENCODER
    ) -> None:
        self._processor, self._rows, self._scorer = processor, list(evaluation), scorer
        self._module = load_metric("style_content_tradeoff")

    def __call__(self, prediction: Any) -> dict[str, float]:
        def gold_ids(row: Mapping[str, Any]) -> list[int]:
            return self._processor.text_ids(row["target"], row["content"], row.get("summary") or "")

        texts, rows = _with_rows(prediction, self._processor, self._rows, gold_ids)
        # In the outputs' own case, so that CP does not count a change of case as one of content.
        sources = [self._processor.tidy(row["content"]) for row in rows]
        return self._module.compute(
            predictions=texts,
            references=sources,
            chunker=self._processor.chunker,
            model=self._scorer,
        )
