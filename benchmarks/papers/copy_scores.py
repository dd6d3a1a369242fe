"""What the StyleD2T experiments share: writing a test set, and the paper's four measures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tonewright
from datasets_scripts.product_copy.triplets import Triplet
from modeling_styled2t.text_pairs import attribute_name
from tonewright.evaluation.bootstrap import interval
from tonewright.evaluation.measures import Measure, measures
from tonewright.evaluation.system_outputs import Item

from .workspace import Result

NO_DROPOUT = {"dropout": 0.0, "attention_dropout": 0.0, "activation_dropout": 0.0}


def spelt(training: Sequence[Triplet], test: Sequence[Triplet]) -> Iterator[str]:
    """What a narrowed vocabulary has to hold: the training texts, and all the inputs."""
    for row in training:
        yield row.target
    for name, value in {pair for row in (*training, *test) for pair in row.data}:
        yield from (attribute_name(name), attribute_name(name).lower(), value, value.lower())


def written(pipe: Any, rows: Sequence[Triplet], **settings: Any) -> list[str]:
    """By `generate()` with no guard, as in the paper. A style is named if no reference shows it."""
    order, texts = (
        sorted(range(len(rows)), key=lambda at: len(str(rows[at].data))),
        dict[int, str](),
    )
    by_name = pipe.model.config.style_source in ("fixed", "learnable") or not rows[0].reference
    for batch in (order[start : start + 32] for start in range(0, len(order), 32)):
        inputs = pipe.processor(
            data=[rows[at].data for at in batch],
            reference=[rows[at].reference for at in batch],
            style=[rows[at].style for at in batch] if by_name else None,
        )
        ids = pipe.model.generate(**inputs.to(pipe.device), **{"max_length": 160, **settings})
        texts.update(
            zip(batch, pipe.processor.batch_decode(ids, skip_special_tokens=True), strict=True)
        )
    return [texts[at] for at in range(len(rows))]


def copy_measures(
    texts: Sequence[str],
    rows: Sequence[Triplet],
    training: Sequence[Triplet],
    synonyms: Mapping[str, Sequence[str]] | None = None,
    protocol: str | None = None,
) -> dict[str, Measure]:
    """The style classifier learns from `training`. `both` is faithful and in the style."""
    items = [
        Item(text, row.data, references=[row.target]) for text, row in zip(texts, rows, strict=True)
    ]
    found = measures(items, protocol, synonyms)[0]
    judge = tonewright.load_metric("style_accuracy")
    judge.fit([row.target for row in training], [row.style for row in training])
    styled = [name == row.style for name, row in zip(judge.predict(texts), rows, strict=True)]
    found["style_accuracy"] = Measure.mean_of(styled)
    found["both"] = Measure.mean_of(found["faithful"].statistics[:, 0] * styled)
    return found


def summary(found: Mapping[str, Measure], paired: Sequence[str] = ()) -> Result:
    """Scores and 95% intervals. For the `paired` measures, each item's too, in percent."""
    result: Result = {
        "items": len(next(iter(found.values())).statistics),
        "scores": {name: round(measure.score, 2) for name, measure in found.items()},
        "intervals": {name: interval(measure) for name, measure in found.items()},
    }
    each = {
        name: " ".join(f"{100 * s:.0f}" for s in found[name].statistics[:, 0]) for name in paired
    }
    return result | ({"per_item": each} if each else {})
