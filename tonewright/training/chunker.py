"""Train the phrase chunker: `python -m tonewright.training.chunker --conll DIR --ud DIR -o FILE`.

Word vectors start from BART's input embeddings, so the chunker knows words that the treebanks
lack. Parts of speech are a second training target. Only hashes of words are stored.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import cached_file

from modeling_dhst.chunker import (
    AFFIX_ROWS,
    TAGS,
    Chunker,
    TagNetwork,
    features,
    normal_form,
    word_key,
)
from modeling_dhst.structures import Tagger

from .chunk_data import Headliner, PhraseMixer, Sentence, read_conll, read_headlines, read_ud, spans

HEADLINES = Path(__file__).parents[2] / "datasets_scripts/corpus/chunks/headlines.jsonl"
_IGNORED = -100


@dataclass(frozen=True)
class Settings:
    """The defaults made the shipped weights."""

    epochs: int = 8
    seed: int = 0
    learning_rate: float = 6e-3
    batch_words: int = 768
    pretrained_dim: int = 192
    word_dim: int = 48
    affix_dim: int = 32
    state_dim: int = 112
    dropout: float = 0.2
    word_dropout: float = 0.06
    pos_weight: float = 0.5
    conll_held_out: int = 500
    headline_variants: int = 8


class Network(TagNetwork):
    """The chunker's network, with trainable word vectors and a part-of-speech output."""

    def __init__(self, pretrained: Tensor, pos_count: int, settings: Settings) -> None:
        super().__init__(2 * settings.word_dim + settings.affix_dim, settings.state_dim)
        self.settings = settings
        self.pretrained = pretrained
        self.project = nn.Linear(pretrained.shape[1], settings.word_dim, bias=False)
        self.words = nn.Embedding(len(pretrained), settings.word_dim, sparse=True)
        self.affixes = nn.Embedding(AFFIX_ROWS, settings.affix_dim, sparse=True)
        self.pos = nn.Linear(settings.state_dim, pos_count)
        nn.init.zeros_(self.words.weight)
        nn.init.zeros_(self.affixes.weight)

    def vectors(self, rows: Tensor) -> Tensor:
        distinct, places = rows.unique(return_inverse=True)
        return F.embedding(places, self.project(self.pretrained[distinct]) + self.words(distinct))

    def loss(self, ids: Tensor, tags: Tensor, pos: Tensor) -> Tensor:
        """The summed loss. ids: (words, sentences, 8); tags and pos: (words, sentences)."""
        rate = self.settings.word_dropout
        chance = torch.rand(*tags.shape, 1)
        rows = ids[..., :2] * (chance > torch.tensor([rate, rate / 2]))
        distinct, places = ids[..., 2:].unique(return_inverse=True)
        affixes = F.embedding_bag(places.flatten(0, 1), self.affixes(distinct), mode="sum")
        inputs = torch.cat([self.vectors(rows).flatten(2), affixes.view(*tags.shape, -1)], dim=2)
        states = self.lstm(self._dropped(inputs))[0]
        hidden = self.hidden(self._dropped(states)).relu().flatten(0, 1)
        chunk_loss = F.cross_entropy(self.output(hidden), tags.flatten(), reduction="sum")
        pos_loss = F.cross_entropy(self.pos(hidden), pos.flatten(), reduction="sum")
        return chunk_loss + self.settings.pos_weight * pos_loss

    def _dropped(self, values: Tensor) -> Tensor:
        """Dropout with one mask for each sentence."""
        return values * F.dropout(torch.ones(values.shape[1:]), self.settings.dropout)

    @torch.no_grad()
    def export(self, keys: Sequence[int]) -> Chunker:
        """Tables as int8 with a scale for each row; the rest as float16."""
        lstm = {
            name: torch.stack([getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse")])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        }
        dense = {
            "lstm_input": lstm["weight_ih"].mT,
            "lstm_state": lstm["weight_hh"].mT,
            "lstm_bias": (lstm["bias_ih"] + lstm["bias_hh"])[:, None],
            "hidden": self.hidden.weight.T,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        weights = {"keys": torch.tensor(keys).to(torch.uint32)}
        words = self.vectors(torch.arange(len(self.pretrained)))
        for name, table in (("words", words), ("affixes", self.affixes.weight)):
            dense[f"{name}_scale"] = scale = table.abs().amax(1, keepdim=True).clamp(min=0.01) / 127
            weights[name] = (table / scale).round().to(torch.int8)
        weights |= {name: value.half().contiguous() for name, value in dense.items()}
        return Chunker(weights)


def read_embeddings(model: str, dim: int) -> dict[str, Tensor]:
    """A vector for each word that is a single token in a BART model's vocabulary.

    It holds the embedding's whitened principal components, and flags for the word's letter cases.
    """
    vocab = json.loads(Path(cached_file(model, "vocab.json")).read_text("utf-8"))
    with safe_open(cached_file(model, "model.safetensors"), framework="pt") as stored:
        names = stored.keys()
        name = next(n for n in names if n.endswith(("shared.weight", "embed_tokens.weight")))
        table = stored.get_tensor(name).float()
    spellings: dict[str, list[str]] = defaultdict(list)
    for piece in vocab:
        if piece[0] == "Ġ" and piece[1:].isascii() and piece[1:].isalpha():
            spellings[piece[1:].lower()].append(piece)
    rows, cases = [], []
    for word, pieces in spellings.items():
        lower = f"Ġ{word}" in pieces
        rows.append(vocab[f"Ġ{word}" if lower else pieces[0]])
        # Pieces are listed commonest first, so this marks words that are mostly names.
        cases.append([lower, pieces[0][1].isupper(), True])
    vectors = table[rows] - table[rows].mean(0)
    variances, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    vectors = vectors @ axes[:, -dim:] / variances[-dim:].sqrt()
    return dict(zip(spellings, torch.cat([vectors, 2.0 * torch.tensor(cases)], 1), strict=True))


def _vocabulary(
    sentences: Iterable[Sentence], embeddings: dict[str, Tensor]
) -> tuple[list[int], Tensor]:
    """Sorted word keys, and their pretrained vectors after a row for unknown words."""
    counts = Counter(normal_form(token.word) for sentence in sentences for token in sentence)
    words = {word_key(word): word for word in [*embeddings, *(w for w in counts if counts[w] > 2)]}
    keys = sorted(words)
    blank = torch.zeros_like(next(iter(embeddings.values())))
    return keys, torch.stack([blank, *(embeddings.get(words[key], blank) for key in keys)])


def _batches(sentences: Iterable[Sentence], size: int, rng: random.Random) -> list[list[Sentence]]:
    """Shuffled batches of about `size` words, each of one length so that none needs padding."""
    by_length = defaultdict(list)
    for sentence in filter(None, sentences):
        by_length[len(sentence)].append(sentence)
    batches = []
    for length, group in by_length.items():
        rng.shuffle(group)
        count = min(len(group), -(-len(group) * length // size))
        batches += [group[start::count] for start in range(count)]
    rng.shuffle(batches)
    return batches


def _mixture(
    conll: list[Sentence],
    ud: list[Sentence],
    headlines: list[Sentence],
    settings: Settings,
    rng: random.Random,
) -> Callable[[], list[Sentence]]:
    """A function that draws one epoch's sentences."""
    headliner = Headliner(conll + ud, rng)
    rewritten = [s for s in map(headliner.from_prose, conll + ud) if 3 <= len(s) <= 16]
    mixer = PhraseMixer(headlines * 6 + rewritten, rng)
    unlike_news = [s for s in ud if len(s) <= 20 and (s[-1].word == "?" or s[0].pos == "VB")]
    short = [s for s in ud if len(s) <= 25]

    def draw() -> list[Sentence]:
        return [
            *rng.sample(conll, len(conll) * 2 // 3),
            *rng.sample(short, len(short) // 4),
            *rng.sample(rewritten, len(rewritten) // 3),
            *(s[:-1] if s[-1].tag == "O" and rng.random() < 0.5 else s for s in unlike_news),
            *headlines,
            *(headliner.varied(mixer.mixed(s)) for s in headlines * settings.headline_variants),
        ]

    return draw


def train(
    conll: list[Sentence],
    ud: list[Sentence],
    headlines: list[Sentence],
    embeddings: dict[str, Tensor],
    settings: Settings,
) -> Chunker:
    """Fit the network and return it as a `Chunker`."""
    torch.manual_seed(settings.seed)
    rng = random.Random(settings.seed)
    keys, pretrained = _vocabulary(conll + ud, embeddings)
    rows = {key: row for row, key in enumerate(keys, 1)}
    pos_ids = {pos: i for i, pos in enumerate(sorted({t.pos for s in conll for t in s}))}

    @cache
    def encode(word: str, tag: str, pos: str) -> np.ndarray:
        targets = [TAGS.index(tag), pos_ids.get(pos, _IGNORED)]
        return np.array(features(normal_form(word), rows) + targets)

    network = Network(pretrained, len(pos_ids), settings)
    tables = [network.words.weight, network.affixes.weight]
    dense = [p for p in network.parameters() if all(p is not table for table in tables)]
    optimizers = [torch.optim.AdamW(dense, fused=True), torch.optim.SparseAdam(tables)]
    draw = _mixture(conll, ud, headlines, settings, rng)
    for epoch in range(settings.epochs):
        batches = _batches(draw(), settings.batch_words, rng)
        total = 0.0
        for step, batch in enumerate(batches):
            encoded = [[encode(t.word, t.tag, t.pos) for t in sentence] for sentence in batch]
            ids = torch.from_numpy(np.array(encoded)).transpose(0, 1).contiguous()
            loss = network.loss(ids[..., :-2], ids[..., -2], ids[..., -1]) / settings.batch_words
            loss.backward()
            nn.utils.clip_grad_norm_(dense, 1.0)
            left = 1 - (epoch + step / len(batches)) / settings.epochs
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = settings.learning_rate * min(1, 1.5 * left)
                optimizer.step()
                optimizer.zero_grad()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(batches):.3f}", flush=True)
    return network.export(keys)


def chunk_f1(tagger: Tagger, sentences: Iterable[Sentence]) -> float:
    """The CoNLL-2000 score, from 0 to 100, on lower-cased words."""
    right = total = 0
    for sentence in sentences:
        gold = spans([token.tag for token in sentence])
        found = spans(tagger([token.word.lower() for token in sentence]))
        right += len(gold & found)
        total += len(gold) + len(found)
    return 200 * right / max(total, 1)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Train the phrase chunker.")
    parser.add_argument("--conll", type=Path, required=True, help="holds train.txt")
    parser.add_argument("--ud", type=Path, required=True, help="holds {train,dev}.conllu.gz")
    parser.add_argument("--headlines", type=Path, default=HEADLINES)
    parser.add_argument("--embeddings", default="facebook/bart-base", help="a name or a folder")
    parser.add_argument("--epochs", type=int, default=Settings.epochs)
    parser.add_argument("--seed", type=int, default=Settings.seed)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args(argv)
    settings = Settings(epochs=args.epochs, seed=args.seed)
    torch.set_num_threads(1)
    conll = read_conll(args.conll / "train.txt")
    ud_dev = read_ud(args.ud / "dev.conllu.gz")
    held_out = {
        "CoNLL-2000, end of train": conll[-settings.conll_held_out :],
        "UD questions": [s for s in ud_dev if s[-1].word == "?"],
        "UD imperatives": [s for s in ud_dev if s[0].pos == "VB"],
        "headlines": read_headlines(args.headlines, "dev"),
    }
    chunker = train(
        conll[: -settings.conll_held_out],
        read_ud(args.ud / "train.conllu.gz"),
        read_headlines(args.headlines, "train"),
        read_embeddings(args.embeddings, settings.pretrained_dim),
        settings,
    )
    chunker.save(args.output)
    for name, sentences in held_out.items():
        print(f"{name}: F1 {chunk_f1(chunker, sentences):.1f} on {len(sentences)} sentences")


if __name__ == "__main__":
    main()
