"""The guard's entry point: every fault of one rewrite, and its features for the ranker.

A rewrite may differ from its source in three ways: swaps from a table, one phrase of the summary,
or phrases left out to shorten it. Each is checked and then undone, and what remains must keep
every content word of the source and add none.
"""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .guard_attribution import speaker_faults, trailing_credit
from .guard_detail import Detail, find_details, is_in_place
from .guard_facts import fact_faults, instruction_faults, quotation_faults
from .guard_faults import Fault, Kind
from .guard_grammar import grammar_faults
from .guard_shortening import dropped_phrases, shortening_faults, without_dropped
from .guard_swaps import with_swaps
from .ranking_features import features
from .structures import Tagger
from .summary_ties import find_ties
from .text_lexicon import ARTICLES, BE, GRAVE, PLAYFUL, REASONS, WAYS
from .text_stems import bases
from .text_words import Alignment, Word, read_words

_DANGLING = ARTICLES | {"and", "as", "of", "its", "their", "that", "with", ":", ",", "-"}
_LONGEST = 100  # characters, for a headline that a detail has lengthened
_SUBORDINATORS = frozenset({"as", "after", "before", "when", "while", "because"})


@dataclass(frozen=True)
class Rules:
    """The guard's model-specific settings. `DHSTProcessor` describes the first two."""

    frame_words: Collection[str] = ()
    why_needs_reason: bool = False
    tagger: Tagger | None = None
    vocabulary: Container[str] = ()  # lower-case words that are known to be spelt rightly


@dataclass(frozen=True)
class Review:
    faults: list[Fault]
    features: dict[str, float]
    dropped: list[str]  # the phrases that a shortened headline left out


def _is_trivial(both: Alignment) -> Iterator[Fault]:
    old, new = (
        [word.text.lower() for word in words if word.key[0].isalnum()]
        for words in (both.old, both.new)
    )
    differ = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
    loses_an_s = len(old) == len(new) and [a.removesuffix("s") == b for a, b in differ] == [True]
    if new == old or loses_an_s:
        yield Fault(Kind.UNCHANGED)
    elif {"say", "says", "finds"} & {*new} - {*old} and trailing_credit(both.old):
        return  # "…, sources say" spells out a wire's "-sources"
    elif any(new[:at] + new[at + 1 :] == old for at in range(len(new))):
        yield Fault(Kind.ONE_WORD)
    elif any(new[at : at + len(old)] == old for at in range(len(new))):
        yield Fault(Kind.FRAME)


def _form_faults(both: Alignment) -> Iterator[Fault]:
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    if new[-1] in _DANGLING:
        yield Fault(Kind.UNFINISHED)
    if new[0] != old[0] and new[0] in ("and", "but", "or", "his", "her", "its", "their"):
        yield Fault(Kind.MID_SENTENCE)
    if _runs_clauses_together(both) or _splits_a_place(both):
        yield Fault(Kind.RUN_ON)
    if _lacks_main_clause(both):
        yield Fault(Kind.NO_MAIN_CLAUSE)
    if any(word.is_form_of(GRAVE) for word in both.old) and (set(new) - set(old)) & PLAYFUL:
        yield Fault(Kind.PLAYFUL)


def _runs_clauses_together(both: Alignment) -> bool:
    """As in "Saddam Meets Lawyer and Aides Due in Court", and "Rates Will Fall Minister Says"."""
    old, new = both.old, both.new
    if new[-1].key in ("say", "says") and new[-1].clause == 0 and old[-1].key != new[-1].key:
        return True
    for at, word in enumerate(old[1:-1], 1):
        joins_nouns = old[at - 1].label == old[at + 1].label == "NP"
        if word.key in (",", ";") and joins_nouns and at + 1 in both.places:
            before, after = (any(w.label == "VP" for w in side) for side in (old[:at], old[at:]))
            is_clause = word.key == ";" or (before and (after or len(old) - at > 4))
            if new[both.places[at + 1] - 1].key == "and" and is_clause:
                return True
    return False


def _splits_a_place(both: Alignment) -> bool:
    """Two names are surely a pair only as a verb's subject. "Lyon, France" is one place."""
    old = both.old
    for at, word in enumerate(old[1:-1], 1):
        between_names = (
            word.key == "," and old[at - 1].text.istitle() and old[at + 1].text.istitle()
        )
        if between_names and at + 1 in both.places:
            rest = [w for w in old[at + 2 :] if w.label != "NP" or not w.text[0].isupper()]
            # The chunker may take a noun for the verb, which then follows: "blast injures".
            has_verb = (
                rest and rest[0].label == "VP" and not any(w.key[-1] == "s" for w in rest[:2])
            )
            is_subject = has_verb and all(w.label == "NP" for w in old[:at])
            if both.new[both.places[at + 1] - 1].key == "and" and not is_subject:
                return True
    return False


def _lacks_main_clause(both: Alignment) -> bool:
    """As in "When Fen Raises the Price" and "Why Fen to Buy a Mill"."""
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    if new[0] == old[0]:
        return False
    if new[0] in _SUBORDINATORS:
        return all(word.clause == 0 for word in both.new) and "?" not in new
    verb = next((at for at, word in enumerate(both.old) if word.label == "VP"), 0)
    if new[0] not in ("why", "how") or not verb or old[verb] != "to":
        return False
    return (old[verb - 1], "to") in pairwise(new) and {"will", *BE}.isdisjoint(new)


def _empty_promises(both: Alignment, summary: Sequence[Word]) -> Iterator[Fault]:
    """An added "Why" needs a reason in the headline or its summary, and "How" needs a method."""
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    story = [*old, *(word.key for word in summary)]
    told = {*story, *("using" for a, b in pairwise(story) if a == "by" and b.endswith("ing"))}
    for word, signs in (("why", REASONS), ("how", WAYS)):
        instructs = ("how", "to") in pairwise(new)  # `instruction_faults` judges that
        if word in new and word not in old and told.isdisjoint(signs) and not instructs:
            yield Fault(Kind.PROMISE, word)


def _split_detail(
    old: Sequence[Word], rewrite: str, summary: Sequence[Word], tagger: Tagger | None
) -> tuple[Alignment, Detail | None]:
    """The longest detail that stands in its place, and the alignment of what is left."""
    new = read_words(rewrite, tagger)
    details = find_details(find_ties(old, summary), rewrite, new)
    for detail in sorted(details, key=lambda detail: (-len(detail.tie.span), -len(detail.rest))):
        rest = read_words(detail.rest, tagger)
        both = with_swaps(Alignment.of(old, rest))
        said = {word.key for word in rest if word.is_content}  # "3Q" may now be spelt out
        is_doubled = detail.tie.precedes_noun and detail.tie.phrase[-1].key in said
        if rest and not is_doubled and is_in_place(detail, old, both):
            return both, detail
    return with_swaps(Alignment.of(old, new)), None


def _with_untied(faults: Sequence[Fault], summary: Sequence[Word]) -> list[Fault]:
    """Make one fault of the added words that come from the summary."""
    told = {base for word in summary for base in bases(word.text.lower())}
    untied = [f for f in faults if f.kind is Kind.ADDS and told & bases(f.words.lower())]
    found = [Fault(Kind.UNTIED_DETAIL, " ".join(f.words for f in untied))] if untied else []
    return list(dict.fromkeys(found + [fault for fault in faults if fault not in untied]))


def review(
    source: str,
    rewrite: str,
    names: Collection[str] = (),
    rules: Rules = Rules(),
    summary: str = "",
    shorten: bool = False,
) -> Review:
    """`names` are the source's, in lower case. With `shorten`, phrases may be left out."""
    old, new, lede = (read_words(text, rules.tagger) for text in (source, rewrite, summary))
    if not old or not new:
        return Review([Fault(Kind.EMPTY)], {}, [])
    whole, detail = _split_detail(old, rewrite, () if shorten else lede, rules.tagger)
    both, faults, dropped = whole, [], []
    if shorten:
        both, faults = without_dropped(whole), shortening_faults(whole, names)
        dropped = dropped_phrases(source, whole)
    if not both.old or not both.new:
        return Review([Fault(Kind.EMPTY)], {}, [])
    faults += fact_faults(both, names, rules.frame_words)
    faults += [*speaker_faults(both, lede), *instruction_faults(both, lede)]
    faults += quotation_faults(source, rewrite, summary, shorten)
    if not detail and not shorten:
        faults += _is_trivial(Alignment.of(old, new))
    faults += [*_form_faults(whole), *grammar_faults(both, rules.vocabulary)]
    if detail and len(rewrite) > _LONGEST:
        faults.append(Fault(Kind.LENGTH, f"{_LONGEST} characters"))
    if rules.why_needs_reason:
        faults += _empty_promises(whole, lede)
    found = features(old, whole, both, detail, shorten)
    found["shortened_characters" if shorten else "characters"] = len(rewrite) / 50
    if detail:
        found["over_60_characters"] = max(len(rewrite) - 60, 0) / 10
        found["over_70_characters"] = max(len(rewrite) - 70, 0) / 10
        found["over_85_characters"] = float(len(rewrite) > 85)
    return Review(_with_untied(faults, lede), found, dropped)
