"""Rule-based rewrites: the safest word substitutions, and newswire attributions spelt out."""

import re
from collections.abc import Iterator, Sequence

from .guard_attribution import leading_credit, trailing_credit
from .text_lexicon import INFORMANTS, SPEAKERS
from .text_words import Word

# Forms of the substitutions in `text_swaps.py` that are valid in any context.
PLAINER = """
mulls>weighs mull>weigh inks>signs oks>approves okays>approves ups>raises
lauds>praises shutters>closes commences>begins vows_to>promises_to nabbed>caught pact>deal
pacts>deals woes>troubles temblor>earthquake acquires>buys to_acquire>to_buy to_axe>to_cut
to_ax>to_cut to_shutter>to_close to_probe>to_investigate slated_to>set_to govt>government
govt.>government gov't>government mln>million bln>billion pct>percent yr>year qtr>quarter
intl>international int'l>international dept>department dept.>department exec>executive
execs>executives biz>business mgmt>management natl>national cbank>central_bank dems>Democrats
s.korea>South_Korea n.korea>North_Korea s.africa>South_Africa jobless_rate>unemployment_rate
q1>first-quarter q2>second-quarter q3>third-quarter q4>fourth-quarter 1q>first-quarter
2q>second-quarter 3q>third-quarter 4q>fourth-quarter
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
"""
_UNDER_WAY = dict(
    entry.split(">")
    for entry in "buy>buying sell>selling close>closing cut>cutting open>opening launch>launching "
    "raise>raising add>adding end>ending leave>leaving recall>recalling build>building "
    "expand>expanding investigate>investigating hire>hiring drop>dropping retire>retiring".split()
)


def swap_places(text: str, table: str) -> Iterator[tuple[int, int, str]]:
    """Where in the text a swap of the table applies, and the words to put there."""
    for entry in table.split():
        old, new = entry.replace("_", " ").split(">")
        edge = "" if old[0] == " " else r"(?<![\w.-])"
        for match in re.finditer(rf"{edge}{re.escape(old)}(?![\w.'’-])", text, re.IGNORECASE):
            is_acronym = match[0].isupper() and match[0].isalpha() and len(old) > 2  # UPS
            if not is_acronym:
                yield match.start(), match.end(), new


def in_plain_words(text: str) -> str:
    for start, end, new in sorted(swap_places(text, PLAINER), reverse=True):
        if not new.endswith("-quarter") or re.match(r" \w{4}", text[end:]):  # not "in Q3"
            text = text[:start] + new + text[end:]
    return text


def with_plan_under_way(text: str, words: Sequence[Word]) -> str:
    """ "Norvane to buy Pellix" becomes "Norvane is buying Pellix", if it has one plain subject."""
    to = next((at for at, word in enumerate(words[:-1]) if word.key == "to"), 0)
    if not to or words[to + 1].key not in _UNDER_WAY or words[to + 1].label != "VP":
        return text
    is_name = to == 1 or all(word.label == "NP" and word.is_content for word in words[:to])
    is_plural = words[to - 1].key.endswith("s") or words[to - 1].key in ("police", "staff", "set")
    if not is_name or is_plural or any(word.key in (",", "and") for word in words):
        return text
    return f"{text[: words[to].start]}is {_UNDER_WAY[words[to + 1].key]}{text[words[to + 1].end :]}"


def with_credit_spelt_out(text: str, words: Sequence[Word]) -> str:
    """ "Study: X" and "X - study" become "X, study finds". Any other headline stays."""
    if credit := leading_credit(words):
        story = text[words[credit.stop].end :]
    elif credit := trailing_credit(words):
        story = text[: words[credit.start - 1].start]
    if not credit or not (last := words[credit[-1]]).is_form_of(INFORMANTS | SPEAKERS):
        return text
    verb = "find" if last.is_form_of(frozenset({"study", "survey", "poll"})) else "say"
    plural = last.key == "police" or re.search("[^su]s$", last.key)
    return (
        f"{story.strip()}, {text[words[credit.start].start : last.end]} {verb}{'s' * (not plural)}"
    )
