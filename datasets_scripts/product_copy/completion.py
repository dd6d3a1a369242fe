"""Sentences for the columns that a shop's descriptions seldom state, such as sizes.

A model must state them all the same. If its new voice never had them in training, their mere
presence would send it back to an old voice.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from modeling_styled2t.text_mentions import mentions
from modeling_styled2t.text_pairs import attribute_name, flag_value, is_kind, is_maker, is_title

from .samples import Sample


def _listed(values: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(values[:-1]), values[-1]]))


def _fragment(attribute: str, values: Sequence[str]) -> str:
    name = attribute_name(attribute)
    bare = is_kind(attribute) or is_maker(attribute) or name in values[0].lower()
    text = _listed(values) if bare else f"{name} {_listed(values)}"
    return text if is_maker(attribute) else text[0].upper() + text[1:]


def _sentence(attribute: str, values: Sequence[str]) -> str:
    name, text = attribute_name(attribute), _listed(values)
    if is_maker(attribute):
        return f"It is by {text}"
    if is_kind(attribute):
        return f"You will find it under {text}"
    if name in ("color", "colour") or name in text.lower():
        return f"It comes in {text}"
    return f"It comes in {name} {text}" if name == "size" else f"Its {name} is {text}"


def _unstated(sample: Sample) -> dict[str, list[str]]:
    """The attributes of which the text states no value."""
    spans, found = mentions(sample.text, sample.pairs), dict[str, list[str]]()
    stated = {name for (name, _), span in zip(sample.pairs, spans, strict=True) if span}
    for name, value in sample.pairs:
        if name not in stated and not is_title(name) and flag_value(value) is None:
            found.setdefault(name, []).append(value)
    return found


def complete(samples: Sequence[Sample], in_fragments: bool) -> list[Sample]:
    """Append the seldom-stated attributes to each text, as fragments or as full sentences."""
    unstated = list(map(_unstated, samples))
    missing = Counter(name.lower() for row in unstated for name in row)
    present = Counter(name.lower() for sample in samples for name in dict(sample.pairs))
    write, result = _fragment if in_fragments else _sentence, []
    for sample, row in zip(samples, unstated, strict=True):
        seldom = [name for name in row if 3 * missing[name.lower()] > present[name.lower()]]
        added = [f"{write(name, row[name]).removesuffix('.')}." for name in seldom]
        result.append(
            replace(sample, text=" ".join([sample.text, *added])) if sample.text else sample
        )
    return result
