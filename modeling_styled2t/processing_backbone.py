"""What both processors need of any tokenizer. Both model packages hold this same file."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from .configuration_backbone import TRANSFORMERS_NEEDED  # noqa: F401  (it checks the version)

IGNORE = -100
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "token", "revision", "subfolder")


def hub_options(kwargs: Mapping[str, Any]) -> dict[str, Any]:
    return {name: kwargs[name] for name in _HUB_OPTIONS if name in kwargs}


def with_text_marks(tokenizer: Any) -> Any:
    """Give the tokenizer the `cls_token` that opens each text, and the `sep_token` that ends it.

    A text opens as the tokenizer's own do, which for mBART is with their language. T5 opens
    with nothing, and gets its first spare special token.
    """
    if tokenizer.sep_token is None:
        tokenizer.sep_token = tokenizer.eos_token
    usual = tokenizer.convert_ids_to_tokens(tokenizer.encode(""))
    choices = [*usual, tokenizer.cls_token, *tokenizer.extra_special_tokens, tokenizer.unk_token]
    opening = next(str(t) for t in choices if t and str(t) != tokenizer.sep_token)
    if opening != tokenizer.cls_token:
        tokenizer.cls_token = opening
    return tokenizer


def token_texts(tokenizer: Any) -> list[str]:
    """Each token as it reads inside a text. Decoded alone, SentencePiece's lose their space."""
    anchor = tokenizer.encode("a", add_special_tokens=False)
    rows = [anchor, *([*anchor, id_] for id_ in range(len(tokenizer)))]
    alone, *texts = tokenizer.batch_decode(rows, clean_up_tokenization_spaces=False)
    return [text.removeprefix(alone) for text in texts]


def padded(rows: Sequence[Sequence[int]], fill: int, width: int = 0) -> Tensor:
    width = max([width, *map(len, rows)])
    values = [[*row, *[fill] * (width - len(row))] for row in rows]
    return torch.tensor(values, dtype=torch.long).view(len(rows), width)


def padded_as_asked(
    rows: Sequence[Sequence[int]], fill: int, padding: bool | str, length: int
) -> Tensor:
    """Pad as a tokenizer's `padding` says. A row longer than `length` is never cut."""
    if padding not in (True, False, "longest", "max_length", "do_not_pad"):
        raise ValueError(f"padding is True, False, 'longest' or 'max_length', not {padding!r}.")
    lengths = set(map(len, rows))
    if max(lengths) > length:
        raise ValueError(
            f"A row has {max(lengths)} tokens and max_length is {length}. Nothing is truncated, "
            "as that would lose facts: shorten the row, or raise max_length."
        )
    if padding in (False, "do_not_pad") and len(lengths) > 1:
        raise ValueError("Rows of several lengths need padding. To pad by batch, use the collator.")
    return padded(rows, fill, length if padding == "max_length" else 0)
