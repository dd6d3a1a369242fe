"""Cards, uploads and Spaces. The Hub is a stand-in on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial

import hub_stand_in
import pytest
from conftest import ROOT, shop_rows, write_jsonl
from huggingface_hub import DatasetCard, HfApi, ModelCard, SpaceCard, constants

import tonewright
from datasets_scripts import styled2t_dataset
from tonewright.checkpoints.folders import model_digest
from tonewright.cli import main
from tonewright.evaluation.metric_modules import metric_folders
from tonewright.hub import publishing
from tonewright.training.recipe import StyleD2TRecipe
from tonewright.training.styled2t import train
from tonewright_io.errors import InputError

# Only the current folder, and not the installed checkout, may then supply our packages.
AS_A_STRANGER = """
import sys
sys.meta_path = [finder for finder in sys.meta_path if "Editable" not in repr(finder)]
"""


@pytest.fixture
def hub():
    with hub_stand_in.running() as server:
        yield server


def python(code, folder, hub=None):
    env = {"HF_HOME": str(folder / "hf"), "HF_HUB_DISABLE_XET": "1", "HF_TOKEN": "stand-in"}
    env = env | {"HF_ENDPOINT": hub.url} if hub else {"HF_MODULES_CACHE": str(folder / "modules")}
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=os.environ | env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def snippet(card):
    return re.search(r"(?s)```python\n(.*?)```", card)[1]


def test_a_card_tells_of_the_actual_run(trained, tmp_path, monkeypatch, capsys):
    data = write_jsonl(tmp_path / "our shop.jsonl", shop_rows())
    settings = {"start": str(trained), "steps": 2, "evaluations": 1, "seed": 7}
    settings |= {"licences": {data.name: "cc-by-4.0"}, "output_dir": str(tmp_path / "voice")}
    train(StyleD2TRecipe(data=[str(data)], **settings))
    card = ModelCard.load(tmp_path / "voice" / "README.md")
    log = json.loads((tmp_path / "voice" / "training_log.json").read_text())["log"]
    (measured,) = (line["eval_coverage"] for line in log if "eval_coverage" in line)
    scores = {result.metric_type: result.metric_value for result in card.data.eval_results}
    assert scores["coverage"] == round(100 * measured, 1)
    assert (card.data.pipeline_tag, card.data.license) == ("table-to-text", "unknown")
    for fact in (
        "| `our shop.jsonl` | cc-by-4.0 |",
        "> | `shop.jsonl` | not stated |",
        "| Seed | 7 |",
    ):
        assert fact in card.text
    assert "`plain`, `loud`" in card.text
    assert "| Steps | 2 of 4 rows |" in card.text
    assert str(tmp_path) not in card.content


def test_an_export_keeps_an_edited_card_and_renews_its_usage(trained_dhst, tmp_path):
    source = shutil.copytree(trained_dhst, tmp_path / "old")
    with (source / "README.md").open("a") as card:
        card.write("\n## Contact\n\nThe night desk.\n")
    assert main(["export", str(source), str(tmp_path / "new"), "--license", "mit"]) == 0
    card = ModelCard.load(tmp_path / "new" / "README.md")
    assert (card.data.license, card.data.pipeline_tag) == ("mit", "text-generation")
    assert "The night desk." in card.text
    assert card.text.count("## Usage") == 1
    expected = tonewright.load(source)("Norvane to buy Pelt Labs")["text"]
    assert python(AS_A_STRANGER + snippet(card.text), tmp_path).startswith(expected)


def test_an_adapter_s_card_has_a_snippet_that_runs(bart, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    data = [str(write_jsonl(tmp_path / "shop.jsonl", shop_rows()))]
    train(StyleD2TRecipe(data, "small", bart, steps=1, lora_rank=2, save_adapter=True))
    names = {}
    exec(snippet((tmp_path / "small" / "README.md").read_text()), names)
    assert names["result"]["pairs"] == [["title", "Ridge Kettle"], ["color", "blue"]]


@pytest.mark.parametrize("name", ["copy-en", "headline-en"])
def test_a_starter_s_card_is_valid_and_has_the_benchmark_s_figures(name):
    card = ModelCard.load(ROOT / "tonewright" / "starters" / name / "README.md")
    stored = json.loads((ROOT / "benchmarks" / "results" / f"{name}.json").read_text())
    assert (card.data.base_model, card.data.license) == ("facebook/bart-base", "apache-2.0")
    assert card.data.eval_results
    for result in card.data.eval_results:
        assert result.metric_value == round(100 * stored.get("test", stored)[result.metric_type], 1)
    assert "](." not in card.text  # such a link would break on the Hub


def test_a_pushed_model_loads_by_its_id(trained, trained_dhst, hub, tmp_path):
    pushing = f"""
import tonewright
from tonewright.cli import main
assert main(["export", {str(trained)!r}, "out", "--push", "team/voice"]) == 0
assert main(["export", {str(trained)!r}, "kept", "--push", "others/voice"]) == 2
tonewright.load({str(trained_dhst)!r}, "fast").push_to_hub("team/desk")
print(tonewright.load("team/voice", "fast")({{"title": "Ridge Kettle", "color": "blue"}})["text"])
"""
    text = python(pushing, tmp_path, hub).strip()
    assert text == "The Ridge Kettle is blue."
    assert (tmp_path / "kept" / "model.safetensors").exists()
    assert [made["visibility"] for made in hub.created.values()] == ["private", "private"]
    cards = [files["README.md"].decode() for files in hub.files.values()]
    assert "model='team/voice'" in cards[0]
    assert "model='team/desk'" in cards[1]
    (tmp_path / "other").mkdir()
    shown = python(AS_A_STRANGER + "".join(map(snippet, cards)), tmp_path / "other", hub)
    assert shown.splitlines()[0] == f"{text} []"
    assert len(shown.splitlines()) == 2


def test_the_phrasebooks_and_the_ranker_travel_with_a_model(trained, hub, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "HfApi", partial(HfApi, hub.url))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    folder = shutil.copytree(trained, tmp_path / "model")
    shutil.copy(ROOT / "tonewright" / "starters" / "copy-en" / "ranker.json", folder)
    config = folder / "processor_config.json"  # only a shop's voice has a phrasebook of its own
    config.write_text(json.dumps(json.loads(config.read_text()) | {"varied_styles": ["loud"]}))
    digests = set()
    for name in ("phrasebook.csv", "phrasebook-loud.csv"):
        (folder / name).write_text("entry,family,match,subject,phrase\nuse,home,mug,,slow teas\n")
        digests.add(model_digest(folder))
    assert len(digests) == 2
    tonewright.load(folder).push_to_hub("team/voice", token="stand-in")
    assert main(["export", "studio", str(tmp_path / "s"), "--space", f"--with-model={folder}"]) == 0
    in_space = {path.name: path.read_bytes() for path in (tmp_path / "s" / "styled2t").iterdir()}
    for files in (hub.files["team/voice"], in_space):
        assert b"slow teas" in files["phrasebook.csv"]
        assert b"slow teas" in files["phrasebook-loud.csv"]
        assert json.loads(files["ranker.json"])


def test_a_public_repository_takes_a_push_only_when_asked(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "HfApi", partial(HfApi, hub.url))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    (tmp_path / "config.json").write_text("{}")
    push = partial(publishing.upload, tmp_path, "team/open", token="stand-in")
    push(public=True)
    assert hub.created["team/open"]["visibility"] == "public"
    earlier = ["base_model.json", "adapter_model.safetensors", "old[1].py", "phrasebook.csv"]
    owners = ["LICENSE", "logo.png", "handler.py", "results/scores.json"]
    hub.files["team/open"] |= dict.fromkeys([*earlier, *owners, "config.json"], b"old")
    with pytest.raises(InputError, match="is public, so nothing was uploaded"):
        push()
    assert set(hub.files["team/open"].values()) == {b"old"}
    push(public=True)
    assert hub.files["team/open"] == {"config.json": b"{}"} | dict.fromkeys(owners, b"old")


def test_a_phrasebook_and_a_ranker_are_part_of_a_model_s_digest(tmp_path):
    digests = set()
    for name in ("config.json", "phrasebook.csv", "ranker.json", "README.md"):
        (tmp_path / name).write_text(name)
        digests.add(model_digest(tmp_path))
    assert len(digests) == 3


def test_a_metric_s_space_loads_by_its_id(hub, tmp_path):
    command = [
        "export",
        "style_transfer_rate",
        "s",
        "--space",
        "--push",
        "team/style_transfer_rate",
    ]
    python(f"from tonewright.cli import main; assert main({command}) == 0", tmp_path, hub)
    loading = """
import evaluate
metric = evaluate.load("team/style_transfer_rate")
texts = {"predictions": ["Why rates rise", "Rates rise"], "references": ["Rates rise"] * 2}
print(metric.compute(**texts)["str"])
"""
    assert python(AS_A_STRANGER + loading, tmp_path, hub).strip() == "0.5"


def test_every_space_runs_on_the_files_that_it_carries(trained, trained_dhst, tmp_path):
    for name in metric_folders():
        assert main(["export", name, str(tmp_path / name), "--space"]) == 0
        assert SpaceCard.load(tmp_path / name / "README.md").data.sdk == "gradio"
    models = [f"--with-model={model}" for model in (trained, trained_dhst)]
    assert main(["export", "studio", str(tmp_path / "studio"), "--space", *models]) == 0
    assert "onnxruntime" in (tmp_path / "studio" / "requirements.txt").read_text()
    code = f"""
import json, runpy
for name in {list(metric_folders())}:
    app = runpy.run_path(name + "/app.py")
    assert app["compute"](*map(json.dumps, app["_EXAMPLE"]["arguments"].values()))
assert not any(name.startswith(("tonewright", "modeling_")) for name in sys.modules)
sys.path.insert(0, "studio")
assert runpy.run_path("studio/app.py")["demo"].title == "Tonewright studio"
print(sys.modules["tonewright"].__file__, sys.modules["modeling_dhst"].__file__)
"""
    assert python(AS_A_STRANGER + code, tmp_path).count(str(tmp_path / "studio")) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["bleu", "--space"], "`studio` or a metric"),
        (["coverage", "--space", "--push", "team/other"], "OWNER/coverage"),
        (["copy-en", "--private"], "Pass --push"),
        (["copy-en", "--push", "a/b/c"], "--push a/b/c"),
    ],
)
def test_a_bad_export_is_refused_before_any_work(tmp_path, capsys, options, message):
    assert main(["export", options[0], str(tmp_path / "out"), *options[1:]]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_data_sets_have_cards(tmp_path):
    own = str(write_jsonl(tmp_path / "shop.jsonl", shop_rows()))
    ours = str(ROOT / "datasets_scripts" / "corpus" / "products" / "product_voices.jsonl")
    styled2t_dataset.main([own, "-o", str(tmp_path / "own"), "--license", "mit"])
    styled2t_dataset.main([own, ours, "-o", str(tmp_path / "mixed")])
    own, mixed = (DatasetCard.load(tmp_path / name / "README.md") for name in ("own", "mixed"))
    assert (own.data.license, mixed.data.license) == ("mit", "unknown")
    assert ["model-written" in card.text for card in (own, mixed)] == [False, True]
    assert re.search(r"\| train \| \d+ \|", own.text)
    assert "synthetic" in DatasetCard.load(ROOT / "datasets_scripts/corpus/README.md").data.tags


def test_with_no_network_the_error_names_the_base_model(tmp_path):
    env = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "TONEWRIGHT_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "tonewright", "describe", ROOT / "examples" / "catalogue.csv"],
        env=os.environ | env | {"HF_HUB_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "hf download facebook/bart-base" in done.stderr
    assert "Traceback" not in done.stderr
