"""Train, evaluate and run StyleD2T with a stock Seq2SeqTrainer.

    accelerate launch examples/run_styled2t.py   # a demonstration of a few minutes

    accelerate launch examples/run_styled2t.py --model_name_or_path facebook/bart-base \\
        --train_file shop.csv --output_dir my-voice --do_train --do_eval --do_predict

It takes every training argument, or one JSON file of arguments. Given a recipe, it runs
`tonewright train styled2t`, which adds LoRA, balanced batches and pseudo triplets:

    accelerate launch examples/run_styled2t.py examples/recipes/copy-en.yaml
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
from datasets_scripts.styled2t_dataset import StyleD2TDataset
from modeling_styled2t import StyleD2TCollator, StyleD2TModel, StyleD2TPipeline, StyleD2TProcessor

DEMONSTRATION = """
    --dataset_name corpus --output_dir runs/demo-styled2t --do_train --do_eval
    --max_steps 40 --per_device_train_batch_size 4 --learning_rate 1e-4 --warmup_steps 4
    --logging_steps 10 --save_strategy no --max_eval_samples 8 --generation_max_length 96
"""


@dataclass
class Arguments:
    model_name_or_path: str = HfArg(
        default="facebook/bart-base", help="an encoder-decoder, a StyleD2T model or copy-en"
    )
    dataset_name: str | None = HfArg(default=None, help="a prepared data set, or `corpus` for ours")
    train_file: str | None = HfArg(default=None, help="by itself, it is split three ways")
    validation_file: str | None = None
    test_file: str | None = None
    style: str | None = HfArg(default=None, help="the voice of files that name none")
    max_train_samples: int | None = None
    max_eval_samples: int | None = None
    max_predict_samples: int | None = None


def load_splits(own: Arguments, seed: int) -> DatasetDict:
    """Rows of (id, data, reference, target, style, plan)."""
    if own.dataset_name not in (None, "corpus"):
        return load_dataset(own.dataset_name)
    named = {"train": own.train_file, "validation": own.validation_file, "test": own.test_file}
    files: Any = {split: file for split, file in named.items() if file}
    if bool(files) == bool(own.dataset_name):
        raise ValueError("Name the data, with either --dataset_name or --train_file.")
    files = own.train_file if list(files) == ["train"] else files
    return StyleD2TDataset(data_files=files, style=own.style, seed=seed).build()


def load_model(name: str, styles: list[str]) -> tuple[StyleD2TModel, StyleD2TProcessor]:
    """A trained model with these styles added, or a new one on an encoder-decoder."""
    if name == "copy-en" or PreTrainedConfig.get_config_dict(name)[0].get("styles"):
        pipeline = tonewright.load(name)
        pipeline.model.add_styles(styles)
        pipeline.processor.styles = pipeline.model.config.styles
        return pipeline.model, pipeline.processor
    model = StyleD2TModel.from_backbone(name, styles=styles)
    longest = model.config.max_position_embeddings
    return model, StyleD2TProcessor(AutoTokenizer.from_pretrained(name), styles, longest)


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
    model, processor = load_model(own.model_name_or_path, train.unique("style") if train else [])
    if train:
        processor.fit(train)  # the logic graph, and the words that the guard allows

    # Trainer would upload to a public repository. Ours is private unless asked, and has a card.
    push, args.push_to_hub, args.predict_with_generate = args.push_to_hub, False, True
    held_out = [*(validation or ()), *(test or ())]
    examples = splits.get("train") or held_out  # of each style, for the classifier
    trainer = Seq2SeqTrainer(
        model=model,
        args=args,
        data_collator=StyleD2TCollator(processor),
        train_dataset=train,
        eval_dataset=validation,
        processing_class=processor,
        compute_metrics=tonewright.CopyMetrics(processor, held_out, examples) if held_out else None,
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
    describe = StyleD2TPipeline(model=model.eval(), processor=processor, device=model.device)
    for row in held_out[:1]:
        print("Product:", "; ".join(map(": ".join, row["data"])))
        print(f"In the voice {row['style']}:", describe(row, style=row["style"])["text"])
    if push:
        saved = tonewright.load(args.output_dir if train else own.model_name_or_path)
        repo = args.hub_model_id or Path(args.output_dir).resolve().name
        print(saved.push_to_hub(repo, args.hub_private_repo, args.hub_token))


def main(argv: list[str]) -> int:
    argv = argv or DEMONSTRATION.split()
    if argv[0].endswith((".yaml", ".yml")):
        return tonewright.cli.main(["train", "styled2t", "--config", *argv])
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
