"""What the ranker sees of a rewrite. None of these rules it out; their weights are learned."""

from .guard_detail import Detail, link_before
from .text_lexicon import ARTICLES, PREPOSITIONS, QUESTION_WORDS, SAYING
from .text_words import Alignment


def _wording(both: Alignment) -> dict[str, float]:
    """Of the rewrite without its detail, against the source with the same swaps."""
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    places = list(both.places.values())
    return {
        "reordered": places != sorted(places),
        "opens_with_preposition": new[0] != old[0] and new[0] in PREPOSITIONS,
        "opens_with_question_word": new[0] != old[0] and new[0] in QUESTION_WORDS,
        "added_articles": max(0, sum(k in ARTICLES for k in new) - sum(k in ARTICLES for k in old)),
        "changed_forms": sum(old[at] != new[place] for at, place in both.places.items()),
    }


def _detail(detail: Detail) -> dict[str, float]:
    summary, new = detail.summary, detail.both.new
    added, piece = [new[place] for place in detail.origins], detail.pieces()[0]
    link, own_link = link_before(new, piece.start), link_before(summary, detail.first)
    before = [word for word in summary[detail.sentence.start : detail.first] if word.is_content]
    after, sentence = summary[detail.last + 1 :], [summary[at] for at in detail.sentence]
    headline = [word for word in detail.both.old if word.is_content]
    neighbour = [word for word in new[: piece.start] if word.is_content][-1:]
    shared = sum(any(map(word.matches, sentence)) for word in headline)
    return {
        "detail": 1,
        "detail_words": len(added) / 4,
        "detail_is_one_word": len(added) == 1,
        "detail_has_number": any(word.is_number for word in added),
        "detail_has_verb": any(word.label == "VP" for word in added),
        "detail_is_inside": any(word.is_content for word in new[max(detail.origins) + 1 :]),
        "detail_after_colon": link == ":",
        "detail_after_comma": link == ",",
        "detail_has_new_link": link != own_link and link in PREPOSITIONS | {"and"},
        "detail_follows_same_word": bool(before and neighbour and before[-1].matches(neighbour[0])),
        "detail_near_headline_word": any(map(detail.in_headline, before[-3:])),
        "detail_ends_clause": not after or not after[0].key[0].isalnum(),
        "detail_stops_before_of": bool(after) and after[0].key in ("of", "to", "that", "and"),
        "detail_in_later_sentence": detail.sentence.start > 0,
        "detail_was_attributed": any(word.is_form_of(SAYING) for word in sentence),
        "headline_share_in_sentence": shared / max(len(headline), 1),
    }


def features(
    whole: Alignment, core: Alignment, swaps: int, detail: Detail | None, shortened: bool
) -> dict[str, float]:
    """`core` is `whole` without the detail, or without the phrases that were left out."""
    found = _wording(core) | (_detail(detail) if detail else {})
    if shortened:
        lost = [w for at, w in enumerate(whole.old) if w.is_content and at not in whole.places]
        found |= {
            "shortened": 1,
            "dropped_words": len(lost) / 2,
            "dropped_verb": any(word.label == "VP" for word in lost),
            "dropped_number": any(word.is_number for word in lost),
            "dropped_ending": len(whole.old) - 1 not in whole.places,
        }
    else:
        found["swaps"] = min(swaps, 2)
        found["only_grammar"] = not swaps and not detail
    return {name: float(value) for name, value in found.items()}
