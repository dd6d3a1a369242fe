"""The ranker's features of a rewrite. None of them rejects it; their weights are learned."""

from .guard_detail import Detail, link_before
from .guard_shortening import dropped_places
from .text_lexicon import ARTICLES, CAUSES, PREPOSITIONS, QUESTION_WORDS, SAYING, TIMES
from .text_words import Alignment


def _wording(both: Alignment) -> dict[str, float]:
    """Wording features: the rewrite minus its detail, against the source with the same swaps."""
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    places = list(both.places.values())
    return {
        "reordered": places != sorted(places),
        "opens_with_preposition": new[0] != old[0] and new[0] in PREPOSITIONS,
        "opens_with_question_word": new[0] != old[0] and new[0] in QUESTION_WORDS,
        "opens_with_as_or_after": new[0] != old[0] and new[0] in ("as", "after", "despite"),
        "added_marks": sum(k in (":", "?") for k in new) > sum(k in (":", "?") for k in old),
        "added_words": sum(word.is_content for word in both.new) > len(places),
        "credit_spelt_out": new[-1] != old[-1] and both.new[-1].is_form_of(SAYING),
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
    matched = [at for at, word in enumerate(before) if detail.in_headline(word)]
    gap = before[matched[-1] + 1 :] if matched else before
    gap = [word for word in gap if word.key not in TIMES]
    last_match = max(
        (at for at in range(detail.first) if detail.in_headline(summary[at])), default=0
    )
    between = [word for word in summary[last_match + 1 : detail.first - 1] if word.key != "on"]
    is_inside = any(word.is_content for word in new[max(detail.origins) + 1 :])
    opener = added[0].key if added[0].key in PREPOSITIONS | CAUSES else link
    placed: dict[str, float]
    if is_inside:
        placed = {
            "inside": 1,
            "inside_opens_headline": piece.start == 0,
            "inside_has_number": any(word.is_amount for word in added),
            "inside_is_name": all(summary[at].text[0].isupper() for at in detail.origins.values()),
            "inside_is_one_word": len(added) == 1,
            "inside_is_apposition": link == ",",
            "inside_starts_phrase": not detail.first or not summary[detail.first - 1].is_content,
        }
    else:
        placed = {
            f"ending_after_{opener}": 1,
            "ending_is_one_word": sum(word.key not in PREPOSITIONS for word in added) == 1,
            "ending_has_number": any(word.is_amount for word in added),
            "ending_follows_last_word": bool(matched and neighbour and not gap)
            and before[matched[-1]].matches(neighbour[0]),
            "ending_follows_headline_word": bool(matched) and not gap,
            "ending_gap": min(len(gap), 6) / 3,
            "ending_gap_has_verb": any(word.label == "VP" for word in gap),
            "ending_gap_has_preposition": any(w.key in PREPOSITIONS | {"and"} for w in between),
            "ending_gap_has_comma": any(word.key == "," for word in between) and link != ",",
            "ending_leaves_own_phrase": link != "," and opener not in CAUSES and bool(gap),
            "ending_has_stray_verb": link not in (",", "to", "as")
            and opener not in CAUSES
            and any(word.label == "VP" for word in added),
            "ending_is_verbless_as": link == "as" and all(word.label != "VP" for word in added),
            "ending_is_name": summary[detail.last].text[0].isupper(),
            "ending_has_two_links": any(
                w.key in ("in", "on", "at", "and") for w in new[piece.start : piece.stop]
            ),
            "ending_closes_clause": not after or not after[0].key[0].isalnum(),
            "ending_stops_before_preposition": bool(after) and after[0].key in PREPOSITIONS,
            "ending_after_two_parts": detail.both.old[-1].clause > 0,
            "ending_repeats_link": any(word.key == opener for word in detail.both.old),
            "ending_precedes_headline_words": sum(map(detail.in_headline, sentence)) > len(matched),
        }
    return placed | {
        "detail": 1,
        "detail_words": len(added) / 4,
        "detail_has_verb": any(word.label == "VP" for word in added),
        "detail_is_joined_by_and": link == "and",
        "detail_is_relative": new[piece.start - 1].key in ("that", "which", "who", "is", "was"),
        "detail_has_new_link": link != own_link and link in PREPOSITIONS | {"and"},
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
        kept_chunks, stretches = {whole.old[at].chunk for at in whole.places}, dropped_places(whole)
        openers = [whole.old[stretch.start].key for stretch in stretches]
        found |= {
            "shortened": 1,
            "dropped_words": len(lost) / 2,
            "dropped_verb": any(word.label == "VP" for word in lost),
            "dropped_number": any(word.is_number for word in lost),
            "dropped_ending": len(whole.old) - 1 not in whole.places,
            "dropped_modifier": any(word.chunk in kept_chunks for word in lost),
            "dropped_stretches": len(stretches),
            "ends_on_verb": whole.new[-1].label == "VP"
            or whole.old[max(whole.places, default=0)].label == "VP",
            "words_left": min(len(whole.places), 6) / 3,
            **{f"dropped_from_{key}": 1 for key in openers if key in PREPOSITIONS | {","}},
        }
    else:
        found["swaps"] = min(swaps, 2)
        found["only_grammar"] = not swaps and not detail
    return {name: float(value) for name, value in found.items()}
