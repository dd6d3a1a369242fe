import json

import pytest
from conftest import shared
from hypothesis import given
from hypothesis import strategies as st

from tonewright_io.catalogue import is_shop_export, read_catalogue
from tonewright_io.descriptions.blocks import plain_lines, plain_text
from tonewright_io.descriptions.markup import as_html
from tonewright_io.notations import parse_advertisegen, parse_assignments, parse_slots
from tonewright_io.products import tidy_pairs
from tonewright_io.shops.bookkeeping import is_bookkeeping
from tonewright_io.shops.cell_values import split_list
from tonewright_io.tables import read_table

WOO = r"""ID,Type,SKU,Name,Description,Weight (kg),Width (cm),Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 1 visible,Attribute 2 name,Attribute 2 value(s),Attribute 2 visible,Meta: fabric
12,variation,,Tee - Red,,,30,20,,id:10,Color,Red,,Logo,Yes,,
10,variable,tee,Tee,Soft.\nMade in Peru.,.2,,,"Sale > Big > Deals, Clothing, Clothing > Tees",,Color,"Red, Blue\, faded",0,Logo,"Yes, No",1,jersey
11,"simple, virtual",song,Song,,0,,2,Uncategorized,,Bin,A4,0,Length,"3,5 min",1,
13,variation,,Tee - Blue,,,32,20,,tee,Color,"Blue\, faded",,Logo,No,,
14,variation,,Cap - Tan,,,,9,,cap,Color,Tan,,,,,
"""  # noqa: E501
MAGENTO = """sku,store_view_code,attribute_set_code,categories,name,description,weight,visibility,price,qty,url_key,country_of_manufacture,additional_attributes,configurable_variations
T-S,,Top,,Tee-S,,1,Not Visible Individually,9,5,t-s,,size=S,
T,de,Top,,Leibchen,Weich.,,,,,,,,
T,,Top,"Default Category/Collections/Eco/Best,Default Category/Men/Tees",Tee,Soft.,1,"Catalog, Search",9,0,t,Peru,"has_options=1,style_top=Crew|Slim,care=Wash cold, dry flat,organic=Yes,lined=No,sale=Yes,erin_recommends=Yes","sku=T-S,size=S|sku=T-M,size=M"
T-M,,Top,,Tee in M,,1,"Catalog, Search",9,5,t-m,,size=M,
"""  # noqa: E501


@pytest.fixture
def read(tmp_path):
    def from_text(text, name="shop.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        products = read_catalogue(tmp_path / name, **options)
        return {p.id: p.error or "; ".join(map("=".join, p.pairs)) for p in products}

    return from_text


def test_woocommerce_folds_variations_into_their_parent(read, tmp_path):
    assert read(WOO) == {
        "10": "Name=Tee; Category=Tees; Color=Red; Color=Blue, faded; Logo=optional; Weight=0.2 kg",
        "11": "Name=Song; Length=3,5 min",
        "14": "Name=Cap - Tan; Color=Tan",
    }
    assert read_catalogue(tmp_path / "shop.csv")[0].description == "Soft.\nMade in Peru."
    chosen = read(WOO, include=["fabric", "Regular price"], exclude=["color", "logo", "weight"])
    assert chosen["10"] == "Name=Tee; Category=Tees; Regular price=20; fabric=jersey"


def test_magento_reads_the_default_view_of_each_visible_product(read):
    assert read(MAGENTO) == {
        "T": "name=Tee; category=Tees; country of manufacture=Peru; style=Crew; style=Slim; "
        "care=Wash cold, dry flat; organic=Yes; size=S; size=M",
        "T-M": "name=Tee in M; size=M",
    }
    assert "lined=No; sale=Yes" in read(MAGENTO, include=["lined", "sale"])["T"]


def test_magento_s_sample_form(read):
    rows = "category,name,sku,qty,strap_bags,lockable,new,attribute_set\n"
    rows += '"Gear\nBags\nCollections\nNew Yoga",Duffle,D1,9,"Padded\nSingle",1,1,Bag\n'
    assert read(rows) == {
        "D1": "name=Duffle; category=Bags; strap=Padded; strap=Single; lockable=yes"
    }


@pytest.mark.parametrize(
    "header",
    [
        "Sleeve fit (product.metafields.custom.sleeve_fit)",
        "Sleeve fit [product.metafields.custom.fit]",
        "product.metafields.custom.sleeve_fit",
        "Metafield: custom.sleeve_fit [single_line_text_field]",
        "sleeve_fit_product_metafields_custom_sleeve_fit",
        "SLEEVE-FIT-(PRODUCT.METAFIELDS.CUSTOM.FIT)",
    ],
)
def test_a_metafield_in_each_header_form(read, header):
    assert read(f"URL handle,Title,{header}\nt,Tee,slim\n")["t"].lower() == (
        "title=tee; sleeve fit=slim"
    )


def test_shopify_s_current_names_and_metafield_values(read):
    fields = ["shopify.fabric", "custom.depth", "custom.uses", "custom.guide", "reviews.stars"]
    header = "Title,URL handle,Description,Product category,SKU,Option1 name,Option1 value,Price,"
    header += ",".join(f"product.metafields.{field}" for field in fields)
    row = 'Tee,t,Old,Apparel > Tops,T1,Color,Red,9,faux-fur; wool,"{""value"":2.50,""unit"":'
    row += '""CENTIMETERS""}","[""gym"",""yoga""]",gid://shopify/Page/1,5'
    assert read(f"{header}\n{row}\n")["t"] == (
        "Title=Tee; Product category=Tops; Color=Red; fabric=faux fur; fabric=wool; "
        "depth=2.50 cm; uses=gym; uses=yoga"
    )


def test_shopify_s_products_json(read):
    options = [{"name": "Color", "values": ["Red"]}, {"name": "Title", "values": ["Field Book"]}]
    book = {"id": 5, "title": "Field Notes", "handle": "n", "body_html": "", "options": options}
    assert read(json.dumps({"products": [book]}), "a.json") == {"n": "title=Field Notes; Color=Red"}


def test_an_unknown_export_s_options_and_categories(read):
    row = {"handleId": "p1", "name": "Mug", "productImageUrl": "a.jpg", "inventory": "InStock"}
    row |= {"visible": "true", "price": "9", "length": "0.0", "Category": "Kitchen/Mugs"}
    row |= {"productOptionName1": "Size", "productOptionDescription1": "S;M"}
    assert read(f"{','.join(row)}\n{','.join(row.values())}\n") == {
        "1": "name=Mug; price=9; Category=Mugs; Size=S; Size=M"
    }


def test_an_ordinary_table_keeps_everything(read):
    row = {"title": "Atlas", "price": "9", "quantity": "2", "published": "1999", "stock": "matte"}
    row |= {"handle": "oak", "status": "signed", "type": "simple"}
    got = read(f"{','.join(row)}\n{','.join(row.values())}\n")
    assert got == {"1": "; ".join(map("=".join, row.items()))}


def test_bookkeeping_is_told_from_facts_that_sound_like_it():
    facts = "image_sensor|Keyboard layout|Face ID|video resolution|internal storage|Flash sync"
    assert not any(map(is_bookkeeping, facts.split("|")))
    assert all(map(is_bookkeeping, "base_image_label|supplier-id|Hide from search|new".split("|")))


def test_nested_links_and_timestamps_are_set_aside(read):
    line = (
        '{"title": "Mug", "seen": "2024-01-02T10:00:00Z", "box": {"src": "a.png", "color": "red"}}'
    )
    assert read(line, "shop.jsonl") == {"1": "title=Mug; box color=red"}


@pytest.mark.parametrize(
    ("parts", "count", "attributes"),
    [
        (("woocommerce", "sample_products.csv"), 15, "Name|Category|Color|Size|Logo"),
        (
            ("magento", "products.csv"),
            147,
            "name|category|material|pattern|climate|size|color|style|performance fabric",
        ),
        (
            ("magento", "bags.csv"),
            14,
            "name|category|features|pattern|strap|material|style|activity|performance fabric",
        ),
    ],
)
def test_real_exports(parts, count, attributes):
    path = shared("data", *parts)
    products = read_catalogue(path)
    assert is_shop_export(read_table(path))
    assert len(products) == count
    assert {name for p in products for name, _ in p.pairs} == set(attributes.split("|"))


def test_a_slip_of_punctuation_is_one_value():
    cells = [("Color", "Indigo."), ("color", "Indigo"), ("origin", "U.S.A."), ("size", "8 oz.")]
    assert tidy_pairs(cells) == [("Color", "Indigo"), ("origin", "U.S.A."), ("size", "8 oz.")]


def test_a_description_keeps_a_line_for_each_block():
    body = (
        "<p>Soft\nand <b>warm</b>.</p>\n\n<ul><li>100% silk</li><li>Lined<br/>Dry clean</li></ul>"
    )
    body += "<table><tr><th>Origin:</th><td><p>Italy</p></td></tr></table><style>p{}</style>"
    assert plain_lines(body) == "Soft and warm.\n100% silk\nLined\nDry clean\nOrigin: Italy"


@pytest.mark.parametrize("unit", ["<!--", "<script>", "<tr>", "<p ", "&a", "\n"])
def test_unclosed_markup_takes_linear_time(unit):
    assert plain_text(unit * 100_000 + " x").endswith("x")  # hours, if it were quadratic


WORD = st.text('ab<>&;"|,=é#', min_size=1)
CODE = st.text("abc_", max_size=4).map("k{}".format)


@given(st.lists(WORD, min_size=1).map(" ".join))
def test_escaped_text_reads_back_the_same(text):
    assert plain_text(as_html(text)) == text


@given(st.lists(st.tuples(CODE, st.lists(WORD, min_size=1, max_size=3)), max_size=4))
def test_quoted_assignments_read_back(pairs):
    def quoted(values):
        return "|".join('"' + value.replace('"', '""') + '"' for value in values)

    assert parse_assignments(",".join(f"{k}={quoted(values)}" for k, values in pairs)) == pairs


@given(st.text('ab=,|"\\ \n'))
def test_any_text_gives_assignments_that_it_holds(text):
    for code, values in parse_assignments(text):
        assert f"{code}=" in text
        assert all(value and value.replace('"', "") in text.replace('"', "") for value in values)


@given(st.lists(WORD))
def test_escaped_lists_read_back(values):
    assert split_list(", ".join(value.replace(",", "\\,") for value in values)) == values


@given(st.lists(st.tuples(CODE, st.text("ab,(é)", min_size=1)), min_size=1, unique=True))
def test_the_public_sets_notations_read_back(pairs):
    assert parse_slots(", ".join(f"{name}[{value}]" for name, value in pairs)) == pairs
    assert parse_advertisegen("*".join(map("#".join, pairs))) == pairs
