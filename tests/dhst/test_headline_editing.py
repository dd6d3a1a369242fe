"""The candidates that rules write, and the fitting of the ranker that chooses among them."""

import json

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from modeling_dhst.editing_candidates import reworded, shortened
from tonewright.checkpoints.models import open_processor
from tonewright.training.dhst_ranker import fit, read_ratings

CONFIG, PROCESSOR = open_processor("headline-en")
LABELS = ROOT / "datasets_scripts/corpus/rankings/headlines.jsonl"


def lower(texts):
    return [text.lower() for text in texts]


@pytest.mark.parametrize(
    ("headline", "summary", "wanted"),
    [
        ("Norvane to acquire Pellix", "", "norvane to buy pellix"),
        ("Govt mulls fuel tax - sources", "", "government weighs fuel tax, sources say"),
        ("Study: coffee may lower risk", "", "coffee may lower risk, study finds"),
        ("Fen recalls heaters", "Fen recalled 4,000 heaters.", "fen recalls 4,000 heaters"),
        (
            "Fen raises dividend",
            "Fen raised its dividend on Monday by 10 percent, it said.",
            "fen raises dividend by 10 percent",
        ),
        (
            "Stocks slip",
            "Stocks slipped on Monday as the price of oil rose.",
            "stocks slip as price of oil rises",
        ),
        (
            "Report: Fen to close mill",
            "Fen will close its mill, eliminating 850 jobs.",
            "fen to close mill, eliminating 850 jobs, report says",
        ),
        (
            "Flood hits Peru",
            "A flood hit Peru on Monday, killing 12 people.",
            "flood hits peru, killing 12 people",
        ),
    ],
)
def test_rules_offer_plain_words_and_a_detail(headline, summary, wanted):
    assert wanted in lower(reworded(PROCESSOR, headline, summary))


@pytest.mark.parametrize(
    ("headline", "summary"),
    [
        ("UPS hires drivers", ""),
        ("Banks to cut jobs", ""),
        ("Fen recalls heaters", "Fen acted on Monday. Last year a rival sold 900 heaters."),
        ("Trash clutters space station", "There is no space in the space station."),
    ],
)
def test_rules_offer_nothing_that_is_not_tied_to_the_headline(headline, summary):
    assert reworded(PROCESSOR, headline, summary) == []


def test_a_phrase_moves_to_the_front_only_on_request():
    headline, moved = "Stocks slip as oil climbs", "as oil climbs, stocks slip"
    assert lower(reworded(PROCESSOR, headline, "", fronted=True)) == [moved]
    assert reworded(PROCESSOR, headline, "") == []


def test_the_cheapest_cut_that_is_enough_comes_first():
    headline = "United States doctor jailed after long trial in Ohio"
    assert (
        lower(shortened(PROCESSOR, headline, "", 45))[0]
        == "us doctor jailed after long trial in ohio"
    )


@pytest.mark.parametrize(
    "headline", ["Norvane will not raise prices in Europe", "France bans phones in schools"]
)
def test_a_denial_keeps_its_limits(headline):
    assert shortened(PROCESSOR, headline, "", len(headline) - 5) == []


@given(
    st.text("ab ,.:-'$9", max_size=30) | st.just("Fen to buy a mill in Leeds"), st.text(max_size=30)
)
def test_no_text_breaks_the_rules_and_every_shortening_fits(headline, summary):
    assert all(len(text) <= 20 for text in shortened(PROCESSOR, headline, summary, 20))
    assert PROCESSOR.tidy(headline) not in reworded(PROCESSOR, headline, summary)


def test_the_source_is_ranked_between_usable_and_unusable_rewrites():
    weights = fit([[({"good": 1.0}, 3), ({"fair": 1.0}, 2), ({"false": 1.0}, 0)]] * 20)
    assert weights["good"] > weights["fair"] > 0 > weights["false"]


def test_the_starter_s_weights_come_from_its_labels():
    rows = [json.loads(line) for line in LABELS.read_text("utf-8").splitlines()]
    assert fit(read_ratings(rows, PROCESSOR)) == pytest.approx(CONFIG.ranking_weights, abs=0.1)
