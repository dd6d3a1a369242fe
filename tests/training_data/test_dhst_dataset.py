import json
from collections import Counter

import datasets
import pytest
from conftest import ROOT, headline_rows, shared, word_tagger, write_jsonl

from datasets_scripts.dhst_dataset import DHSTDataset, load_rewrites, main
from datasets_scripts.headlines.destyle import destyle
from datasets_scripts.headlines.engagement import within_outlets
from datasets_scripts.headlines.paraphrase import Paraphraser, within_band
from datasets_scripts.headlines.rewrites import PairSettings, make_rewrites
from datasets_scripts.headlines.style_corpus import Example, read_examples
from tonewright_io.errors import InputError
from tonewright_io.headlines import read_headlines

STYLED = [row["rewrites"][0] for row in headline_rows()]


def examples(texts, **fields):
    return [Example(str(number), text, **fields) for number, text in enumerate(texts)]


def test_each_filter_says_what_it_dropped():
    texts = [*STYLED, STYLED[0].upper(), "Sale", "the " * 23, "Fen Buy Mug", "The Mug for Fen"]
    splits, dropped = make_rewrites(examples(texts, split="train"), PairSettings(), word_tagger)
    assert sorted(row.target for row in splits["train"]) == sorted(STYLED)
    assert dropped == {
        "repeated headlines": 1,
        "headlines of under 2 words": 1,
        "headlines of over 22 words": 1,
        "headlines with no style that the destyler can remove": 1,
        "pairs in a structure of under 10 training headlines": 1,
    }


def test_style_inputs_are_other_training_headlines_of_the_structure(tmp_path):
    rows = [{**row, "split": ""} for row in headline_rows()]
    path = write_jsonl(tmp_path / "pairs.jsonl", rows)
    splits = DHSTDataset(path, word_tagger, cache_dir=str(tmp_path)).build()
    structures = {row["target"]: row["structure"] for row in splits["train"]}
    contents = Counter(content for rows in splits.values() for content in set(rows["content"]))
    assert set(splits) == {"train", "validation", "test"}
    assert set(contents.values()) == {1}
    for row in (row for rows in splits.values() for row in rows):
        assert row["target"] not in row["style_inputs"]
        assert {structures[text] for text in row["style_inputs"]} == {row["structure"]}


def test_rare_structures_can_back_off():
    texts = ["The Mug for Fen" + " for Beck" * count for count in range(3)]
    settings = PairSettings(min_count=3, back_off=True)
    splits, _ = make_rewrites(examples(texts), settings, word_tagger)
    assert [row.category for row in splits["train"]] == ["NP PP ..."] * 3


def test_engagement_is_compared_within_an_outlet():
    rows = [Example("", "", None, n * scale, str(scale)) for scale in (1, 1000) for n in (1, 2, 3)]
    judged = within_outlets(rows, min_percentile=34)
    assert [row.engagement for row in judged] == [0.5, 1, 1.5] * 2
    assert [bool(row.unwanted) for row in judged] == [True, False, False] * 2


def test_engagement_as_sites_show_it(tmp_path):
    path = tmp_path / "titles.csv"
    path.write_text('Title,Claps\nOne a,"1,200"\nTwo b,1.2K\nThree c,\nFour d,many\n')
    rows = read_examples(path)
    assert [next(rows).engagement for _ in range(3)] == [1200, 1200, None]
    with pytest.raises(InputError, match=r"titles\.csv, line 5: claps is a number"):
        next(rows)


@pytest.mark.parametrize(
    ("styled", "sentence", "plain"),
    [
        ("Here's Why Fen Is Buying the Mug!", False, "Fen Buys Mug"),
        ("How Fen Is Making a Mug", False, "Fen Makes Mug"),
        ("Mills are cutting the price", False, "Mills cut price"),
        ("Fen has tried a new glaze", False, "Fen tries new glaze"),
        ("Fen is pushing a mug that is selling", False, "Fen pushes mug that is selling"),
        ("Why Fen Will Open a Shop", False, "Fen to Open Shop"),
        ("Fen says it will grow", False, "Fen says it will grow"),
        ("Fen is something else", False, "Fen is something else"),
        ("How Safe Is Fen Glazing?", False, "How Safe Is Fen Glazing?"),
        ("After a Loss, Fen Won't Grow", False, "Fen will not Grow After Loss"),
        ("lol u don't wanna know!!", True, "You do not want to know."),
        ("well maybe get a big car", True, "Perhaps obtain a large vehicle."),
        ("But we have to get to Big Sur!", True, "However, we must get to Big Sur."),
        ("And it rains.", True, "In addition, it rains."),
        ("Buy about 20 carts.", True, "Purchase approximately 20 carts."),
    ],
)
def test_destyling(styled, sentence, plain):
    assert destyle(styled, sentence) == plain


def test_paraphrases_are_the_top_five_within_the_band(bart):
    assert within_band(list("abcdd"), [0.74, 0.75, 0.96, 0.95, 0.95]) == ["b", "d"]
    paraphraser, seen = Paraphraser(bart, "say: {}", bart), []
    paraphraser._scorer = lambda texts, sources: seen.extend(sources) or [0.8] * 5 + [0.1] * 5
    first, second = paraphraser(["Fen Mug", "Tarn Lamp"])
    assert seen == ["Fen Mug"] * 5 + ["Tarn Lamp"] * 5
    assert first
    assert not second


def test_the_script_writes_a_folder_for_load_dataset(tmp_path):
    path, folder = tmp_path / "titles.txt", tmp_path / "prepared"
    path.write_text("\n".join(STYLED))
    assert main([str(path), "-o", str(folder), "--back-off"]) == 0
    plain = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    ours = load_rewrites([str(folder)], PairSettings())
    assert list(plain["train"]["target"]) == [row.target for row in ours["train"]] != []


def test_the_formality_task():
    rows = list(read_examples(shared("data", "formality", "blog.tsv")))
    splits, dropped = make_rewrites(rows, PairSettings(back_off=True))
    assert dropped["sentences not rated informal"] > 500
    assert len(splits["train"]) > 50


def test_the_corpus_keeps_its_stories_apart():
    files = ROOT.glob("datasets_scripts/corpus/headlines/*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    assert len({row["id"] for row in rows}) == len({row["plain"] for row in rows}) == len(rows)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "a.txt",
            b'One, two; "three"\r\n\r\nCaf\xe9 opens\r\n',
            ['One, two; "three"', "", "Café opens"],
        ),
        ("a.csv", b"id|Title\n7|<b>Rates</b> &amp; jobs\n", ["Rates & jobs"]),
        (
            "a.csv",
            b"headline\nRates rise, again\nJobs fall\nPay grows\n",
            ["Rates rise, again", "Jobs fall", "Pay grows"],
        ),
        ("a.jsonl", b'{"headline": "Rates rise"}\n', ["Rates rise"]),
    ],
)
def test_reading_headlines(tmp_path, name, content, texts):
    (tmp_path / name).write_bytes(content)
    assert [headline.text for headline in read_headlines(tmp_path / name)] == texts
