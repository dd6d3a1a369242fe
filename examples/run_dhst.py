"""Train, evaluate and run D-HST with a stock Seq2SeqTrainer.

    accelerate launch examples/run_dhst.py   # a demonstration of a few minutes

    accelerate launch examples/run_dhst.py --model_name_or_path facebook/bart-base \\
        --train_file headlines.csv --output_dir my-style --do_train --do_eval --do_predict

It takes every training argument, or one JSON file of arguments. Given a recipe, it runs
`tonewright train dhst`, which adds LoRA and the style predictor's own stage:

    accelerate launch examples/run_dhst.py examples/recipes/dhst-paper.yaml headlines.csv
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datasets import DatasetDict, load_dataset
from transformers import (
    AutoTokenizer,
    HfArgumentParser,
    PreTrainedConfig,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    set_seed,
)
from transformers.hf_argparser import HfArg

import tonewright
import tonewright.cli
from datasets_scripts.dhst_dataset import DHSTDataset, structure_scores
from modeling_dhst import DHSTCollator, DHSTModel, DHSTPipeline, DHSTProcessor

DEMONSTRATION = """
    --dataset_name corpus --output_dir runs/demo-dhst --do_train --do_eval
    --max_steps 40 --per_device_train_batch_size 8 --learning_rate 1e-4 --warmup_steps 4
    --logging_steps 10 --save_strategy no --max_eval_samples 16 --generation_max_length 32
"""


@dataclass
class Arguments:
    model_name_or_path: str = HfArg(
        default="facebook/bart-base", help="an encoder-decoder, a D-HST model or headline-en"
    )
    dataset_name: str | None = HfArg(default=None, help="a prepared data set, or `corpus` for ours")
    train_file: str | None = HfArg(default=None, help="by itself, it is split three ways")
    validation_file: str | None = None
    test_file: str | None = None
    scorer: str = HfArg(default="FacebookAI/roberta-base", help="the encoder that measures CP")
    max_train_samples: int | None = None
    max_eval_samples: int | None = None
    max_predict_samples: int | None = None


def load_splits(own: Arguments, seed: int) -> DatasetDict:
    """Rows of (content, target, category, style_inputs, ...)."""
    if own.dataset_name not in (None, "corpus"):
        return load_dataset(own.dataset_name)
    named = {"train": own.train_file, "validation": own.validation_file, "test": own.test_file}
    files: Any = {split: file for split, file in named.items() if file}
    if bool(files) == bool(own.dataset_name):
        raise ValueError("Name the data, with either --dataset_name or --train_file.")
    files = own.train_file if list(files) == ["train"] else files
    return DHSTDataset(data_files=files, back_off=True, seed=seed).build()


def load_model(name: str, scores: dict[str, float]) -> tuple[DHSTModel, DHSTProcessor]:
    """A trained model with these structures added, or a new one on an encoder-decoder."""
    if name == "headline-en" or PreTrainedConfig.get_config_dict(name)[0].get("structures"):
        pipeline = tonewright.load(name)
        pipeline.model.set_structures(scores)
        pipeline.processor.structures = pipeline.model.config.structures
        return pipeline.model, pipeline.processor
    structures, bias = list(scores), list(scores.values())
    model = DHSTModel.from_backbone(name, structures=structures, style_scores=bias)
    tokenizer = AutoTokenizer.from_pretrained(name)
    return model, DHSTProcessor(tokenizer, structures, why_needs_reason=True)


def run(own: Arguments, args: Seq2SeqTrainingArguments) -> None:
    set_seed(args.seed)
    splits = load_splits(own, args.seed)

    def rows(split: str, most: int | None) -> Any:
        if split not in splits:
            raise ValueError(f"The data has no {split} rows. Pass --{split}_file.")
        drawn = splits[split].shuffle(args.seed, keep_in_memory=True)
        return drawn.take(most) if most and most < len(drawn) else splits[split]

    train = rows("train", own.max_train_samples) if args.do_train else None
    validation = rows("validation", own.max_eval_samples) if args.do_eval else None
    test = rows("test", own.max_predict_samples) if args.do_predict else None
    structures = structure_scores(splits["train"]) if train else {}
    model, processor = load_model(own.model_name_or_path, structures)
    if train:
        processor.fit(train)  # the words that the guard lets a rewrite add

    # Trainer would upload to a public repository. Ours is private unless asked, and has a card.
    push, args.push_to_hub, args.predict_with_generate = args.push_to_hub, False, True
    held_out = [*(validation or ()), *(test or ())]
    trainer = Seq2SeqTrainer(
        model=model,
        args=args,
        data_collator=DHSTCollator(processor, model.config.style_inputs),
        train_dataset=train,
        eval_dataset=validation,
        processing_class=processor,
        compute_metrics=tonewright.HeadlineMetrics(processor, held_out, own.scorer),
    )
    scores = {}
    if train:
        scores["train"] = trainer.train(args.resume_from_checkpoint).metrics
        trainer.save_model()
    if validation:
        scores["eval"] = trainer.evaluate()
    if test:
        ids, _, scores["predict"] = trainer.predict(test, metric_key_prefix="predict")
    for name, metrics in scores.items():
        trainer.log_metrics(name, metrics)
        trainer.save_metrics(name, metrics)
    if not trainer.is_world_process_zero():
        return

    if test:  # several processes repeat rows to fill their last batch
        texts = processor.batch_decode(ids[: len(test)], skip_special_tokens=True)
        lines = "".join(" ".join(text.split()) + "\n" for text in texts)
        Path(args.output_dir, "generated_predictions.txt").write_text(lines, "utf-8")
    rewrite = DHSTPipeline(model=model.eval(), processor=processor, device=model.device)
    for row in held_out[:1]:
        print("Headline:", row["content"])
        print(
            "Rewritten:", rewrite({"headline": row["content"], "summary": row["summary"]})["text"]
        )
    if push:
        saved = tonewright.load(args.output_dir if train else own.model_name_or_path)
        repo = args.hub_model_id or Path(args.output_dir).resolve().name
        print(saved.push_to_hub(repo, args.hub_private_repo, args.hub_token))


def main(argv: list[str]) -> int:
    argv = argv or DEMONSTRATION.split()
    if argv[0].endswith((".yaml", ".yml")):
        return tonewright.cli.main(["train", "dhst", "--config", *argv])
    parser = HfArgumentParser((Arguments, Seq2SeqTrainingArguments), usage=__doc__)
    if argv[0].endswith(".json"):
        own, args = parser.parse_json_file(argv[0])
    else:
        own, args = parser.parse_args_into_dataclasses(argv)
    if not (args.do_train or args.do_eval or args.do_predict):
        parser.error("Pass --do_train, --do_eval or --do_predict.")
    replaces = args.do_train and Path(args.output_dir, "config.json").exists()
    if replaces and not args.resume_from_checkpoint and argv != DEMONSTRATION.split():
        parser.error(f"{args.output_dir} holds a model already. Choose a new --output_dir.")
    run(own, args)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
