"""Each format, read and written back. A stand-in for the model lists a product's values."""

import codecs
import csv
import io
import json
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import example, given
from hypothesis import strategies as st

from benchmarks import stand_in
from tonewright import read_catalogue
from tonewright_io.errors import InputError
from tonewright_io.formats.cell_formats import displayed_text
from tonewright_io.tables import read_table
from tonewright_io.write_back import write_table


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: stand_in.main(list(map(str, arguments)))


@pytest.fixture
def back(run, tmp_path):
    def written_back(content, *options, suffix=".csv", status=0, command="describe"):
        raw = content if isinstance(content, bytes) else content.encode()
        (tmp_path / f"in{suffix}").write_bytes(raw)
        assert run(command, f"in{suffix}", "-o", f"out{suffix}", "--overwrite", *options) == status
        assert sorted(path.stem for path in tmp_path.iterdir()) == ["in", "out"]
        result = (tmp_path / f"out{suffix}").read_bytes()
        return result if isinstance(content, bytes) else result.decode()

    return written_back


@pytest.mark.parametrize(
    ("encoding", "bom"),
    [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("cp1252", b""), ("utf-16-be", b"\xfe\xff")],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_description_cells_change(back, encoding, bom, end):
    def saved(first, second):
        text = 'Stock list;;\n\n"sku";description;title\n'
        text += f'007;{first}; "Café ""X"""\n;;\n8;{second};Pot'
        return bom + text.replace("\n", end).encode(encoding)

    assert back(saved('"Old;\ncopy"', ""), "--replace") == saved('"Café ""X""."', "Pot.")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "title,color\nMug\n\nPot,red\n",
            'title,color,description\nMug,,Mug.\n\nPot,red,"Pot, red."\n',
        ),
        ("title\nMug, red\nPot\n", 'title,description\n"Mug, red","Mug, red."\nPot,Pot.\n'),
        ("title,n\n=Mug,\ntitle,n\n", "title,n,description\n=Mug,,'=Mug.\ntitle,n,description\n"),
        ("Name;Beschreibung\nA & B;<p>Alt</p>\n", 'Name;Beschreibung\nA & B;"<p>A &amp; B.</p>"\n'),
    ],
)
def test_the_description_column_is_found_or_added(back, before, after):
    assert back(before, "--replace") == after


CELL = st.text('ab,;" \né', max_size=6)


@given(
    st.lists(st.tuples(CELL.map("x{}".format), CELL, CELL), min_size=1, max_size=4),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_table_keeps_its_other_cells(tmp_path_factory, rows, quoting):
    source = tmp_path_factory.mktemp("table") / "a.csv"
    with source.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, quoting=quoting).writerows([("title", "description", "n"), *rows])
    new = 'New, "text"'
    write_table(read_table(source), source.with_stem("b"), [(range(1, 5), {"description": new})])
    written = source.with_stem("b").read_bytes().decode()
    assert list(csv.reader(io.StringIO(written)))[1:] == [[a, new, c] for a, _, c in rows]


def test_shopify_gets_html_in_each_product_s_own_row(back):
    rows = "Handle,Title,Body (HTML),Option1 Name,Option1 Value\n"
    rows += "a,,,,M\nb,<5 & Up,{},,\na,Tee,{},Size,S\n"
    new = rows.format('"<p>&lt;5 &amp; Up.</p>"', '"<p>Tee, S, M.</p>"')
    assert back(rows.format("", ""), "--write-back", "--replace") == new


def test_only_missing_and_failed_rows_keep_their_copy(back, run, capsys):
    rows = "title,description\nMug,Mine.\nPot,{}\n,Orphan.\n"
    assert back(rows.format("N/A"), "--only-missing") == rows.format("Pot.")
    assert "1 described, 0 of them with warnings; 2 kept" in capsys.readouterr().err
    assert back(rows.format(""), "--replace", status=1) == rows.format("Pot.").replace(
        "Mine", "Mug"
    )
    assert run("describe", "in.csv", "--only-missing") == 0
    results = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(r["text"], r["kept"]) for r in results][:2] == [("Mine.", True), ("Pot.", False)]


def test_a_text_that_the_encoding_lacks_fails_its_row(back, capsys):
    rows = "title,description\nCafé &#10003;,Old\nPot,{}\n"
    assert back(rows.format("").encode("cp1252"), status=1) == rows.format("Pot.").encode("cp1252")
    assert "cp1252, has no '✓'" in capsys.readouterr().err


def test_the_encoding_can_be_named(back):
    rows = "title,description\nKubek żółty,{}\n"
    written = back(rows.format("").encode("cp1250"), "--encoding", "cp1250")
    assert written.decode("cp1250") == rows.format("Kubek żółty.")


def test_the_input_is_overwritten_only_when_asked(run, tmp_path, capsys):
    (source := tmp_path / "in.csv").write_text("title\nMug\n")
    (tmp_path / "link.csv").symlink_to(source)
    for options in (["-o", "link.csv"], ["--report", "in.csv"], ["--write-back", "-o", "a.xlsx"]):
        assert run("describe", source, *options) == 2
    assert run("describe", source, "--overwrite", "--dry-run") == 0
    assert source.read_text() == "title\nMug\n"
    source.chmod(0o640)
    assert run("describe", "link.csv", "--overwrite") == 0
    assert source.read_text() == "title,description\nMug,Mug.\n"
    assert source.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".jsonl", '{"v":1.10, "description": %s}\r\n\r\n{"title": "Mug"%s}'),
        (".json", '[{"v":1.10,"description":%s},\n\n  {"title": "Mug"%s}]\n'),
        (".json", '{"n": 2, "products": [{"description": %s, "v": 1.10}, {"a": "Mug"%s}], "z": 1}'),
    ],
)
def test_json_is_written_back_on_request(back, suffix, content):
    before = content % ("null", "")
    assert '"pairs"' in back(before, suffix=suffix)
    after = content % ('"1.10."', ', "description": "Mug."')
    assert back(before, "--write-back", "--replace", suffix=suffix) == after


@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_read_across_its_blocks(tmp_path, indent):
    rows = [{"title": "é" * (n * 37 % 900 + 1), "new": False, "n": 10**20} for n in range(400)]
    rows[200]["title"] *= 2000
    (tmp_path / "a.json").write_text(json.dumps(rows, indent=indent))
    assert [row.get("title") for row in read_table(tmp_path / "a.json").rows] == [
        row["title"] for row in rows
    ]


def test_headlines_are_written_back_on_request(back):
    rows, options = "id,Title\n1,{}Rates rise\n2,Sale\n", {"command": "headline"}
    assert back(rows.format(""), **options).startswith("id,source,text")
    assert back(rows.format(""), "--write-back", **options) == rows.format("Why ")


def make_workbook(path, described=True):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes").write_column("A1", ["Read me", "first"])
        sheet = book.add_worksheet("Stock")
        sheet.write("A1", "Spring list")
        sheet.write_row("A3", ["sku", "title", "brand", "depth", *["description"] * described])
        sheet.write("A4", 123, book.add_format({"num_format": "00000"}))
        sheet.write_string("B4", "=Mug")
        sheet.merge_range("C4:C6", "Orrow")
        sheet.write_formula("D4", "=1+0.1", book.add_format({"num_format": '0.00 "cm"'}), 1.1)
        sheet.write_row("A6", ["b", "Pot & <Co>"])
        if described:
            sheet.write("E4", "Old", book.add_format({"bold": True}))
            sheet.write_row("A8", ["c", "Pan", "", "", "=B8"])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Stock!$D$4:$D$6"})
        sheet.insert_chart("H2", chart)
    return path


@pytest.mark.parametrize("described", [True, False])
def test_a_workbook_keeps_all_but_its_descriptions(run, tmp_path, described):
    source = make_workbook(tmp_path / "in.xlsx", described)
    assert read_catalogue(source)[0].id == "00123"
    assert read_table(source).notices[0].message == "Reading the sheet 'Stock', and not 'Notes'."
    assert read_catalogue(source, sheet="notes")[0].pairs == [("Read me", "first")]
    assert run("describe", source, "-o", "out.xlsx", "--replace") == 0
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(tmp_path / "out.xlsx") as new:
        assert old.namelist() == new.namelist()
        changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Stock"]
    texts = ["description", "=Mug, Orrow, 1.10 cm.", None, "Pot & <Co>, Orrow."]
    assert [cell.value for cell in sheet["E"][2:6]] == texts
    assert (sheet["E4"].data_type, sheet["E4"].font.b) == ("s", described)
    assert (sheet["D4"].value, sheet["E8"].value) == ("=1+0.1", "=B8" if described else None)
    notices = write_table(read_table(source), tmp_path / "b.xlsx", [([3], {"description": "New"})])
    assert [notice.names for notice in notices] == [("E8",)] * described


def test_formulas_with_no_result_are_reported(tmp_path):
    book = openpyxl.Workbook()
    for row in (["title", "depth"], ["Mug", "=1+1"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_catalogue(tmp_path / "a.xlsx")[0].pairs == [("title", "Mug")]
    assert "B2 were never calculated" in read_table(tmp_path / "a.xlsx").notices[0].message


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931, "General", "4006381333931"),
        (1200, "General", "1200"),
        (1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "$1,234.50"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (0.125, "0.0%", "12.5%"),
        (-2.5, "0.0#", "-2.5"),
        (7.5, "# ?/?", "7 1/2"),
        (12345, "000\\-000", "012-345"),
        (100000, "0.00E+00", "100000"),
        (42, "@", "42"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, number_format, expected):
    assert displayed_text(value, number_format) == expected


@given(st.floats(allow_nan=False) | st.integers(), st.text('0#?.,%/;"\\[]$E+ a_'))
@example(1e28, "# ?/?")
def test_any_number_format_gives_text(value, number_format):
    assert isinstance(displayed_text(value, number_format), str)


@pytest.mark.parametrize(
    "old",
    [None, pa.nulls(2), pa.array([None, "Old"], pa.large_string()), pa.array([float("nan")] * 2)],
)
def test_parquet_keeps_its_types(run, tmp_path, old):
    columns = {"title": pa.array(["Mug", None]).dictionary_encode(), "tags": [["a", "b"], None]}
    columns |= {"depth": pa.array([1.1, None], pa.float32()), "price": [Decimal("1.10"), None]}
    columns |= {"since": [date(2024, 3, 1), None], "lid": [False, None]}
    table = pa.table(columns | ({} if old is None else {"description": old}))
    pq.write_table(table, tmp_path / "in.parquet")
    assert run("describe", "in.parquet", "-o", "out.parquet", "--replace") == 1
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(columns).equals(pq.read_table(tmp_path / "in.parquet").select(columns))
    was_text = old is not None and old.type == pa.large_string()
    text = "Mug, a, b, 1.1, 1.10, 2024-03-01, no."
    assert written["description"].to_pylist() == [text, "Old" if was_text else None]
    assert written["description"].type == (old.type if was_text else pa.string())


def test_parquet_numbers_read_as_they_were_typed(tmp_path):
    columns = {
        "a": pa.array([[1.1, 0.3]], pa.list_(pa.float32())),
        "b": pa.array([[Decimal("1.5"), 0, 200]], pa.list_(pa.decimal128(38, 18))),
        "c": [[1234567.125, 4006381333931.0, float("inf")]],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    values = [value for _, value in read_catalogue(tmp_path / "a.parquet")[0].pairs]
    assert values == ["1.1", "0.3", "1.5", "0", "200", "1234567.125", "4006381333931"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet"])
def test_results_in_each_format(run, tmp_path, suffix):
    (tmp_path / "in.csv").write_text("sku,title\n007,=Mug\n")
    assert run("describe", "in.csv", "--results", "--only-missing", "-o", f"out{suffix}") == 0
    (row,) = read_table(tmp_path / f"out{suffix}").rows
    assert row.get("id") == "007"
    assert row.get("text") == ("'=Mug." if suffix in (".csv", ".tsv") else "=Mug.")


LONG = "x" * 1_000_001
REFUSALS = {
    "long.csv": (f"title,n\nMug,{LONG}\n", "line 2: a cell is longer than the limit of 1,000,000"),
    "long.json": (json.dumps([{"title": LONG}]), "item 1: a cell is longer"),
    "deep.jsonl": ('{"a":' * 33 + "1" + "}" * 33, "line 1: nested deeper than the limit of 32"),
    "deep.json": ("[" * 100_000, "nested deeper"),
    "cut.json": ('[{"title": "Mug"},\n{"title": "Pot"}', "line 2: not valid JSON"),
    "columns.json": ('{"title": {"0": "Mug"}, "color": {"0": "red"}}', "holds a whole table"),
    "split.json": ('{"columns": ["title"], "data": [["Mug"]]}', "holds a whole table"),
    "half.jsonl": ('{"title": "\\ud83d"}', "half of a character"),
    "mixed.csv": ("title\nCafé\nThé\n".encode() + b"Cr\xe8me\n", "[Ss]ave .* as UTF-8"),
    "old.xls": (b"\xd0\xcf\x11\xe0", "Save it as CSV or xlsx"),
    "bad.parquet": (b"PAR1....", "damaged Parquet"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusals_name_the_file_and_the_cause(tmp_path, name):
    content, message = REFUSALS[name]
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=message) as refusal:
        read_catalogue(tmp_path / name)
    assert name in str(refusal.value)


def test_too_many_pairs_fail_their_product(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"n": list(range(n))} for n in (1000, 1001)]))
    within, past = read_catalogue(tmp_path / "a.json")
    assert len(within.pairs) == 1000
    assert "product 2: 1,001 pairs, and the limit is 1,000" in past.error


@given(st.text('{}[]",:a1\\ \n;'), st.sampled_from(["a.json", "a.jsonl", "a.csv"]))
def test_any_text_is_refused_or_copied_whole(tmp_path_factory, text, name):
    source = tmp_path_factory.mktemp("any") / name
    source.write_bytes(('{"a": 1}\n' if "json" in name else "a,b\n").encode() + text.encode())
    try:
        table = read_table(source)
    except InputError:
        return
    write_table(table, source.with_stem("b"), [])
    assert source.with_stem("b").read_bytes() == source.read_bytes()
