"""The three ways in which a rewrite may depart from its source: swaps, a detail, and cuts."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling_dhst.decoding_branches import Draft, Step, branches
from modeling_dhst.guard_faults import Kind
from modeling_dhst.guard_review import Rules, review

DEAL = "Norvane to acquire Pellix"
TERMS = "Chipmaker Norvane said on Tuesday it would buy rival Pellix for $2.4 billion in cash."
MATCH = "Ghana moves on to final round"
RESULT = "Ghana cruised to a 4-0 victory over Togo, who lost 2-1 to Mali in June."
FLOOD = "Flood hits northern Peru"


def kinds(source, rewrite, summary="", shorten=False):
    found = review(source, rewrite, (), Rules(why_needs_reason=True), summary, shorten)
    return {fault.kind for fault in found.faults}


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        (DEAL, "Norvane is buying Pellix"),
        ("Norvane is fined by court", "Court fines Norvane"),
        ("Govt mulls fuel tax hike", "Government weighs fuel tax rise"),
        ("Norvane Q3 profit falls", "Norvane third-quarter profit falls"),
        ("Study: coffee may lower risk", "Coffee may lower risk, study finds"),
    ],
)
def test_a_swap_from_the_table_passes(source, rewrite):
    assert kinds(source, rewrite) == set()


@pytest.mark.parametrize(
    ("source", "rewrite", "kind"),
    [
        (DEAL, "Norvane is selling Pellix", Kind.DROPS),
        (DEAL, "Norvane bought Pellix", Kind.TENSE),
        (DEAL, "Pellix is buying Norvane", Kind.ROLES),
        ("Norvane is fined by court", "Norvane fines court", Kind.DROPS),
        ("Norvane is fined by court", "Court is fined Norvane", Kind.DROPS),
        (
            "Urrutia meets lawyer; aides go to court",
            "Urrutia meets her lawyer and aides go to court",
            Kind.RUN_ON,
        ),
        ("Norvane acquires Pellix", "Norvane is buying Pellix", Kind.TENSE),
        ("Blast kills five in Lima", "Criticizes kills five in Lima", Kind.DROPS),
        ("Govt mulls tax hike", "Government raises tax", Kind.DROPS),
        ("Firm eyes teen", "Firm considers teen", Kind.DROPS),
        ("Agency loses Mars probe", "Agency loses Mars inquiry", Kind.DROPS),
        ("Stars align for comet probe", "Stars align for comet investigation", Kind.DROPS),
        ("Keeper killed by his lions", "His lions kill keeper", Kind.MID_SENTENCE),
        ("Thief breaks into bank", "Thief breaks a bank", Kind.DROPS),
        ("Storm hits coastal towns", "Storm hits a coastal town", Kind.NUMBER),
    ],
)
def test_a_swap_changes_nothing_else(source, rewrite, kind):
    assert kind in kinds(source, rewrite)


@pytest.mark.parametrize(
    ("source", "summary", "rewrite"),
    [
        (DEAL, TERMS, "Norvane is buying Pellix for $2.4 billion"),
        (DEAL, TERMS, "Chipmaker Norvane to acquire Pellix"),
        (MATCH, RESULT, "Ghana moves on to final round with 4-0 victory over Togo"),
        (
            FLOOD,
            "A flood hit Peru, killing at least 12 people.",
            f"{FLOOD}, killing at least 12 people",
        ),
        (
            "Fen recalls heaters",
            "Fen recalled 4,000 gas heaters today.",
            "Fen recalls 4,000 heaters",
        ),
    ],
)
def test_one_phrase_of_the_summary_passes(source, summary, rewrite):
    assert kinds(source, rewrite, summary) == set()
    assert Kind.ADDS in kinds(source, rewrite)


@pytest.mark.parametrize(
    ("source", "summary", "rewrite"),
    [
        (DEAL, TERMS, "Norvane to acquire Pellix for $2.4"),
        (DEAL, TERMS, "Chipmaker Norvane to acquire Pellix in cash"),
        (DEAL, TERMS, "Norvane to acquire chipmaker Pellix"),
        (DEAL, TERMS, "Norvane to acquire for $2.4 billion Pellix"),
        (MATCH, RESULT, f"{MATCH}, losing 2-1 to Mali"),
        (FLOOD, "A flood in Peru left about 300 homeless.", f"{FLOOD}: 300 homeless"),
        (FLOOD, "The flood may have killed 12 people.", f"{FLOOD}, killing 12 people"),
        (FLOOD, "Peru denied the flood killed 12.", f"{FLOOD}, killing 12"),
        (FLOOD, "A flood hit Peru, closing the main", f"{FLOOD}, closing the main"),
        (FLOOD, "A flood hit Peru, killing 12 people.", f"{FLOOD} after killing 12 people"),
        ("USC wins easily", "Arizona played USC, losing 49-9.", "USC wins easily, losing 49-9"),
        ("Rates fall", "Rates fell to 5 percent.", "Rates fall 5 percent"),
        ("Rates fall", "Rates fell 5 percent.", "Rates fall to 5 percent"),
        ("Fen recalls mugs", "Fen recalled about 4,000 mugs.", "Fen recalls 4,000 mugs"),
        ("Ana sues Fen", "Ana sued Fen, citing fraud.", "Fen is sued by Ana, citing fraud"),
    ],
)
def test_a_detail_stays_whole_and_in_its_place(source, summary, rewrite):
    assert Kind.UNTIED_DETAIL in kinds(source, rewrite, summary)


@given(st.integers(1, 99), st.integers(1, 99))
def test_a_figure_comes_only_from_the_summary(told, written):
    summary = f"A flood hit Peru on Monday, killing {told} people."
    assert (not kinds(FLOOD, f"{FLOOD}, killing {written} people", summary)) == (told == written)


def test_why_needs_a_reason():
    source, rewrite = "Fen to close mill", "Why Fen is closing its mill"
    assert kinds(source, rewrite, "Fen will close its mill in May.") == {Kind.PROMISE}
    assert kinds(source, rewrite, "Fen will close its mill because of costs.") == set()


LONG = "Former minister Ana Urrutia may face new trial over port deal in Chile, lawyer says"


@pytest.mark.parametrize(
    ("rewrite", "dropped"),
    [
        (
            "Former minister Urrutia may face trial over port deal, lawyer says",
            ["Ana", "new", "in Chile"],
        ),
        ("Ex-minister Ana Urrutia may face new trial, lawyer says", ["over port deal in Chile"]),
    ],
)
def test_a_shortening_says_what_it_dropped(rewrite, dropped):
    found = review(LONG, rewrite, shorten=True)
    assert (found.faults, found.dropped) == ([], dropped)


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        (LONG, "Former minister Ana Urrutia may face new trial"),
        (LONG, "Former minister Ana Urrutia faces new trial, lawyer says"),
        (LONG, "Minister Ana Urrutia may face new trial, lawyer says"),
        (LONG, "Former minister Urrutia may face new trial over Chile, lawyer says"),
        ("Court will not hear appeal in May", "Court will hear appeal"),
        ("Norvane supplier cuts 400 jobs", "Norvane cuts 400 jobs"),
        ("Son of senator arrested in Lima", "Senator arrested in Lima"),
        ("Norvane to pay $4 million in fines", "Norvane to pay $4 in fines"),
        (
            "Chile becomes first country in South America to ban bags",
            "Chile becomes first country to ban bags",
        ),
        ("Virus surpasses 1,000 deaths in Peru", "Virus surpasses 1,000 deaths"),
        ("Study finds link between smog, dementia", "Study finds link between smog"),
        ("Bomb kills reporter, at least five others", "Bomb kills reporter"),
        ("Peru records no new cases this week", "Peru records no cases this week"),
        ("Peru succeeds in cooling prices", "Peru succeeds"),
        ("Storm nears Florida before dissipating", "Storm nears Florida"),
        ("North Korea tests missile at sea", "Korea tests missile"),
        ("Bank to cut jobs in Leeds - sources", "Bank to cut jobs in Leeds"),
    ],
)
def test_a_shortening_keeps_what_the_sense_depends_on(source, rewrite):
    assert kinds(source, rewrite, shorten=True) & {Kind.DROPS, Kind.PARTS}


def test_a_shortening_leaves_no_name_that_a_namesake_could_claim():
    source, names = "Paper interviews Phil Collins, a party's nominee", {"phil", "collins"}
    found = review(source, "Paper interviews Phil Collins", names, shorten=True)
    assert Kind.DROPS in {fault.kind for fault in found.faults}


def test_branches_take_the_closest_runner_up_first_and_repeat_no_draft():
    def step(token, chance, rival, rival_chance):
        return Step(token, math.log(chance), rival, math.log(rival_chance))

    first = Draft(0, 0, (step(5, 0.5, 6, 0.4), step(7, 0.9, 8, 0.1), step(9, 0.6, 4, 0.3)))
    second = Draft(0, 1, (step(6, 0.99, 3, 1e-5), step(7, 0.6, 2, 0.4)))
    assert [draft.ids for draft in branches([first, second], 9, end=2)] == [[5, 7, 4], [5, 8]]
