"""The ranker's features of a rewrite. None of them rejects it; their weights are learned."""

from .guard_detail import Detail
from .guard_shortening import dropped_places
from .summary_events import among, telling
from .text_lexicon import (
    ARTICLES,
    BE,
    FILLERS,
    GRAVE,
    MONTHS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SAYING,
    SMALL_WORDS,
    TIMES,
)
from .text_swaps import WIRE_WORDS
from .text_words import Alignment

_MONEY = frozenset({"$", "£", "€", "percent", "cent", "million", "billion"})
_REFERRING = frozenset("it he she they its his her their company country nation team firm".split())


def _wording(both: Alignment) -> dict[str, float]:
    """Wording features: the rewrite minus its detail, against the source with the same swaps."""
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    places, swapped = list(both.places.values()), {w.text.lower() for w in both.old if w.swapped}
    added = [key for key in {*new} if new.count(key) > old.count(key)]
    lost = [key for key in {*old} if old.count(key) > new.count(key)]
    credited = new[-1] != old[-1] and both.new[-1].is_form_of(SAYING)
    made_active = "by" in lost
    return {
        "reordered": places != sorted(places) and not credited and not made_active,
        "made_active": made_active,
        "credit_spelt_out": credited,
        "opens_with_preposition": new[0] != old[0] and new[0] in PREPOSITIONS,
        f"opens_with_{new[0]}": new[0] != old[0] and new[0] in ("in", "after", "as", "at"),
        "ends_on_verb": new[-1] != old[-1] and both.new[-1].label == "VP" and not credited,
        "opens_with_question_word": new[0] != old[0] and new[0] in QUESTION_WORDS,
        "plan_made_a_verb": "to" in lost and not {"will", *BE}.isdisjoint(added),
        "comma_made_and": "," in lost and "and" in added,
        "lost_marks": not {";", ":"}.isdisjoint(lost) and not credited,
        "added_marks": not {":", "?"}.isdisjoint(added),
        "added_words": sum(word.is_content for word in both.new) > len(places) and not credited,
        "added_articles": sum(key in ARTICLES for key in added),
        "added_possessive": "'s" in added or "its" in added,
        "lost_prepositions": sum(key in PREPOSITIONS - {"to", "by"} for key in lost),
        "added_prepositions": sum(key in PREPOSITIONS - {"to"} for key in added),
        "added_to": "to" in added,
        "changed_forms": sum(old[at] != new[place] for at, place in both.places.items()),
        "wire_swaps": len(swapped & WIRE_WORDS),
        "other_swaps": len(swapped - WIRE_WORDS),
    }


def _detail(detail: Detail, both: Alignment) -> dict[str, float]:
    tie, headline = detail.tie, telling(both.old)
    phrase, words, event = tie.phrase, telling(tie.phrase), tie.event
    after = tie.sentence[tie.span.stop : tie.span.stop + 1]
    stop = after[0].key if after and not tie.precedes_noun else ""
    group = "noun" if tie.precedes_noun or tie.kind == "name" else "phrase"
    links = [word.key for word in phrase if word.key in PREPOSITIONS]
    opener = tie.link or (phrase[0].key if phrase[0].key in PREPOSITIONS | {"because"} else "other")
    has_amount = any(word.is_amount for word in phrase)
    return {
        "detail": 1,
        f"tie_{tie.kind}": 1,
        f"{tie.kind}_with_amount": has_amount,
        f"{tie.kind}_opens_with_{opener}": group == "phrase",
        f"stops_before_{stop if stop in PREPOSITIONS | {'and', ',', '.'} else 'other'}": bool(stop),
        f"{group}_words": min(len(words), 6) / 3,
        f"{group}_is_one_word": len(words) == 1,
        f"{group}_has_name": any(word.text[0].isupper() for word in words),
        f"{group}_is_all_names": all(word.text[0].isupper() for word in words),
        f"{group}_has_money": any(word.key in _MONEY for word in phrase),
        f"{group}_has_verb": any(word.label == "VP" for word in phrase),
        "detail_is_grave": any(word.is_form_of(GRAVE) for word in words),
        "detail_has_filler": any(word.key in FILLERS for word in words),
        "detail_has_date": any(word.key in MONTHS | TIMES for word in phrase),
        "detail_refers": any(word.key in _REFERRING for word in phrase),
        "detail_says_it_again": any(among(word, headline) for word in words),
        "detail_repeats_link": any(word.key in links for word in both.old),
        "detail_links": max(len(links) - 1, 0),
        "detail_is_fronted": detail.is_fronted,
        "detail_ends_on_verb": phrase[-1].label == "VP",
        "detail_in_later_sentence": tie.sentence[0].start > 0,
        "detail_after_preposition": group == "phrase"
        and any(word.key in PREPOSITIONS for word in both.old[2:]),
        "headline_has_two_parts": both.old[-1].clause > 0,
        "headline_has_amount": any(word.is_amount for word in both.old),
        "headline_words": min(len(headline), 8) / 4,
        "same_verb": bool(event and event.same_verb),
        "same_doer": bool(event and event.same_doer),
        "other_event": bool(event and not event.is_exact),
        "event_share": event.share if event else 0,
    }


def _shortening(whole: Alignment) -> dict[str, float]:
    old, new, stretches = whole.old, whole.new, dropped_places(whole)
    lost = [word for at, word in enumerate(old) if word.is_content and at not in whole.places]
    kept_chunks = {old[at].chunk for at in whole.places}
    openers = [old[stretch.start].key for stretch in stretches]
    modifiers = [word for word in lost if word.chunk in kept_chunks and word.key not in FILLERS]
    last = max(whole.places, default=0)
    return {
        "shortened": 1,
        "dropped_words": len(lost) / 2,
        "dropped_verb": any(word.label == "VP" for word in lost),
        "dropped_number": any(word.is_amount for word in lost),
        "dropped_grave_word": any(word.is_form_of(GRAVE) for word in lost),
        "dropped_ending": len(old) - 1 not in whole.places,
        "dropped_opening": 0 not in whole.places and old[0].is_content,
        "dropped_modifiers": len(modifiers),
        "dropped_stretches": len(stretches),
        "dropped_small_words": sum(w.key in SMALL_WORDS for w in old)
        > sum(w.key in SMALL_WORDS for w in new) + len(stretches),
        "cut_after_verb": last < len(old) - 1 and "VP" in (new[-1].label, old[last].label),
        "words_left": min(len(whole.places), 6) / 3,
        **{f"dropped_from_{key}": 1 for key in openers if key in PREPOSITIONS | {",", "and"}},
    }


def features(
    whole: Alignment, core: Alignment, detail: Detail | None, shortened: bool
) -> dict[str, float]:
    """`core` is `whole` without the phrases that were left out. Neither has the detail."""
    wording = _wording(core)
    if detail:
        found = _detail(detail, core) | {f"beside_detail_{k}": x for k, x in wording.items()}
    elif shortened:
        found = _shortening(whole) | {f"in_shortening_{k}": x for k, x in wording.items()}
    else:
        found = wording | {"reworded": 1}
    return {name: float(value) for name, value in found.items() if value}
