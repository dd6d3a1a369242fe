"""What a shop's voice may say of other products, and what its briefs hold."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datasets_scripts.product_copy.samples import Sample
from datasets_scripts.product_copy.shop_copy import descriptions_of
from datasets_scripts.product_copy.shop_occasions import occasions_in
from datasets_scripts.product_copy.shop_phrases import own_phrasebook
from modeling_styled2t.guard_grammar import slips
from modeling_styled2t.listing_brief import Item, standard_brief
from modeling_styled2t.listing_facts import is_described_part, standard_facts
from modeling_styled2t.listing_own_voice import with_best_features, with_other_names, without_guess
from modeling_styled2t.phrasebook import Phrasebook, Row, read_rows, write_rows
from modeling_styled2t.phrasebook_matching import Choice
from modeling_styled2t.tagging_inputs import Tags
from modeling_styled2t.text_occasions import is_occasion
from modeling_styled2t.text_spelling import with_one_article
from tonewright_io.descriptions.refresh import refresh

GUARANTEE = "We give a money back guarantee."
NAMES = "Fen Beck Tarn Holm Moor Gill Carr Fell Dale Howe".split()


def rows_of(texts, kind="ring", types=None, nouns=None, book=None):
    """The phrasebook of a shop with one product for each text, each of its own range."""
    samples = [
        Sample(None, [("title", f"{name} {noun}"), ("type", type_)], text, "ours", None, True)
        for text, name, noun, type_ in zip(
            texts, NAMES, nouns or ["Ring"] * 10, types or ["All"] * 10, strict=False
        )
    ]
    return own_phrasebook(descriptions_of(samples), [kind] * len(samples), book or Phrasebook())


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Perfect for parties, promotions, or any occasion!", "parties; promotions; any occasion"),
        ("Pair it with heels for the perfect date night look.", "a date night"),
        ("Wear it with flats for a gorgeous brunch look, or with boots.", "brunch"),
        ("Add some fun to your next event with it.", "your next event"),
        ("It is not for weddings.", ""),
        ("Ideal for outdoor events and sensitive skin.", ""),
        ("Great for a casual look.", ""),
        ("It lasts for days on end.", ""),
    ],
)
def test_occasions_are_found_and_claims_are_not(sentence, expected):
    assert "; ".join(occasions_in(sentence)) == expected


@given(st.lists(st.sampled_from([*",.", *"for a an the look outdoor kids any night out".split()])))
def test_an_occasion_asks_nothing_of_the_product(parts):
    for occasion in occasions_in(" ".join(parts).replace(" ,", ",").replace(" .", ".")):
        assert "night" in occasion.split()
        assert {"outdoor", "kids"}.isdisjoint(occasion.split())


def test_a_kind_gets_the_occasions_that_several_of_its_ranges_have():
    texts = ["Made for parties and birthdays.", "Great for weddings, galas or any big event."] * 3
    (row,) = rows_of([*texts, "Made for picnics.", "Also for picnics."], "gold ring")
    assert (row.entry, row.match) == ("use", "gold ring")
    assert row.phrase == "any big event / birthdays and galas / parties and weddings"


def test_kinds_that_share_occasions_do_not_share_a_selling_point():
    texts = ["Made for parties and birthdays.", "Great for weddings, galas or any big event."] * 3
    samples = [
        Sample(None, [("title", n)], t, "ours", None, True)
        for n, t in zip(NAMES, texts, strict=False)
    ]
    kinds = ["blazer dress", "sweat dress"]
    book = Phrasebook(
        [
            *(Row("use", "", k, "", "days out") for k in kinds),
            Row("selling point", "", kinds[0], "", "looks sharp"),
        ]
    )
    book = book.extended(own_phrasebook(descriptions_of(samples), kinds * 3, book), "ours")
    briefs = [standard_brief([("title", kind)], [], book, None, Choice())[0] for kind in kinds]
    assert ["looks sharp" in dict(i.pair for i in brief).values() for brief in briefs] == [
        True,
        False,
    ]


def test_goods_of_no_known_kind_get_the_shop_s_occasions_or_no_guess_of_ours():
    nouns = "Tent Arch Game Slide Booth".split()
    texts = [f"This {noun.lower()} is perfect for your next event!" for noun in nouns]
    assert Row("use", "", "*", "", "your next event") in rows_of(texts, "", nouns=nouns)
    assert Row("use", "", "*", "", "") in rows_of(texts[:4], "", nouns=nouns)


@pytest.mark.parametrize(("saying", "is_lent"), [(4, True), (3, False)])
def test_a_use_that_is_a_claim_needs_nearly_all_of_the_kind(saying, is_lent):
    texts = ["It is perfect for sensitive skin."] * saying + ["It is plain."] * (4 - saying)
    assert rows_of(texts) == [Row("use", "", "ring", "", "sensitive skin")] * is_lent


def test_a_terse_shop_gets_no_selling_point_of_a_broad_kind():
    narrower = [Row("use", "", f"style{n} ring", "", "gifts") for n in range(40)]
    book = Phrasebook([*narrower, Row("use", "", "ring", "", "gifts")])
    assert rows_of(["Gold."] * 3, book=book) == [Row("selling point", "", "ring", "", "")]
    assert rows_of(["Gold."] * 3, book=Phrasebook(narrower[:9])) == []
    assert rows_of(["It is for Ann.", "Gold.", "Gold."], book=book) == []


def test_the_kind_that_a_shop_mostly_sells_gets_no_selling_point_of_ours():
    samples = [Sample(None, [("title", "Ring")], "For Ann.", "ours", None, True)] * 21
    rows = own_phrasebook(descriptions_of(samples), ["ring"] * 21, Phrasebook())
    assert rows == [Row("selling point", "", "ring", "", "")]


@pytest.mark.parametrize(
    ("having", "types", "match"),
    [(10, "A" * 10, "*"), (9, "A" * 10, ""), (6, "AAAAAABBBB", "A"), (9, "AAAAABBBBB", "")],
)
def test_standing_text_is_lent_only_where_every_product_has_it(having, types, match):
    texts = [GUARANTEE] * having + ["A ring."] * (10 - having)
    assert rows_of(texts, types=types) == [Row("standing", "", match, "", GUARANTEE)]


@pytest.mark.parametrize(("shouting", "expected"), [(3, "TOTAL WEIGHT"), (1, "Total weight")])
def test_labels_are_in_capitals_where_most_of_the_shop_s_are(shouting, expected):
    texts = ["WEIGHT: 3 g\nSIZE: M\nItem: 7"] * shouting + ["Weight: 3 g"] * (4 - shouting)
    assert Phrasebook(rows_of(texts)).as_label("Total weight") == expected


def test_a_label_in_capitals_is_not_added_again():
    pairs, details = [("title", "Fen Ring"), ("weight", "3 g")], [("WEIGHT", "3 g")]
    assert refresh("", pairs, "Fen Ring.", details).text == "Fen Ring.\n\nWEIGHT: 3 g"


def test_a_sentence_with_no_match_is_kept_in_the_file_and_not_used(tmp_path):
    rows = [Row("standing", "", "", "", GUARANTEE)]
    write_rows(rows, tmp_path / "book.csv")
    assert read_rows(tmp_path / "book.csv") == rows
    assert Phrasebook(rows).standing_text([("title", "Fen Ring"), ("type", "Rings")]) == {}
    assert Phrasebook(rows).standing_text([("title", "Fen Ring")]) == {}


@pytest.mark.parametrize(
    "text",
    [
        "Please note: this item is not in our showroom.",
        "There is no valuation certificate for this item.",
        "Ann is wearing a size small here.",
        "=SUM of the many good things here.",
    ],
)
def test_some_sentences_are_never_standing_text(text):
    assert rows_of([text] * 8) == []


def test_one_maker_s_story_is_not_standing_text_for_its_type():
    def product(n):
        pairs = [("title", f"Ring {n}"), ("vendor", f"Maker {max(n, 5)}"), ("type", str(n < 6))]
        text = "Maker 5 has worked silver for three generations." if n < 6 else "A ring."
        return Sample(str(n), pairs, text, "ours", None, True)

    descriptions = descriptions_of(list(map(product, range(12))))
    assert own_phrasebook(descriptions, ["ring"] * 12, Phrasebook()) == []


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ([("type", "wool")], [GUARANTEE, "Dry clean only"]),
        ([("type", "Wool"), ("Care", "hand wash")], [GUARANTEE]),
        ([("type", "Hats")], [GUARANTEE]),
    ],
)
def test_standing_text_keeps_to_its_type_and_gives_way_to_a_fact(facts, expected):
    texts = [f"{GUARANTEE}\nDry clean only"] * 5 + [GUARANTEE] * 5
    book = Phrasebook(rows_of(texts, types=["Wool"] * 5 + ["Rain"] * 5))
    assert list(book.standing_text([("title", "Tarn Coat"), *facts])) == expected


@pytest.mark.parametrize(
    ("point", "sparing", "expected"),
    [
        ("keeps the wind out", False, ["wet walks", "traps warmth", "keeps the wind out"]),
        ("keeps the wind out", True, ["wet walks", "keeps the wind out"]),
        ("", True, ["wet walks"]),
        (None, True, ["wet walks", "traps warmth"]),
    ],
)
def test_a_shop_s_voice_gets_one_phrase_beside_the_use(point, sparing, expected):
    rows = [
        Row("use", "", "coat", "", "wet walks"),
        Row("material", "", "wool", "", "traps warmth"),
    ]
    rows += [Row("selling point", "", "coat", "", point)] * (point is not None)
    pairs = [("title", "Fen Coat"), ("material", "Wool")]
    brief, _ = standard_brief(pairs, [], Phrasebook(rows), None, Choice(sparing=sparing))
    assert [item.pair[1] for item in brief if item.phrase] == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Off-the-Shoulder Mesh Sleeves with Feather Accents", True),
        ("Bodice with Boning and a Peplum Hem.", True),
        ("Pleated overlay at the bust", True),
        ("Folds flat in a second", False),
        ("Lined with soft fleece", False),
        ("Safe and easy to clean", False),
        ("Excellent condition with a clasp", False),
        ("Hood with no lining", False),
        ("Case sold with a strap", False),
        ("Very rare and very special", False),
    ],
)
def test_a_long_bullet_is_worded_only_if_it_names_a_part(value, expected):
    assert is_described_part(value) == expected


@pytest.mark.parametrize(
    ("values", "wanted", "expected"),
    [
        ("Concealed zip; Deep Pockets; Storm flap; Wide hood", [], ["deep pockets", "Storm flap"]),
        ("Concealed zip; Deep pockets", [1], ["Concealed zip", "Deep pockets"]),
        (
            "Mesh Sleeves with Feather Accents; Deep pockets",
            [],
            ["mesh sleeves with feather accents"],
        ),
        ("Nice design; Peter Pan collar", [], ["Peter Pan collar"]),
    ],
)
def test_the_best_features_are_worded_and_fastenings_are_listed(values, wanted, expected):
    pairs = [("title", "Fen Coat"), *(("feature", value) for value in values.split("; "))]
    brief, _ = standard_brief(pairs, wanted, Phrasebook(), None, None)
    assert [item.pair[1] for item in with_best_features(brief, pairs)[1:]] == expected


@pytest.mark.parametrize(
    ("title", "type_", "is_kept"),
    [
        ("Fen Wall Clock", "Decor", True),
        ("The Fen", "Clocks", True),
        ("Fen Timer", "Clocks", False),
        ("The Fen", "Decor", False),
    ],
)
def test_a_shop_s_voice_takes_no_kind_that_is_only_a_guess(title, type_, is_kept):
    book = Phrasebook(Row("use", "", kind, "", "kitchens") for kind in ("clock", "egg timer"))
    tags = Tags(kind=book.uses["clock",][0])
    assert bool(without_guess(tags, [("title", title), ("type", type_)], book).kind) == is_kept


def test_a_bullet_such_as_pre_shrunk_is_a_quality():
    assert standard_facts([("feature", "Pre-shrunk")])[0].pair == ("quality", "Pre-shrunk")


def test_a_bullet_that_bids_the_reader_is_no_feature():
    assert standard_facts([("feature", "Go deep inside caves")]) == []


@pytest.mark.parametrize(("title", "points"), [("Leather Belt", 1), ("Faux Leather Belt", 0)])
def test_an_imitation_gets_no_selling_point_of_the_real_thing(title, points):
    rows = [
        Row(entry, "", "leather belt", "", p)
        for entry, p in (("use", "jeans"), ("selling point", "ages"))
    ]
    brief, _ = standard_brief([("title", title)], [], Phrasebook(rows), None, Choice())
    assert [item.pair[1] for item in brief[1:]] == ["jeans", *["ages"] * points]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Ava Wrap Dress", ["dress", "Ava"]),
        ("Ava Wide Jeans", ["jeans"]),
        ("Waffle Iron", []),
        ("Waffle Pendant and Chain", []),
        ("Waffle Rose Gold, Opal Pendant", []),
    ],
)
def test_a_product_s_other_names(name, expected):
    brief = with_other_names([Item(("name", name))], Phrasebook(), "waffle".__eq__)
    assert [item.pair[1] for item in brief[1:]] == expected


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("parties and nights out", True),
        ("workdays, weekend lunches or a gala", True),
        ("collectors and birthdays", False),
        ("carrying lunch", False),
    ],
)
def test_which_uses_are_occasions(use, expected):
    assert is_occasion(use) == expected


@pytest.mark.parametrize(
    ("text", "pair", "expected"),
    [
        ("Elevate your next event with our Fen Bag.", ("use", "your next event"), False),
        ("Elevate collectors with our Fen Bag.", ("use", "collectors"), True),
        ("Our Fen Bag. Where to Wear: loose change.", ("use", "loose change"), True),
        ("Our Fen Bag is made with satin that gleams.", ("benefit of satin", "gleams"), False),
        ("Our Fen Bag is made with strap that adjusts.", ("benefit of strap", "adjusts"), True),
        ("Our Fen Bag. Tan. Shop our collection.", ("colour", "Tan"), False),
        ("Our Fen Bag. Shop our collection. Tan.", ("colour", "Tan"), True),
        ("Our Fen Bag. This bag is.", ("noun", "bag"), True),
        ("Our Fen Bag has an one-shoulder strap.", ("feature", "one-shoulder strap"), True),
        ("Our Fen Bag has a flap with studs.", ("feature", "flap with studs"), False),
        ("Our Fen Bag comes with a flap with studs.", ("feature", "flap with studs"), True),
    ],
)
def test_a_shop_s_turn_of_phrase_must_suit_what_fills_it(text, pair, expected):
    assert slips(text, [("name", "Fen Bag"), pair], False) == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("The Fen", "Relax with The Fen!"), ("Theo", "Relax with our Theo!")]
)
def test_a_name_with_its_own_article_gets_no_other(name, expected):
    assert with_one_article(f"Relax with our {name}!", [("name", name)]) == expected
