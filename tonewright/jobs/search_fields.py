"""The SEO title, the meta description and the short description.

They are put together from whole pieces that are already known to be true: the title, plain facts,
and sentences of the checked paragraph. A piece that does not fit is left out, and never cut.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from modeling_styled2t.listing_details import details_of, running_text
from modeling_styled2t.listing_facts import is_qualified, standard_facts
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import Pair, flag_of, is_kind, is_maker, is_title, title_of
from modeling_styled2t.text_sentences import closed, sentences
from tonewright_io.fields import Field

from .keywords import is_true_of
from .outcomes import Record

LONGEST = {Field.SEO_TITLE: 60, Field.SEO_DESCRIPTION: 155, Field.SHORT_DESCRIPTION: 250}
# Standard attributes whose values are understood without their labels, the most telling first.
_UNLABELLED = ("material", "colour", "capacity", "contents", "power", "pattern", "scent", "flavour")
_GOES_STALE = re.compile(r"(?i)price|cost|rrp|sale|save|stock|qty|quantity|deposit")
_TITLE_BREAK = re.compile(r" [-–—|] |[,|;:] | [(\[]| (?i:with|for) ")


@dataclass(frozen=True)
class _Pieces:
    names: list[str]  # the whole title, then ever shorter beginnings that can stand for it
    brand: str
    values: list[str]  # for a title: "Stoneware", "350 ml"
    lines: list[str]  # for a description: "Material: Stoneware."
    prose: list[str]  # the paragraph's sentences
    keyword: str
    distinctions: list[Pair]  # short facts that can tell the product from its namesakes


def _names(title: str) -> list[str]:
    """A title is not shortened where the rest limits it, as in "Phone X - Box Only"."""
    heads = (
        title[: found.start()].strip()
        for found in _TITLE_BREAK.finditer(title)
        if len(title[: found.start()].split()) >= (4 if found[0][0] == "," else 2)
        if not is_qualified(re.sub(r"(?i)\b(?:free|compatible|up)\b", "", title[found.start() :]))
    )
    return [title, *reversed([head for head in heads if head.count("(") == head.count(")")])]


def _pieces(result: Record, keywords: Sequence[str], ban: Sequence[str]) -> _Pieces:
    def is_allowed(text: str) -> bool:
        return not any(occurrences(text, phrase) for phrase in ban)

    pairs = [(name, value) for name, value in result["pairs"]]
    facts = standard_facts(pairs)
    values: dict[str, list[str]] = {}
    for fact in facts:
        values.setdefault(fact.pair[0], []).append(fact.pair[1])
    single = {name: v[0] for name, v in values.items() if len(v) == 1 and is_allowed(v[0])}
    title = title_of(pairs)
    kinds = [value for name, value in pairs if is_kind(name) and not is_qualified(value)]
    names = _names(title) if title else []
    names += kinds if len(kinds) == 1 and not is_qualified(title) else []
    plain = [pairs[fact.index] for fact in facts if fact.pair[0] != "brand"]
    lines = [running_text("", [detail]) for detail in details_of(plain)]
    labels = tuple(f"{label}: " for label, _ in details_of(pairs) if label)
    prose = []
    for sentence in map(str.strip, sentences(result["paragraph"], pairs)):
        if sentence.startswith(labels):  # running text goes on with its details, prices too
            break
        prose.append(sentence)
    own = [p for p in pairs if not (is_title(p[0]) or is_maker(p[0]) or _GOES_STALE.search(p[0]))]
    distinctions = details_of([pair for pair in own if flag_of(pair) is None])
    return _Pieces(
        list(filter(is_allowed, names)),
        single.get("brand", ""),
        [single[name] for name in _UNLABELLED if name in single],
        list(filter(is_allowed, lines)),
        list(filter(None, prose)),
        next((word for word in keywords if is_true_of(word, pairs) and is_allowed(word)), ""),
        [detail for detail in distinctions if is_allowed(" ".join(detail))],
    )


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text[:2].islower() else text


def _seo_titles(pieces: _Pieces, limit: int) -> Iterator[str]:
    """ "Tarn Mug – Stoneware, 350 ml | Hollin & Vane", with as much as fits."""

    def title(name: str, extras: Sequence[str], brand: str = "") -> str:
        listed = ", ".join(map(_capitalised, extras))
        return name + f" – {listed}" * bool(listed) + f" | {brand}" * bool(brand)

    keyword = pieces.keyword.title() if re.fullmatch("[a-z ]+", pieces.keyword) else pieces.keyword
    facts = [
        v if v in pieces.values else f"{label} {v}".strip() for label, v in pieces.distinctions
    ]
    for required in [[], *([fact] for fact in facts)]:
        for name in pieces.names:
            extras, brand = list(required), ""
            for extra in filter(None, [keyword, pieces.brand, *pieces.values]):
                if occurrences(title(name, extras, brand), extra) or len(extras) > 2:
                    continue
                longer = (extras, extra) if extra == pieces.brand else ([*extras, extra], brand)
                if len(title(name, *longer)) <= limit:
                    extras, brand = longer
            if len(text := title(name, extras, brand)) <= limit:
                yield text
                break


def _descriptions(pieces: _Pieces, limit: int, fill: bool) -> Iterator[str]:
    """The paragraph's first sentences, or else the name. With `fill`, facts take the room left."""
    openings = [" ".join(pieces.prose[:count]) for count in range(len(pieces.prose), 0, -1)]
    for name in pieces.names:
        with_brand = pieces.brand and not occurrences(name, pieces.brand)
        openings += [closed(f"{name} from {pieces.brand}")] * bool(with_brand) + [closed(name)]
    for required in [[], *([running_text("", [detail])] for detail in pieces.distinctions)]:
        for opening in openings:
            text = " ".join([opening, *required])
            if fill and pieces.keyword and not occurrences(text, pieces.keyword):
                led = f"{_capitalised(pieces.keyword)}. {text}"
                text = led if len(led) <= limit else text
            is_prose = bool(pieces.prose) and opening.startswith(pieces.prose[0])
            for line in pieces.lines if fill or not is_prose else ():
                value = line.rpartition(": ")[2].rstrip(".")
                is_stated = all(occurrences(text, part) for part in value.split(", "))
                if not is_stated and len(text) + 1 + len(line) <= limit:
                    text += f" {line}"
            if len(text) <= limit:
                yield text
                break


def _candidates(field: Field, pieces: _Pieces) -> Iterator[str]:
    limit = LONGEST[field]
    if field is Field.SEO_TITLE:
        return _seo_titles(pieces, limit)
    return _descriptions(pieces, limit, fill=field is Field.SEO_DESCRIPTION)


class SearchFields:
    """Writes the fields of one catalogue, in which no two products get the same text."""

    def __init__(self, ban: Iterable[str] = ()) -> None:
        self._ban = list(ban)
        self._taken: dict[tuple[Field, str], Sequence[Pair]] = {}  # each text's product's facts

    def reserve(self, field: Field, text: str, pairs: Sequence[Pair] = ()) -> None:
        self._taken[field, text.casefold()] = pairs

    def release(self, field: Field, text: str) -> None:
        self._taken.pop((field, text.casefold()), None)

    def write(self, field: Field, result: Record, keywords: Sequence[str] = ()) -> str:
        """A LookupError says why the product cannot have this field."""
        pieces = _pieces(result, keywords, self._ban)
        if not (best := next(_candidates(field, pieces), "")):
            raise LookupError(f"no whole name of the product fits in {LONGEST[field]} characters")
        namesake = details_of(self._taken.get((field, best.casefold()), ()))
        own_first = sorted(pieces.distinctions, key=lambda detail: detail in namesake)
        for text in _candidates(field, replace(pieces, distinctions=own_first)):
            if (field, text.casefold()) not in self._taken:
                self.reserve(field, text, [(name, value) for name, value in result["pairs"]])
                return text
        raise LookupError("it would repeat another product's, and no fact tells the two apart")
