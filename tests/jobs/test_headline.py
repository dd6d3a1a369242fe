"""The pipeline, the command and training, with a tiny model."""

import json
import os
import subprocess
import sys

import pytest
import torch
from conftest import ROOT, headline_rows, word_tagger, write_jsonl
from safetensors.torch import load_file

import tonewright
from tonewright.cli import main
from tonewright.training.dhst import train
from tonewright.training.recipe import DHSTRecipe
from tonewright.training.trainer import BudgetedTrainer

SOURCE, WHY = "UPDATE 2-Fen to buy Mug", "Why Fen Is Buying the Mug"
STRANGER = """
import json, sys
for name in ("tonewright", "modeling_dhst", "modeling_styled2t", "datasets_scripts"):
    sys.modules[name] = None
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoProcessor, pipeline

folder, source = sys.argv[1:]
processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
inputs = processor(text=[source], structure="QP NP VP NP", return_tensors="pt")
texts = []
for auto in (AutoModel, AutoModelForSeq2SeqLM):
    model = auto.from_pretrained(folder, trust_remote_code=True)
    texts += processor.batch_decode(model.generate(**inputs), skip_special_tokens=True)
pipeline("headline-style-transfer", model=folder, trust_remote_code=True).save_pretrained("again")
again = pipeline("headline-style-transfer", model="again", trust_remote_code=True)
print(json.dumps([texts, again(source)]))
"""


@pytest.fixture
def rewrite(trained_dhst):
    pipe = tonewright.load(trained_dhst)
    pipe.processor.chunker = word_tagger
    return pipe


def test_the_rewrite_that_keeps_the_facts_wins(rewrite):
    result = rewrite(SOURCE, explain=True)
    best, *others = result.pop("candidates")
    other = next(one for one in others if one["structure"] == "NP PP NP")
    assert (best["text"], best["rejected"], other["structure"]) == (WHY, [], "NP PP NP")
    assert "drops: Buy" in other["rejected"]
    expected = {"text": WHY, "structure": "QP NP VP NP", "changed": True, "warnings": []}
    assert result == {"source": SOURCE, "written_by": "model", **expected}


def test_the_source_comes_back_when_nothing_passes(rewrite):
    for options in ({"structure": "NP PP NP"}, {"max_chars": 20}):
        result = rewrite(SOURCE, **options)
        assert (result["text"], result["changed"]) == ("Fen to Buy Mug", False)
        assert result["written_by"] is None
        assert result["warnings"][0].startswith("no rewrite passed")


def test_a_banned_phrase_rules_a_rewrite_out(rewrite):
    assert not rewrite(SOURCE, ban="is buying")["changed"]
    assert rewrite(SOURCE, ban=["buy", "hy"])["text"] == WHY  # whole words only


def test_a_low_score_is_rejected(rewrite):
    rewrite.model.config.min_score = 99.0
    assert not rewrite(SOURCE)["changed"]
    assert rewrite(SOURCE, min_score=-99)["text"] == WHY
    assert not rewrite(SOURCE, structure="QP NP VP NP")["changed"]
    assert rewrite(SOURCE, structure="QP NP VP NP", min_score=-99)["text"] == WHY


def test_the_ranker_s_weights_give_the_score(rewrite):
    rewrite.model.config.ranking_weights = {"decoded": 2.0, "characters": -1.0}
    assert rewrite(SOURCE, explain=True)["candidates"][0]["score"] == 2 - len(WHY) / 50


def test_an_outlet_s_suffix_stays_and_a_withdrawn_story_is_left(rewrite):
    source = f"{SOURCE} - The Marlow Courier"
    assert rewrite(source)["text"] == f"{WHY} - The Marlow Courier"
    short = rewrite(source, max_chars=30)
    assert (short["text"], short["dropped"]) == (WHY, ["The Marlow Courier"])
    assert rewrite("WITHDRAWN-Fen to buy Mug")["text"] == "WITHDRAWN-Fen to buy Mug"


def test_a_model_that_never_read_a_summary_ignores_it(rewrite):
    assert rewrite({"headline": SOURCE, "summary": "Fen pays $4."}) == rewrite(SOURCE)
    with pytest.raises(TypeError, match="headline"):
        rewrite({"title": SOURCE})


@pytest.mark.parametrize(
    "options",
    [
        {"structure": "QP NP VP NP"},
        {"structure": "NP PP ...", "guard": False},
        {"case": "sentence"},
        {"max_chars": 20},
        {"alternatives": 1, "guard": False},
        {"skip": "mug"},
        {"ban": "why"},
        {"explain": True},
        {"seed": 3},
        {"candidates": 12},
        {"gamma": 1.0},
        {"min_score": 99.0},
        {"ranker": "tiny"},
        {"clicks": ROOT / "tests/released/1/clicks.safetensors"},
        {"num_beams": 2},
        {"config": {"varied_openings": False, "structure_temperature": 1.0}},
        {"config": {"ranking_weights": {"decoded": -1.0}, "min_score": 0.5}},
    ],
    ids=lambda options: " ".join(options),
)
def test_every_setting_gives_the_same_text_on_both_engines(trained_dhst, bart, options):
    options = {name: bart if value == "tiny" else value for name, value in options.items()}
    config, results = options.pop("config", {}), []
    for engine in ("fast", "stock"):
        pipe = tonewright.load(trained_dhst, engine)
        pipe.processor.chunker = word_tagger
        pipe.model.config.update(config)
        result = pipe(SOURCE, **options)
        results.append((result["text"], result["changed"], list(result)))
    left_alone = {"max_chars", "skip", "ban", "min_score"} & {*options, *config}
    assert results[0] == results[1]
    assert results[0][1] == (not left_alone)


def test_the_engines_give_a_text_the_same_probabilities(trained_dhst):
    """The tiny model finds its six names equally likely, so rounding decides which are tried."""
    sources, compared = [row["plain"] for row in headline_rows()], 0
    fast, stock = (tonewright.load(trained_dhst, name) for name in ("fast", "stock"))
    for results in zip(fast(sources, explain=True), stock(sources, explain=True), strict=True):
        ours, theirs = ({(c["text"], c["asked"]): c for c in r["candidates"]} for r in results)
        for key in ours.keys() & theirs.keys():
            assert ours[key]["log_probs"] == pytest.approx(theirs[key]["log_probs"], abs=0.1)
            assert ours[key]["rejected"] == theirs[key]["rejected"]
            compared += 1
    assert compared >= 3 * len(sources)


def test_without_the_guard_faults_are_warnings(rewrite, bart):
    result = rewrite(SOURCE, structure="np pp np", guard=False, candidates=1)
    assert (result["structure"], result["changed"]) == ("NP PP NP", True)
    assert "drops: Buy" in result["warnings"]
    ranked = rewrite(SOURCE, guard=False, alternatives=3, ranker=bart, explain=True)
    assert {ranked["text"], *ranked["alternatives"]} >= {WHY, result["text"]}
    assert ranked["candidates"][0]["score"] > ranked["candidates"][1]["score"]


def test_awkward_lines_are_left_whole_with_a_warning(rewrite):
    lines = ["", "Sale", "word " * 200, "央行 宣布 降息", "Fen to buy the ...", "Fen dies"]
    results = rewrite(lines, skip=["DIES"])
    assert [result["text"] for result in results] == lines
    assert all(len(result["warnings"]) == 1 and not result["changed"] for result in results)
    assert rewrite([]) == []


def test_a_row_does_not_depend_on_its_batch(rewrite):
    lines = ["Sale", "Tarn to buy Kettle", SOURCE, "Rates rise again"]
    assert rewrite(lines) == rewrite(lines[::-1])[::-1] == [rewrite(line) for line in lines]


def test_a_text_that_rules_wrote_says_so(rewrite):
    result = rewrite("Fen to buy Mug for the Kettle", max_chars=15, min_score=-9, explain=True)
    assert (result["text"], result["written_by"]) == ("Fen to Buy Mug", "rules")
    assert {one["written_by"] for one in result["candidates"]} == {"model", "rules"}


def test_a_generator_is_read_a_batch_at_a_time(rewrite):
    lines = iter([SOURCE, "Tarn to buy Kettle", "Sale"])
    results = rewrite((line for line in lines), batch_size=2)
    assert next(results) == rewrite(SOURCE)
    assert list(lines) == ["Sale"]
    assert [result["source"] for result in results] == ["Tarn to buy Kettle"]


@pytest.mark.parametrize("engine", ["fast", "stock"])
def test_generate_kwargs_reach_generate(trained_dhst, engine):
    pipe = tonewright.load(trained_dhst, engine)
    short = pipe(SOURCE, guard=False, generate_kwargs={"max_length": 4})
    assert short == pipe(SOURCE, guard=False, max_length=4) != pipe(SOURCE, guard=False)


def test_the_command(trained_dhst, tmp_path, capsys):
    path, model = tmp_path / "lines.txt", ["--model", str(trained_dhst)]
    path.write_text(f"{SOURCE}\n\n")
    assert main(["headline", str(path), *model]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert list(first) == ["id", "source", "text", "structure", "changed", "written_by", "warnings"]
    assert (first["text"], second["id"], second["changed"]) == (WHY, "2", False)
    assert main(["headline", str(path), *model, "--min-score", "99"]) == 0
    assert not json.loads(capsys.readouterr().out.splitlines()[0])["changed"]
    assert main(["headline", "--list-structures", *model]) == 0
    listed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["score"] for row in listed] == [0.2] * 5
    assert {row["structure"] for row in listed[:2]} == {
        "QP NP VP NP",
        "NP PP NP",
    }  # whole ones first
    for bad, message in [
        (["--structure", "VP"], "has not learned"),
        (["--gamma", "2"], "between 0 and 1"),
        (["--skip", "("], "no regular expression"),
    ]:
        assert main(["headline", str(path), *model, *bad]) == 2
        assert message in capsys.readouterr().err
    assert main(["describe", str(write_jsonl(tmp_path / "a.jsonl", [{"a": "b"}])), *model]) == 2
    assert "tonewright headline" in capsys.readouterr().err


def test_remote_code_stands_alone(trained_dhst, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", STRANGER, trained_dhst, SOURCE],
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_MODULES_CACHE": str(tmp_path / "modules")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [[WHY] * 2, tonewright.load(trained_dhst)(SOURCE)]


@pytest.mark.parametrize("stop_at", [3, 7], ids=["generator", "predictor"])
def test_resuming_ends_on_the_same_weights(bart, tmp_path, monkeypatch, stop_at):
    def run(name, resume=False):
        recipe = DHSTRecipe(
            data=[str(data)],
            output_dir=str(tmp_path / name),
            start=bart,
            lora_rank=2,
            steps=6,
            predictor_share=0.5,
            trainer={"save_steps": 1},
        )
        train(recipe, resume)
        return load_file(tmp_path / name / "model.safetensors")

    data = write_jsonl(tmp_path / "a.jsonl", ({**row, "split": ""} for row in headline_rows()))
    whole, steps, step = run("whole"), iter(range(99)), BudgetedTrainer.training_step

    def stopping(*args):
        if next(steps) == stop_at:
            raise KeyboardInterrupt
        return step(*args)

    monkeypatch.setattr(BudgetedTrainer, "training_step", stopping)
    with pytest.raises(KeyboardInterrupt):
        run("broken")
    resumed = run("broken", resume=True)
    assert [name for name in whole if not torch.equal(whole[name], resumed[name])] == []


def test_an_adapter_learns_new_structures_and_frames(bart, tmp_path):
    def run(rows, *options):
        data = write_jsonl(tmp_path / "data.jsonl", rows)
        assert main(["train", "dhst", str(data), "--config", str(recipe), *map(str, options)]) == 0

    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("steps: 2\nlora_rank: 2\n")
    run(headline_rows(), "--from", bart, "--save-adapter", "-o", tmp_path / "first")
    more = [{"title": f"Meet Your Shiny Lamp {n}", "plain": f"Lamp {n}"} for n in range(20)]
    run(more, "--from", tmp_path / "first", "-o", tmp_path / "second")
    first, second = (tonewright.load(tmp_path / name).processor for name in ("first", "second"))
    assert second.structures[: len(first.structures)] == first.structures != second.structures
    assert "shiny" in set(second.frame_words) - set(first.frame_words)
