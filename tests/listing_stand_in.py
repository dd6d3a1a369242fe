"""A copy pipeline without a model: one sentence with a phrase, and the other facts as details."""

from modeling_styled2t.listing_details import details_of, listing_text
from modeling_styled2t.phrasebook import read_rows

PHRASES = ["slow breakfasts", "tea at the desk"]


class Pipeline:
    def __init__(self):
        self.described = []

    def __call__(self, products, style=None, seed=0, phrasebook=None, **_):
        banned = [row.phrase for row in read_rows(phrasebook)] if phrasebook else []
        phrases = [phrase for phrase in PHRASES if phrase not in banned]
        phrase = phrases[seed % len(phrases)] if phrases and phrasebook is not False else None
        return [self._result(pairs, style or "plain", phrase) for pairs in products]

    def _result(self, pairs, style, phrase):
        paragraph, added = "", []
        if pairs:
            title = pairs[0][1]
            self.described.append(title)
            added = [{"for": "mug", "phrase": phrase, "source": "built-in"}] * bool(phrase)
            paragraph = (
                f"The {title} is made for {phrase or 'use'}{'!' if style == 'loud' else '.'}"
            )
        details = list(map(list, details_of(pairs[1:])))
        return {
            "pairs": list(map(list, pairs)),
            "plan": [0][: len(pairs)],
            "style": style,
            "text": listing_text(paragraph, details),
            "paragraph": paragraph,
            "details": details,
            "added": added,
            "coverage": float(bool(pairs)),
            "warnings": [],
        }


def install(monkeypatch):
    """Makes the jobs use a new stand-in, which is returned."""
    pipeline = Pipeline()
    monkeypatch.setattr("tonewright.jobs.runner.open_pipeline", lambda *_: pipeline)
    monkeypatch.setattr("tonewright.jobs.runner.model_digest", str)
    return pipeline
