"""The listing: which facts reach the model, what the details say, and how candidates are chosen."""

import json
from dataclasses import replace

import pytest
from conftest import CASES
from hypothesis import given
from hypothesis import strategies as st

import tonewright
from modeling_styled2t.guard_checks import errors
from modeling_styled2t.guard_grammar import slips
from modeling_styled2t.listing_brief import Item, plain_brief
from modeling_styled2t.listing_details import details_of, listing_text, running_text
from modeling_styled2t.listing_facts import standard_facts, trained_facts
from modeling_styled2t.listing_names import labelled, name_in_prose, rest_of_title
from modeling_styled2t.listing_writer import Draft, Job, checked, write_listings
from modeling_styled2t.text_mentions import coverage
from modeling_styled2t.text_pairs import as_pairs, flag_of
from modeling_styled2t.text_spelling import with_capitals

FEN = [("title", "Fen Mug"), ("color", "blue"), ("material", "tin"), ("toxic to", "cats")]
QUALIFIED = list(
    map(json.loads, (CASES / "qualified_products.jsonl").read_text("utf-8").splitlines())
)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("gluten free", "N"), False),
        (("vegan", "Y"), True),
        (("contains_peanuts", "1"), True),
        (("microwave safe", "0"), False),
        (("is organic", "F"), False),
        (("waterproof", "✗"), False),
        (("windproof", "ja"), True),
        (("ring size", "N"), None),
        (("colour grade", "F"), None),
        (("sugar", "0"), None),
        (("batteries included", "1"), None),
        (("leakproof", "TBC"), None),
    ],
)
def test_flags_are_read_as_people_type_them(pair, expected):
    assert flag_of(pair) is expected


def test_details_have_tidy_labels_and_a_sensible_order():
    pairs = [("SKU", "a-1"), ("gluten_free", "0"), ("weight_g", "85"), ("COLOR", "Red")]
    pairs += [("COLOR", "Blue"), ("feature", "fully lined"), ("price per kg", "45")]
    details = details_of(pairs)
    assert details == [
        ("", "Fully lined"),
        ("Colors", "Red, Blue"),
        ("Weight", "85 g"),
        ("Gluten free", "no"),
        ("Price per kg", "45"),
        ("SKU", "a-1"),
    ]
    assert listing_text("Hi.", details[:2]) == "Hi.\n\nFully lined\nColors: Red, Blue"
    assert running_text("Hi.", details[:2]) == "Hi. Fully lined. Colors: Red, Blue."
    assert details_of(pairs, keep_order=True)[0] == ("SKU", "a-1")


def test_only_plain_facts_of_the_qualified_products_reach_the_starter():
    reworded = {
        fact.pair[0]
        for row in QUALIFIED
        for fact in standard_facts(as_pairs({k: v for k, v in row.items() if k != "id"}))
    }
    measures = {"weight", "contents"}
    assert reworded == measures | {"quality", "for", "colour", "brand", "material", "made in"}


@pytest.mark.parametrize(
    ("product", "expected"),
    [
        ({"Vendor": "Orrow", "Sole": "Rubber"}, [("brand", "Orrow"), ("feature", "Rubber sole")]),
        ({"Hair type": "Damaged"}, [("for", "Damaged hair")]),
        ({"waterproof": "Y", "windproof": "N"}, [("quality", "waterproof")]),
        ({"Weight (kg)": "1.5"}, [("weight", "1.5 kg")]),
        ({"material": "Solid Oak", "pattern": "Solid"}, [("material", "Solid Oak")]),
        ({"made in": "Packed in Wales", "brand": "Fits Orrow"}, []),
        ({"size": "200 ml"}, [("contents", "200 ml")]),
        ({"weight": "up to 5 kg"}, []),
        ({"material": "not leather"}, []),
        ({"material": "oak (legs only)"}, []),
        ({"material": ["gold", "silver"]}, []),
        ({"color": "TBC", "vendor": "vendor-unknown"}, []),
        ({"color": "white", "unavailable colors": "black"}, []),
        ({"color": ["red", "blue", "green", "pink"]}, []),
        ({"feature": ["Batteries sold separately", "Fragrance free", "Wipe clean"]}, []),
        (
            {"feature": ["Fully lined", "Side pockets", "Folds flat"]},
            [
                ("quality", "Fully lined"),
                ("feature", "Side pockets"),
                ("selling point", "folds flat"),
            ],
        ),
    ],
    ids=str,
)
def test_a_fact_reaches_the_starter_only_if_nothing_qualifies_it(product, expected):
    assert [fact.pair for fact in standard_facts(as_pairs(product))] == expected


def test_a_data_set_s_model_gets_what_it_learned():
    pairs = [("name", "Zizzi"), ("familyFriendly", "no"), ("food", "not Thai"), ("stars", "3")]
    known = {"name", "family friendly", "food"}
    assert [f.index for f in trained_facts(pairs, known, {pairs[1]}.__contains__)] == [0, 1]
    assert [f.index for f in trained_facts(pairs, known, lambda pair: False)] == [0]


@pytest.mark.parametrize(
    ("title", "tagged", "expected"),
    [
        ("925 silver bangle.", None, "925 silver bangle"),
        ("9CT GOLD BAR WITH USB", None, "9ct Gold Bar with USB"),
        ("ON SALE! 9ct Gold Ring", None, "9ct Gold Ring"),
        ("Mix a dozen quail eggs into the links!", None, None),
        ("Fen mild daily soft foam face wash men women dry oily skin", None, None),
        ("18ct WHITE GOLD RING - 4G", "WHITE GOLD RING", "18ct White Gold Ring"),
        ("Fen Beard Wax - Dark Black", "Beard Wax", "Beard Wax"),
        ("The Maribel Midi - Rust", "Maribel Midi", "Maribel Midi"),
        ("GOLD RING WITH BLUE STONE - 4G", "GOLD RING", "Gold Ring with Blue Stone"),
        ("Brut Aubrelle-Thiery 75cl", "Brut Aubrelle", "Brut Aubrelle-Thiery"),
        ("Omnivore Blend for Skinks 500g", "Omnivore Blend", "Omnivore Blend for Skinks"),
        ("Gold Bracelet 1204", "Gold Bracelet", "Gold Bracelet"),
        ("Balda Pant in Hazel", "Balda Pant", "Balda Pant"),
        (
            "Vogue Cover December USA Magazine Drawing Art Print Magnets in 3 Sizes",
            "Vogue Cover",
            "Vogue Cover December USA Magazine Drawing Art Print Magnets",
        ),
        (
            "Red Silk Saree Lotus Motif Needle Work Zari Pallu Edge",
            "Red Silk Saree",
            "Red Silk Saree",
        ),
        ("Fen's - Hoodie", "- Hoodie", "Hoodie"),
        ("Ayo (Joy)", "(Joy)", "Ayo (Joy)"),
        ("Twill (White Trousers)", "Twill", "Twill"),
        ("Twill (White Trousers)", "Twill (White", "Twill (White Trousers)"),
        ("Twill (Red Saree)", "Twill (Red Saree", "Twill (Red Saree)"),
        ("Pond Liner Ideal for Big Koi Pools And Garden Streams", "Pond Liner", "Pond Liner"),
        ("Lid for Travel Mug", "Travel Mug", "Lid for Travel Mug"),
        ("Fen Faux Leather Jacket", "Leather Jacket", "Fen Faux Leather Jacket"),
    ],
)
def test_a_name_is_the_tagged_part_of_a_title_unless_that_misleads(title, tagged, expected):
    assert name_in_prose(title, tagged, "saree", "Fen", {"hazel"}) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("*RESTOCK* Fen Mug (350ml)", [("Size", "350ml")]),
        ("Fen Mug - Minnie Mouse", [("Details", "Minnie Mouse")]),
        ("Fen Mug (With straw) - Lion", [("With", "straw - Lion")]),
        ("Fen Mug 1204", [("Reference", "1204")]),
        ("Fen Mug *SECONDS*", [("Note", "SECONDS")]),
        ("Fen Mug, Pack of 6", [("Quantity", "Pack of 6")]),
        ("MK22 - Fen Mug - Blue, Second", [("Details", "MK22"), ("Details", "Blue, Second")]),
        ("Fen Mug, Default Title", []),
        ("Fen Mug BUY 2 GET 1", []),
        ("Fen Mug, blue", []),
    ],
)
def test_the_rest_of_a_title_is_listed_under_a_label(title, expected):
    rest = rest_of_title(title, "Fen Mug", {"blue"})
    assert [labelled(part, set()) for part in rest] == expected
    assert labelled("350ml", {"size"}) == ("Details", "350ml")


@pytest.mark.parametrize(
    ("text", "plural", "expected"),
    [
        ("The Fen Vest is tin. It packs flat.", False, False),
        ("The Fen Vest is tin. They pack flat.", False, True),
        ("The Fen Vest is tin. They pack flat.", None, False),
        ("The Fen Vest from Orrow are tin.", False, True),
        ("These are the Fen Vest.", False, True),
        ("They are tin and contains wool. Meet the Fen Vest.", True, True),
        ("The Fen Vest contains tin.", False, True),
        ("Fen Vest. Packs flat.", False, False),
        ("Made of tin, the Fen Vest from Orrow.", False, True),
        ("Fen Vest in tin. Tin.", False, True),
        ("Fen Vest from Orrow, packs flat.", False, True),
        ("Try the Fen Vest from Orrow packs flat.", False, True),
        ("Try the Fen Vest, which packs flat.", False, False),
        ("Fen Vest. Pack flat.", True, True),
    ],
)
def test_a_slip_of_grammar_is_found(text, plural, expected):
    point = "packs flat" if "acks flat" in text else "pack flat"
    pairs = [("name", "Fen Vest"), ("brand", "Orrow"), ("material", "tin")]
    assert slips(text, [*pairs, ("selling point", point)], plural) == expected


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("Features", "• Oak legs • folds flat"), [("", "Oak legs"), ("", "Folds flat")]),
        (("Not included", "· bulb · plug"), [("Not included", "bulb, plug")]),
        (("Torque", "5 N·m"), [("Torque", "5 N·m")]),
    ],
)
def test_a_list_in_one_cell_is_set_out_and_keeps_a_label_that_matters(pair, expected):
    assert details_of([pair]) == expected


def test_sentences_are_not_joined_as_a_list_and_a_colour_is_given_once():
    care = [("Care", "Wash at 30°."), ("Care", "Do not bleach."), ("Size", "s"), ("Size", "2xl")]
    pairs = [("title", "Fen Mug"), *care, ("Colour", "Walnut Finish"), ("Color", "walnut")]
    job = Job(pairs, [Item(("name", "Fen Mug"), 0)])
    assert checked(Draft("The Fen Mug.", job.brief), job).details(job) == [
        ("Colour", "Walnut Finish"),
        ("Sizes", "S, 2XL"),
        ("Care", "Wash at 30°. Do not bleach."),
    ]


def test_a_platform_s_default_and_a_repeated_maker_are_not_listed():
    pairs = [("title", "Fen Mug"), ("Vendor", "Orrow"), ("Brand", "Orrow"), ("Type", "simple")]
    pairs += [("Category", "Orrow"), ("Option", "Default Title"), ("Glaze", "simple")]
    job = Job(pairs, [Item(("name", "Fen Mug"), 0)])
    listing = checked(Draft("The Fen Mug.", job.brief), job)
    assert listing.details(job) == [("Vendor", "Orrow"), ("Glaze", "simple")]


def listing_of(*texts, pairs=FEN, **options):
    """The best listing if the model writes these texts in turn, and how many it wrote."""
    brief = plain_brief(trained_facts(pairs, (), lambda pair: False), [])
    job = Job(pairs, brief, **{"candidates": 4, **options})
    writer, drafts, count = write_listings(job), None, 0
    try:
        while True:
            requests = writer.send(drafts)
            count += len(requests)
            drafts = [Draft(texts[r.number % len(texts)], r.brief) for r in requests]
    except StopIteration as done:
        return done.value[0].text(job), list(map(str, done.value[0].faults)), count


def test_a_faulty_sentence_sends_its_facts_to_the_details():
    text, faults, _ = listing_of("The Fen Mug is blue. It is 99 tin.")
    assert (text, faults) == ("The Fen Mug is blue.\n\nMaterial: tin\nToxic to: cats", [])


def test_a_whole_candidate_wins_and_ends_the_search():
    text, _, count = listing_of("The Fen Mug is blue. It is 99 tin.", "The Fen Mug is blue tin.")
    assert (text, count) == ("The Fen Mug is blue tin.\n\nToxic to: cats", 2)


def test_with_no_sound_sentence_every_fact_is_listed():
    text, faults, _ = listing_of("It is 99.", layout="paragraph")
    assert text == "Material: tin. Color: blue. Toxic to: cats. Title: Fen Mug."
    assert faults == ["no sentence passed the checks, so the facts are only listed"]


def test_one_colour_of_two_is_never_stated_alone():
    pairs = [*FEN[:2], ("color", "red")]
    assert listing_of("The Fen Mug is blue.", "Meet the Fen Mug.", pairs=pairs)[0] == (
        "Meet the Fen Mug.\n\nColors: blue, red"
    )


def test_a_length_limit_keeps_a_warning_longest():
    text, faults, _ = listing_of("The Fen Mug.", max_chars=30)
    assert text == "The Fen Mug.\n\nToxic to: cats"
    assert faults == ["left out for length: color: blue", "left out for length: material: tin"]


def test_a_value_inside_an_added_phrase_is_not_stated():
    pairs = [("name", "Fen Mug"), ("colour", "rose")]
    brief = [Item(pairs[0], 0), Item(pairs[1], 1), Item(("use", "tea in the rose garden"))]
    brief[2] = replace(brief[2], phrase=object())
    writer = write_listings(Job(pairs, brief, candidates=1))
    next(writer)
    with pytest.raises(StopIteration) as done:
        writer.send([Draft("The Fen Mug, for tea in the rose garden.", brief)])
    assert done.value.value[0].listed == [1]


WORDS = st.sampled_from(["red", "tin", "no", "Y", "not sold", "5 kg", "cats", "✓"])
NAMES = st.sampled_from(["color", "gluten free", "toxic to", "weight", "non-GMO", "lid"])


@given(st.dictionaries(NAMES, WORDS, min_size=1), st.sampled_from([listing_text, running_text]))
def test_the_details_state_every_pair(product, join):
    pairs = as_pairs(product)
    assert coverage(join("", details_of(pairs)), pairs) == 1


def test_the_pipeline_lists_what_the_model_does_not_know(trained):
    pipe, product = tonewright.load(trained), {"title": "Fen Mug", "color": "blue", "lid": "N"}
    assert pipe(product, style="plain")["text"] == "The Fen Mug is blue. Lid: no."
    result = pipe(product, style="plain", layout="listing")
    assert result["text"] == "The Fen Mug is blue.\n\nLid: no"
    assert (result["paragraph"], result["details"]) == ("The Fen Mug is blue.", [["Lid", "no"]])
    prepared = {"id": "p1", "data": result["pairs"], "target": "A mug.", "plan": [0]}
    assert pipe(prepared)["pairs"] == result["pairs"]
    long = pipe({**product, **{f"color {n}": "red" for n in range(400)}}, layout="listing")
    assert (len(long["details"]), long["coverage"], long["warnings"]) == (401, 1, [])


@pytest.mark.parametrize(("size", "listed"), [("12 oz", False), ("12", True)])
def test_a_keyword_title_is_listed_only_if_it_says_more_than_the_rest(size, listed):
    pairs = [("title", "Fen Mug, Blue, 12 oz"), ("color", "Blue"), ("size", size)]
    brief = [Item(("name", "Fen Mug"), 0)]
    listing = checked(Draft("The Fen Mug.", brief), Job(pairs, brief))
    assert listing.listed == [0] * listed + [1, 2]


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        ("The Fen Mug has a tin lid. It folds flat.", True),
        ("The Fen Mug, which folds flat, has a tin lid.", True),
        ("Fen Mug with a tin lid. Folds flat.", True),
        ("The Fen Mug has a tin lid that folds flat.", False),
        ("Meet the Fen Mug. The tin lid folds flat.", False),
    ],
)
def test_a_selling_point_is_said_of_the_product_and_not_of_a_part(text, sound):
    pairs = [("name", "Fen Mug"), ("feature", "tin lid"), ("selling point", "folds flat")]
    assert (not errors(text, pairs)) == sound


def test_a_material_is_not_called_the_finish():
    pairs = [("name", "Fen Nut"), ("material", "steel"), ("finish", "zinc")]
    assert errors("Fen Nut. Steel finish, zinc finish.", pairs)
    assert not errors("Fen Nut in steel. Zinc finish.", pairs)


def test_the_full_stop_of_a_maker_s_name_opens_no_sentence():
    pairs = [("brand", "Fen & Co."), ("selling point", "folds flat"), ("colour", "red")]
    text = "The mug from Fen & Co. folds flat. red."
    assert with_capitals(text, pairs) == "The mug from Fen & Co. folds flat. Red."


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Fen Mug with Tin Lid, Blue", ("With", "Tin Lid")),
        ("Fen Mug - No Lead, Cadmium, Blue", ("Details", "No Lead, Cadmium")),
        ("Seconds Fen Mug, Blue", ("Note", "Seconds")),
    ],
)
def test_only_the_rest_of_a_title_is_listed(title, expected):
    brief = [Item(("name", "Fen Mug"), 0)]
    job = Job([("title", title), ("color name", "Blue")], brief)
    assert set(checked(Draft("The Fen Mug.", brief), job).details(job)) == {
        expected,
        ("Color", "Blue"),
    }


@pytest.mark.parametrize(("gender", "reworded"), [("Men", True), ("Male", False)])
def test_a_gender_is_reworded_only_if_it_reads_after_for(gender, reworded):
    assert bool(standard_facts([("gender", gender)])) == reworded


@pytest.mark.parametrize("tagged", ["Field Report Vol", "Field Report Vol."])
def test_a_name_keeps_its_volume_s_number(tagged):
    assert name_in_prose("The Field Report Vol. 2", tagged) == "Field Report Vol. 2"
