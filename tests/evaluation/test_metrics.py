import math
import re
from pathlib import Path

import evaluate
import pytest
import torch
from conftest import ROOT, shop_rows
from transformers import (
    AutoTokenizer,
    GPT2Config,
    GPT2LMHeadModel,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

import tonewright
from tonewright.evaluation.trainer_metrics import kendall_tau


def score(name, predictions, references, **options):
    metric = tonewright.load_metric(name)
    return metric.compute(predictions=predictions, references=references, **options)


def test_coverage():
    result = evaluate.load(str(ROOT / "metrics" / "coverage")).compute(
        predictions=["A red mug with no lid.", "It is waterproof.", ""],
        references=[
            [["color", "red"], ["lid", "no"]],
            [["waterproof", "no"], ["kind", "waterproof"]],
            [["color", "red"]],
        ],
    )
    assert result == {"coverage": 0.5, "complete": 1 / 3, "yes_no": 0.5, "per_text": [1, 0.5, 0]}


def test_style_accuracy():
    texts, styles = zip(*((row["description"], row["style"]) for row in shop_rows()), strict=True)
    predictions = ["Wow, a Pot!", "The Pot is new.", "The Pot is old."]
    references = ["loud", "plain", "loud"]
    result = score(
        "style_accuracy", predictions, references, train_texts=texts, train_styles=styles
    )
    assert result["style_accuracy"] == pytest.approx(2 / 3)
    assert result["per_style"] == {"loud": 0.5, "plain": 1}
    with pytest.raises(ValueError, match="train_texts"):
        score("style_accuracy", predictions, references)


@pytest.mark.parametrize(("name", "key"), [("bleu4", "bleu"), ("rouge_l", "rouge_l")])
def test_overlap_in_any_script_and_with_any_number_of_references(name, key):
    for text in ("纯棉衬衫很百搭", "Größe"):
        assert score(name, [text], [text])[key] == pytest.approx(1)
    assert score(name, ["Größe", ""], ["Grüße", "a"])[key] == 0
    texts = ["a b c d", "e f g h", "i j k l"]
    groups = [["a b c d"], ["x", "e f g h"], ["y", "z", "i j k l"]]
    assert score(name, texts, groups)[key] == pytest.approx(1)
    with pytest.raises(ValueError, match=r"\(3\).*\(2\)"):
        score(name, texts, groups[:2])


def test_overlap_values_worked_out_by_hand():
    bleu = math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert score("bleu4", ["纯棉衬衫好"], ["纯棉衬衫百搭"])["bleu"] == pytest.approx(bleu)
    assert score("rouge_l", ["纯棉衬衫好"], ["纯棉衬衫百搭"])["rouge_l"] == pytest.approx(8 / 11)


def test_kendall_tau():
    assert kendall_tau([0, 2, 1], [0, 1, 2]) == pytest.approx(1 / 3)
    assert kendall_tau([5, 1, 0], [0, 1, 2]) == -1
    assert kendall_tau([0], [0]) is None


@pytest.mark.parametrize(
    "card", sorted(ROOT.glob("metrics/*/README.md")), ids=lambda p: p.parent.name
)
def test_each_card_s_example_runs(card):
    (example,) = re.findall(r"```python\n(.*?)```", card.read_text("utf-8"), re.DOTALL)
    assert f'"{card.parent.name}"' in example
    assert "assert" in example
    exec(example, {})


def test_the_metrics_serve_a_stock_trainer(trained, tmp_path):
    pipe = tonewright.load(trained)
    rows = [
        {
            "data": [["title", row["title"]], ["color", row["color"]]],
            "style": row["style"],
            "target": row["description"],
        }
        for row in shop_rows(5)
    ]
    trainer = Seq2SeqTrainer(
        model=pipe.model,
        args=Seq2SeqTrainingArguments(
            tmp_path, predict_with_generate=True, remove_unused_columns=False, use_cpu=True
        ),
        data_collator=lambda batch: pipe.processor(**{k: [r[k] for r in batch] for k in rows[0]}),
        processing_class=pipe.processor.tokenizer,
        compute_metrics=tonewright.CopyMetrics(pipe.processor, rows, rows),
    )
    result = trainer.evaluate(rows)
    assert all(result[f"eval_{n}"] > 0.9 for n in ("coverage", "style_accuracy", "rouge_l", "bleu"))
    assert trainer.predict(rows[::-1][:3]).metrics["test_rouge_l"] > 0.9
    with pytest.raises(ValueError, match="no row with the target 'Other"):
        trainer.predict([rows[0] | {"target": "Other."}])


def test_content_preservation_equals_the_bert_score_package():
    import bert_score

    sources = ["IBM to Acquire Red Hat for $34 Billion", "Café prices rise, again", "Sale"]
    rewrites = ["Why IBM Acquires Red Hat for $34M", "Why Are Café Prices Rising?", "Buy it now"]
    baselines = Path(bert_score.__file__).parent / "rescale_baseline/en/roberta-base.tsv"
    *_, expected = bert_score.score(
        rewrites,
        sources,
        model_type="FacebookAI/roberta-base",
        num_layers=10,
        lang="en",
        rescale_with_baseline=True,
        baseline_path=str(baselines),
    )
    metric = tonewright.load_metric("content_preservation")
    scores = metric.compute(predictions=[*rewrites, ""], references=[*sources, "Sale"])["per_text"]
    assert scores[:3] == pytest.approx(expected.tolist(), abs=1e-4)
    assert scores[3] < 0


def test_perplexity_is_the_model_s_own_and_falls_with_fitting(bart, tmp_path):
    tokenizer, texts = AutoTokenizer.from_pretrained(bart), ["Get the Mug!", "Wow, red! Get it!"]
    torch.manual_seed(0)
    model = GPT2LMHeadModel(GPT2Config(vocab_size=len(tokenizer), n_embd=16, n_layer=1, n_head=2))
    for part in (model.eval(), tokenizer):
        part.save_pretrained(tmp_path / "start")
    metric = tonewright.load_metric("style_perplexity")
    before = metric.compute(predictions=texts, model=str(tmp_path / "start"))
    end = tokenizer.eos_token_id
    ids = torch.tensor([[end, *tokenizer.encode(texts[0], add_special_tokens=False), end]])
    assert before["per_text"][0] == pytest.approx(
        model(ids, labels=ids).loss.exp().item(), rel=1e-4
    )
    metric.fit(texts, str(tmp_path / "start"), 80, 1e-2, output_dir=str(tmp_path / "fitted"))
    after = metric.compute(predictions=texts)
    assert after["perplexity"] < before["perplexity"] / 2
    assert after == metric.compute(predictions=texts, model=str(tmp_path / "fitted"))
