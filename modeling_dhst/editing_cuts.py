"""Rule-based shortening: the lowest-cost sets of deletions and substitutions that fit a limit."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise

from .editing_wording import SHORTER, Edit, applied, swap_edits
from .text_lexicon import ARTICLES, FILLERS, PREPOSITIONS, TITLES, TWO_PART_VERBS
from .text_words import Word

_OPENS_A_PHRASE = (PREPOSITIONS | {"following", "while", "because", "amidst"}) - {"of", "into"}
_MARKS = frozenset({",", ";", ":", "-", "–", "—"})
_ADJECTIVE = re.compile(r"\w{3,}(?:al|ic|ive|ous|ese|ian|ish|can)")
_MOST_CUTS, _MOST_KNOWN = 4, 12


def _phrase_cuts(words: Sequence[Word]) -> Iterator[Edit]:
    """Deletions from a preposition or punctuation mark to the end of the headline.

    A deletion may also stop at the end of an inner noun phrase.
    """
    for at, word in enumerate(words[2:], 2):
        if word.joined or word.label == "PRT" or word.key not in _OPENS_A_PHRASE | _MARKS:
            continue
        if word.key not in _MARKS and _is_needed_after(words[:at], words[at:]):
            continue
        has_verb = any(other.label == "VP" for other in words[:at])
        for end, last in enumerate(words[at + 1 :], at + 1):
            cost = 0.5 + 0.4 * sum(other.is_content for other in words[at : end + 1])
            start, rest = words[at - 1].end, words[end + 1 : end + 3]
            if not rest:
                yield Edit(start, last.end, "", cost)
            elif last.label != "NP" or any(other.label == "VP" for other in words[at:end]):
                continue
            elif word.key == rest[0].key == ",":  # an apposition goes with both its commas
                yield Edit(start, rest[0].end, "", cost)
            elif word.key not in _MARKS and _may_follow_a_cut(rest, has_verb):
                yield Edit(start, last.end, "", cost + 0.5)


def _is_needed_after(before: Sequence[Word], rest: Sequence[Word]) -> bool:
    """Whether the words `before` are incomplete without `rest`.

    As in "killing | at least 12", "putting jobs | at risk" and "a man jailed | for fraud".
    """
    last, clause = before[-1], [word for word in before if word.clause == before[-1].clause]
    second_verb = any(word.label == "VP" and word.chunk != last.chunk for word in before)
    return (
        (last.label == "VP" and second_verb)
        or any(word.key in ("least", "most") for word in rest[1:2])
        or (rest[0].key == "to" and last.label != "NP")
        or any(word.key.endswith("ing") and word.is_form_of(TWO_PART_VERBS) for word in clause)
    )


def _may_follow_a_cut(rest: Sequence[Word], has_verb: bool) -> bool:
    """Whether `rest` still makes sense once the phrase before it is deleted.

    "to Sunday's match" and ", France" do not: they belong to that phrase.
    """
    if rest[0].key in _MARKS:
        return rest[0].key != "," or rest[-1].label == "VP" or rest[-1].key in ("but", "aged")
    if rest[0].label == "VP":
        return not has_verb  # the cut lies in the subject
    return rest[0].label == "SBAR" or rest[0].key in ("in", "after", "over", "amid", "as")


def _word_cuts(words: Sequence[Word], names: set[str]) -> Iterator[Edit]:
    for at, (word, after) in enumerate(pairwise(words)):
        if word.joined or after.joined:
            continue
        modifies = word.label == "NP" and word.chunk == after.chunk and after.is_content
        if word.key in ARTICLES or (word.key in ("is", "are") and after.key.endswith("ed")):
            yield Edit(word.start, after.start)
        elif word.key in FILLERS and names.isdisjoint((word.key, after.key)):
            yield Edit(word.start, after.start, "", 0.4)
        elif word.key == "aged" and after is words[-1] and at > 1:
            yield Edit(words[at - 1 - (words[at - 1].key == ",")].end, after.end, "", 0.8)
        elif word.key == "and" and at and all(other.key != "," for other in words):
            yield Edit(words[at - 1].end, word.end, ",", 0.3)
        elif re.fullmatch(r"20\d\d", word.key) and after.is_content and after.label == "NP":
            yield Edit(word.start, after.start, "", 0.6)
        elif modifies and word.key not in TITLES and _ADJECTIVE.fullmatch(word.key):
            if not names >= {word.key, after.key}:  # "Libertarian Party" is one name
                yield Edit(word.start, after.start, "", 1.0)
        elif modifies and word.key in TITLES and after.key in names:  # "President Ana Urrutia"
            phrase = [other for other in words if other.chunk == word.chunk]
            name = [other for other in phrase if other.start > word.start]
            if len(name) == 2 and name[1].key in names and not name[1].joined:
                yield Edit(after.start, name[1].start, "", 0.6)
                yield Edit(phrase[0].start, after.start, "", 0.4 * (len(phrase) - 1))


def _applied(text: str, cuts: Sequence[Edit]) -> str:
    return re.sub(r"(?i)^(?:a|an|the) (?=U[SKN]\b|EU\b)", "", applied(text, cuts))


def shortenings(
    text: str,
    words: Sequence[Word],
    names: set[str],
    room: int,
    passes: Callable[[str], bool],
) -> Iterator[str]:
    """Shortened texts of at most `room` characters, those that lose the least first.

    A cut is used only if `passes` accepts the text with that cut alone.
    """
    cuts = {*swap_edits(text, SHORTER)}
    cuts.update(_phrase_cuts(words), _word_cuts(words, names))
    known = [cut for cut in sorted(cuts) if passes(_applied(text, [cut]))][:_MOST_KNOWN]
    enough: list[tuple[Edit, ...]] = []
    for count in range(1, _MOST_CUTS + 1):
        for group in combinations(known, count):
            apart = all(one.end <= other.start for one, other in pairwise(group))
            needless = any(set(smaller) <= set(group) for smaller in enough)
            if apart and not needless and len(_applied(text, group)) <= room:
                enough.append(group)
    for group in sorted(enough, key=lambda group: sum(cut.cost for cut in group)):
        yield _applied(text, group)
