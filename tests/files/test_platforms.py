"""Each platform's export: what is read, what is written back, and what its import file holds."""

import csv
import io
import json
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter
from conftest import CASES

from benchmarks import stand_in
from tonewright_io.catalogue import open_catalogue, read_catalogue
from tonewright_io.errors import InputError
from tonewright_io.fields import Field
from tonewright_io.headlines import read_headlines
from tonewright_io.notices import NoticeKind
from tonewright_io.products import Selection
from tonewright_io.tables import read_table
from tonewright_io.write_back import stored_cell, write_catalogue, write_import_file

EXPORTS = CASES / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text("utf-8"))
CATALOGUES = [name for name, case in EXPECTED.items() if "command" not in case]
NEW = 'New, "true" <text> & more.'


@pytest.fixture
def opened(tmp_path):
    def from_text(text, name="shop.csv", mapping=None, include=()):
        (tmp_path / name).write_text(text, encoding="utf-8")
        if mapping:
            (tmp_path / "map.yaml").write_text(mapping, encoding="utf-8")
        path = mapping and tmp_path / "map.yaml"
        return open_catalogue(read_table(tmp_path / name), Selection(include), mapping=path)

    return from_text


def case(name):
    return open_catalogue(read_table(EXPORTS / name), Selection())


def facts(catalogue):
    return {p.id: p.error or "; ".join(map("=".join, p.pairs)) for p in catalogue.products}


def imported(catalogue, target, delimiter=",", **texts):
    """The import file's rows, when only the first product changes."""
    texts = {Field(name): text for name, text in (texts or {"description": "New."}).items()}
    write_import_file(catalogue, target, [(next(iter(catalogue.products)), texts)])
    return list(csv.reader(io.StringIO(target.read_bytes().decode()), delimiter=delimiter))


@pytest.mark.parametrize("name", CATALOGUES)
def test_the_facts_of_each_case(name):
    products, expected = list(case(name).products), EXPECTED[name]
    read = " | ".join(part for product in products for pair in product.pairs for part in pair)
    assert len(products) == expected.get("products", len(products))
    assert [text for text in expected["must_have"] if text not in read] == []
    assert [text for text in expected["must_not_have"] if text in read] == []


@pytest.mark.parametrize("name", CATALOGUES)
def test_every_field_is_read_back_from_a_written_file(name, tmp_path):
    catalogue = case(name)
    texts = {f: f"{f} {NEW}" for f in catalogue.columns if f is not Field.KEYWORDS}
    usable = [product for product in catalogue.products if not product.error]
    write_catalogue(catalogue, tmp_path / name, [(product, texts) for product in usable])
    again = open_catalogue(read_table(tmp_path / name), Selection())
    products = [product for product in again.products if not product.error]
    assert [(p.id, p.pairs) for p in products] == [(p.id, p.pairs) for p in usable]
    assert all(product.old[field] == text for product in products for field, text in texts.items())


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_second_run_of_the_command_changes_nothing(name, tmp_path):
    first, second = tmp_path / f"1{name}", tmp_path / f"2{name}"
    for source, output in ((EXPORTS / name, first), (first, second)):
        assert stand_in.main(["describe", str(source), "-o", str(output), "--write-back"]) < 2
    assert (EXPORTS / name).read_bytes() != first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize(
    ("name", "delimiter", "rows"),
    [
        (
            "shopify_colour_twice.csv",  # every variant with its options, or Shopify deletes it
            ",",
            "Handle|Title|Body (HTML)|Option1 Name|Option1 Value / "
            "ombry-pot|Ombry Pot|New.|Colour|Ember / ombry-pot||||Storm",
        ),
        ("woo_german.csv", ",", "ID|Artikelnummer|Beschreibung / 1|tee|New."),
        (
            "magento_store_views.csv",
            ",",
            "sku|store_view_code|attribute_set_code|product_type|description|url_key / "
            "A||Default|simple|New.|",
        ),
        ("bigcommerce_rows.csv", ",", "Item|ID|Name|Description / Product|501|Marlow Throw|New."),
        (
            "prestashop_import.csv",
            ";",
            "Product ID|Name *|Reference #|Description / 1|Pellam Desk Lamp|PL-1|New.",
        ),
        ("akeneo_units.csv", ";", "sku|description-en_US-ecommerce / VX1|New."),
        (
            "merchant_feed.tsv",
            "\t",
            'id|structured_description / DS-1|trained_algorithmic_media:"New."',
        ),
    ],
)
def test_an_import_file_has_what_its_importer_needs_and_no_more(name, delimiter, rows, tmp_path):
    found = imported(case(name), tmp_path / name, delimiter)
    assert " / ".join(map("|".join, found)) == rows


def test_an_import_file_blanks_no_field_of_another_product(opened, tmp_path):
    shop = opened(
        "Handle,Title,Body (HTML),SEO Title,Variant Price\na,A,Mine,,1\nb,B,,Kept,2\nc,C,,,3"
    )
    a, b, c = shop.products
    changes = [(a, {Field.SEO_TITLE: "T"}), (b, {Field.DESCRIPTION: "D"}), (c, {})]
    write_import_file(shop, tmp_path / "out.csv", changes)
    assert (tmp_path / "out.csv").read_text() == (
        "Handle,Title,Body (HTML),SEO Title\na,A,Mine,T\nb,B,D,Kept\n"
    )


def test_a_linked_option_brings_its_metafield(tmp_path):
    header = imported(case("shopify_metaobjects.csv"), tmp_path / "out.csv")[0]
    assert "Shoe size (product.metafields.shopify.shoe-size)" in header
    assert "Color (product.metafields.shopify.color-pattern)" not in header


def test_the_shop_s_own_cell_goes_back_as_it_was_stored(opened):
    shop = opened('ID,Type,Name,Regular price,Description\n1,simple,Mug,9,"- One\\nTwo \n"\n')
    (mug,) = shop.products
    assert mug.old[Field.DESCRIPTION] == "- One\nTwo"
    assert stored_cell(shop, mug, Field.DESCRIPTION, "- One\nTwo<ul>") == "- One\\nTwo \n<ul>"


def test_magento_s_store_views_are_named_and_never_written():
    mug, pot, german = case("magento_store_views.csv").products
    assert [(n.kind, n.names) for n in mug.notices] == [
        (NoticeKind.HIDDEN_BY_STORE_VIEW, ("default",))
    ]
    assert (mug.rows, pot.notices) == ((1,), ())
    assert "only a row for the store view 'de'" in german.error


def test_wix_s_new_layout_and_its_whole_rows(opened, tmp_path):
    rows = (
        "handle,fieldType,name,plainDescription,categorySlugs,media,productOptionName1,"
        "productOptionChoices1\n"
        "a,PRODUCT,Apron,,all-products;work-aprons,,Color,#556b2f:Moss;#b7410e:Rust\n"
        "a,VARIANT,,,,,Color,Moss\na,MEDIA,,,,a.jpg,,\nb,PRODUCT,Glove,,,,,\n"
    )
    shop = opened(rows)
    assert facts(shop) == {
        "a": "name=Apron; category=work aprons; Color=Moss; Color=Rust",
        "b": "name=Glove",
    }
    expected = rows.replace("Apron,", "Apron,New.").splitlines()[:4]
    assert list(map(",".join, imported(shop, tmp_path / "out.csv"))) == expected
    with pytest.raises(ValueError, match="Wix takes 16,000 characters"):
        stored_cell(shop, next(iter(shop.products)), Field.DESCRIPTION, "x" * 16_001)


def test_squarespace_s_variants_follow_their_product(opened, tmp_path):
    shop = opened(
        "Product ID [Non Editable],Variant ID [Non Editable],Title,Description,Option Name 1,"
        "Option Value 1,Stock,Categories\n"
        'p1,v1,Jar,,Size,"1,5 L",4,/kitchen/storage-jars\n,v2,,,Size,2 L,1,\np2,v3,Cloth,,,,9,\n'
    )
    assert facts(shop) == {
        "p1": "Title=Jar; Category=storage jars; Size=1,5 L; Size=2 L",
        "p2": "Title=Cloth",
    }
    header, *rows = imported(shop, tmp_path / "out.csv")
    assert (header, [row[1] for row in rows]) == (shop.table.columns, ["v1", "v2"])


def test_bigcommerce_s_notations(opened):
    modern = opened(
        "Item,ID,Name,Options,Custom Fields\n"
        'Product,1,Tee,,"[{""id"":4,""name"":""Fit"",""value"":""Slim""},'
        '{""name"":""Supplier"",""value"":""Yiwu""}]"\n'
        "Variant,2,,Type=Radio|Name=Size|Value=XSType=Swatch|Name=Color|Value=Silver[#ccc],\n"
    )
    assert facts(modern) == {"1": "Name=Tee; Fit=Slim; Size=XS; Color=Silver"}
    legacy = opened(
        "Item Type,Product ID,Product Name,Brand Name,Category,Product Custom Fields\n"
        "Product,5,Tote,Orrow,Shop All;Bags/Totes,Material=Canvas\n"
        '  SKU,7,"[RB]Size=Small,[CS]Color=Moss:#556b2f",,,\n  Rule,8,[RB]Size=Huge,,,\n'
    )
    assert facts(legacy) == {
        "5": "Product Name=Tote; Brand=Orrow; Category=Totes; Material=Canvas; "
        "Size=Small; Color=Moss"
    }


def test_woocommerce_in_french_with_a_search_plugin(opened):
    shop = opened(
        "ID,Type,UGS,Nom,Description courte,Description,Poids (kg),Catégories,Parent,"
        "Nom de l’attribut 1,Valeur(s) de l’attribut 1,Attribut 1 visible,Meta: rank_math_title\n"
        '1,variable,t,Tasse,,,0.3,Cuisine > Tasses,,Couleur,"Rouge, Bleu",1,\n'
        "2,variation,,Tasse - Rouge,,,,,t,Couleur,Rouge,,\n3,simple,b,Bol,,,,,,Casier,A4,0,\n"
    )
    assert facts(shop) == {
        "1": "Nom=Tasse; Category=Tasses; Couleur=Rouge; Couleur=Bleu; Poids=0.3 kg",
        "3": "Nom=Bol",
    }
    assert shop.columns[Field.SHORT_DESCRIPTION].name == "Description courte"
    assert shop.columns[Field.SEO_DESCRIPTION].name == "Meta: rank_math_description"


def test_etsy_has_keywords_and_no_importer():
    shop = case("etsy_variations.csv")
    assert next(iter(shop.products)).keywords == ["gift for her", "mug"]
    assert not shop.has_import_file


def test_akeneo_reads_one_locale_and_channel(opened):
    shop = opened(
        "sku;family;parent;name-de_DE;name-en_GB;description-en_GB-print;"
        "description-en_GB-ecommerce;"
        "colors;supplier\n"
        "a;mugs;m;Becher;Mug Red;P;Web;dark_red;zaro\n"
        "b;mugs;m;Becher;Mug Blue;P;Web;blue,teal;zaro\n"
    )
    assert facts(shop) == {
        "a": "name=Mug; category=mugs; colors=dark red; colors=blue; colors=teal"
    }
    assert shop.columns[Field.DESCRIPTION].name == "description-en_GB-ecommerce"


def test_amazon_s_import_file_is_a_partial_update_in_its_template(tmp_path):
    name = "amazon_flat_file.tsv"
    rows = imported(case(name), tmp_path / name, "\t", description="One.\nTwo")
    lines = [line.split("\t") for line in (EXPORTS / name).read_text().splitlines()]
    assert rows[:3] == [*lines[:2], [*lines[2], "update_delete"]]
    assert rows[3:] == [["kitchen", "GW-1", *[""] * 7, "One.<br>Two", "PartialUpdate"]]


def test_amazon_s_new_template_in_a_workbook(tmp_path):
    at = "[marketplace_id=A1][language_tag=en_US]#1"
    names = ["contribution_sku#1.value", "::record_action", f"item_name{at}.value"]
    names += [f"color{at}.value", f"item_weight{at}.value", f"item_weight{at}.unit"]
    names += [f"child_parent_sku_relationship{at}.parent_sku", f"product_description{at}.value"]
    rows = [["settings=labelRow=2&attributeRow=3&dataRow=5"], ["SKU", "Action", "Name"], names]
    rows += [["ABC123", "", "Example"], ["P", "", "Mug"]]
    rows += [
        ["R", "", "Mug, Red", "Red", "300", "Grams", "P"],
        ["B", "", "Mug, Blue", "Blue", "300", "Grams", "P"],
    ]
    with xlsxwriter.Workbook(tmp_path / "a.xlsm") as book:
        book.add_worksheet("Definitions").write_column("A1", ["Name", "item_name", "color"])
        sheet = book.add_worksheet("Template")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    shop = open_catalogue(read_table(tmp_path / "a.xlsm"), Selection())
    assert facts(shop) == {"P": "title=Mug; color=Red; color=Blue; item_weight=300 g"}
    changes = [(product, {Field.DESCRIPTION: "New."}) for product in shop.products]
    for write, action in ((write_catalogue, None), (write_import_file, "Edit (Partial Update)")):
        write(shop, tmp_path / "b.xlsm", changes)
        found = list(openpyxl.load_workbook(tmp_path / "b.xlsm")["Template"].values)
        assert [(row[0], row[1], row[7]) for row in found[3:]] == [
            ("ABC123", None, None),
            *((sku, action, "New.") for sku in "PRB"),
        ]


def test_google_s_variants_share_a_text_unless_their_own_differ(opened):
    shop = opened(
        "id\titem_group_id\ttitle\tdescription\tsize\tproduct_detail\n"
        "1\tg\tTee - Size S\tSoft.\tS\t:Fit:Slim,Care:Wash:Cold\n"
        "2\tg\tTee - Size M\t\tM\t:Fit:Slim\n"
        "3\tg\tTee - Size L\tRuns small.\tL\t\n",
        "feed.tsv",
    )
    assert facts(shop) == {
        "1": "title=Tee; size=S; size=M; Fit=Slim",  # only one has the care detail
        "3": "title=Tee - Size L; size=L",
    }
    assert [product.rows for product in shop.products] == [(1, 2), (3,)]


def test_google_s_xml_gets_labelled_text_and_keeps_all_else(tmp_path):
    shop, source = case("merchant_feed.xml"), (EXPORTS / "merchant_feed.xml").read_text()
    changes = [(next(iter(shop.products)), {Field.DESCRIPTION: 'A & "B"'})]
    write_catalogue(shop, tmp_path / "all.xml", changes)
    labelled = (
        "<g:structured_description><g:digital_source_type>trained_algorithmic_media"
        '</g:digital_source_type><g:content>A &amp; "B"</g:content></g:structured_description>'
    )
    old = "<g:description>Old copy.</g:description>"
    assert (tmp_path / "all.xml").read_text() == source.replace(old, labelled, 1)
    write_import_file(shop, tmp_path / "some.xml", changes)
    (item,) = ElementTree.parse(tmp_path / "some.xml").iter("item")
    assert list(item.itertext()) == ["CB1", "trained_algorithmic_media", 'A & "B"']


def test_a_feed_with_entities_or_a_missing_end_is_refused(opened):
    feed = (EXPORTS / "merchant_feed.xml").read_text()
    with pytest.raises(InputError, match="declares XML entities"):
        opened(feed.replace("<rss", '<!DOCTYPE rss [<!ENTITY a "b">]><rss'), "a.xml")
    with pytest.raises(InputError, match=r"not valid XML: .* line 5"):
        opened(feed.replace("</channel>", ""), "a.xml")


@pytest.mark.parametrize(
    "column",
    "Cost|unit_cost|Cost Price (GBP)|Margin %|Markup|Supplier name|Wholesale price|Internal notes"
    "|Notes (internal)|Buying notes|GM %"
    "|staff_comment|Buy price|Reorder level|Einkaufspreis|Fournisseur|EAN13|product_id".split("|"),
)
def test_private_columns_and_codes_are_set_aside_and_named(opened, column):
    shop = opened(f"title,{column}\nMug,12\n")
    assert facts(shop) == {"1": "title=Mug"}
    assert [(n.kind, n.names) for n in shop.notices] == [(NoticeKind.COLUMNS_SET_ASIDE, (column,))]
    assert facts(opened(f"title,{column}\nMug,12\n", include=[column]))["1"].endswith("=12")


def test_columns_that_only_sound_private_stay(opened):
    header = "title,notes,running cost,internal storage,costume size,Face ID,shipping weight"
    assert len(next(iter(opened(f"{header}\nA,amber,b,c,d,e,f\n").products)).pairs) == 7
    assert facts(opened("title,notes\nMug,slow seller\n")) == {"1": "title=Mug"}


@pytest.mark.parametrize(
    "value",
    "jo@example.com|Jo on +44 20 7946 0958|(202) 555-0143|202-555-0143|020 7946 0958|we paid 4.20"
    "|slow seller|40% margin|reorder from Yiwu|Don't promote".split("|"),
)
def test_a_private_value_sets_its_column_aside_under_any_name(opened, value):
    shop = opened(f"title,misc\nMug,\nPot,{value}\nPan,ok\n")
    assert facts(shop) == {"1": "title=Mug", "2": "title=Pot", "3": "title=Pan"}
    assert [notice.names for notice in shop.notices] == [("misc",)]
    for export in (
        "Handle,Title,Misc (product.metafields.custom.misc)\na,Mug,{}",
        "sku,name,additional_attributes\na,Mug,misc={}",
        "SKU,Name,Attribute 1 name,Attribute 1 value(s)\na,Mug,misc,{}",
    ):
        assert facts(opened(export.format(value)))["a"].endswith("=Mug")
        assert facts(opened(export.format("ok")))["a"].endswith("=ok")


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("closure", "push button"),
        ("sizes", "100 200 3000"),
        ("power", "+1.50 +2.00 +2.50"),
        ("output", "5V@2.4A"),
        ("range", "-20 to +120 C"),
        ("ruling", "margin 20 mm"),
        ("Part number", "123-456-7890"),
        ("Warranty", "2 years; write to help@example.com"),
    ],
)
def test_values_that_only_look_private_stay(opened, column, value):
    assert facts(opened(f"title,{column}\nMug,{value}\n")) == {"1": f"title=Mug; {column}={value}"}


def test_the_hidden_products_of_option_apps_are_counted_and_left(opened):
    shop = opened(
        "Handle,Title,Type,Option1 Name,Option1 Value\na,Mug,Mugs,,\n"
        "b,Gift wrap,OPTIONS_HIDDEN_PRODUCT,Title,x\nb,,,,y\nc,Options,mw_product_option,,\n"
    )
    assert list(facts(shop)) == ["a"]
    assert [(n.kind, n.names) for n in shop.notices] == [(NoticeKind.HELPER_PRODUCTS, ("b", "c"))]


@pytest.mark.parametrize(
    ("typed", "read"),
    [("0.2 kg", "0.2 kg"), ("2E-01", "0.2 kg"), (".2", "0.2 kg"), ("#DIV/0!", "")],
)
def test_a_woocommerce_weight_as_a_spreadsheet_leaves_it(opened, typed, read):
    shop = opened(f"ID,Type,Name,Regular price,Weight (kg)\n1,simple,Mug,9,{typed}\n")
    assert facts(shop)["1"].partition("Weight=")[2] == read


def test_akeneo_s_columns_may_be_in_capitals(opened):
    header, rows = (EXPORTS / "akeneo_units.csv").read_text("utf-8").split("\n", 1)
    expected = str(facts(case("akeneo_units.csv"))).lower()
    assert str(facts(opened(f"{header.upper()}\n{rows}"))).lower() == expected


def test_hidden_columns_and_rows_are_set_aside_and_never_written(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(["title x color", "Old 1 red", "Mug 2 blue"]):
            sheet.write_row(number, 0, row.split())
        sheet.set_column(1, 1, options={"hidden": True})
        sheet.set_row(1, options={"hidden": True})
    shop = open_catalogue(read_table(tmp_path / "a.xlsx"), Selection())
    assert facts(shop) == {"2": "title=Mug; color=blue"}
    assert [notice.names for notice in shop.notices] == [("x",), ("2",)]
    write_catalogue(
        shop, tmp_path / "b.xlsx", [(p, {Field.DESCRIPTION: "N"}) for p in shop.products]
    )
    column = openpyxl.load_workbook(tmp_path / "b.xlsx").active["D"]
    assert [cell.value for cell in column] == ["description", None, "N"]
    assert "x=2" in facts(open_catalogue(shop.table, Selection(["x"])))["2"]


def test_units_locales_and_numbered_columns_in_a_plain_table(opened):
    shop = opened(
        "name_de,name_en,description_en,size_it,Weight,Weight unit,Width,Dimension unit,"
        "Spec 1 name,Spec 1 value,colors,Meta title\n"
        "Becher,Mug,,40,0.3000,kg,8,cm,Glaze,Ash,\"['Red', 'Blue']\",Old\n"
    )
    assert facts(shop) == {
        "1": "name=Mug; size_it=40; Weight=0.3 kg; Width=8 cm; Glaze=Ash; colors=Red; colors=Blue"
    }
    assert shop.columns[Field.DESCRIPTION].name == "description_en"
    assert next(iter(shop.products)).old[Field.SEO_TITLE] == "Old"


UNKNOWN = (
    "Group code,Label,Name,Blurb,Shade,Bay\n"
    "g1,x,Tee,,Red/Pink,A4\ng1,y,Tee,,Blue,A4\ng2,z,Cap,,,B\n"
)


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        (UNKNOWN, "they share 'Group code'"),
        ("name,row type\nTee,product\nTee S,variant\n", "see 'row type'"),
        ("name,option 1 name,option 1 value\nTee,Size,S\n,Size,M\n", "options and no title"),
        ("name,published,visible,enabled,tax class\nTee,1,1,0,std\n", "columns of settings"),
    ],
)
def test_an_unknown_export_stops_and_shows_a_mapping_that_works(opened, text, sign):
    with pytest.raises(InputError, match=sign) as stop:
        opened(text)
    assert "line 2: " in str(stop.value)
    mapping = str(stop.value).partition("--mapping mapping.yaml:\n")[2]
    assert "=Tee" in next(iter(facts(opened(text, mapping=mapping)).values()))


def test_a_mapping_settles_a_layout(opened, tmp_path):
    mapping = (
        "title: Name\ndescription: Blurb\nvariant_key: Group code\nfacts: [Shade]\n"
        "rename: {Shade: color}\nlists: {Shade: /}\nimport_columns: [Label]\n"
    )
    shop = opened(UNKNOWN, mapping=mapping)
    assert facts(shop) == {"g1": "Name=Tee; color=Red; color=Pink; color=Blue", "g2": "Name=Cap"}
    assert imported(shop, tmp_path / "out.csv") == [
        ["Label", "Blurb"],
        ["x", "New."],
        ["y", "New."],
    ]
    command = ["describe", str(tmp_path / "shop.csv"), "--dry-run"]
    assert stand_in.main(command) == 2
    assert stand_in.main([*command, "--mapping", str(tmp_path / "map.yaml")]) == 0


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("titel: Name", "'titel' is no key of a mapping. Try title"),
        ("title: Nome", "no column 'Nome'. Try 'Name'"),
        ("rename: [a]", "write 'rename' as"),
        ("title: [", "not valid YAML"),
        ("row_kind: Label", "set product_rows to one of"),
    ],
)
def test_a_faulty_mapping_names_its_fault(opened, mapping, message):
    with pytest.raises(InputError, match=message):
        opened(UNKNOWN, mapping=mapping)


@pytest.mark.parametrize(
    "content",
    [
        '<rss version="2.0"><channel><title>Paper</title><item><title>AT&amp;T cuts &lt;5 jobs'
        "</title><description><![CDATA[<p>In <b>Leeds</b>.</p>]]></description></item>"
        "</channel></rss>",
        '<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Paper</title><entry>'
        "<title>AT&amp;T cuts &lt;5 jobs</title><summary>In Leeds.</summary></entry></feed>",
        "headline,Lede\nAT&T cuts <5 jobs,In Leeds.\n",
    ],
)
def test_headlines_come_with_their_summaries(tmp_path, content):
    (tmp_path / "news").write_text(content)
    found = read_headlines(tmp_path / "news")
    assert [(h.id, h.text, h.summary) for h in found] == [("1", "AT&T cuts <5 jobs", "In Leeds.")]


def test_a_web_page_is_no_feed(tmp_path):
    (tmp_path / "a.html").write_text("<html><body><h1>News</h1></body></html>")
    with pytest.raises(InputError, match="no RSS or Atom feed"):
        read_headlines(tmp_path / "a.html")


def test_a_news_feed_is_not_written_back(tmp_path, capsys):
    command = ["headline", str(EXPORTS / "headline_feed.xml"), "-o", str(tmp_path / "a.csv")]
    assert stand_in.main([*command, "--write-back"]) == 2
    assert "is a feed" in capsys.readouterr().err
    assert stand_in.main(command) == 0


def test_a_metafield_s_number_loses_its_mark_and_a_theme_s_switch_is_no_fact(tmp_path):
    fields = {"box_quantity": "'16", "drawers": "3", "waterproof": "1", "next_day": "1"}
    fields |= {"salesfire": "'256", "slatlink": "oak-slat", "feed": "cat-feeding-guide"}
    header = ",".join(f"{name} (product.metafields.custom.{name})" for name in fields)
    (path := tmp_path / "shop.csv").write_text(
        f"Handle,Title,{header}\na,Blind,{','.join(fields.values())}\n"
    )
    (product,) = read_catalogue(path)
    assert [value for _, value in product.pairs] == ["Blind", "16", "3", "1"]


def test_the_colours_of_one_product_are_no_choice(tmp_path):
    (path := tmp_path / "shop.csv").write_text(
        "Handle,Title,Color (product.metafields.shopify.color-pattern)\na,Saree,gray; pink-2\n"
    )
    assert next(iter(read_catalogue(path))).pairs[1:] == [("Color", "gray, pink")]
