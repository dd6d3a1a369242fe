import json
import random
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import torch
import yaml
from conftest import MUG, ROOT, on_two_ranks, shop_rows, write_jsonl
from safetensors.torch import load_file

import tonewright
from datasets_scripts.product_copy.triplets import Triplet
from modeling_styled2t.text_mentions import coverage
from tonewright.cli import main
from tonewright.training.batches import BalancedBatches
from tonewright.training.grounding import NameSwapper, without_rare_words
from tonewright.training.pseudo import Gate, NgramModel
from tonewright.training.recipe import StyleD2TRecipe, read_recipe
from tonewright.training.styled2t import train
from tonewright.training.styled2t_trainer import StyleD2TTrainer
from tonewright.training.trainer import Clock
from tonewright_io.errors import InputError

NO_DROPOUT = {"planner_dim": 8, "dropout": 0.0, "planner_dropout": 0.0}


@pytest.fixture
def recipe(bart, tmp_path):
    data = write_jsonl(tmp_path / "shop.jsonl", shop_rows())
    return StyleD2TRecipe(
        data=[str(data)],
        output_dir=str(tmp_path / "model"),
        start=bart,
        model={"planner_dim": 8},
        lora_rank=2,
        steps=6,
        evaluations=1,
        trainer={"logging_steps": 1, "save_steps": 3, "bf16": False},
    )


def weights(recipe):
    return load_file(Path(recipe.output_dir) / "model.safetensors")


def record(recipe):
    return json.loads((Path(recipe.output_dir) / "training_log.json").read_text())


def elsewhere(recipe, **changes):
    return replace(recipe, output_dir=recipe.output_dir + "-other", **changes)


def triplet(id_, style, text="A Mug.", data=(("title", "Mug"),)):
    return Triplet(id_, list(data), "", text, style, list(range(len(data))))


def test_batches_hold_each_style_equally_and_no_text_is_its_own_reference():
    rows = [triplet(f"p{n}", "many", f"text {n}") for n in range(9)] + [triplet("q", "single")]
    batches = BalancedBatches(rows, rows, per_style=2, steps=9, seed=0)
    drawn = [batches[index] for index in range(len(batches))]
    for step in range(9):
        assert Counter(row.style for row in drawn[4 * step :][:4]) == {"many": 2, "single": 2}
    assert Counter(row.id for row in drawn if row.style == "many") == {r.id: 2 for r in rows[:9]}
    assert all(row.reference != row.target for row in drawn)
    assert all(bool(row.reference) == (row.style == "many") for row in drawn)


def test_swapped_names_stay_stated(processor):
    data = [("title", "Ridge Mug"), ("brand", "Orrow"), ("volume", "350 ml")]
    row = triplet("p", "plain", "The Ridge Mug by Orrow holds 350 ml.", data)
    swap = NameSwapper(processor.tokenizer, [row], rate=1)
    varied = [swap(row, random.Random(seed)) for seed in range(20)]
    assert len({each.target for each in varied}) > 15
    assert all(coverage(each.target, each.data) == 1 and "Mug by" in each.target for each in varied)


def test_texts_with_rare_added_words_can_be_left_out():
    rows = [triplet(f"p{n}", "loud", "Get the Mug!") for n in range(8)]
    rows.append(triplet("q", "loud", "Get the Mug, neighbour!"))
    assert without_rare_words(rows, 0) == rows[:8]
    assert without_rare_words(rows, 1) == rows


def test_a_stage_stops_early_and_can_learn_a_style_from_one_file(recipe, tmp_path, caplog):
    chosen = write_jsonl(tmp_path / "chosen.jsonl", shop_rows(4))
    write_jsonl(Path(recipe.data[0]), ({**row, "split": "train"} for row in shop_rows()))
    train(replace(recipe, stop_at=2, learn_only={"loud": str(chosen)}))
    assert record(recipe)["steps"] == 2
    assert "20 texts serve as references only" in caplog.text


def test_witten_bell_probabilities():
    model = NgramModel([[1, 2], [1, 3]], vocabulary=4, order=2)
    unigram = (1 + 4 * 0.25) / (6 + 4)  # token 2 once in six, among four kinds
    assert model.probability((1,), 2) == pytest.approx((1 + 2 * unigram) / (2 + 2))
    assert sum(model.probability((1,), token) for token in (1, 2, 3, -2)) == pytest.approx(1)
    steps = (2 + 0.3) / 3 * 0.35 * (1 + 0.3) / 2
    assert model.perplexity([1, 2]) == pytest.approx(steps ** (-1 / 3))


@pytest.mark.parametrize(
    ("text", "failed"),
    [
        ("Get the Mug !", []),
        ("Mug !", ["length"]),
        ("Get the big red Mug !", ["length"]),
        ("the the Mug !", ["perplexity"]),
        ("Get the Mug .", ["style"]),
        ("Get the Pot !", ["coverage"]),
    ],
)
def test_eq17_each_condition_can_fail_alone(text, failed):
    gate = Gate(
        tokenize=str.split,
        perplexity=lambda words: 10 ** words.count("the"),
        classify=lambda texts: ["loud" if "!" in texts[0] else "plain"],
        min_length=2,
        max_length=6,
        max_perplexity=50,
        min_coverage=0.95,
    )
    conditions = gate.conditions(triplet("p", "loud", text))
    assert [name for name, passed in conditions.items() if not passed] == failed


@pytest.mark.parametrize("rank", [2, None])
def test_a_resumed_run_equals_an_unbroken_one(recipe, trained, monkeypatch, rank):
    recipe = replace(recipe, start=str(trained), lora_rank=rank, pseudo_start=0, pseudo_every=1)
    train(recipe)
    steps = [line for line in record(recipe)["log"] if "loss" in line]
    assert all(line["pseudo_made"] == 4 for line in steps)
    assert sum(line["pseudo_accepted"] for line in steps[3:]) > 0
    for term in ("generation", "plan", "classifier", "centre", "pseudo"):
        assert max(line[f"loss_{term}"] for line in steps) > 0

    broken, step = elsewhere(recipe), StyleD2TTrainer.training_step

    def dying(self, *args):
        if self.state.global_step == 4:
            raise KeyboardInterrupt
        return step(self, *args)

    with monkeypatch.context() as patch:
        patch.setattr(StyleD2TTrainer, "training_step", dying)
        with pytest.raises(KeyboardInterrupt):
            train(broken)
    Path(broken.output_dir + ".checkpoints", "checkpoint-5").mkdir()  # killed while saving
    with pytest.raises(InputError, match="Pass --resume"):
        train(broken)
    with pytest.raises(InputError, match="other settings for: per_style"):
        train(replace(broken, per_style=1), resume=True)
    train(broken, resume=True)
    torch.testing.assert_close(weights(broken), weights(recipe), rtol=0, atol=0)


def test_accumulation_does_not_multiply_the_gradient(recipe):
    recipe = replace(recipe, steps=1, model=NO_DROPOUT, per_style=4)
    split = elsewhere(recipe, per_style=1, trainer={"gradient_accumulation_steps": 4})
    train(recipe)
    train(split)
    whole, parts = (record(run)["log"][0]["grad_norm"] for run in (recipe, split))
    assert parts == pytest.approx(whole, rel=0.25)


def test_the_best_checkpoint_is_kept(recipe, monkeypatch):
    scores = iter([0.1, 0.9, 0.5])
    monkeypatch.setattr(tonewright.CopyMetrics, "of_texts", lambda *_: {"score": next(scores)})
    train(replace(recipe, evaluations=3, lora_rank=None))
    assert record(recipe)["best_step"] == 4
    best = load_file(
        Path(recipe.output_dir + ".checkpoints", "checkpoint-4", "trained.safetensors")
    )
    name = "planner.gru.weight_hh"
    assert torch.equal(weights(recipe)[name], best[name])


def test_a_time_budget_ends_the_run_and_sets_its_progress(recipe):
    train(replace(recipe, steps=1000, minutes=1e-9))
    assert (record(recipe)["steps"], record(recipe)["best_step"]) == (1, 1)
    clock = Clock(minutes=2, evaluations=1)
    clock.seconds = 60
    assert (clock.progress(1, 10), clock.progress(8, 10)) == (0.5, 0.8)


def test_a_style_with_one_row_trains_with_a_warning(recipe, trained, tmp_path, caplog):
    rows = [*list(shop_rows())[:29], {"title": "Pot", "style": "shy", "description": "Um, a Pot."}]
    data = write_jsonl(tmp_path / "three.jsonl", rows)
    train(replace(recipe, data=[str(data)], start=str(trained)))
    assert "'shy' has only 1 text" in caplog.text
    pipe = tonewright.load(recipe.output_dir)
    assert pipe.model.config.styles == ["plain", "loud", "shy"]
    assert pipe.model.config.use_cache
    assert pipe(MUG, style="shy")["style"] == "shy"


def test_an_adapter_equals_the_merged_model_and_checks_its_base(recipe, tmp_path):
    adapter = elsewhere(recipe, save_adapter=True)
    train(recipe)
    train(adapter)
    folder = Path(adapter.output_dir).rename(tmp_path / "moved")
    assert {path.suffix for path in folder.iterdir()} == {".json", ".md", ".safetensors", ".yaml"}
    tonewright.export(folder, tmp_path / "exported")
    exported = load_file(tmp_path / "exported" / "model.safetensors")
    torch.testing.assert_close(exported, weights(recipe), rtol=1e-3, atol=1e-4)
    base = load_file(Path(recipe.start) / "model.safetensors")
    changed = {name for name in base if not torch.equal(base[name], exported[name])}
    assert changed == {
        name for name in base if name.endswith(("proj.weight", "1.weight", "2.weight"))
    }

    (folder / "base_model.json").write_text(json.dumps({"name": recipe.start, "sha256": "0"}))
    with pytest.raises(InputError, match="other weights"):
        tonewright.load(folder)


def test_the_command_and_two_ranks_of_the_script_train_alike(recipe, tmp_path):
    recipe = replace(recipe, model=NO_DROPOUT, ablation="w/o-Pseudo")
    path, other = tmp_path / "recipe.yaml", elsewhere(recipe)
    path.write_text(yaml.safe_dump(asdict(recipe)))
    assert main(["train", "styled2t", "--config", str(path)]) == 0
    path.write_text(yaml.safe_dump(asdict(replace(recipe, per_style=1))))
    on_two_ranks(ROOT / "examples" / "run_styled2t.py", path, "-o", other.output_dir)
    assert record(other)["ranks"] == 2
    torch.testing.assert_close(weights(other), weights(recipe), rtol=0, atol=2e-4)


def test_bfloat16_trains_nearly_alike_and_leaves_the_frozen_weights_exact(recipe):
    exact = replace(recipe, model=NO_DROPOUT)
    halved = elsewhere(exact, trainer=recipe.trainer | {"bf16": True})
    train(exact)
    train(halved)
    losses = [
        [line["loss"] for line in record(r)["log"] if "loss" in line] for r in (exact, halved)
    ]
    assert losses[1] != losses[0]
    assert losses[1] == pytest.approx(losses[0], rel=0.05)
    assert weights(halved)["model.shared.weight"].equal(weights(exact)["model.shared.weight"])


def test_the_paper_s_recipe_runs(recipe):
    path = ROOT / "examples" / "recipes" / "styled2t-paper.yaml"
    train(
        read_recipe(
            StyleD2TRecipe,
            path,
            data=recipe.data,
            start=recipe.start,
            output_dir=recipe.output_dir,
            steps=2,
        )
    )
    assert record(recipe)["log"][0]["pseudo_made"] == 16


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epoch: 3", "Did you mean 'epochs'"),
        ("epochs: many", "Write a number"),
        ("minutes: -1", "above 0"),
        ("- a", "must map"),
    ],
)
def test_a_bad_recipe_names_the_fix(tmp_path, text, message):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_recipe(StyleD2TRecipe, tmp_path / "recipe.yaml")
