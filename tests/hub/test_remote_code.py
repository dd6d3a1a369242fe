"""A saved folder, moved and offline, in a process that cannot import our packages."""

import json
import os
import shutil
import subprocess
import sys

import torch
from conftest import write_jsonl

import tonewright
from modeling_styled2t import StyleD2TModel, StyleD2TProcessor
from tonewright.cli import main

PRODUCT = {"title": "Fen Mug", "color": "blue"}
STRANGER = """
import json, sys
for name in ("tonewright", "modeling_styled2t", "datasets_scripts"):
    sys.modules[name] = None
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoProcessor, pipeline

folder, product = sys.argv[1], json.loads(sys.argv[2])
processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
inputs = processor(data=[product], reference=["Wow, red! Get the Ridge Mug!"], return_tensors="pt")
texts = []
for auto in (AutoModel, AutoModelForSeq2SeqLM):
    model = auto.from_pretrained(folder, trust_remote_code=True)
    texts += processor.batch_decode(model.generate(**inputs), skip_special_tokens=True)
pipe = pipeline("stylized-data-to-text", model=folder, trust_remote_code=True)
pipe.save_pretrained("again")
again = pipeline("stylized-data-to-text", model="again", trust_remote_code=True, style="loud")
print(json.dumps([texts, pipe(product, style="loud"), again(product)]))
"""


def test_remote_code_stands_alone(trained, tmp_path):
    assert main(["export", str(trained), str(tmp_path / "exported")]) == 0
    folder = (tmp_path / "exported").rename(tmp_path / "moved")
    assert {path.suffix for path in folder.iterdir()} == {".json", ".md", ".py", ".safetensors"}
    done = subprocess.run(
        [sys.executable, "-c", STRANGER, folder, json.dumps(PRODUCT)],
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_MODULES_CACHE": str(tmp_path / "modules")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    texts, result, again = json.loads(done.stdout)
    assert texts == ["Wow, blue! Get the Fen Mug!"] * 2
    assert result == again == tonewright.load(trained)(PRODUCT, style="loud")


def test_bf16_keeps_the_graph_and_the_plans(trained, tmp_path):
    pipe = tonewright.load(trained)
    before = pipe([PRODUCT], style="loud")
    pipe.model.to(torch.bfloat16)
    pipe.save_pretrained(tmp_path)
    model, processor = (cls.from_pretrained(tmp_path) for cls in (StyleD2TModel, StyleD2TProcessor))
    edges = processor.logic_graph.graph.edges(data=True)
    assert edges
    assert sorted(edges) == sorted(pipe.processor.logic_graph.graph.edges(data=True))
    assert model.dtype == torch.bfloat16
    output = model.generate(**processor(data=[PRODUCT], style="loud"), return_dict_in_generate=True)
    assert output.plan.tolist() == [before[0]["plan"]]
    assert tonewright.load(tmp_path)([PRODUCT], style="loud") == before


def test_our_loader_runs_no_code_from_the_folder(trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    for path in folder.glob("*.py"):
        path.write_text("raise SystemExit('the folder was run')")
    shop = write_jsonl(tmp_path / "shop.jsonl", [PRODUCT])
    assert main(["describe", str(shop), "--model", str(folder)]) == 0
