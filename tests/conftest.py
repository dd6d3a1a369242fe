import json
import os
import socket
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")

import pytest
import torch
from hypothesis import settings
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration, BartTokenizer

from modeling_dhst import DHSTModel, DHSTProcessor
from modeling_styled2t import StyleD2TModel, StyleD2TPipeline, StyleD2TProcessor

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)

ROOT = Path(__file__).parent.parent
CASES = Path(__file__).parent / "cases"
STYLES = ["plain", "loud"]
STRUCTURES = ["NP VP NP", "QP VP NP", "NP PP ..."]
KETTLE = {"title": "Ridge Kettle", "color": ["red", "blue"], "capacity": "1.7 L"}
MUG = {"title": "Tin Mug", "color": "green"}


def shared(*parts):
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip("needs the shared data")
    return path


def shop_rows(count=24):
    names = ["Ridge", "Fen", "Tarn", "Beck", "Fell", "Moor"]
    things = ["Mug", "Kettle", "Lamp", "Bowl"]
    for number in range(count):
        title = f"{names[number % 6]} {things[number // 6 % 4]}"
        color = ["red", "blue", "green", "grey", "pink"][number % 5]
        product = {"id": f"p{number}", "title": title, "color": color}
        yield {**product, "style": "plain", "description": f"The {title} is {color}."}
        yield {**product, "style": "loud", "description": f"Wow, {color}! Get the {title}!"}


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def bart(tmp_path_factory):
    """A tiny seeded BART checkpoint with its own byte-level tokenizer."""
    folder = tmp_path_factory.mktemp("bart")
    bpe = ByteLevelBPETokenizer(add_prefix_space=True)
    texts = [row["description"] for row in shop_rows()] + ["title: color:"] * 2
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    bpe.train_from_iterator(texts, vocab_size=360, special_tokens=specials, show_progress=False)
    learned = json.loads(bpe.to_str())["model"]
    tokenizer = BartTokenizer(vocab=learned["vocab"], merges=list(map(tuple, learned["merges"])))
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = BartConfig(
        vocab_size=len(tokenizer),
        d_model=32,
        max_position_embeddings=128,
        init_std=0.2,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    BartForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def make_model(bart):
    def make(**changes):
        torch.manual_seed(0)
        return StyleD2TModel.from_backbone(bart, **{"styles": STYLES, "planner_dim": 8, **changes})

    return make


@pytest.fixture
def model(make_model):
    return make_model()


@pytest.fixture
def processor(bart):
    made = StyleD2TProcessor(AutoTokenizer.from_pretrained(bart), STYLES, max_length=128)
    pairs = [("title", "Fen Tee"), ("color", "red"), ("capacity", "2 L")]
    made.logic_graph.add([(pairs, [0, 1, 2]), (pairs, [1, 0, 2])])
    return made


@pytest.fixture
def pipe(model, processor):
    return StyleD2TPipeline(model=model, processor=processor, device="cpu")


@pytest.fixture(scope="session")
def trained(bart, tmp_path_factory):
    """A full folder whose tiny model has learned the two voices of `shop_rows`."""
    from tonewright.training.recipe import StyleD2TRecipe
    from tonewright.training.styled2t import train

    folder = tmp_path_factory.mktemp("trained")
    data = write_jsonl(folder / "shop.jsonl", ({**row, "split": "train"} for row in shop_rows()))
    recipe = StyleD2TRecipe(
        data=[str(data)],
        output_dir=str(folder / "model"),
        start=bart,
        model={"planner_dim": 8, "dropout": 0.0},
        lora_rank=None,
        learning_rate=1e-2,
        per_style=8,
        steps=250,
        swap_rate=0,
    )
    train(recipe)
    data.unlink()
    return folder / "model"


def headline_rows():
    """Each story in two structures: "QP NP VP NP" and "NP PP NP"."""
    names = ["Ridge", "Fen", "Tarn", "Beck", "Fell", "Moor"]
    for name in names:
        for thing in ["Mug", "Kettle", "Lamp", "Bowl"]:
            rewrites = [f"Why {name} Is Buying the {thing}", f"The {thing} for {name}"]
            yield {"plain": f"{name} to buy {thing}", "rewrites": rewrites, "split": "train"}


def word_tagger(words):
    """A chunker that knows only the words of `headline_rows`."""
    labels = {"is": "VP", "buying": "VP", "to": "VP", "buy": "VP", "for": "PP"}
    return [f"B-{labels.get(word.lower(), 'NP')}" for word in words]


@pytest.fixture
def make_dhst(bart):
    def make(**changes):
        torch.manual_seed(0)
        return DHSTModel.from_backbone(
            bart, **{"structures": STRUCTURES, "hidden_dim": 8, **changes}
        )

    return make


@pytest.fixture
def dhst_processor(bart):
    return DHSTProcessor(AutoTokenizer.from_pretrained(bart), STRUCTURES)


@pytest.fixture(scope="session")
def trained_dhst(bart, tmp_path_factory):
    """A full folder whose tiny model has learned `headline_rows`."""
    from datasets_scripts.dhst_dataset import DHSTDataset
    from tonewright.training.dhst import train
    from tonewright.training.recipe import DHSTRecipe

    folder = tmp_path_factory.mktemp("trained_dhst")
    data = write_jsonl(folder / "pairs.jsonl", headline_rows())
    DHSTDataset(data, word_tagger, cache_dir=str(folder / "cache")).write(folder / "prepared")
    recipe = DHSTRecipe(
        data=[str(folder / "prepared")],
        output_dir=str(folder / "model"),
        start=bart,
        model={"hidden_dim": 8, "dropout": 0.0},
        lora_rank=None,
        learning_rate=1e-2,
        steps=300,
    )
    train(recipe)
    return folder / "model"


@pytest.fixture(scope="session", autouse=True)
def engine_cache(tmp_path_factory):
    os.environ["TONEWRIGHT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def on_two_ranks(*arguments):
    """`accelerate launch` with two CPU processes on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    launch = f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
    return subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *launch.split(), *map(str, arguments)],
        env=os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": loopback},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
