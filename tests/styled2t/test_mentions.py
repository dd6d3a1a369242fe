import json

import pytest
from conftest import CASES
from hypothesis import given
from hypothesis import strategies as st

from modeling_styled2t.guard_checks import errors
from modeling_styled2t.text_mentions import (
    coverage,
    held_by_title,
    mention_order,
    mentions,
    occurrences,
)
from modeling_styled2t.text_pairs import as_pairs


def stated(text, attribute, value):
    return mentions(text, [(attribute, value)])[0] is not None


@pytest.mark.parametrize(
    "case", list(map(json.loads, (CASES / "mentions.jsonl").read_text("utf-8").splitlines()))
)
def test_the_meaning_of_stated(case):
    assert stated(case["text"], *case["pair"]) == case["stated"]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("Sizes X-Large and X Large.", "Large", False),
        ("It holds 5 L.", "L", False),
        ("Size L/XL.", "L", False),
        ("It is a mug.", "A", False),
        ("Size 41 1/2.", "2", False),
        ("It costs 1,500.", "500", False),
        ("Model A5.", "5", False),
        ("Ages 8 14.", "8-14", False),
        ("Ages 8–14.", "8-14", True),
        ("With coconut oil.", "coconut-oil", True),
        ("Sizes 4, 6.", "6", True),
        ("GRÖSSE", "Größe", True),
        ("容量500ml的杯子", "500ml", True),
    ],
)
def test_values_are_matched_whole(text, value, expected):
    assert stated(text, "any", value) == expected


@pytest.mark.parametrize(
    ("attribute", "text", "truth"),
    [
        ("hood", "It has a hood and no belt.", True),
        ("hood", "It is not lined, but it has a hood.", True),
        ("hood", "It has no belt, lining or hood.", False),
        ("hood", "It has no belt or hood.", False),
        ("hood", "It doesn't come with a hood.", False),
        ("hood", "Hood: no.", False),
        ("lined", "An unlined coat.", False),
        ("foldable", "The foldable desk is not oak.", True),
        ("waterproof", "It is not only waterproof.", True),
        ("batteries included", "Batteries aren't included.", False),
        ("battery included", "It takes a battery, which is not included.", False),
        ("lid included", "It comes with a lid.", True),
        ("gluten free", "It is gluten-free.", True),
        ("gluten free", "It contains no gluten.", True),
        ("gluten free", "It is not gluten free.", False),
        ("contains nuts", "A nut-free bar.", False),
        ("has_linux_release", "It is not on Steam, Linux, or Mac.", False),
    ],
)
def test_yes_no_facts_have_a_direction(attribute, text, truth):
    assert (stated(text, attribute, "yes"), stated(text, attribute, "no")) == (truth, not truth)


def test_a_contradiction_states_nothing():
    text = "It is waterproof. It is not waterproof."
    assert coverage(text, [("waterproof", "yes"), ("waterproof", "no")]) == 0


def test_the_plan_prefers_a_mention_of_its_own():
    pairs = [("fabric", "linen"), ("size", "2"), ("title", "Linen Shirt 2"), ("brand", "Orrow")]
    assert mention_order("The Linen Shirt 2 by Orrow is linen.", pairs) == [2, 3, 0]
    assert mention_order("The Linen Shirt 2 by Orrow.", pairs) == [2, 0, 3]
    assert held_by_title(pairs) == [True, False, False, False]


def test_one_value_does_not_state_its_sibling():
    assert coverage("In Navy Blue.", [("color", "Blue"), ("color", "Navy Blue")]) == 0.5


def test_faults_name_what_is_wrong():
    pairs = [("title", "Hat in Black"), ("color", "Black"), ("size", "57"), ("brand", "Orrow")]
    assert errors("Orrow's Hat in Black, size 57.", pairs) == []
    assert list(map(str, errors("Orrow's Hat in Black from Orrow, size 58.", pairs))) == [
        "number not in the input: 58",
        "repeated: brand: Orrow",
    ]


def test_records_of_any_shape_become_pairs():
    record = {" a ": [1, None, " x\n y"], "b": False, "c": {"d": 0}, "e": float("nan")}
    assert as_pairs(record) == [("a", "1"), ("a", "x y"), ("b", "no"), ("c d", "0")]
    with pytest.raises(TypeError, match="mapping of attributes"):
        as_pairs("a mug")


@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_any_value_is_found_where_it_stands(value):
    assert (5, 5 + len(value)) in occurrences(f"See; {value} ;", value)


@given(st.text(), st.lists(st.tuples(st.text(), st.text() | st.sampled_from(["yes", "no"]))))
def test_spans_lie_inside_any_text(text, pairs):
    spans = mentions(text, pairs)
    assert len(spans) == len(pairs)
    assert all(0 <= span[0] < span[1] <= len(text) for span in spans if span)
