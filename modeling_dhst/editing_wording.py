"""Rule-based rewrites: the safest word substitutions, and newswire attributions spelt out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from .guard_attribution import leading_credit, trailing_credit
from .text_lexicon import CAUSES, INFORMANTS, SPEAKERS, TIMES
from .text_words import Word

# Forms of the substitutions in `text_swaps.py` that are valid in any context.
PLAINER = """
mulls>weighs mull>weigh inks>signs ups>raises
lauds>praises shutters>closes commences>begins vows_to>promises_to nabbed>caught pact>deal
pacts>deals woes>troubles temblor>earthquake acquires>buys to_acquire>to_buy to_axe>to_cut
to_ax>to_cut to_shutter>to_close to_probe>to_investigate slated_to>set_to govt>government
govt.>government gov't>government mln>million bln>billion pct>percent yr>year qtr>quarter
intl>international int'l>international dept>department dept.>department exec>executive
execs>executives biz>business mgmt>management natl>national cbank>central_bank dems>Democrats
s.korea>South_Korea n.korea>North_Korea s.africa>South_Africa jobless_rate>unemployment_rate
q1>first-quarter q2>second-quarter q3>third-quarter q4>fourth-quarter 1q>first-quarter
2q>second-quarter 3q>third-quarter 4q>fourth-quarter mulling>weighing oks>approves okays>approves
nixes>rejects readies>prepares pct.>percent cos.>companies calif.>California fla.>Florida
ariz.>Arizona colo.>Colorado conn.>Connecticut mich.>Michigan minn.>Minnesota okla.>Oklahoma
tenn.>Tennessee wis.>Wisconsin n.j.>New_Jersey s._korea>South_Korea n._korea>North_Korea
dies_at_age>dies_at dies_aged>dies_at
"""
SHORTER = """
united_states>US united_kingdom>UK united_nations>UN european_union>EU u.s.>US u.k.>UK u.n.>UN
prime_minister>PM chief_executive>CEO more_than>over approximately>about in_order_to>to
investigation>probe investigates>probes agreement>deal resigns>quits steps_down>quits
receives>gets reduces>cuts explosion>blast negotiations>talks victory>win postpones>delays
postponed>delayed appoints>names appointed>named discover>find discovers>finds discovered>found
injures>hurts injured>hurt to_acquire>to_buy acquires>buys purchases>buys following>after
prohibits>bans demonstrators>protesters legislators>lawmakers employees>workers television>TV
technology>tech manufacturer>maker vulnerability>flaw passes_away>dies at_age>at dies_aged>dies_at
at_the_age_of>at calls_for>urges set_to>to defeats>beats defeat>beat _percent>% _per_cent>%
ahead_of>before due_to>over because_of>over authorities>officials investigating>probing
department_of_justice>DOJ world_health_organization>WHO international_space_station>ISS
national_basketball_association>NBA national_football_league>NFL european_central_bank>ECB
federal_reserve>Fed new_zealand>NZ new_york_city>NYC los_angeles>LA united_arab_emirates>UAE
resign>quit legislation>bill employee>worker to_purchase>to_buy company>firm
"""
_FRONTED = CAUSES | {"as", "in", "at", "during", "when", "while"}


@dataclass(frozen=True, order=True)
class Edit:
    """Put `new` in place of a stretch of the text."""

    start: int
    end: int
    new: str = ""
    cost: float = 0.1  # in a shortening, about how many words of news are lost


def applied(text: str, edits: Iterable[Edit]) -> str:
    """Of two insertions at one place, the earlier one comes first."""
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end))[::-1]:
        text = text[: edit.start] + edit.new + text[edit.end :]
    return text


def swap_edits(text: str, table: str) -> Iterator[Edit]:
    for entry in table.split():
        old, new = entry.replace("_", " ").split(">")
        edge = "" if old[0] == " " else r"(?<![\w.-])"
        for match in re.finditer(rf"{edge}{re.escape(old)}(?![\w.'’-])", text, re.IGNORECASE):
            is_acronym = match[0].isupper() and match[0].isalpha() and len(old) > 2  # UPS
            if not is_acronym:
                yield Edit(match.start(), match.end(), new)


def plain_edits(text: str) -> Iterator[Edit]:
    for edit in swap_edits(text, PLAINER):
        if not edit.new.endswith("-quarter") or re.match(
            r" \w{3}", text[edit.end :]
        ):  # not "in Q3"
            yield edit


def credit_edits(text: str, words: Sequence[Word]) -> Iterator[Edit]:
    """ "Study: X" and "X - study" become "X, study finds"."""
    credit = leading_credit(words) or trailing_credit(words)
    if not credit or not (last := words[credit[-1]]).is_form_of(INFORMANTS | SPEAKERS):
        return
    verb = "find" if last.is_form_of(frozenset({"study", "survey", "poll"})) else "say"
    plural = last.key == "police" or re.search("[^su]s$", last.key)
    ending = f", {text[words[credit.start].start : last.end]} {verb}{'s' * (not plural)}"
    if credit.start:
        yield Edit(words[credit.start - 2].end, len(text), ending)
    elif credit.stop + 1 < len(words):
        yield from (Edit(0, words[credit.stop + 1].start), Edit(len(text), len(text), ending))


def fronting_edits(text: str, words: Sequence[Word]) -> Iterator[Edit]:
    """ "Stocks slip as oil climbs" becomes "As oil climbs, stocks slip"."""
    verb = next((at for at, word in enumerate(words) if word.label == "VP"), len(words))
    at = next((at for at in range(verb + 1, len(words) - 1) if words[at].key in _FRONTED), 0)
    if not at or words[-1].clause or words[at - 1].is_form_of(TIMES | {"day", "hour"}):
        return
    is_one_phrase = all(word.chunk == words[-1].chunk for word in words[at + 1 :])
    if words[at].key not in ("in", "at") or (is_one_phrase and len(words) - at < 5):
        start = words[at].start
        yield from (Edit(0, 0, f"{text[start:]}, "), Edit(words[at - 1].end, len(text)))
