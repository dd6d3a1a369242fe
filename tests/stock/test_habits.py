"""What someone who knows Transformers tries without reading our docs."""

import shutil
import subprocess
import sys

import pytest
import torch
from conftest import KETTLE, MUG, ROOT, headline_rows, shop_rows, word_tagger, write_jsonl
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import (
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

import tonewright
from datasets_scripts.dhst_dataset import DHSTDataset, structure_scores
from datasets_scripts.styled2t_dataset import StyleD2TDataset
from modeling_dhst import DHSTCollator, DHSTModel, DHSTProcessor
from modeling_styled2t import StyleD2TCollator, StyleD2TConfig, StyleD2TModel, StyleD2TProcessor
from tonewright.training.trainer import BudgetedTrainer, Clock

NO_NOISE = {"dropout": 0.0}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    shop = write_jsonl(folder / "shop.jsonl", ({**r, "split": "train"} for r in shop_rows(4)))
    pairs = write_jsonl(folder / "pairs.jsonl", headline_rows())
    return {
        "styled2t": StyleD2TDataset(shop, cache_dir=str(folder)).build()["train"],
        "dhst": DHSTDataset(pairs, word_tagger, cache_dir=str(folder)).build()["train"],
    }


@pytest.fixture(params=["styled2t", "dhst"])
def parts(request, prepared, bart):
    """A function that makes a new model, with its collator and eight of the builder's rows."""
    rows, tokenizer = prepared[request.param].select(range(8)), AutoTokenizer.from_pretrained(bart)
    if request.param == "styled2t":
        kind, own = StyleD2TModel, {"styles": ["plain", "loud"], "planner_dim": 8}
        collator = StyleD2TCollator(StyleD2TProcessor(tokenizer, own["styles"]))
    else:
        kind, own = DHSTModel, {"structures": list(structure_scores(rows)), "hidden_dim": 8}
        collator = DHSTCollator(DHSTProcessor(tokenizer, own["structures"]))

    def make():
        torch.manual_seed(0)
        return kind.from_backbone(bart, **own, **NO_NOISE)

    return make, collator, rows


def stock_trainer(model, collator, rows, folder, metrics=None, **settings):
    usual = {"max_steps": 2, "use_cpu": True, "save_strategy": "no", "generation_max_length": 16}
    return Seq2SeqTrainer(
        model,
        Seq2SeqTrainingArguments(folder, **usual | settings),
        collator,
        train_dataset=rows,
        eval_dataset=rows,
        processing_class=collator.processor,
        compute_metrics=metrics,
    )


def test_a_stock_trainer_learns_from_the_builder_and_its_model_keeps_the_fast_engine(
    parts, tmp_path, caplog
):
    make, collator, rows = parts
    settings = {"max_steps": 10, "learning_rate": 1e-2, "activation_checkpointing": True}
    trainer = stock_trainer(
        make(), collator, rows, tmp_path, predict_with_generate=True, **settings
    )
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < 0.8 * before
    assert len(trainer.predict(rows.remove_columns("target")).predictions) == len(rows)
    trainer.save_model()
    assert type(tonewright.load(tmp_path, "fast")).__name__.startswith("Fast")
    assert "stock engine" not in caplog.text


def test_label_smoothing_keeps_the_other_losses_at_their_weight(parts, tmp_path):
    make, collator, rows = parts
    settings = {"label_smoothing_factor": 0.2, "optim": "sgd", "learning_rate": 0.1}
    settings |= {"max_grad_norm": 0, "max_steps": 1, "lr_scheduler_type": "constant"}
    settings |= {"per_device_train_batch_size": 4, "gradient_accumulation_steps": 2}
    stock = stock_trainer(make(), collator, rows, tmp_path, **settings)
    stock.train()
    # Our trainer has the model smooth the labels, and sums the losses in the plain way.
    ours = BudgetedTrainer(
        Clock(None, 1), False, model=make(), args=stock.args, data_collator=collator
    )
    ours.train_dataset, ours._get_train_sampler = rows, stock._get_train_sampler
    ours.train()
    torch.testing.assert_close(stock.model.state_dict(), ours.model.state_dict(), atol=1e-5, rtol=0)
    start = make().state_dict()
    moved = {n for n, t in stock.model.state_dict().items() if not torch.equal(t, start[n])}
    assert moved & {"planner.pointer.weight", "predictor.mlp.2.weight"}
    assert stock.evaluate()["eval_loss"] > 0


@pytest.mark.parametrize("with_new_modules", [False, True])
def test_a_peft_adapter_trains_and_loads_as_it_was(parts, with_new_modules, tmp_path):
    make, collator, rows = parts
    base = make()
    config = LoraConfig(
        task_type="SEQ_2_SEQ_LM",
        target_modules=["q_proj", "v_proj"],
        modules_to_save=base.new_modules if with_new_modules else None,
    )
    model = get_peft_model(base, config)
    settings = {"learning_rate": 1e-2, "predict_with_generate": True}
    trainer = stock_trainer(model, collator, rows, tmp_path, **settings)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before
    trainer.save_model()
    batch = collator(rows.remove_columns({"reference"} & set(rows.column_names)).to_list())
    wanted, again = model.eval()(**batch), PeftModel.from_pretrained(make(), tmp_path).eval()
    torch.testing.assert_close(again(**batch).loss_terms, wanted.loss_terms)
    again.merge_and_unload().save_pretrained(tmp_path / "merged")
    merged = type(base).from_pretrained(tmp_path / "merged")
    torch.testing.assert_close(merged(**batch).logits, wanted.logits, atol=1e-4, rtol=0)


def test_added_tokens_can_be_learned_and_saved(parts, tmp_path):
    make, collator, rows = parts
    model, tokenizer = make(), collator.processor.tokenizer
    old = model(**collator(rows.to_list())).logits
    tokenizer.add_tokens(["zyxwool"])
    model.resize_token_embeddings(len(tokenizer))
    torch.testing.assert_close(model(**collator(rows.to_list())).logits[..., :-1], old)
    batch = collator([rows[0] | {"target": "The zyxwool"}])
    assert len(tokenizer) - 1 in batch["labels"]
    model.save_pretrained(tmp_path)
    again = type(model).from_pretrained(tmp_path)
    assert again.config.vocab_size == len(tokenizer)
    assert again.lm_head.weight is again.get_input_embeddings().weight
    torch.testing.assert_close(again(**batch).loss, model(**batch).loss)


def test_padding_is_a_tokenizer_s_and_changes_no_result(
    model, processor, make_dhst, dhst_processor
):
    for own, process, rows in [
        (model, processor, [KETTLE, MUG]),
        (make_dhst(), dhst_processor, ["Fen to buy the Mug", "Tarn is red"]),
    ]:
        options = {"target": ["The Fen Mug is red.", "Wow!"], "return_tensors": "pt"}
        longest = process(rows, padding=True, truncation=True, **options)
        full = process(rows, padding="max_length", max_length=100, **options)
        assert full.input_ids.shape == full.labels.shape == (2, 100)
        torch.testing.assert_close(own(**full).loss, own(**longest).loss)
        assert process(rows[:1], padding=False).attention_mask.all()
        with pytest.raises(ValueError, match="need padding"):
            process(rows, padding=False)
        with pytest.raises(ValueError, match="Nothing is truncated"):
            process(rows, truncation=True, max_length=4)


def test_a_trainer_s_gold_plan_and_structure_are_not_used_to_generate(
    model, processor, make_dhst, dhst_processor
):
    settings = {"max_length": 3, "return_dict_in_generate": True}
    own = model.generate(**processor([MUG]), **settings).plan.tolist()
    gold = processor([MUG], plan=[own[0][::-1]], target="Green is the Tin Mug.")
    assert model.generate(**gold, **settings).plan.tolist() == own
    dhst = make_dhst()
    own = dhst.generate(**dhst_processor("Fen to buy Mug"), **settings).structure_ids
    other = dhst_processor.structures[own.item() - 1]
    gold = dhst_processor("Fen to buy Mug", other, target="The Mug for Fen")
    assert dhst.generate(**gold, **settings).structure_ids == own


def test_the_collator_finds_a_missing_plan_and_names_a_missing_column(processor, dhst_processor):
    batch = StyleD2TCollator(processor)([{"data": MUG, "target": "Green is the Tin Mug."}])
    assert batch["plan"].tolist() == [[1, 0]]
    with pytest.raises(ValueError, match="product under `data`"):
        StyleD2TCollator(processor)([MUG])
    with pytest.raises(ValueError, match=r"needs \['category', 'style_inputs'\]"):
        DHSTCollator(dhst_processor)([{"content": "Fen to buy Mug", "target": "The Mug"}])


def test_str_and_sct_serve_as_compute_metrics(trained_dhst, prepared, bart, tmp_path):
    pipe, rows = tonewright.load(trained_dhst), prepared["dhst"].select(range(6))
    metrics = tonewright.HeadlineMetrics(pipe.processor, rows, scorer=bart)
    collator = DHSTCollator(pipe.processor)
    trainer = stock_trainer(
        pipe.model, collator, rows, tmp_path, metrics, predict_with_generate=True
    )
    found = trainer.predict(rows.select([5, 0, 2])).metrics
    assert found["test_str"] == 1
    assert 0 < found["test_cp"] < 1
    assert found["test_sct"] == pytest.approx(2 * found["test_cp"] / (1 + found["test_cp"]))
    with pytest.raises(ValueError, match="predict_with_generate"):
        stock_trainer(pipe.model, collator, rows, tmp_path, metrics).evaluate()


@pytest.mark.parametrize("load", [AutoModel, AutoModelForSeq2SeqLM, StyleD2TModel])
@pytest.mark.parametrize("starter", ["copy-en", "headline-en"])
def test_a_starter_s_folder_names_the_export_command(starter, load):
    with pytest.raises((OSError, ValueError), match="tonewright export"):
        load.from_pretrained(ROOT / "tonewright" / "starters" / starter, trust_remote_code=True)


def test_the_card_and_the_remote_code_name_the_transformers_version(trained, tmp_path):
    needed = "transformers>=5.24"
    assert needed in (trained / "README.md").read_text()
    assert needed in (ROOT / "setup.py").read_text()
    shutil.copytree(trained, tmp_path / "remote")
    older = tmp_path / "transformers-4.57.0.dist-info"
    older.mkdir()
    (older / "METADATA").write_text("Name: transformers\nVersion: 4.57.0\n")
    line = [sys.executable, "-c", "import remote.configuration_styled2t"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert (
        f"found transformers==4.57.0.\nThis model needs it: pip install -U '{needed}'"
        in done.stderr
    )


def test_an_adapter_opens_as_a_model_whose_weights_all_train(monkeypatch):
    monkeypatch.chdir(ROOT / "tests" / "released" / "1")
    model = tonewright.load("adapter").model
    assert all(weight.requires_grad for weight in model.parameters())
    assert (type(model), model.config.centre_distance) == (StyleD2TModel, "mean")
    assert StyleD2TConfig().centre_distance == "sum"
