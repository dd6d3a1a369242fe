import contextlib
import json
import subprocess
import sys

import datasets
import pytest
from conftest import ROOT, shared, shop_rows, write_jsonl
from hypothesis import given
from hypothesis import strategies as st

from datasets_scripts.product_copy.samples import CORPUS, EDITED, WOVEN, Sample, read_samples
from datasets_scripts.product_copy.triplets import make_triplets
from datasets_scripts.sources import data_files
from datasets_scripts.styled2t_dataset import StyleD2TDataset, load_triplets, main
from modeling_styled2t.guard_checks import added_numbers, errors
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import flag_value
from tonewright_io.errors import InputError
from tonewright_io.notations import parse_advertisegen, parse_slots


def test_the_corpus_keeps_its_splits_and_its_facts():
    splits = load_triplets(["corpus"])
    assert (len(splits["validation"]), len(splits["test"])) == (160, 400)
    ids = [{row.id for row in rows} for rows in splits.values()]
    assert len(set().union(*ids)) == sum(map(len, ids))
    for rows in splits.values():
        texts = {(row.target, row.style) for row in rows}
        for row in rows:
            assert (row.reference, row.style) in texts
            assert row.reference != row.target
            assert not added_numbers(row.target, row.data), row.id
            unstated = [pair for i, pair in enumerate(row.data) if i not in row.plan]
            assert all(flag_value(value) is not None for _, value in unstated), row.id


def test_the_script_writes_a_folder_that_load_dataset_opens_afresh(tmp_path):
    data, folder = write_jsonl(tmp_path / "x[1].jsonl", shop_rows()), tmp_path / "prepared"
    script = ROOT / "datasets_scripts" / "styled2t_dataset.py"
    subprocess.run([sys.executable, script, data, "-o", folder], check=True)
    first = datasets.load_dataset(str(folder), cache_dir=tmp_path / "cache")
    assert first.num_rows == {"train": 44, "validation": 2, "test": 2}
    assert {tuple(row["plan"]) for row in first["train"] if row["style"] == "loud"} == {(1, 0)}
    assert load_triplets([str(folder)]) == load_triplets([str(data)])

    write_jsonl(data, shop_rows(12))
    assert main([str(data), "-o", str(folder)]) == 0
    assert len(datasets.load_dataset(str(folder), cache_dir=tmp_path / "cache")["train"]) == 20


def test_the_builder_s_cache_sees_changed_data(tmp_path):
    for count in (3, 4):
        data = write_jsonl(tmp_path / "shop.jsonl", shop_rows(count))
        assert len(StyleD2TDataset(data, cache_dir=str(tmp_path)).build()["train"]) == 2 * count


def test_a_table_s_unstated_pairs_are_dropped_and_counted(tmp_path, caplog):
    path = tmp_path / "shop.csv"
    path.write_text("title,style,height,description\nMug,rustic,7,<p>A rustic Mug.</p>\nPot,x,1,\n")
    (row,) = load_triplets([str(path)], style="ours")["train"]
    assert row.data == [("title", "Mug"), ("style", "rustic")]
    assert (row.target, row.style, row.plan, row.reference) == ("A rustic Mug.", "ours", [1, 0], "")
    assert "1 rows with no text" in caplog.text
    assert "1 pairs that their text does not state" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title,color\nMug,red\n", "no texts to learn"),
        ("mr,ref\nname[Aromi,Aromi.\n", "line 2: expected attribute"),
        ("title,text,split\nMug,A Mug.,holdout\n", "line 2: split is"),
    ],
)
def test_bad_training_data_names_the_file_and_row(tmp_path, content, message):
    (tmp_path / "shop.csv").write_text(content)
    with pytest.raises(InputError, match=f"shop.csv.*{message}"):
        load_triplets([str(tmp_path / "shop.csv")])


PRODUCTS = st.tuples(
    st.sampled_from([None, "a", "b", "c"]),
    st.lists(st.sampled_from([("x", "1"), ("y", "2"), ("z", "3")]), min_size=1, unique=True),
    st.sampled_from([None, "train", "validation", "test"]),
)


@given(st.lists(PRODUCTS, max_size=20))
def test_no_product_is_in_two_splits(products):
    samples = [
        Sample(i, pairs, f"t{n}", "s", split) for n, (i, pairs, split) in enumerate(products)
    ]
    splits, dropped = make_triplets(samples)
    homes = {}
    for name, rows in splits.items():
        for row in rows:
            for key in (row.id, frozenset(row.data)):
                assert homes.setdefault(key, name) == name
    assert sum(map(len, splits.values())) + dropped.total() == len(samples)


def test_notations():
    assert parse_slots("name[The Mill, Inn], customer rating[5 out of 5]") == [
        ("name", "The Mill, Inn"),
        ("customer rating", "5 out of 5"),
    ]
    assert parse_slots("request(esrb[E (all)], genres[sport, puzzle], rating[])") == [
        ("dialogue act", "request"),
        ("esrb", "E (all)"),
        ("genres", "sport"),
        ("genres", "puzzle"),
        ("rating", "?"),
    ]
    assert parse_advertisegen("类型#裙*尺寸#10*20*类型#裙") == [("类型", "裙"), ("尺寸", "10*20")]


@given(st.text("ab[](),#* "))
def test_parsers_give_whole_pairs_or_a_value_error(text):
    for parse in (parse_slots, parse_advertisegen):
        with contextlib.suppress(ValueError):
            assert all(name and value for name, value in parse(text))


@pytest.mark.parametrize(
    ("path", "rows", "styles"),
    [
        ("e2e/devset.csv", 4672, 1),
        ("viggo/valid.csv", 714, 1),
        ("personage/test.csv", 1390, 5),
        ("advertisegen/dev.jsonl", 1070, 1),
    ],
)
def test_public_sets(path, rows, styles):
    samples = list(read_samples(shared("data", path)))
    assert (len(samples), len({sample.style for sample in samples})) == (rows, styles)
    assert all(sample.pairs and sample.text and sample.split for sample in samples)


def test_a_folder_gives_the_files_named_for_splits(tmp_path):
    for name in ("trainset.csv", "testset_w_refs.csv", "outputs.tsv"):
        (tmp_path / name).touch()
    assert [path.name for path in data_files([tmp_path], CORPUS)] == [
        "testset_w_refs.csv",
        "trainset.csv",
    ]


def test_data_files_names_the_data_as_in_datasets(tmp_path):
    path, cache = write_jsonl(tmp_path / "train.jsonl", shop_rows(3)), str(tmp_path / "cache")
    for named in (str(path), {"train": str(path)}):
        assert len(StyleD2TDataset(data_files=named, cache_dir=cache).build()["train"]) == 6
    assert list(StyleD2TDataset(data_files={"test": [path]}, cache_dir=cache).build()) == ["test"]
    with pytest.raises(InputError, match="maps train, validation and test to files"):
        StyleD2TDataset(data_files={"exam": str(path)})


def test_the_woven_corpus_passes_the_checks():
    lines = [
        line
        for path in [*WOVEN.glob("*.jsonl"), *EDITED.glob("*.jsonl")]
        for line in path.read_text("utf-8").splitlines()
    ]
    for row in map(json.loads, lines[::10]):
        pairs = list(map(tuple, row["pairs"]))
        for text in row["texts"].values():
            stated = [pairs[at] for at in mention_order(text, pairs)]
            # Some texts tie an origin, a maker or a point more loosely than the guard allows.
            assert not [
                f
                for f in errors(text, stated)
                if not f.pair or f.pair[0] not in ("brand", "made in", "for", "selling point")
            ], text
            assert {"name", "kind", "use"} & dict(pairs).keys() <= dict(stated).keys(), text
