"""Model cards. Training writes one; an export keeps it and regenerates its Usage section."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from modeling_styled2t.configuration_backbone import TRANSFORMERS_NEEDED
from tonewright_io.errors import InputError

CARD_FILE = "README.md"
_FRONT = re.compile(r"(?s)\A---\n(.*?\n)---\n")
_HEADING = re.compile(r"(?m)^## (.+)\n")
_USAGE = "Usage"
_SCORES = {
    "coverage": "Coverage",
    "yes_no": "Yes/no facts the right way round",
    "style_accuracy": "Style accuracy",
    "rouge_l": "ROUGE-L",
    "bleu": "BLEU-4",
    "structure_obeyed": "Has the asked structure",
    "guard_passed": "Passes the guard",
}


@dataclass(frozen=True)
class _Kind:
    task: str
    pipeline_tag: str
    about: str
    example: str
    limits: str
    paper: str


_KINDS = {
    "styled2t": _Kind(
        "stylized-data-to-text",
        "table-to-text",
        "A StyleD2T model that turns a product's attributes into copy",
        '{"title": "Ridge Kettle", "color": "blue"}',
        "- It writes only in the voices, the language and the kinds of sentence of its data.\n"
        "- The guard is rules for English, and misses some faults. Read before you publish.\n"
        "- Its files hold attribute names, values and words that several training products share.",
        'Jing, Song, Lin, Zhao, Zhou and Nie, "Stylized Data-to-Text Generation: A Case Study in '
        'the E-Commerce Domain", ACM TOIS 42(1), 2024.',
    ),
    "dhst": _Kind(
        "headline-style-transfer",
        "text-generation",
        "A D-HST model that rewrites plain headlines into inviting ones",
        '"Norvane to buy Pelt Labs"',
        "- It reorders and reframes a headline's words, and may take a detail from its summary.\n"
        "- The guard's checks are rules for English. Some changes of meaning and much awkward "
        "wording pass, so read before you publish.",
        'Liu, Gao and Yang, "Unsupervised Style Transfer in News Headlines via Discrete Style '
        'Space", CCL 2023.',
    ),
}


@dataclass(frozen=True)
class Card:
    metadata: dict[str, Any] = field(default_factory=dict)
    opening: str = ""  # the text between the title and the first section
    sections: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Card":
        path = folder / CARD_FILE
        text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
        front = _FRONT.match(text)
        try:
            metadata = dict(yaml.safe_load(front[1]) or {}) if front else {}
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise InputError(f"{path} begins with broken YAML. Mend it: {error}") from error
        opening, *rest = map(str.strip, _HEADING.split(text[front.end() if front else 0 :]))
        sections: dict[str, str] = {}
        for title, body in zip(rest[::2], rest[1::2], strict=True):
            sections[title] = f"{sections.get(title, '')}\n\n{body}".strip()
        return cls(metadata, re.sub(r"\A# .*", "", opening).strip(), sections)

    def write(
        self, folder: Path, kind: str, repo: str | None = None, adapter: bool = False
    ) -> None:
        """Write the card into `folder`. It names the model `repo`, or else after the folder."""
        name, about = repo or folder.resolve().name, _KINDS[kind]
        metadata: dict[str, Any] = {
            "library_name": "tonewright" if adapter else "transformers",
            "pipeline_tag": about.pipeline_tag,
        }
        usual: dict[str, Any] = {
            "license": "unknown",
            "tags": ["tonewright", kind],
            "inference": False,
        }
        metadata = usual | self.metadata | metadata
        if indices := metadata.get("model-index"):
            metadata["model-index"] = [index | {"name": name} for index in indices]
        sections = {_USAGE: "", **self.sections} | {_USAGE: _usage(about, name, adapter)}
        sections.setdefault("Limits", about.limits)
        sections.setdefault("Method", f"Tonewright's implementation of {about.paper}")
        front = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)
        parts = [f"---\n{front}---", f"# {name}", self.opening or f"{about.about}."]
        parts += [f"## {title}\n\n{text}" for title, text in sections.items()]
        (folder / CARD_FILE).write_text("\n\n".join(parts) + "\n", "utf-8")

    def under(self, licence: str | None) -> "Card":
        return replace(self, metadata=self.metadata | {"license": licence}) if licence else self


def _usage(kind: _Kind, name: str, adapter: bool) -> str:
    if adapter:
        needs, opening = "Tonewright", f"import tonewright\n\nwrite = tonewright.load({name!r})"
    else:
        needs = f"torch, `{TRANSFORMERS_NEEDED}` and networkx"
        opening = (
            "from transformers import pipeline\n\n"
            f"write = pipeline({kind.task!r}, model={name!r}, trust_remote_code=True)"
        )
    call = f'result = write({kind.example})\nprint(result["text"], result["warnings"])'
    return f"With {needs} installed:\n\n```python\n{opening}\n{call}\n```"


def _code(text: str) -> str:
    """Format a user-supplied name as inline code that is safe in Markdown and its tables."""
    return "`" + " ".join(text.replace("`", "'").replace("|", "/").split()) + "`"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


@dataclass(frozen=True)
class Run:
    """What a card says of a training run."""

    kind: str
    voices: Sequence[str]
    start: str
    start_card: Card
    base_model: str | None
    files: Mapping[str, str | None]  # the user's data files, with their licences
    with_corpus: bool
    settings: Mapping[str, object]
    validated: int  # the number of validation rows
    scores: Mapping[str, float]


def _data(run: Run) -> str:
    rows = [(_code(name), licence or "not stated") for name, licence in run.files.items()]
    if run.with_corpus:
        rows.append(("Tonewright's corpus, which is model-written", "apache-2.0"))
    earlier = run.start_card.sections.get("Data", "")
    quoted = "".join(f"\n> {line}".rstrip() for line in earlier.splitlines())
    start = f"It started from {_code(run.start)}" + (
        f", whose card says:\n{quoted}" if earlier else "."
    )
    return f"{_table(['Trained on', 'Licence'], rows)}\n\n{start}"


def card_of(run: Run) -> Card:
    """The card of a training run.

    The licence is Apache-2.0 only if all that the model came from is ours, or BART-base.
    """
    licence = run.start_card.metadata.get("license")
    open_start = licence == "apache-2.0" or run.start == "facebook/bart-base"
    metadata: dict[str, Any] = {
        "license": "apache-2.0" if open_start and not run.files else "unknown"
    }
    metadata |= {"base_model": run.base_model} if run.base_model else {}
    scores = {name: round(100 * run.scores[name], 1) for name in _SCORES if name in run.scores}
    quality = "Not measured: the data had no validation rows."
    if scores:
        result = {
            "task": {"type": _KINDS[run.kind].pipeline_tag},
            "dataset": {"name": "Held-out training data", "type": "custom", "split": "validation"},
            "metrics": [{"type": n, "name": _SCORES[n], "value": v} for n, v in scores.items()],
        }
        metadata["model-index"] = [{"name": "", "results": [result]}]
        quality = (
            f"On {run.validated} validation rows, with no guard. They also chose the checkpoint, "
            "so expect a little less on new input.\n\n"
        ) + _table(["Measure", "%"], [(_SCORES[name], value) for name, value in scores.items()])
    voices = f", in the voices {', '.join(map(_code, run.voices))}" if run.voices else ""
    sections = {
        "Data": _data(run),
        "Training": _table(["Setting", "Value"], list(run.settings.items())),
        "Quality": quality,
    }
    return Card(metadata, f"{_KINDS[run.kind].about}{voices}.", sections)
