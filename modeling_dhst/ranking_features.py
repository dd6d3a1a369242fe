"""The ranker's features of a rewrite. None of them rejects it; their weights are learned."""

from .guard_detail import Detail
from .guard_shortening import dropped_places
from .summary_events import (
    Words,
    among,
    first_subject,
    is_main_verb,
    is_named,
    share_told,
    telling,
    verb_before,
)
from .summary_phrases import Tie, is_adjective, without_days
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
    TITLES,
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
        "plan_made_present": "to" in lost and not BE.isdisjoint(added),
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


def _standing(tie: Tie, headline: Words) -> dict[str, float]:
    """Where the phrase stood in the summary, and how much of that place the rewrite keeps."""
    sentence, start, kind = tie.sentence, tie.span.start, tie.kind
    before, verb = without_days(sentence[:start]), verb_before(sentence, start)
    ours, is_inside = headline[: tie.place], 0 < tie.place < len(headline)
    same_left = any(among(word, before[-1:]) for word in telling(ours[-1:]))
    found: dict[str, float] = {
        f"{kind}_keeps_its_left_word": same_left,
        f"{kind}_share_told": share_told(headline, sentence),
        f"{kind}_is_inside": is_inside,
        f"{kind}_in_lesser_clause": bool(verb) and not is_main_verb(sentence, verb.start),
    }
    if tie.precedes_noun:
        noun, last = headline[tie.place : tie.place + 2], tie.phrase[-1]
        follows_noun = is_inside and ours[-1].label == "NP" and ours[-1].is_content
        return found | {
            f"{kind}_keeps_its_noun": noun[0].matches(sentence[tie.span.stop]),
            f"{kind}_of_a_part": noun[-1].label == "NP" and not among(noun[-1], sentence),
            f"{kind}_is_cut": bool(before) and before[-1].is_content and not same_left,
            f"{kind}_follows_noun": follows_noun,
            f"{kind}_is_adjective": is_adjective(last),
            f"{kind}_is_adjective_after_noun": follows_noun and is_adjective(last),
            f"{kind}_changes_sides": (noun[0] in first_subject(headline))
            != any(word.chunk == last.chunk for word in first_subject(sentence)),
            f"{kind}_has_role": any(w.key in TITLES or w.text.islower() for w in tie.phrase),
            f"{kind}_has_owner": any(word.key == "'s" for word in tie.phrase),
            f"{kind}_ends_on_capital": last.text[0].isupper(),
            f"{kind}_has_hyphen": any(word.joined for word in tie.phrase),
        }
    last_phrase = [word for word in tie.phrase if word.chunk == tie.phrase[-1].chunk]
    return found | {
        "after_own_verb": any(among(sentence[at], headline) for at in verb[-1:]),
        "verbs_before": min(len({word.chunk for word in before if word.label == "VP"}), 3) / 2,
        "share_told_before": share_told(headline, before),
        "ends_on_a_known_thing": last_phrase[0].key == "the" and last_phrase[-1].text.islower(),
        "ends_on_a_bare_noun": len(telling(last_phrase)) == 1 and last_phrase[-1].text.islower(),
        "stops_short": tie.span.stop + 2 < len(sentence)
        and sentence[tie.span.stop].label in ("PP", "VP"),
    }


def _detail(detail: Detail, both: Alignment, source: Words) -> dict[str, float]:
    tie, headline = detail.tie, telling(both.old)
    phrase, words, event = tie.phrase, telling(tie.phrase), tie.event
    after = tie.sentence[tie.span.stop : tie.span.stop + 1]
    stop = after[0].key if after and not tie.precedes_noun else ""
    group = "noun" if tie.precedes_noun or tie.kind == "name" else "phrase"
    links = [word.key for word in phrase if word.key in PREPOSITIONS]
    opener = tie.link or (phrase[0].key if phrase[0].key in PREPOSITIONS | {"because"} else "other")
    has_amount = any(word.is_amount for word in phrase)
    return _standing(tie, source) | {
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
        "detail_says_it_again": any(among(word, headline) for word in words)
        or any(is_named(word, words) for word in headline if len(word.key) > 3),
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
    source: Words, whole: Alignment, core: Alignment, detail: Detail | None, shortened: bool
) -> dict[str, float]:
    """`core` is `whole` without the phrases that were left out. Neither has the detail."""
    wording = _wording(core)
    if detail:
        found = _detail(detail, core, source) | {
            f"beside_detail_{k}": x for k, x in wording.items()
        }
    elif shortened:
        found = _shortening(whole) | {f"in_shortening_{k}": x for k, x in wording.items()}
    else:
        found = wording | {"reworded": 1}
    return {name: float(value) for name, value in found.items() if value}
