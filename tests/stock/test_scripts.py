"""The example scripts, with Transformers' usual arguments."""

import json
import re

import pytest
from conftest import ROOT, headline_rows, shop_rows, write_jsonl

import tonewright
from examples import run_dhst, run_styled2t
from tonewright.hub import publishing

SMALL = "--max_steps 2 --use_cpu --generation_max_length 16 --save_strategy no".split()


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")


def test_copy_is_trained_scored_written_and_pushed_in_private(bart, tmp_path, monkeypatch, capsys):
    def upload(folder, repo, public, token):
        pushed.append(
            (repo, public, {"README.md", "config.json"} <= {f.name for f in folder.iterdir()})
        )

    pushed = []
    monkeypatch.setattr(publishing, "upload", upload)
    write_jsonl(tmp_path / "shop.jsonl", shop_rows())
    line = f"--model_name_or_path {bart} --train_file shop.jsonl --output_dir out --do_train"
    line += " --do_eval --do_predict --push_to_hub --label_smoothing_factor 0.1"
    assert run_styled2t.main([*line.split(), *SMALL]) == 0
    scores = json.loads((tmp_path / "out" / "all_results.json").read_text())
    assert {"train_loss", "eval_coverage", "predict_style_accuracy"} <= scores.keys()
    assert (tmp_path / "out" / "generated_predictions.txt").read_text().count("\n") == 2
    assert "In the voice" in capsys.readouterr().out
    assert pushed == [("out", False, True)]
    assert tonewright.load("out").processor.logic_graph.attributes == {"title", "color"}
    with pytest.raises(SystemExit):
        run_styled2t.main([*line.split(), *SMALL])
    assert "holds a model already" in capsys.readouterr().err


def test_a_trained_model_predicts_a_named_file_in_its_order(trained, tmp_path):
    rows = list(shop_rows(3))
    write_jsonl(tmp_path / "new.jsonl", rows)
    given = {"model_name_or_path": str(trained), "test_file": "new.jsonl", "do_predict": True}
    (tmp_path / "args.json").write_text(json.dumps(given | {"output_dir": "out", "use_cpu": True}))
    assert run_styled2t.main(["args.json"]) == 0
    written = (tmp_path / "out" / "generated_predictions.txt").read_text().splitlines()
    assert written == [row["description"] for row in rows]


def test_headlines_are_trained_and_scored(bart, tmp_path, capsys):
    rows = [{"plain": row["plain"], "rewrites": row["rewrites"]} for row in headline_rows()]
    write_jsonl(tmp_path / "some.jsonl", rows[:-2])
    write_jsonl(tmp_path / "others.jsonl", rows[-2:])
    line = f"--model_name_or_path {bart} --scorer {bart} --train_file some.jsonl --output_dir out"
    line += " --validation_file others.jsonl --do_train --do_eval"
    assert run_dhst.main([*line.split(), *SMALL]) == 0
    scores = json.loads((tmp_path / "out" / "eval_results.json").read_text())
    assert {"eval_str", "eval_cp", "eval_sct"} <= scores.keys()
    assert f"Headline: {rows[-2]['plain']}" in capsys.readouterr().out
    assert tonewright.load("out")("Fen to buy Mug")["text"]


@pytest.mark.parametrize("script", [run_styled2t, run_dhst])
def test_with_no_argument_a_script_trains_briefly_on_our_corpus(script, monkeypatch):
    calls = []
    monkeypatch.setattr(script, "run", lambda *given: calls.append(given))
    assert script.main([]) == 0
    ((own, args),) = calls
    assert (own.dataset_name, args.do_train, args.do_eval) == ("corpus", True, True)
    assert 0 < args.max_steps <= 100


def test_the_page_s_snippets_run(bart, tmp_path, capsys):
    write_jsonl(tmp_path / "shop.jsonl", shop_rows())
    page = (ROOT / "docs" / "transformers.md").read_text("utf-8")
    code = "\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", page))
    small = "max_steps=1, generation_max_length=8"
    exec(code.replace("facebook/bart-base", bart).replace("num_train_epochs=3", small), {})
    assert re.search(r"(?s)eval_coverage.*trainable params", capsys.readouterr().out)
    assert tonewright.load("my-voice").processor.styles == ["plain", "loud"]
