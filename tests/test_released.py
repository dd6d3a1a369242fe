"""What a release promises: its stored things open, and its names and flags stay.

Each folder of `released/` was written by the release that brought in that format. Never change one.
Add to `released/interface.json` what a release adds, and take nothing out.
"""

import argparse
import inspect
import json
import shutil
from pathlib import Path
from pkgutil import resolve_name

import pytest
import torch
from safetensors.torch import load_file

import tonewright
from datasets_scripts.dhst_dataset import load_rewrites
from datasets_scripts.headlines.rewrites import PairSettings
from modeling_dhst import DHSTModel
from modeling_dhst.ranking_clicks import ClickRanker
from modeling_styled2t import StyleD2TModel
from tonewright.cli import build_parser, main
from tonewright_io.errors import InputError

RELEASED = Path(__file__).parent / "released"
INTERFACE = json.loads((RELEASED / "interface.json").read_text())
FEN = {"title": "Fen Mug", "color": "blue"}


@pytest.fixture(params=["1"])
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED / request.param, tmp_path / "stored"))


@pytest.mark.usefixtures("stored")
class TestStoredThings:
    @pytest.mark.parametrize("engine", ["stock", "fast"])
    def test_models_write_what_they_learned(self, engine):
        copy, headlines = (tonewright.load(kind, engine) for kind in ("styled2t", "dhst"))
        assert copy(FEN, style="loud")["text"] == "Wow, blue! Get the Fen Mug!"
        assert headlines("Fen to buy Mug")["text"] == "Why Fen Is Buying the Mug"

    def test_a_checkpoint_and_its_prepared_data_end_on_the_stored_adapter(self):
        assert main(["train", "styled2t", "--config", "recipe.yaml", "-o", "run", "--resume"]) == 0
        ours, theirs = (tonewright.load(name).model.state_dict() for name in ("run", "adapter"))
        torch.testing.assert_close(ours, theirs, rtol=0, atol=5e-3)
        assert load_file("run/modules.safetensors")["style.centre_updates"].tolist() == [4, 4]

    def test_a_stopped_run_is_finished(self):
        line = ["describe", "products.csv", "--model", "styled2t", "-o", "out.json", "--resume"]
        assert main(line) == 0
        texts = [row["text"] for row in json.loads(Path("out.json").read_text())]
        assert texts == ["The Fen Mug is blue.", "The Tarn Lamp is red."]

    def test_headline_data_and_a_click_ranker_open(self):
        assert len(load_rewrites(["dhst-data"], PairSettings())["train"]) == 48
        why, plain = ClickRanker.load("clicks.safetensors")(["Why Fen Is Buying It", "It for Fen"])
        assert why > plain

    @pytest.mark.parametrize("folder", ["styled2t", "dhst", "adapter"])
    def test_a_newer_format_is_refused(self, folder):
        path = Path(folder, "config.json")
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
        with pytest.raises(InputError, match=r"format_version 99.*Upgrade Tonewright"):
            tonewright.load(folder, "fast")


@pytest.mark.parametrize("engine", ["stock", "fast"])
def test_format_2_s_models_write_what_they_learned(engine, monkeypatch):
    monkeypatch.chdir(RELEASED / "2")  # the copy models are on T5, and the headline model on BART
    for folder in ("styled2t", "adapter"):
        text = tonewright.load(folder, engine)(FEN, style="loud")["text"]
        assert text == "Wow, blue! Get the Fen Mug!"
    assert tonewright.load("dhst", engine)("Fen to buy Mug")["text"] == "Why Fen Is Buying the Mug"


@pytest.mark.parametrize("kind", [StyleD2TModel, DHSTModel])
def test_format_1_s_flat_settings_are_nested_and_no_weight_is_lost(kind, tmp_path):
    folder = RELEASED / "1" / kind.config_class.model_type
    model, report = kind.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values())
    model.save_pretrained(tmp_path)
    old, new = (json.loads((path / "config.json").read_text()) for path in (folder, tmp_path))
    assert (new["format_version"], new["backbone"]["model_type"]) == (2, "bart")
    assert "d_model" not in new
    kept = old.keys() - {"format_version", "transformers_version", "id2label", "label2id"}
    assert {name: (new["backbone"] | new)[name] for name in kept} == {n: old[n] for n in kept}
    weights = (load_file(path / "model.safetensors") for path in (folder, tmp_path))
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def flags(parser, name="tonewright"):
    yield name, [flag for action in parser._actions for flag in action.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, inner in action.choices.items():
                yield from flags(inner, f"{name} {command}")


@pytest.mark.parametrize(("command", "pinned"), INTERFACE["flags"].items())
def test_flags_stay(command, pinned):
    assert set(pinned.split()) <= set(dict(flags(build_parser()))[command])


@pytest.mark.parametrize(("name", "pinned"), INTERFACE["arguments"].items())
def test_arguments_keep_their_names_and_places(name, pinned):
    found = [n for n in inspect.signature(resolve_name(name)).parameters if n != "kwargs"]
    assert found[: len(pinned.split())] == pinned.split()


@pytest.mark.parametrize(("name", "pinned"), INTERFACE["settings"].items())
def test_settings_stay(name, pinned):
    assert set(pinned.split()) <= set(resolve_name(name).__dataclass_fields__)


@pytest.mark.parametrize(("module", "pinned"), INTERFACE["names"].items())
def test_the_public_names_are_these(module, pinned):
    assert sorted(resolve_name(module).__all__) == pinned.split()
