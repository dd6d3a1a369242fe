"""Rewrites that keep the source's words and yet claim something else, each beside a true one."""

import pytest

from modeling_dhst.guard_faults import Kind
from tonewright.checkpoints.models import open_processor

_, PROCESSOR = open_processor("headline-en")


def kinds(source, rewrite, summary="", shorten=False):
    return {fault.kind for fault in PROCESSOR.review(source, rewrite, summary, shorten).faults}


def test_a_label_stays_before_its_colon():
    source = "Shortly: Fen exec to leave board"
    assert Kind.LABEL in kinds(source, "Fen executive is leaving board, shortly")
    assert kinds(source, "Shortly: Fen executive is leaving board") == set()


@pytest.mark.parametrize(
    ("source", "summary", "rewrite"),
    [
        ("Portrait: Ito tops mayoral poll", "", "Ito tops mayoral poll, portrait says"),
        ("Ito tops mayoral poll in Lima", "", "Ito tops mayoral poll, Lima says"),
        ("Fen shares slide - analyst", "", "Fen shares slide, analyst says"),
        ("Fen shares slide - analyst", "", "Fen shares slide, according to an analyst"),
        (
            "Fen shares slide - regulator",
            "Fen shares slid after a regulator opened a case.",
            "Fen shares slide, regulator says",
        ),
    ],
)
def test_a_label_or_a_topic_does_not_speak(source, summary, rewrite):
    assert Kind.SPEAKER in kinds(source, rewrite, summary)


@pytest.mark.parametrize(
    ("source", "summary", "rewrite"),
    [
        ("Fen may cut jobs - analyst", "", "Fen may cut jobs, analyst says"),
        (
            "Fen broke rules - regulator",
            "Fen broke the rules, a regulator said.",
            "Fen broke rules, regulator says",
        ),
    ],
)
def test_whoever_is_cited_may_speak(source, summary, rewrite):
    assert kinds(source, rewrite, summary) == set()


def test_how_to_needs_a_task():
    source, rewrite = "Building a dam", "How to build a dam"
    assert kinds(source, rewrite, "You need clay and patience.") == set()
    assert Kind.INSTRUCTIONS in kinds(source, rewrite, "Work began in Lima on Monday.")
    assert Kind.INSTRUCTIONS in kinds("Leaving it late", "How to leave it late")


@pytest.mark.parametrize("verb", ["seems to have", "appears to have", "has seemingly"])
def test_no_detail_comes_from_what_only_seems_so(verb):
    source, rewrite = "Fen closes mill", "Fen closes mill because of costs"
    assert kinds(source, rewrite, "Fen has closed its mill because of costs.") == set()
    summary = f"Fen {verb} closed its mill because of costs."
    assert Kind.UNTIED_DETAIL in kinds(source, rewrite, summary)


def test_to_appear_somewhere_is_a_fact():
    source, summary = "Ito appears on television", "Ito appeared on television after heart surgery."
    assert kinds(source, f"{source} after heart surgery", summary) == set()


@pytest.mark.parametrize("plural", ["Bolivians", "miners"])
def test_a_plural_before_a_name_is_not_its_role(plural):
    summary = f"Police held two men, raising the number of {plural} Peru has held to nine."
    assert Kind.UNTIED_DETAIL in kinds(
        "Peru holds two men", f"{plural} Peru holds two men", summary
    )


@pytest.mark.parametrize("before", ["Carlos", "Champions"])
def test_a_first_name_or_the_role_of_a_team_may_end_in_s(before):
    summary = f"On Monday, {before.replace('Ch', 'ch')} Telvia won the final."
    assert kinds("Telvia wins final", f"{before} Telvia wins final", summary) == set()


@pytest.mark.parametrize(
    ("source", "wider", "true"),
    [
        (
            "Fen waives fees for some clients after protests",
            "Fen waives fees after protests",
            "Fen waives fees for some clients",
        ),
        (
            "Peruvian house prices have tripled after boom",
            "House prices have tripled after boom",
            "Peruvian house prices have tripled",
        ),
        (
            "Chilean inflation has doubled after drought",
            "Inflation has doubled after drought",
            "Chilean inflation has doubled",
        ),
    ],
)
def test_a_shortening_does_not_widen_the_claim(source, wider, true):
    assert Kind.DROPS in kinds(source, wider, shorten=True)
    assert kinds(source, true, shorten=True) == set()


@pytest.mark.parametrize(
    ("source", "is_pair"),
    [
        ("Lyon, France blast injures five", False),
        ("Storm floods homes in Perth, Scotland suburb", False),
        ("Norvane, Pellix will build a plant", True),
    ],
)
def test_a_town_and_its_country_are_not_two_places(source, is_pair):
    assert (Kind.RUN_ON not in kinds(source, source.replace(",", " and"))) == is_pair
