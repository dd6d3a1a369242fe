"""A caseless phrase chunker: a small bidirectional LSTM over hashed words."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from .text_stems import stems

CHUNKER_FILE = "chunker.safetensors"
FORMAT_VERSION = 1
CHUNK_LABELS = tuple("NP VP PP ADVP ADJP SBAR PRT CONJP INTJ LST UCP".split())
TAGS = ("O", *(f"{edge}-{label}" for label in CHUNK_LABELS for edge in "BI"))
AFFIX_ROWS = 8192

_WEIGHTS = frozenset(
    "keys words words_scale affixes affixes_scale lstm_input lstm_state lstm_bias "
    "hidden hidden_bias output output_bias".split()
)
_MARKS = str.maketrans("’‘`“”[]{}—–|;", "'''\"\"()()--::")
_SPELLINGS = {"-lrb-": "(", "-rrb-": ")", "-lcb-": "(", "-rcb-": ")", "''": '"', "--": "-"}
_SPELLINGS |= dict.fromkeys("£€¥₹", "$") | {"…": "...", "mln": "million", "bln": "billion"}
_DIGIT = re.compile(r"\d")
# [next, previous]: an I- tag may only continue a chunk with its own label.
_STEPS = torch.tensor([[float(b[0] != "I" or a[2:] == b[2:]) for a in TAGS] for b in TAGS]).log()


def normal_form(word: str) -> str:
    """The word without case, with one spelling for each mark and 0 for every digit."""
    # Upper case first, or the dotless ı would fold differently from its capital.
    word = word.upper().casefold().translate(_MARKS)
    return _SPELLINGS.get(word) or _DIGIT.sub("0", word)


def word_key(text: str) -> int:
    """A hash that is the same in every process."""
    return zlib.crc32(text.encode("utf-8", "replace"))


def features(word: str, rows: Mapping[int, int]) -> list[int]:
    """Embedding indices of a normalised word and its stem (0 if unknown), then of six affixes."""
    shape = "a" if word.isalpha() else re.sub(r"0+", "0", re.sub(r"[^\W\d]+", "a", word))
    affixes = (word[-1:], word[-2:], word[-3:], word[-4:], word[:3], shape[:5])
    return [
        rows.get(word_key(word), 0),
        next(
            (rows[key] for key in map(word_key, stems(word.rpartition("-")[2])) if key in rows), 0
        ),
        *(word_key(f"{kind}{affix}") % AFFIX_ROWS for kind, affix in enumerate(affixes)),
    ]


def _best_tags(scores: Tensor) -> list[str]:
    """Viterbi search over the well-formed tag sequences."""
    greedy = scores.argmax(1).tolist()
    if not _STEPS[greedy, [0, *greedy[:-1]]].any():
        return [TAGS[index] for index in greedy]
    best = _STEPS[:, 0] + scores[0]
    pointers = []
    for row in scores[1:]:
        best, pointer = (_STEPS + best).max(1)
        best = best + row
        pointers.append(pointer)
    path = [best.argmax()]
    for pointer in reversed(pointers):
        path.append(pointer[path[-1]])
    return [TAGS[index] for index in reversed(path)]


class TagNetwork(nn.Module):
    """Scores each tag for each word, from the words' vectors. Training uses it too."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, size, bidirectional=True)
        self.hidden = nn.Linear(2 * size, size)
        self.output = nn.Linear(size, len(TAGS))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.output(self.hidden(self.lstm(inputs)[0]).relu())


def _stored_network(weights: Mapping[str, Tensor]) -> TagNetwork:
    """The file holds transposed matrices, with the LSTM's two directions stacked."""
    state = {}
    for at, way in enumerate(("l0", "l0_reverse")):
        state[f"lstm.weight_ih_{way}"] = weights["lstm_input"][at].T
        state[f"lstm.weight_hh_{way}"] = weights["lstm_state"][at].T
        state[f"lstm.bias_ih_{way}"] = bias = weights["lstm_bias"][at, 0]
        state[f"lstm.bias_hh_{way}"] = torch.zeros_like(bias)
    for name in ("hidden", "output"):
        state |= {f"{name}.weight": weights[name].T, f"{name}.bias": weights[f"{name}_bias"]}
    with torch.random.fork_rng(devices=[]):  # loading must not disturb a seeded run
        network = TagNetwork(weights["lstm_input"].shape[1], weights["lstm_state"].shape[1])
    network.load_state_dict(state)
    return network.requires_grad_(False)


class Chunker:
    """Gives CoNLL-2000 BIO tags for a sentence's words, whatever their letter case."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        if missing := _WEIGHTS - weights.keys():
            raise ValueError(f"The chunker's weights lack {', '.join(sorted(missing))}.")
        self._stored, self._network = dict(weights), _stored_network(weights)
        self._rows = {key: row for row, key in enumerate(weights["keys"].tolist(), 1)}
        self._words = weights["words"] * weights["words_scale"].float()
        self._affixes = weights["affixes"] * weights["affixes_scale"].float()

    @classmethod
    def load(cls, path: str | os.PathLike | None = None) -> "Chunker":
        """Load from a file or a folder. With no path, return the cached bundled chunker."""
        if path is None:
            return _shipped()
        file = _weights_file(path)
        try:
            with safe_open(file, framework="pt") as stored:
                _check_version(file, (stored.metadata() or {}).get("format_version", ""))
            return cls(load_file(file))
        except SafetensorError as error:
            raise ValueError(f"{file} is not a chunker file: {error}") from error

    def save(self, path: str | os.PathLike) -> None:
        """Write the weights to a file, or into a folder that exists."""
        file = _weights_file(path)
        file.write_bytes(save(self._stored, metadata={"format_version": str(FORMAT_VERSION)}))

    def __call__(self, words: Sequence[str]) -> list[str]:
        if isinstance(words, str):
            raise TypeError("The chunker takes a list of words; split the text with split_words.")
        if not len(words):
            return []
        ids = torch.tensor([features(normal_form(word), self._rows) for word in words])
        vectors = [self._words[ids[:, :2]].flatten(1), self._affixes[ids[:, 2:]].sum(1)]
        return _best_tags(self._network(torch.cat(vectors, 1)))


def _weights_file(path: str | os.PathLike) -> Path:
    return Path(path, CHUNKER_FILE) if Path(path).is_dir() else Path(path)


def _check_version(file: Path, version: str) -> None:
    if not version.isdecimal():
        raise ValueError(f"{file} is not a chunker file: it has no format version.")
    if int(version) > FORMAT_VERSION:
        raise ValueError(
            f"{file} has chunker format {version}, newer than this code's {FORMAT_VERSION}. "
            "Upgrade tonewright."
        )


@lru_cache(maxsize=1)
def _shipped() -> Chunker:
    return Chunker.load(Path(__file__).with_name(CHUNKER_FILE))
