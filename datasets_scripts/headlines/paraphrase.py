"""The paper's content inputs: a seq2seq model's five best paraphrases, filtered by BERTScore."""

from collections.abc import Sequence

import torch
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from modeling_dhst.bertscore import BertScorer
from tonewright_io.errors import InputError

_TOP = 5
_LOWEST, _HIGHEST = 0.75, 0.95
_BATCH_SIZE = 16


def within_band(paraphrases: Sequence[str], scores: Sequence[float]) -> list[str]:
    """Close enough to keep the content, and not so close as to be a copy."""
    both = zip(paraphrases, scores, strict=True)
    return list(dict.fromkeys(text for text, score in both if _LOWEST <= score <= _HIGHEST))


class Paraphraser:
    """`prompt` is what the model reads, with {} for the text."""

    def __init__(self, name: str, prompt: str, scorer: str) -> None:
        if "{}" not in prompt:
            raise InputError(f"The prompt {prompt!r} needs {{}} where the headline goes.")
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModelForSeq2SeqLM.from_pretrained(name)
            self._scorer = BertScorer(scorer)
        except (OSError, ValueError) as error:
            raise InputError(
                f"The paraphraser or its scorer could not be loaded: {error}"
            ) from error
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")
        self._prompt = prompt

    def __call__(self, texts: Sequence[str]) -> list[list[str]]:
        kept = []
        for start in tqdm(range(0, len(texts), _BATCH_SIZE), "Paraphrasing", leave=False):
            batch = texts[start : start + _BATCH_SIZE]
            prompts = [self._prompt.replace("{}", text) for text in batch]
            inputs = self._tokenizer(prompts, padding=True, return_tensors="pt")
            ids = self._model.generate(
                **inputs.to(self._model.device),
                num_beams=_TOP,
                num_return_sequences=_TOP,
                do_sample=False,
                min_length=0,
                max_length=inputs.input_ids.shape[1] + 16,
            )
            written = [
                t.strip() for t in self._tokenizer.batch_decode(ids, skip_special_tokens=True)
            ]
            scores = self._scorer(written, [text for text in batch for _ in range(_TOP)])
            for at in range(0, len(written), _TOP):
                kept.append(within_band(written[at : at + _TOP], scores[at : at + _TOP]))
        return kept
