"""Fits the headline ranker to labels of a model's own candidates.

    python -m tonewright.training.dhst_ranker sample stories.jsonl --model M -o labels.jsonl
    python -m tonewright.training.dhst_ranker fit labels.jsonl --model M

A line of `stories.jsonl` has `headline`, and perhaps `summary`, `max_chars` or `structure`.
`sample` adds the candidates that passed the guard. Give each a `rating`: 0 false, 1 true but not
usable, 2 usable, 3 better than the source. `fit` then writes the weights into M's config.json.
"""

import argparse
import json
import math
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from modeling_dhst.ranking_choice import all_features

from ..checkpoints.folders import find_folder
from ..checkpoints.models import open_processor
from ..loading import load

Rated = list[tuple[dict[str, float], float]]  # one story's candidates: features and rating
USABLE, PREFERRED = 2, 3
_SOURCE: tuple[dict[str, float], float] = ({}, 1.5)  # it beats any rewrite that is not usable
_FOLDS = 5
# Real stories are harder than rated ones, so a rewrite that adds or drops a fact must win by more.
_MARGINS = dict.fromkeys(("detail", "on_request_detail", "shortened"), 1.0)
_STORED = ("text", "written_by", "log_probs")


def sample(stories: Sequence[dict[str, Any]], model: str) -> list[dict[str, Any]]:
    pipe, rows = load(model, "fast"), []
    for story in stories:
        options = {name: story[name] for name in ("max_chars", "structure") if name in story}
        result = pipe(story, explain=True, min_score=-math.inf, **options)
        passed = [one for one in result["candidates"] if not one["rejected"]]
        candidates = [{name: one[name] for name in _STORED} for one in passed]
        rows += [story | {"candidates": candidates}] if candidates else []
    return rows


def read_ratings(rows: Sequence[dict[str, Any]], processor: Any) -> list[Rated]:
    """Candidates that today's guard rejects are left out, as the ranker never sees them."""
    stories = []
    for row in rows:
        shorten, rated = len(row["headline"]) > row.get("max_chars", math.inf), []
        for one in row["candidates"]:
            review = processor.review(row["headline"], one["text"], row.get("summary", ""), shorten)
            if not review.faults:
                found = all_features(
                    review, one["log_probs"], one["written_by"], "structure" in row
                )
                rated.append((found, one["rating"]))
        stories += [rated] if rated else []
    return stories


def fit(stories: Sequence[Rated]) -> dict[str, float]:
    """Logistic regression on which of two candidates is rated higher. The source is one of them."""
    vectorizer = DictVectorizer(sparse=False).fit([f for story in stories for f, _ in story])
    differences, weights = [], []
    for story in stories:
        features, ratings = zip(*story, _SOURCE, strict=True)
        rows = vectorizer.transform(features)
        for a, b in combinations(range(len(rows)), 2):
            if gap := ratings[a] - ratings[b]:
                differences.append((rows[a] - rows[b]) * np.sign(gap))
                weights.append(abs(gap) / 2)
    inputs, wins = np.array(differences), np.repeat([1, 0], len(differences))
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    model.fit(np.concatenate([inputs, -inputs]), wins, sample_weight=weights * 2)
    learned = zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True)
    return {name: round(weight - _MARGINS.get(name, 0), 2) for name, weight in learned}


def cross_validated(stories: Sequence[Rated], floor: float) -> dict[str, float]:
    """How many stories get a rewrite, and the shares of those that are usable and preferred."""
    chosen = []
    for fold in range(_FOLDS):
        weights = fit([story for at, story in enumerate(stories) if at % _FOLDS != fold])
        for story in stories[fold::_FOLDS]:
            scores = [sum(weights.get(name, 0) * x for name, x in f.items()) for f, _ in story]
            if max(scores) >= floor:
                chosen.append(story[int(np.argmax(scores))][1])
    ratings = np.array(chosen)
    shares = {"true": ratings > 0, "usable": ratings >= USABLE, "preferred": ratings >= PREFERRED}
    found = {name: round(float(values.mean()), 3) for name, values in shares.items()}
    return {"stories": len(stories), "rewritten": len(chosen), **found}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sample", "fit"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", required=True, help="a model's folder")
    parser.add_argument("-o", "--output", type=Path, default=Path("labels.jsonl"))
    args = parser.parse_args(argv)
    rows = [json.loads(line) for line in args.file.read_text("utf-8").splitlines()]
    if args.step == "sample":
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in sample(rows, args.model))
        args.output.write_text("".join(lines), "utf-8")
        return
    config, processor = open_processor(args.model, "dhst")
    stories, path = read_ratings(rows, processor), find_folder(args.model) / "config.json"
    stored = json.loads(path.read_text("utf-8")) | {"ranking_weights": fit(stories)}
    path.write_text(json.dumps(stored, indent=2, sort_keys=True) + "\n", "utf-8")
    print(cross_validated(stories, config.min_score or 0))


if __name__ == "__main__":
    main()
