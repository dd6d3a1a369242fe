"""The guard, wire clutter and casing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling_dhst.guard_review import review
from modeling_dhst.ranking_choice import mend_articles
from modeling_dhst.text_casing import Casing
from modeling_dhst.text_clutter import drop_clutter, is_withdrawn, split_suffix, tidy_summary

WORDS = "the to buy new phone rise share Apple apple NASA Phone Share Buy nasa".split()
CASING = Casing({f"Ġ{word}": 2**place for place, word in enumerate(WORDS)})
DEAL = "Norvane to buy Pelt Labs for $34 billion"


def faults(source, rewrite):
    return list(map(str, review(CASING.title(source), rewrite, {"norvane", "pelt", "labs"}).faults))


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        (DEAL, "Why Norvane Is Buying Pelt Labs for $34 Billion"),
        (DEAL, "Inside Norvane's $34 Billion Plan to Buy Pelt Labs"),
        (DEAL, "Who's Buying Pelt Labs for $34 Bln? Norvane"),
        ("Coffee may lower risk, study finds", "A Study Finds That Coffee Could Lower Risk"),
        ("Norvane will not raise prices", "Why Norvane Won't Be Raising Its Prices"),
        ("Shares fall 9 pct as sales slow", "As Sales Slow, Shares Fall 9%"),
        ("Norvane cuts jobs, union says", "Norvane Cuts Jobs, According to a Union"),
        ("Court fines Norvane", "Norvane Is Fined by the Court"),
    ],
)
def test_faithful_rewrites_pass(source, rewrite):
    assert faults(source, rewrite) == []


@pytest.mark.parametrize(
    ("source", "rewrite", "fault"),
    [
        (DEAL, "Why Norvane Is Buying Pelt Labs for $34M", "drops: Billion"),
        (DEAL, "Why Norvane Is Buying Pelt Labs for $43 Billion", "adds: 43"),
        (DEAL, "Why Norvane Is Buying 34 Pelt Labs for $ Billion", "parts"),
        (DEAL, "Why Norvane Is Buying Pelt Lab for $34 Billion", "changes the name"),
        (DEAL, "Why Pelt Labs Is Buying Norvane for $34 Billion", "who does what"),
        (DEAL, "Inside Pelt Labs' $34 Billion Plan to Buy Norvane", "who does what"),
        (DEAL, "Why Norvane Is Bought by Pelt Labs for $34 Billion", "who does what"),
        (DEAL, "How Norvane Bought Pelt Labs for $34 Billion", "the time"),
        (DEAL, "Why Norvane Is Secretly Buying Pelt Labs for $34 Billion", "adds: Secretly"),
        (DEAL, "Why Norvane Isn't Buying Pelt Labs for $34 Billion", "adds: n't"),
        (DEAL, "Why Norvane May Buy Pelt Labs for $34 Billion", "adds: May"),
        (DEAL, "Will Norvane Buy Pelt Labs for $34 Billion?", "asks what"),
        (DEAL, "Why Norvane to Buy Pelt Labs for $34 Billion", "one word added"),
        ("Norvane stops scanning email", "Why Is Norvane Scanning Email?", "drops: Stops"),
        ("Norvane denies cutting jobs", "Cutting: Norvane Denies Jobs", "parts"),
        ("Coffee may lower risk", "How Coffee Is Lowering Risk", "drops: May"),
        ("Norvane cuts jobs, union says", "Why Norvane Is Cutting Jobs", "drops: Union"),
        ("Union says Norvane cut jobs", "Why Norvane Says the Union Cut Jobs", "who does what"),
        ("Prices fall to 5%", "Why Prices Are Falling by 5%", "what a number counts"),
        ("Shares fall after sales rise", "After Shares Fall, Sales Rise", "parts"),
        ("Is coffee good for you?", "Why Coffee Is Good for You", "only asks"),
        (
            "Chief calls deal 'a mistake'",
            "Why the Chief Is Calling the Deal a Mistake",
            "quotation",
        ),
        ("Norvane drops the fee?", "Why Is Norvane Dropping the Fee?", "only asks"),
        ("Norvane wants a patent", "Why Norvane Is Wanting a Patent", "misforms"),
        (
            "Court strips bank of licence",
            "Inside the Court's Move to Strips a Bank of Licence",
            "misforms",
        ),
        ("Norvane sells about 900 cars", "How Norvane Sold 900 Cars", "drops: about"),
        ("Norvane to reinstate fee", "Why Norvane Is Reinstateing a Fee", "misforms"),
        ("Union says Norvane cut jobs", "A Union Cut Jobs, According to Norvane", "drops: Says"),
        ("Senate votes on tax bill", "The Senate Is Voting on the Tax Bill", "the time"),
        ("Shares fall as sales slow", "Sales Slow as Shares Fall", "what caused what"),
        ("Shares fall as sales slow", "As Shares Fall, Sales Slow", "what caused what"),
        ("Study: coffee lowers risk", "Coffee Study Lowers the Risk", "no longer credits"),
        ("Flood kills 12 people", "What Killed 12 People? A Flood", "grave news"),
    ],
)
def test_each_kind_of_change_is_named(source, rewrite, fault):
    assert any(fault in found for found in faults(source, rewrite)), faults(source, rewrite)


@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(["million", "billion"]))
def test_a_number_passes_only_as_it_was(old, new, magnitude):
    source = f"Norvane to pay ${old} million"
    found = faults(source, f"Why Norvane Is Paying ${new} {magnitude}")
    assert (not found) == (old == new and magnitude == "million")


@given(st.text(max_size=40), st.text(max_size=40))
def test_no_text_breaks_the_rules(source, rewrite):
    names = CASING.names(source)
    assert review(source, source, names).faults  # it is unchanged, or has no words
    assert review(source, f"{rewrite} {'7' * 41}", names).faults  # no source here has this number
    assert drop_clutter(drop_clutter(source)) == drop_clutter(source)
    assert isinstance(CASING.sentence(rewrite, source), str)


@pytest.mark.parametrize(
    "cluttered",
    [
        "UPDATE 3-{}",
        "RPT-UPDATE 1-{}",
        "{} (1)",
        "{} (Update2)",
        "US STOCKS-{}",
        "{} - Reuters",
        "FOREX-{}",
        "U.S. STOCKS-{}",
        "{} (Forbes.com)",
        "{} (AP)",
        "* {}",
        "•{}",
        "- UPDATE 3-{}",
    ],
)
def test_clutter_is_dropped(cluttered):
    assert drop_clutter(cluttered.format("Ray-Ban maker grows")) == "Ray-Ban maker grows"


@pytest.mark.parametrize(
    "headline",
    [
        "EU-US talks stall",
        "Bank to cut jobs - sources",
        "Best films (2014)",
        "Update your phone",
        "- 5 degrees in Oslo",
        "* and ** in Python",
    ],
)
def test_meaning_is_not_clutter(headline):
    assert drop_clutter(headline) == headline


@pytest.mark.parametrize(
    ("typed", "titled"),
    [
        ("eBay's bid for the iPhone: a look", "eBay's Bid for the iPhone: A Look"),
        ("G.M.'S plan", "G.M.'s Plan"),
        ("What It'S For", "What It's For"),
        ("NASA TO BUY THE PHONE", "NASA to Buy the Phone"),
        (
            "firm raises Series A for 'net zero' tie-up",
            "Firm Raises Series A for 'Net Zero' Tie-Up",
        ),
    ],
)
def test_title_case(typed, titled):
    assert CASING.title(typed) == CASING.title(titled) == titled


@pytest.mark.parametrize(
    "source", ["Apple to buy new Norvane phone", "Apple To Buy New Norvane Phone"]
)
def test_sentence_case_keeps_names(source):
    rewrite = "Why Apple Is Buying a New Norvane Phone"
    assert CASING.sentence(rewrite, source) == "Why Apple is buying a new Norvane phone"


def test_articles_agree_with_the_next_sound():
    assert mend_articles("A Air Fee for a iPhone", "") == "An Air Fee for an iPhone"
    assert mend_articles("a Update, a EU Rule", "") == "an Update, an EU Rule"
    for right in (
        "a U.S. Bank, a US Court, a UN Plan, a USB Port, a European, a Union, a One-Day User",
        "Vitamin A in Milk",
    ):
        assert mend_articles(right, "Vitamin A in milk") == right


@pytest.mark.parametrize("credit", [" -sources", " - sources", ": sources"])
def test_a_closing_credit_stays_a_credit(credit):
    source = f"Norvane buys Pelt Labs{credit}"
    assert faults(source, "According to Sources, Norvane Buys Pelt Labs") == []
    assert faults(source, "Norvane Buys Pelt Labs, Sources Say") == []
    assert "no longer credits: Sources" in faults(source, "Why Norvane Is Buying Pelt Labs Sources")


def test_a_frame_alone_is_no_rewrite():
    framed = "Norvane Buys Pelt Labs. Here's What to Know"
    assert faults("Norvane buys Pelt Labs", framed) == ["is the source with a frame stuck on"]


@pytest.mark.parametrize(
    ("source", "rewrite", "whole"),
    [
        ("Norvane raises price", "When Norvane Raises the Price", False),
        ("Norvane raises price as costs grow", "As Costs Grow, Norvane Raises the Price", True),
        ("Norvane to raise price in May", "When Will Norvane Raise the Price? In May", True),
        ("Norvane to buy mill", "Why Norvane to Buy a Mill", False),
        ("Norvane to buy mill", "Why Norvane Plans to Buy a Mill", True),
        ("Norvane to buy mill", "Why Norvane Will Buy a Mill", True),
        ("When mills go quiet", "When the Mills Go Quiet", True),
    ],
)
def test_a_rewrite_needs_a_main_clause(source, rewrite, whole):
    assert ("has no main clause" not in faults(source, rewrite)) == whole


def test_a_masked_word_gets_one_capital():
    assert CASING.title("a d*mn fine mug") == "A D*mn Fine Mug"


def test_the_model_sees_capitals_on_names_alone():
    source = "Apple to buy new NASA phone"
    running = CASING.running("Why Apple Is Buying a New NASA Phone", source)
    assert running == "why Apple is buying a new NASA phone"
    assert CASING.title(running) == "Why Apple Is Buying a New NASA Phone"


@pytest.mark.parametrize(
    "suffix", [" - The Marlow Courier", " - kestlenews.example", " | Daily Ledger", " - Zeitpunkt"]
)
def test_an_outlet_s_suffix_is_set_apart(suffix):
    assert split_suffix(f"RPT-Bank to cut jobs{suffix}") == ("Bank to cut jobs", suffix)


@pytest.mark.parametrize("ending", [" - sources", " - Police", " - and it may not stop there"])
def test_a_credit_or_a_second_part_is_no_suffix(ending):
    assert split_suffix(f"Bank to cut jobs{ending}") == (f"Bank to cut jobs{ending}", "")


def test_only_the_tag_withdraws_a_story():
    assert is_withdrawn("WITHDRAWN-Bank cuts jobs")
    assert is_withdrawn("RPT-WITHDRAWN: Bank cuts jobs")
    assert not is_withdrawn("Withdrawn bill returns to the Senate")


@pytest.mark.parametrize("dateline", ["", "OSLO - ", "NEW YORK (Wire) - ", "Bergen, Minn. -- "])
def test_a_summary_loses_its_dateline_and_brackets(dateline):
    assert tidy_summary(f"{dateline}Norvane (NRV.N) cut 40 jobs.") == "Norvane cut 40 jobs."
