"""Signs that a rewrite reads well or badly. None rules it out; the ranking weighs them."""

from collections.abc import Collection, Sequence

from .guard_attribution import trailing_credit
from .text_lexicon import ARTICLES, BINDERS, LIGHT_PREPOSITIONS, QUESTION_WORDS, SAYING
from .text_words import Alignment, Word

_SAFE_TO_FRONT = frozenset("after as amid despite before while following if when ahead".split())
_PREPOSITIONS = LIGHT_PREPOSITIONS | BINDERS
_REASONS = frozenset("because due thanks citing".split())
_PRONOUNS = frozenset("it its he his she her they their them".split())
_PERSONAL = frozenset("you your we our us i my this these".split())
_NAMED_WITH_THE = frozenset(
    "fed pentagon senate house court congress army navy treasury arctic antarctic atlantic pacific "
    "union station kremlin vatican internet web moon sun earth commission department".split()
)


def _has_two_parts(words: Sequence[Word]) -> bool:
    """As in "Sales fall, shares jump". A list of names and a "…, study finds" are no parts."""
    credit, keys = trailing_credit(words), [word.key for word in words]
    parts: dict[int, list[Word]] = {}
    for at, word in enumerate(words):
        if word.key[0].isalnum() and at not in credit:
            parts.setdefault(word.clause, []).append(word)
    told = [part for part in parts.values() if not part[-1].is_form_of(SAYING) and len(part) > 1]
    return len(told) > 1 or "but" in keys


def _articles_on_names(both: Alignment, names: Collection[str]) -> int:
    """As in "the Subway is", but not "the FCC" or "a Subway shop"."""
    count = 0
    for at, place in both.places.items():
        added = (
            place
            and both.new[place - 1].key in ARTICLES
            and not (at and both.old[at - 1].key in ARTICLES)
        )
        end = place
        while end < len(both.new) and (
            both.new[end].key in names or (end > place and both.new[end].is_number)
        ):
            end += 1
        if added and end > place:
            last, after = both.new[end - 1], both.new[end : end + 1]
            usual = last.text.isupper() or last.key in _NAMED_WITH_THE or last.key.endswith("s")
            modifies = after and after[0].is_content and after[0].label == "NP"
            count += not usual and not modifies
    return count


def _wording(both: Alignment, names: Collection[str]) -> dict[str, float]:
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    in_order = list(both.places.values()) == sorted(both.places.values())
    framed = (not both.new[0].is_content and new[0] not in ARTICLES) or new.count(":") > old.count(
        ":"
    )
    first = min(both.places.values(), default=0)
    subject = both.places.get(min(both.places, default=0), first)
    return {
        "only_spelt_out": in_order and not framed and "that" not in new,
        "articles_on_names": _articles_on_names(both, names),
        "indefinite_articles": max(
            0, sum(k in ("a", "an") for k in new) - sum(k in ("a", "an") for k in old)
        ),
        "pronoun_first": not _PRONOUNS.isdisjoint(new[:subject]),
        "two_parts": _has_two_parts(both.old),
        "already_personal": not _PERSONAL.isdisjoint(old) or old[0] in QUESTION_WORDS or "?" in old,
    }


def _has_a_verb(words: Sequence[Word], clause: int) -> bool:
    """A finite one, which "Lyft Gaining on Uber" lacks."""
    verb = next((w.key for w in words if w.clause == clause and w.label == "VP"), "to")
    return verb not in ("to", "set") and not verb.endswith("ing")


def _leaves_no_verb(words: Sequence[Word]) -> bool:
    """Headline grammar may do without one, but not once its clauses have changed places."""
    opens_a_clause = words[0].key in ("as", "if", "when", "while")
    return not _has_a_verb(words, words[-1].clause) or (
        opens_a_clause and not _has_a_verb(words, 0)
    )


def _form(both: Alignment) -> dict[str, float]:
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    opener = new[0] if new[0] != old[0] else ""
    clause = opener in _SAFE_TO_FRONT or new[:2] in (["in", "a"], ["in", "an"])
    asks = new.count("?") > old.count("?")
    return {
        "fronts_a_clause": clause,
        "fronts_a_fragment": opener in _PREPOSITIONS and not clause,
        "leaves_no_verb": opener in _PREPOSITIONS | _SAFE_TO_FRONT and _leaves_no_verb(both.new),
        "credits_first": opener == "according",
        "why": opener == "why",
        "how": opener == "how" and not asks,
        "gives_its_own_reason": opener == "why" and not _REASONS.isdisjoint(old),
        "inside": opener == "inside",
        "names_the_thing": opener in ARTICLES or opener == "meet",
        "names_the_move": "move" in new and "move" not in old,
        "quiz": asks and opener in QUESTION_WORDS,
    }


def signs(both: Alignment, names: Collection[str]) -> dict[str, float]:
    return _wording(both, names) | _form(both) if both.old and both.new else {}
