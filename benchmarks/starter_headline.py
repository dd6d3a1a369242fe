"""Measure a D-HST model on a file of plain headlines.

    python -m benchmarks.starter_headline FILE -o benchmarks/results/headline-en.json

Rewrites are scored against their sources with the clutter dropped. Each stage's texts are kept
under --texts, and a stage that has them is not run again.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import tonewright
from benchmarks.reporting import report, write_lines
from datasets_scripts.headlines.style_corpus import CORPUS, read_examples
from modeling_dhst.text_clutter import drop_clutter
from tonewright_io.headlines import read_headlines

JUDGE = "facebook/bart-large-mnli"
LENIENT = -1.5
Rows = list[dict[str, Any]]


def kept(path: Path, make: Callable[[], Rows]) -> Rows:
    if not path.exists():
        write_lines(make(), path)
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def one_word_added(source: str, text: str) -> bool:
    new = words(text)
    return any(new[:at] + new[at + 1 :] == words(source) for at in range(len(new)))


def facts_kept(source: str, text: str) -> bool:
    """A plain check that shares no code with the guard.

    Names are the capitalised words of a sentence-case source, and words with inner capitals.
    """
    numbers, negation = r"\d+(?:[.,]\d+)*", r"(?i)\b(?:not|no|never|without|cannot)\b|n['’]t\b"
    spelt = re.findall(r"\w+", source)
    sentence_case = sum(word.islower() and len(word) > 3 for word in spelt) >= 2
    names = [word for word in spelt[1:] if word[0].isupper() and sentence_case and len(word) > 3]
    names += [word for word in spelt if word[1:] != word[1:].lower()]
    return (
        sorted(re.findall(numbers, source)) == sorted(re.findall(numbers, text))
        and len(re.findall(negation, source)) == len(re.findall(negation, text))
        and {name.lower() for name in names} <= set(words(text))
    )


@torch.no_grad()
def entailment(pairs: list[tuple[str, str]]) -> Rows:
    """The judge's likeliest label for each rewrite as it stands, questions included."""
    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    judge, rows = AutoModelForSequenceClassification.from_pretrained(JUDGE), []
    for start in range(0, len(pairs), 16):
        sources, texts = map(list, zip(*pairs[start : start + 16], strict=True))
        logits = judge(**tokenizer(sources, texts, padding=True, return_tensors="pt")).logits
        labels = [judge.config.id2label[id_] for id_ in logits.argmax(-1).tolist()]
        rows += [{"text": text, "label": label} for text, label in zip(texts, labels, strict=True)]
    return rows


def taken_for_granted(text: str) -> str:
    """ "Why X Is Buying Y" asks about just "X Is Buying Y". Any other form is judged whole."""
    return text if "?" in text else re.sub(r"^(?:Why|How) (?!Much|Many|Long|Far|to )", "", text)


def trade_off(pairs: list[tuple[str, str]]) -> dict[str, float]:
    sources, texts = map(list, zip(*pairs, strict=True))
    metric = tonewright.load_metric("style_content_tradeoff")
    return metric.compute(predictions=texts, references=sources)


def lenient(row: dict[str, Any]) -> str:
    """The text that a lower `min_score` gives. Only those that passed the guard have a score."""
    scored = [c for c in row["candidates"] if c["score"] is not None and c["score"] >= LENIENT]
    return max(scored, key=lambda c: c["score"])["text"] if scored else drop_clutter(row["text"])


def on_request(pipe: Any, sources: list[str], count: int) -> Rows:
    """Each of the ten commonest structures, asked of its own random headlines."""
    whole = [row["structure"] for row in pipe.structures() if "..." not in row["structure"]]
    rng = random.Random(0)
    return [
        {"asked": name, **result}
        for name in whole[:10]
        for result in pipe(rng.sample(sources, min(count, len(sources))), structure=name)
    ]


def measure(pipe: Any, sources: list[str], folder: Path, judged: int, asked: int) -> dict[str, Any]:
    rows = kept(folder / "headlines.jsonl", lambda: pipe(sources, explain=True))
    pairs = [(drop_clutter(row["source"]), drop_clutter(row["text"])) for row in rows]
    rewritten = [pair for pair, row in zip(pairs, rows, strict=True) if row["changed"]]
    opener, uses = Counter(words(text)[0] for _, text in rewritten).most_common(1)[0]
    sample = random.Random(0).sample(rewritten, min(judged, len(rewritten)))
    labels = kept(folder / "entailment.jsonl", lambda: entailment(sample))
    asking = [(source, taken_for_granted(text)) for source, text in sample]
    changed = [pair for pair in asking if pair not in sample]
    granted = kept(folder / "granted.jsonl", lambda: entailment(changed))
    verdicts = {row["text"]: row["label"] for row in [*labels, *granted]}
    requests = kept(folder / "requests.jsonl", lambda: on_request(pipe, sources, asked))
    answered = [row for row in requests if row["changed"]]
    corpus = [e for e in read_examples(CORPUS / "headline_rewrites.jsonl") if e.split == "test"]
    return {
        "headlines": len(rows),
        "rewritten": len(rewritten) / len(rows),
        **trade_off(pairs),
        f"with_min_score_{LENIENT}": trade_off(
            [(s, lenient(r)) for (s, _), r in zip(pairs, rows, strict=True)]
        ),
        "corpus_own_rewrites": trade_off([(str(e.plain), e.text) for e in corpus]),
        "commonest_opener": {opener: uses / len(rewritten)},
        "one_word_added": fmean(one_word_added(*pair) for pair in rewritten),
        "numbers_names_negation_kept": fmean(facts_kept(*pair) for pair in rewritten),
        "judged": len(labels),
        "entailed": fmean(row["label"] == "entailment" for row in labels),
        "entailed_or_asking": fmean(verdicts[text] == "entailment" for _, text in asking),
        "requests": len(requests),
        "requests_answered": len(answered) / len(requests),
        "answered_in_the_structure": fmean([r["structure"] == r["asked"] for r in answered] or [0]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="plain headlines")
    parser.add_argument("--model", default="headline-en")
    parser.add_argument("--judged", type=int, default=200, help="rewrites that the judge reads")
    parser.add_argument("--asked", type=int, default=10, help="requests for each structure")
    parser.add_argument("--texts", type=Path, default=Path("runs/headlines"))
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    args.texts.mkdir(parents=True, exist_ok=True)
    sources = [headline.text for headline in read_headlines(args.file)]
    result = measure(tonewright.load(args.model), sources, args.texts, args.judged, args.asked)
    report(result, args.output)


if __name__ == "__main__":
    main()
