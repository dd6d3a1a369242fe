"""The models that ship in the package. These tests download BART and MiniLM."""

import json
import re
import shlex

import pytest
from conftest import ROOT, write_jsonl

import tonewright
from tonewright.cli import main

STARTERS = sorted((ROOT / "tonewright" / "starters").iterdir())


@pytest.fixture(scope="module")
def describe():
    return tonewright.load("copy-en")


@pytest.mark.parametrize("folder", STARTERS, ids=lambda folder: folder.name)
def test_a_starter_is_small_plain_data_with_a_card(folder):
    files = list(folder.iterdir())
    assert sum(file.stat().st_size for file in files) <= 45_000_000
    assert {file.suffix for file in files} <= {".csv", ".json", ".md", ".safetensors", ".yaml"}
    assert "model-written" in (folder / "README.md").read_text("utf-8")


def test_each_voice_states_the_sample_catalogue_in_its_own_words(describe):
    products = [p.pairs for p in tonewright.read_catalogue(ROOT / "examples" / "catalogue.csv")]
    results = [describe(products, style=style) for style in describe.processor.styles]
    assert describe.processor.styles == ["formal", "casual", "luxury", "concise"]
    assert [row["warnings"] for rows in results for row in rows] == [[]] * 4 * len(products)
    assert len({row["text"] for rows in results for row in rows}) == 4 * len(products)


def test_a_reference_picks_the_voice_and_a_plan_the_order(describe):
    product = {"title": "Ridge Kettle", "capacity": "1.7 L", "material": "steel"}
    assert describe(product, reference="Oh, you are going to love this one!")["style"] == "casual"
    first, second = (describe(product, plan=plan)["text"] for plan in ([0, 1, 2], [0, 2, 1]))
    assert first.index("1.7 L") < first.index("steel")
    assert second.index("1.7 L") > second.index("steel")


def test_the_headline_command_reads_summaries_and_shortens(tmp_path, capsys):
    def run(*options):
        assert main(["headline", str(path), *options]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    long = "Kestle opens battery factory in Wales after a year of strong orders"
    rows = [
        {"title": "Fen recalls heaters", "lede": "Fen recalled 4,000 heaters."},
        {"title": long},
    ]
    path = write_jsonl(tmp_path / "news.jsonl", rows)
    assert run()[0]["text"] == run("--summary", "lede")[0]["text"] == "Fen Recalls 4,000 Heaters"
    assert "4,000" not in run("--no-summary")[0]["text"]
    short = run("--max-chars", "60")[1]
    assert len(short["text"]) <= 60
    assert short["text"].startswith("Kestle Opens Battery Factory")
    assert short["dropped"]
    assert all(f" {gone.lower()} " not in f"{short['text'].lower()} " for gone in short["dropped"])


def test_the_readme_shows_real_output(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    pattern = r"(?ms)^\$ tonewright (.*?)\n(.*?)(?=^\$ |^```)"
    examples = re.findall(pattern, (ROOT / "README.md").read_text("utf-8"))
    assert len(examples) >= 2
    for command, shown in examples:
        assert main(shlex.split(command)) == 0
        texts = {json.loads(line)["text"] for line in capsys.readouterr().out.splitlines()}
        printed = {line for text in texts for line in text.splitlines()}
        assert {line for line in shown.splitlines() if line and line[0] not in "[…"} <= printed


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_a_page_s_snippets_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, code in re.findall(
        r"(?ms)^```(sh|python)\n(.*?)^```", (ROOT / page).read_text("utf-8")
    ):
        if kind == "sh":
            assert not any(main(shlex.split(line)[1:]) for line in code.splitlines())
        else:
            exec(code, names)
            assert re.search("Ridge Kettle|Norvane", capsys.readouterr().out)
    assert names


@pytest.mark.parametrize(
    ("product", "kind"),
    [
        ({"title": "Oslo Sofa", "color": "Navy"}, "sofa"),
        ({"title": "Heritage Hats", "type": "Cymbals"}, "cymbal"),
        ({"title": "Alto Malbec '21", "type": "Red Wine"}, "malbec"),
        ({"title": "Frog Juice", "type": "Scenting"}, None),
    ],
    ids=str,
)
def test_the_tagger_knows_plain_goods_and_trade_words_and_doubts_odd_ones(describe, product, kind):
    (tags,) = describe.processor.tagger([list(product.items())], describe.processor.phrasebook)
    assert (tags.kind and tags.kind.wording) == kind
