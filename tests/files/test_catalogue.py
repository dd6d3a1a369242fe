import csv
import io
import json
import subprocess
import sys

import pytest
from conftest import CASES, ROOT, shared
from hypothesis import given
from hypothesis import strategies as st

from tonewright import read_catalogue
from tonewright.cli import main
from tonewright_io.errors import InputError
from tonewright_io.products import tidy_pairs
from tonewright_io.sizes import merge_sizes
from tonewright_io.tables import read_table

EXPECTED = json.loads((CASES / "expected_reads.json").read_text("utf-8"))
TABLE = "title,color\nCafé Mug,red\nLamp,blue\n"


@pytest.fixture
def read(tmp_path):
    def from_content(content, name="shop.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_catalogue(tmp_path / name, **options)

    return from_content


@pytest.mark.parametrize("name", EXPECTED)
def test_dry_run_shows_what_was_read(name, capsys):
    assert main(["describe", str(CASES / name), "--dry-run"]) == 0
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == EXPECTED[name]


@pytest.mark.parametrize("options", [[], ["--facts-from-description"]])
def test_dry_run_does_not_import_torch(options):
    code = (
        "import sys; from tonewright.cli import main;"
        f"main(['describe', '-', '--dry-run', *{options}]); assert 'torch' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=b'{"title": "Mug"}', capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"id": "1", "pairs": [["title", "Mug"]]}


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ", "),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", "\r\n,\r\n").encode("cp1252"),
        "Our stock\n\n" + TABLE,
        TABLE.replace("Lamp", "title,color\nLamp"),
        f"```csv\n{TABLE}```\n",
        TABLE.replace("red", "\x1b[31mred\x1b[0m"),
        TABLE.replace("é", "e\u0301"),
        "Unnamed: 0,title,color\n0,Café Mug,red\n1,Lamp,blue\n",
        "sep=|\n" + TABLE.replace(",", "|"),
    ],
)
def test_a_table_saved_another_way_reads_the_same(read, content):
    assert read(content) == read(TABLE)


def test_numbers_that_a_program_mangled(read):
    (mug,) = read("a,b,c,d,e,f\n1.250E+01,1e-05 mm,4.00638E+12,1E5,inf,NaT\n")
    assert [value for _, value in mug.pairs] == ["12.50", "0.00001 mm", "4.00638E+12", "1E5"]


def test_json_numbers_stay_as_typed(read):
    for content, name in [
        ('{"v": 1.10, "n": 0}\n', "a.jsonl"),
        ('[\n{"v": 1.10, "n": 0}]', "a.json"),
    ]:
        assert read(content, name)[0].pairs == [("v", "1.10"), ("n", "0")]


def test_usual_column_names_find_the_header(read):
    for content in ("Item,,Looks\nsku,title,color\n1,Mug,\n", "title,color\nMug\nPot\nPan\n"):
        assert read(content)[0].pairs == [("title", "Mug")]


def test_one_column_may_hold_commas(read):
    products = read("title\nMug, red, large\nLamp\n")
    assert [p.pairs for p in products] == [[("title", "Mug, red, large")], [("title", "Lamp")]]


def test_rows_of_units_and_totals_are_not_products(read):
    units, mug, total = read("title,weight,lid\n,kg,-\nMug,2\nTotal,2\n")
    assert mug.pairs == [("title", "Mug"), ("weight", "2")]
    assert "line 2: this is a row of units" in units.error
    assert "line 4: this is a row of totals" in total.error


def test_a_column_with_no_name_is_reported(read, tmp_path):
    assert read("title,,color\nMug,oak,red\n")[0].pairs == [("title", "Mug"), ("color", "red")]
    assert [notice.names for notice in read_table(tmp_path / "shop.csv").notices] == [("2",)]


def test_a_mug_has_a_handle_too(read):
    assert read("Title,Handle\nMug,oak\n")[0].pairs == [("Title", "Mug"), ("Handle", "oak")]


def test_shopify_columns_are_facts_only_when_asked_for():
    path = CASES / "shopify_variants.csv"
    tee = read_catalogue(path, include=["tags", "Variant Price"], exclude=["Size", "vendor"])[0]
    assert tee.pairs == [
        ("Title", "Fen Tee"),
        ("Type", "T-Shirt"),
        ("Tags", "SALE"),
        ("Tags", "visible"),
        ("Variant Price", "24.00"),
    ]
    with pytest.raises(InputError, match=r"no column 'Tgas'\. Try 'Tags'"):
        read_catalogue(path, include=["Tgas"])


def test_metafields_and_size_ranges():
    kettle, _, shirt, *_ = read_catalogue(ROOT / "examples" / "catalogue.csv")
    assert kettle.pairs[-2:] == [("Material", "stainless steel"), ("Dishwasher safe", "false")]
    assert shirt.pairs[3:5] == [("Size", "XS to XL"), ("Color", "Indigo")]


def test_variant_rows_need_not_be_adjacent(read):
    rows = "Handle,Title,Option1 Name,Option1 Value\na,Tee,Size,S\nb,Cap,Title,Cap\na,,,M\nc,,,L\n"
    tee, cap, orphan = read(rows)
    assert tee.pairs == [("Title", "Tee"), ("Size", "S"), ("Size", "M")]
    assert cap.pairs == [("Title", "Cap")]
    assert "line 5: no Title" in orphan.error


def test_the_real_fashion_export():
    products = read_catalogue(shared("data", "shopify", "fashion.csv"))
    assert len(products) == 997
    assert not [product.error for product in products if product.error]
    attributes = {name.lower() for product in products for name, _ in product.pairs}
    assert attributes == {
        "title",
        "vendor",
        "type",
        "size",
        "color",
        "material",
        "scent",
        "variant",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "title,color\nMug,red\nPot,red,big\nLamp,blue\n", "line 3: 3 cells under 2"),
        ("a.csv", 'title,color\nMug,red\n"Pot,red\nLamp,blue\n', "line 3: a quotation mark"),
        ("a.csv", "id,title\n1,Mug\n2,N/A\n3,Lamp\n", "product 2: no attribute"),
        ("a.jsonl", '{"title": "Mug"}\n{"title": \n{"title": "Lamp"}\n', "line 2: not valid JSON"),
        ("a.jsonl", '{"title": "Mug"}\n"Pot"\n{"title": "Lamp"}\n', "line 2: write an object"),
    ],
)
def test_one_bad_row_does_not_stop_the_others(read, name, content, message):
    mug, bad, lamp = read(content, name)
    assert (mug.pairs[0][1], lamp.pairs[0][1]) == ("Mug", "Lamp")
    assert name in bad.error
    assert message in bad.error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"title,color\n", "no rows of data"),
        (bytes(range(256)) * 4, "not text"),
        (b"PK\x03\x04....", "Save it as CSV"),
        (None, "No such file"),
    ],
)
def test_an_unreadable_file_gives_one_message_and_status_2(tmp_path, capsys, content, message):
    path = tmp_path / "shop.csv"
    if content is not None:
        path.write_bytes(content)
    assert main(["describe", str(path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(path) in line
    assert message in line


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ("7|7.5|8|8.5|9", "7 to 9"),
        ("48|50|52|46", "46|48|50|52"),
        ("35.5|36|37|38|39|40", "35.5|36|37|38|39|40"),
        ("36|37|38|40|41", "36|37|38|40|41"),
        ("10|20|30|40|50", "10|20|30|40|50"),
        ("UK 6|UK 6.5|UK 7|UK 7.5|UK 8|UK 10", "UK 6 to 8|UK 10"),
        ("4|6|8|10|12", "4|6|8|10|12"),
        ("X Small|Small|Medium|Large|X-Large", "X Small to X-Large"),
        ("S|M|L|XL|2XL|4XL", "S to 2XL|4XL"),
        ("32B|32C|One Size", "32B|32C|One Size"),
    ],
)
def test_five_consecutive_sizes_become_a_range(sizes, expected):
    assert merge_sizes(sizes.split("|")) == expected.split("|")


@given(st.lists(st.integers(0, 20), unique=True))
def test_ranges_neither_lose_nor_invent_a_size(halves):
    covered = set()
    for entry in merge_sizes([f"{half / 2:g}" for half in halves]):
        low, _, high = entry.partition(" to ")
        covered |= set(range(int(float(low) * 2), int(float(high or low) * 2) + 1))
    assert covered == set(halves)


CELL = st.text('ab0.,;"|é ', min_size=1).map(lambda text: f"x{'_'.join(text.split(' '))}")


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_written_cells_are_read_back_as_typed(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("title", "code"), *rows])
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(text.getvalue().encode())
    assert [tuple(value for _, value in p.pairs) for p in read_catalogue(path)] == rows


def test_sizes_read_as_a_shopper_says_them():
    assert merge_sizes(["Italian 42", "Italian 40"]) == ["Italian 40", "42"]
    assert merge_sizes(["Italian 42", "French 38", "Italian 40"])[1] == "Italian 42"
    assert merge_sizes(["O/S", "One Size"]) == ["One Size"]


def test_one_value_in_two_unicode_spellings_is_one_pair():
    assert tidy_pairs([("color", "Ros\u00e9"), ("color", "Rose\u0301")]) == [("color", "Rosé")]
