"""The paper's own language: AdvertiseGen is the formal style, and clothing reviews the informal."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    BartConfig,
    BartForConditionalGeneration,
)

from datasets_scripts.product_copy.samples import Sample, read_samples
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.text_pairs import Pair
from tonewright_io.tables import read_table

from .copy_scores import NO_DROPOUT, copy_measures, summary, written
from .corpus import guarded
from .workspace import SEED, Job, Result, Workspace

_BERT = "google-bert/bert-base-chinese"
_IN_CHINESE = {"mbart": {"src_lang": "zh_CN"}, "m2m_100": {"src_lang": "zh"}}
_LONGEST = 110  # characters of a text that is learned whole, or tested on
_READ = 30  # texts that are kept with the result
_ENCODER_LAYERS, _DECODER_LAYERS = (0, 1, 2), (0, 1, 2)
_ATTENTION = {
    "q_proj": "self.query",
    "k_proj": "self.key",
    "v_proj": "self.value",
    "out_proj": "output.dense",
}
_OTHER = {
    "fc1": "intermediate.dense",
    "fc2": "output.dense",
    "final_layer_norm": "output.LayerNorm",
}
# What reviewers speak of, beyond AdvertiseGen's values.
_OPINIONS = {
    "质量": "质量很好 质量不错 质量好 质量差",
    "做工": "做工精细 做工不错 做工很好",
    "手感": "柔软 舒服 舒适",
    "尺码": "合身 合适 偏大 偏小",
    "价格": "实惠 便宜 性价比高",
    "厚度": "厚实 很薄",
}
_CHECKABLE = "材质 颜色 图案 版型 裙长 裤长 衣长 衣领型 裙领型 衣袖长 裙袖长".split()
_CLAUSE = re.compile(r"[^，,。！!；;]+[，,。！!；;]?")
_STRAY_SPACE = re.compile(r"[^\x00-\x7f] | [^\x00-\x7f]|##")


def _copy_layer(layer: Any, bert: Any) -> None:
    """BART's layers are laid out as BERT's. Cross-attention starts as self-attention."""
    sources = dict(_OTHER)
    for kind in ("self_attn", "encoder_attn") if hasattr(layer, "encoder_attn") else ("self_attn",):
        sources |= {f"{kind}.{ours}": f"attention.{theirs}" for ours, theirs in _ATTENTION.items()}
        sources[f"{kind}_layer_norm"] = "attention.output.LayerNorm"
    for ours, theirs in sources.items():
        layer.get_submodule(ours).load_state_dict(bert.get_submodule(theirs).state_dict())


def _chinese_bart(space: Workspace) -> str:
    """A small BART with BERT's vocabulary and first layers, where no Chinese BART is at hand."""
    folder = space.work / "bart-chinese"
    if (folder / "tokenizer.json").exists():
        return str(folder)
    bert, tokenizer = AutoModel.from_pretrained(_BERT), AutoTokenizer.from_pretrained(_BERT)
    sizes = {"attention_heads": 12, "ffn_dim": 3072, "layers": len(_ENCODER_LAYERS)}
    config = BartConfig(
        vocab_size=len(tokenizer),
        d_model=768,
        max_position_embeddings=512,
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=tokenizer.cls_token_id,
        **dict.fromkeys(
            ("eos_token_id", "decoder_start_token_id", "forced_eos_token_id"),
            tokenizer.sep_token_id,
        ),
        **{
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in sizes.items()
        },
    )
    bart, embeddings = BartForConditionalGeneration(config), bert.embeddings
    bart.model.shared.weight.data.copy_(embeddings.word_embeddings.weight)
    for side, kept in (
        (bart.model.encoder, _ENCODER_LAYERS),
        (bart.model.decoder, _DECODER_LAYERS),
    ):
        positions = (
            embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        )
        side.embed_positions.weight.data[2:] = positions  # BART's begin at 2
        side.layernorm_embedding.load_state_dict(embeddings.LayerNorm.state_dict())
        for layer, at in zip(side.layers, kept, strict=True):
            _copy_layer(layer, bert.encoder.layer[at])
    bart.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _reviews(space: Workspace, formal: list[Sample]) -> Iterator[dict[str, Any]]:
    """As in the paper, a review's pairs are the known values that it holds."""
    counts = Counter(pair for sample in formal for pair in sample.pairs)
    known: dict[str, Pair] = {
        value: (name, value) for (name, value), n in reversed(counts.most_common()) if n >= 5
    }
    known |= {
        value: (name, value) for name, values in _OPINIONS.items() for value in values.split()
    }
    pattern = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
    for row in read_table(space.data / "zh_clothing_reviews" / "reviews.csv").rows:
        text = re.sub(r"\s|\ufeff", "", str(row.get("review")))
        pairs = [known[value] for value in dict.fromkeys(pattern.findall(text))]
        if len(pairs) >= 2 and len(text) <= 100:
            yield {"pairs": pairs, "text": text, "style": "informal"}


def _grounded(text: str, pairs: Sequence[Pair], values: re.Pattern[str]) -> str:
    """The clauses that state a new pair, each with the next, which says what it is good for.

    A clause that holds one of the `values` of other products is left out.
    """
    left, kept, follows = {value for _, value in pairs}, list[str](), False
    given = " ".join(left)
    for clause in _CLAUSE.findall(text):
        is_true = all(value in given for value in values.findall(clause))
        stated = {value for value in left if is_true and value in clause}
        if stated or (follows and is_true):
            kept.append(clause)
        left, follows = left - stated, bool(stated)
    return "".join(kept).rstrip("，,；;、。！!") + "。" * bool(kept)


def _grounded_rows(train: Sequence[Triplet]) -> Iterator[dict[str, Any]]:
    facts = Counter(value for row in train for name, value in row.data if name in _CHECKABLE)
    known = sorted((v for v, count in facts.items() if count >= 5 and v[1:]), key=len, reverse=True)
    values = re.compile("|".join(map(re.escape, known)) or "$^")
    for row in train:
        text = _grounded(row.target, row.data, values)
        if pairs := [pair for pair in row.data if pair[1] in text]:
            yield {"pairs": pairs, "text": text, "style": row.style, "split": "train"}


def _run(system: str, guard: bool, space: Workspace) -> Result:
    """`ours` learns whole texts. `grounded` and `pretrained` learn only their true clauses."""
    pretrained = system == "pretrained"
    read = read_samples(space.data / "advertisegen" / "train.jsonl")
    samples = [sample for sample in read if "<UNK>" not in sample.text]
    formal = [sample for sample in samples if len(sample.text) <= _LONGEST]
    rows = [{"pairs": s.pairs, "text": s.text.replace(" ", ""), "style": "formal"} for s in formal]
    data = space.write_rows(
        "chinese-data", [*space.few(rows, 60), *space.few(list(_reviews(space, formal)), 60)]
    )
    settings: Result = {
        "model": {"style_layers": 1} | ({"sampled_vocabulary": 8000} if pretrained else NO_DROPOUT),
        "per_style": 4,
        "swap_rate": 0,
        "pseudo_every": 200,
    }
    settings |= {"lora_rank": 64, "learning_rate": 1e-3, "steps": 1500}
    splits, name = load_triplets([data]), "chinese"
    if system != "ours":
        held = {frozenset(row.data) for row in splits["test"]}
        longer = [
            Triplet("", s.pairs, "", s.text.replace(" ", ""), "formal", [])
            for s in space.few(samples, 60)
            if len(s.text) > _LONGEST and frozenset(s.pairs) not in held
        ]
        data = space.write_rows("chinese-grounded-data", _grounded_rows(splits["train"] + longer))
        name, settings["steps"] = "chinese-grounded", 2000
    start = space.chinese if pretrained else _chinese_bart(space)
    if pretrained:
        name = f"chinese-{Path(start).name}"
        settings["tokenizer"] = _IN_CHINESE.get(AutoConfig.from_pretrained(start).model_type, {})
    pipe, budget = space.train("styled2t", name, data=[data], start=start, **settings)
    test = splits["test"]
    if guard:  # the details would state the rest, so only the paragraph is scored
        write = partial(guarded, pipe, test, "paragraph", layout="listing")
    else:
        write = partial(written, pipe, test, no_repeat_ngram_size=4, max_length=120)
    texts, _ = space.texts(name + "-guarded" * guard, write)
    shown = random.Random(SEED).sample(range(len(test)), min(len(test), _READ))
    found = copy_measures(texts, test, splits["train"])
    found = {name: found[name] for name in ("style_accuracy", "coverage", "rouge_l", "bleu")}
    return summary(found) | {
        "budget": budget,
        "with_stray_spaces": sum(bool(_STRAY_SPACE.search(t)) for t in texts),
        "backbone": Path(start).name,
        "to_read": [{"pairs": test[at].data, "text": texts[at]} for at in shown],
    }


JOBS: dict[str, Job] = {
    f"chinese/{name}{'-guarded' * guard}": partial(_run, name, guard)
    for name in ("ours", "grounded", "pretrained")
    for guard in (False, True)[: 1 if name == "ours" else 2]
}
