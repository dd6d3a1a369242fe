"""Details that the summary hangs on the headline's own event: causes, results and figures."""

from collections.abc import Iterator
from dataclasses import replace

from .summary_events import Event, Words, among, telling
from .summary_phrases import (
    ANY,
    CLAUSE,
    Tie,
    chunk_start,
    ends,
    has_figure,
    is_score,
    qualified,
    reads,
    without_days,
)
from .text_lexicon import CAUSES, NEGATIONS, PREPOSITIONS, SAYING, word_set
from .text_stems import is_past

_TIMES = ("after", "following", "amid", "as")  # these hold for anything else of the same moment
_CLAUSES = ("as", "when", "while", "because")
_CAUSES = (*CAUSES, *_CLAUSES, "thanks to", "due to", "ahead of", "in response", "on fears")
_AIMS = ("bid to", "effort to", "attempt to", "move to", "order to")
_NO_VERBS = ("including", "according", "during")
_COMPARING = ("such", "well", "much", "many", "high", "low", "early", "soon", "long", "part")
_LINKS = (PREPOSITIONS | {"above", "below", "aboard", "across", "outside"}) - CAUSES
_LINKS -= {"of", "as", "about", "over"}
# The subject of one of these is the event itself, so it suits any wording of that event.
_RESULTS = word_set(
    "killing wounding injuring leaving forcing ending prompting paving clearing averting sparking "
    "triggering trapping stranding destroying grounding helped boosted driven hurt led fueled"
)
_SPANS = word_set("hour day week month year")


def _is_purpose(sentence: Words, at: int) -> bool:
    """As in "in a last effort to" and "in order to"."""
    return reads(sentence, at, "in") and any(reads(sentence, at + i, *_AIMS) for i in (1, 2, 3))


def _is_reason(headline: Words, sentence: Words, at: int) -> bool:
    """As in "fined | for dumping dye". In "a dispute over pay", the phrase is the dispute's."""
    if any(word.key == sentence[at].key for word in headline):
        return False
    if reads(sentence, at + 1, "*ing"):
        return reads(sentence, at, "for", "with")
    noun = without_days(sentence[:at])[-1]
    is_place = reads(sentence, chunk_start(sentence, sentence.index(noun)) - 1, "in")
    is_free = noun.label != "NP" or is_place or among(noun, headline)
    return (
        is_free and reads(sentence, at, "over") and not any(w.is_amount for w in sentence[at:][:2])
    )


def _pattern_at(
    headline: Words, sentence: Words, at: int, event: Event
) -> tuple[str, range] | None:
    """The kind of phrase that begins here, if any, and how many verb groups it may have."""
    word, after_comma = sentence[at], reads(sentence, at - 1, ",")
    if reads(sentence, at, *(_CAUSES if event.is_exact else _TIMES)):
        is_clause = reads(sentence, at, *_CLAUSES) and not reads(sentence, at + 1, "of")
        compares = reads(sentence, at - 1, *_COMPARING) or reads(sentence, at + 1, *_COMPARING)
        return None if compares else ("circumstance", CLAUSE if is_clause else ANY)
    is_participle = reads(sentence, at, "*ing") and word.key not in _NO_VERBS
    is_result = word.key in _RESULTS and (is_participle or reads(sentence, at + 1, "by"))
    if is_result and reads(sentence, at - 1, ",", "and") and (event.is_exact or event.same_doer):
        return "participle", ANY
    if event.is_exact and _is_purpose(sentence, at):
        return "circumstance", CLAUSE
    if event.same_verb and event.is_nearest and _is_reason(headline, sentence, at):
        return "reason", ANY
    if not (after_comma and event.is_exact and event.same_doer and event.is_main):
        return None
    if is_participle:
        return "participle", range(1 + word.is_form_of(SAYING), 3)
    is_comment = event.same_verb and reads(sentence, at, "its", "their", "the first", "with")
    return ("comment", range(1)) if is_comment else None


def on_the_event(headline: Words, sentence: Words, at: int, event: Event) -> Iterator[Tie]:
    """A cause, a purpose or a result. It goes at the end of the headline."""
    if not (pattern := _pattern_at(headline, sentence, at, event)):
        return
    (kind, verbs), word, last = pattern, sentence[at], sentence[at - 1]
    opening = [other.key for other in sentence[at : at + 2]]
    needs_doer = any(key.endswith("ing") or key in ("it", "he", "she") for key in opening)
    if needs_doer and not event.same_doer and word.key not in (*_RESULTS, "following"):
        return
    start = qualified(sentence, chunk_start(sentence, at - 1))  # of "nine years | after"
    has_span = word.key == "after" and last.is_form_of(_SPANS) and not last.joined
    start = start if has_span and not reads(sentence, start, "this", "last", "next") else at
    link = "," if kind in ("participle", "comment") else ""
    for stop in ends(sentence, at, verbs):
        yield Tie(kind, sentence, range(start, stop), len(headline), link, event)


def _object_end(words: Words) -> int:
    """Where the object that these words open with ends."""
    inside = (word.label in ("NP", "PRT", "ADVP") or word.key == "of" for word in words)
    return next((at for at, is_inside in enumerate(inside) if not is_inside), len(words))


def on_the_verb(headline: Words, sentence: Words, at: int, event: Event) -> Iterator[Tie]:
    """A figure, a place or the like, where the summary has the same verb and the same object."""
    word, own = sentence[at], event.own_verb + 1
    is_denied = any(other.key in NEGATIONS - {"no"} for other in headline)
    if not event.same_verb or not event.is_nearest or is_denied:
        return
    ours, theirs = headline[own:], without_days(sentence[event.verb.stop : at])
    our_end = next((i for i, w in enumerate(ours) if w.key in PREPOSITIONS), len(ours))
    has_object = any(w.key not in ("up", "down", "again") for w in ours[:our_end])
    # "Retail sales rise" must not get the figure of "auto sales rose".
    doers = [w for w in telling(headline[: own - 1]) if len(w.key) > 2 and not w.is_number]
    same_doer = event.same_doer and all(among(w, sentence[:at]) for w in doers[-2:])
    is_passive = is_past(headline[own - 1].key) and not has_object
    if is_passive and any(among(doer, theirs[: _object_end(theirs)][-1:]) for doer in doers[-1:]):
        theirs, same_doer = theirs[_object_end(theirs) :], True  # "Belden sentenced"
    their_end = _object_end(theirs)
    same_object = has_object and among(ours[our_end - 1], theirs[:their_end])
    if has_object != any(w.label == "NP" for w in theirs[:their_end]):
        return
    # Only the object, or phrases that the headline has too, may come before the detail.
    between = telling(theirs[their_end:])
    known = {other.chunk for other in between if among(other, headline)}
    adjoins = all(w.chunk in known for w in between) and all(w.key != "," for w in theirs)
    adjoins &= our_end == len(ours) or among(ours[-1], theirs[-1:])
    is_link = word.key in _LINKS and all(word.key != w.key for w in (*ours, *theirs[-1:]))
    is_link &= not reads(sentence, at - 1, ",", "next", "close")
    if any(w.is_number and not among(w, theirs) for w in ours) and any(w.is_number for w in theirs):
        return  # another count, such as one country's part of the toll
    may_count = all(not other.is_amount for other in ours)
    is_object = at == event.verb.stop and word.label == "NP" and not has_object and not is_passive
    for stop in (
        ends(sentence, at, range(word.label == "VP", 2)) if same_doer or same_object else ()
    ):
        tie = Tie("figure", sentence, range(at, stop), own + our_end, "", event)
        is_figure = may_count and has_figure(tie.phrase[:6])
        if is_score(sentence, at):
            fits = stop == at + 2 or (our_end == len(ours) and reads(sentence, at + 2, "to", "in"))
            yield from [tie] * (fits and has_object and may_count and not between)
        elif not telling(theirs) and may_count and any(w.is_amount for w in tie.phrase[:4]):
            is_bare = is_figure and word.is_amount and qualified(sentence, at) == at
            follows_verb = sentence[at - 1].label != "PP" and not has_object
            yield from [tie] * (is_link or is_object or (is_bare and follows_verb))
        elif is_object and headline[own - 1].matches(sentence[at - 1]) and not our_end:
            yield replace(tie, kind="object")
        elif is_link and adjoins and (same_object or not has_object or word.key != "by"):
            yield replace(tie, kind="figure" if is_figure else "setting", place=len(headline))
        elif is_link and same_doer and not theirs and not our_end and word.key != "by":
            yield replace(tie, kind="setting")  # "dies | in his sleep | at 90"
        elif is_figure and has_object and reads(sentence, at, "for $", "in a deal"):
            yield replace(tie, place=len(headline))
