"""Reading a phrasebook, and finding a product's kind, use and benefits in it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling_styled2t.listing_brief import simpler_briefs, standard_brief, with_benefits_in_place
from modeling_styled2t.phrasebook import Phrasebook, Row, key_of, read_rows
from modeling_styled2t.phrasebook_matching import Choice
from modeling_styled2t.tagging_inputs import Tags
from modeling_styled2t.text_pairs import as_pairs

BOOK = Phrasebook(
    Row(*line.split(","))
    for line in [
        "use,drinkware,mug,,slow breakfasts",
        "use,drinkware,travel mug,,early trains",
        "use,dresses,dress,,long lunches / summer weddings",
        "use,footwear,boot; pump,,wet walks",
        "use,cycling,pump,,roadside repairs",
        "use,camping,tent,,nights outdoors",
        "material,drinkware,stoneware,stoneware,holds the heat",
        "material,dresses footwear,leather,leather,softens with wear",
        "material,dresses,silk; !ivory,silk,drapes well",
        "material,dresses,wool,wool,keeps its warmth",
        "feature,dresses,puff sleeve,puff sleeves,add shape",
        "use,cycling,* bike part,,workshop days",
    ]
)


def brief(product, book=BOOK, seed=0, tags=None, voice=""):
    return standard_brief(as_pairs(product), [], book, tags, Choice(seed, voice))[0]


def phrases(product, book=BOOK):
    return [item.pair[0] for item in brief(product, book) if item.phrase]


def use(product, *args, **kwargs):
    return dict(item.pair for item in brief(product, *args, **kwargs)).get("use")


@pytest.mark.parametrize(
    ("product", "expected"),
    [
        ({"title": "Tarn Mugs, Set of 2"}, "slow breakfasts"),
        ({"title": "Tarn Travel Mug in Moss"}, "early trains"),
        ({"title": "Tarn Mug 350 ml"}, "slow breakfasts"),
        ({"title": "Tarn Mug Rack"}, None),
        ({"title": "Lid for Travel Mug"}, None),
        ({"title": "Tarn Mug", "not for": "hot drinks"}, None),
        ({"title": "Tarn Mug", "care": "do not soak"}, "slow breakfasts"),
        ({"title": "Tarn Mug, lid only"}, None),
        ({"title": "Mini Pump"}, None),
        ({"title": "The Aurora", "type": "Home > Tents"}, "nights outdoors"),
        ({"title": "Tent Peg", "type": "Tents"}, None),
        ({"title": "Lady's Boot", "type": "Pumps"}, "wet walks"),
        ({"title": "Tarn Mug", "engravable": "no"}, "slow breakfasts"),
        ({"title": "Tarn Mug", "food safe": "no"}, None),
        ({"title": "Tarn Mug", "food safe": "N"}, None),
        ({"title": "Tarn Mug", "notes": "display only"}, None),
        (
            {"title": "Tarn Mug", "handle": "no", "tags": "Vegan", "max fill": "9 oz"},
            "slow breakfasts",
        ),
        ({"title": "Tarn Mug", "breakfast": "no"}, None),
    ],
    ids=str,
)
def test_with_no_tagger_a_use_needs_a_last_word_of_one_sense(product, expected):
    assert use(product) == expected


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (Tags("Mini Pump", BOOK.uses["pump",][1]), "roadside repairs"),
        (Tags("Mini Pump", BOOK.uses["pump",][0]), "wet walks"),
        (Tags("Mini Pump", aisle="bike part", family="cycling"), "workshop days"),
        (Tags("Mini Pump", family="cycling"), None),
        (Tags("Mini Pump", BOOK.uses["dress",][0], family="swimwear"), None),
    ],
)
def test_the_tagger_s_kind_gives_the_use_and_else_its_aisle(tags, expected):
    assert use({"title": "Mini Pump"}, tags=tags) == expected


def test_an_unsure_tagger_is_not_overruled_by_the_title_but_by_the_shop():
    product, unsure = {"title": "Doll Dress"}, Tags("Doll Dress", aisle="bike part")
    assert use(product, tags=Tags("Doll Dress")) is None
    for match in ("dress", "*"):
        own = BOOK.extended([Row("use", "", match, "", "tea parties")], "shop.csv")
        assert use(product, own, tags=unsure) == "tea parties"


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("Tarn Travel", "travel mug", [("name", "Tarn Travel"), ("kind", "mug")]),
        ("Tarn Mug", "travel mug", [("name", "Tarn Mug")]),
        ("Fell Pump", "boot", [("name", "Fell Pump")]),
        (None, "mug", [("kind", "mug")]),
    ],
)
def test_the_kind_is_said_only_as_far_as_the_name_lacks_it(name, kind, expected):
    tags = Tags(name, BOOK.uses[key_of(kind)][0])
    items = brief({"title": f"{name or 'gift idea for him'}, 2 left"}, tags=tags)
    assert [item.pair for item in items if item.names_product] == expected


@pytest.mark.parametrize(
    ("voice", "ban", "expected"),
    [("luxury", "x", "the first pour"), ("casual", "x", "tea"), ("luxury", "pour", "tea")],
)
def test_a_voice_takes_the_wordings_that_are_marked_for_it(voice, ban, expected):
    rows = [Row("use", "", "mug", "", "[luxury] the first pour / tea"), Row("ban", "", "", "", ban)]
    book = BOOK.extended(rows, "shop.csv")
    assert {use({"title": "Tarn Mug"}, book, n, voice=voice) for n in range(5)} == {expected}


def test_an_artificial_plant_is_not_for_growing():
    book = Phrasebook([Row("use", "plants", "fern", "", "shady borders")])
    assert [use({"title": t}, book) for t in ("Tree Fern", "Faux Fern")] == ["shady borders", None]


def test_an_opaque_title_gets_its_kind_from_the_type():
    assert [item.pair for item in brief({"title": "Fell", "type": "Boots"})][:2] == [
        ("name", "Fell"),
        ("kind", "boots"),
    ]


@pytest.mark.parametrize(
    ("product", "subjects"),
    [
        ({"title": "Silk Puff Sleeve Dress"}, ["puff sleeves", "silk"]),
        ({"title": "Fen Dress", "fabric": "100% Silk"}, ["silk"]),
        ({"title": "Fen Dress", "fabric": "90% Wool, 10% Silk"}, ["wool"]),
        ({"title": "Fen Dress", "fabric": "Stoneware"}, []),
        ({"title": "Fen Dress", "fabric": "Bonded leather"}, []),
        ({"title": "Fen Dress", "feature": "Decorative puff sleeves"}, []),
        ({"title": "Faux Leather Dress"}, []),
        ({"title": "Leather-Look Dress"}, []),
        ({"title": "Ivory Dress"}, []),
        ({"title": "Blended Silk Dress"}, []),
        ({"title": "Puff Sleeve Effect Dress"}, []),
        ({"title": "Silk Dress", "handle": "silk-inspired"}, []),
        ({"title": "Silk Dress", "material": "polyester"}, []),
        ({"title": "Silk Dress", "color": "Silk"}, []),
        ({"title": "Fen Dress", "material": ["silk", "wool"]}, []),
    ],
    ids=str,
)
def test_a_benefit_needs_its_own_fact_in_its_own_family(product, subjects):
    assert phrases(product) == ["use", *(f"benefit of {subject}" for subject in subjects)]


def test_a_benefit_follows_its_fact_and_is_the_first_to_go():
    name, material, colour, purpose, benefit = items = brief(
        {"title": "Tarn Mug", "material": "Stoneware", "color": "Green"}
    )
    assert [item.required for item in items] == [True, True, False, True, True]
    placed = with_benefits_in_place([benefit, purpose, material, name, colour])
    assert placed == [purpose, material, benefit, name, colour]
    assert [[item.pair[0] for item in simpler] for simpler in simpler_briefs(items)] == [
        ["name", "material", "colour", "use"],
        ["name"],
    ]


def test_wordings_vary_with_the_seed():
    assert {use({"title": "Fen Dress"}, seed=n) for n in range(20)} == {
        "long lunches",
        "summer weddings",
    }


@pytest.mark.parametrize(
    ("line", "title", "expected"),
    [
        ("use,,mug,,our tea room", "Tarn Mug", "our tea room"),
        ("use,,quaich,,a Highland welcome", "Tarn Quaich", "a Highland welcome"),
        ("use,,*,,your next event", "Tarn Gorilla", "your next event"),
        ("use,,*,,your next event", "Tarn Mug", "slow breakfasts"),
        ("use,,mug,,", "Tarn Mug", None),
        ("ban,,,,slow breakfasts", "Tarn Mug", None),
        ("ban,,,,weddings", "Fen Dress", "long lunches"),
        ("term,,breakfasts,,brunches", "Tarn Mug", "slow brunches"),
    ],
)
def test_a_shop_adds_replaces_bans_and_rewords(line, title, expected):
    book = BOOK.extended([Row(*line.split(","))], "shop.csv")
    assert {use({"title": title}, book, seed) for seed in range(5)} == {expected}
    assert use({"title": "Tarn Mug"}) == "slow breakfasts"


def test_a_file_is_read_as_spreadsheets_save_it(tmp_path):
    BOOK.save(path := tmp_path / "book.csv")
    assert read_rows(path) == BOOK.rows
    path.write_text("Entry;Match;Phrase\r\nUse; mug ;tea, mostly\r\n;;\r\n", "utf-8-sig")
    assert read_rows(path) == [Row("use", "", "mug", "", "tea, mostly")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("use,,mug,,tea\nuse,,cup,,tea\n", "needs the header"),
        ("entry,match,phrase\nuses,mug,tea\n", "row 2: entry is one of"),
        ("entry,match,phrase\nuse,,tea\n", "row 2: match is empty"),
        ("entry,match,phrase\nuse,mug,tea, mostly\n", "row 2: too many cells"),
    ],
)
def test_a_bad_file_names_the_row(tmp_path, text, message):
    (path := tmp_path / "book.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_rows(path)


@pytest.mark.parametrize(
    ("one", "many"),
    [("dress", "Dresses"), ("hoodie", "hoodies"), ("case", "cases"), ("glass vase", "Glass-Vases")],
)
def test_a_plural_has_its_singular_s_key(one, many):
    assert key_of(one) == key_of(many)


@given(
    st.dictionaries(st.sampled_from(["title", "type", "material", "feature"]), st.text(max_size=20))
)
def test_any_product_gets_at_most_one_use_and_two_benefits(product):
    found = phrases(product)
    assert found.count("use") <= 1
    assert len(found) <= 3


POINTS = BOOK.extended(
    [
        Row("selling point", "footwear", "boot", "", "carries the foot through puddles"),
        Row("selling point", "dresses", "dress", "", "makes an outfit in one step"),
    ],
    "built-in",
)


@pytest.mark.parametrize(
    ("product", "expected"),
    [
        ({"title": "Fell Boot"}, "carries the foot through puddles"),
        ({"title": "Fell Boots in Tan"}, "carry the foot through puddles"),
        ({"title": "Fell Boot w/ Laces"}, "carries the foot through puddles"),
        ({"title": "Fell", "type": "Boots"}, "carry the foot through puddles"),
        ({"title": "Silk Dress"}, "makes an outfit in one step"),
        ({"title": "Silk Puff Sleeve Dress"}, None),  # two benefits are enough
        ({"title": "Fen Dress", "selling point": "packs flat"}, "packs flat"),
    ],
    ids=str,
)
def test_a_kind_s_selling_point_agrees_with_the_name(product, expected):
    assert dict(item.pair for item in brief(product, POINTS)).get("selling point") == expected


def test_a_shop_that_removes_a_use_removes_its_selling_point():
    assert (
        phrases({"title": "Fell Boot"}, POINTS.extended([Row("use", "", "boot", "", "")], "s"))
        == []
    )


@pytest.mark.parametrize(
    "product",
    [
        {"title": "ON SALE! Tarn Mug"},
        {"title": "Tarn Mug 12 Fl Oz Gift Boxed (Pack of 2)"},
        {"title": "Tarn Mug", "capacity": "approx. 350 ml", "glaze": "BPA-free"},
    ],
    ids=str,
)
def test_pack_sizes_promotions_and_rough_figures_hide_no_use(product):
    assert use(product) == "slow breakfasts"
