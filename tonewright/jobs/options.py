"""The options of `describe_file` and `rewrite_file`. Each is named like its command-line flag."""

import codecs
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from tonewright_io.descriptions.refresh import Mode
from tonewright_io.errors import InputError
from tonewright_io.fields import Field


def _for_model(default: Any = None) -> Any:
    """An option that goes to the pipeline. None leaves the model's own default in force."""
    return field(default=default, metadata={"for_model": True})


def _codec_name(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise InputError(f"--encoding {name!r} is no encoding. Try cp1250.") from error
    return codecs.lookup(name).name.removesuffix("-sig")  # a BOM is always recognised


# Every other option may change a text, and so must stay the same when a run is resumed.
_FREE_ON_RESUME = ("model", "dry_run", "results", "overwrite", "resume", "report")
_LISTS = ("ban", "reference", "include", "exclude", "skip", "fields")
_FILES = ("phrasebook", "decisions", "mapping")
WRITTEN_FIELDS = {own.replace("_", "-"): own for own in Field if own is not Field.KEYWORDS}


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the two jobs share."""

    model: str | Path
    engine: Literal["fast", "stock"] = "fast"
    candidates: int | None = _for_model()
    alternatives: int | None = _for_model()
    max_chars: int | None = _for_model()
    ban: Sequence[str] | None = _for_model()
    guard: bool | None = _for_model()
    seed: int = _for_model(0)
    sheet: str | None = None
    encoding: str | None = None
    dry_run: bool = False
    write_back: bool = False
    results: bool = False
    overwrite: bool = False
    resume: bool = False
    report: str | Path | None = None

    def __post_init__(self) -> None:
        for name in _LISTS:  # one string is one item, and not a sequence of letters
            if isinstance(value := getattr(self, name, None), str):
                object.__setattr__(self, name, [value])
        if self.encoding is not None:
            object.__setattr__(self, "encoding", _codec_name(self.encoding))
        for name, path in self._files().items():
            if not path.is_file():
                raise InputError(f"--{name} {path}: there is no such file. Check the path.")

    def _files(self) -> dict[str, Path]:
        return {name: Path(path) for name in _FILES if (path := getattr(self, name, None))}

    def for_pipeline(self) -> dict[str, Any]:
        names = (option.name for option in fields(self) if option.metadata.get("for_model"))
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def for_resume_file(self) -> dict[str, Any]:
        settings = {name: v for name, v in vars(self).items() if name not in _FREE_ON_RESUME}
        settings["no_guard"] = settings.pop("guard") is False
        for name, path in self._files().items():
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            settings[name] = f"{path.name}, with the hash {digest[:12]}"
        return {name: str(v) if isinstance(v, Path) else v for name, v in settings.items()}


@dataclass(frozen=True, kw_only=True)
class DescribeOptions(Options):
    """docs/describing.md explains each."""

    model: str | Path = "copy-en"
    style: str | None = _for_model()
    reference: Sequence[str] | None = _for_model()
    keep_order: bool = _for_model(False)
    layout: Literal["listing", "paragraph"] | None = _for_model()
    phrasebook: str | Path | Literal[False] | None = _for_model()
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    mapping: str | Path | None = None
    only_missing: bool = False
    facts_from_description: bool = False
    replace: bool = False
    fields: Sequence[str] = ("description",)
    decisions: str | Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(text.strip() for text in self.reference or ()):
            raise InputError(
                "--reference is empty. Give a sentence or two in the voice that you want."
            )
        self.text_fields()

    def text_fields(self) -> list[Field]:
        """`fields` may hold several names in one string, with commas."""
        names = [n.strip().lower().replace("_", "-") for n in ",".join(self.fields).split(",")]
        if unknown := [name for name in names if name not in WRITTEN_FIELDS]:
            choices = ", ".join(WRITTEN_FIELDS)
            raise InputError(f"--fields has no {unknown[0]!r}. Choose from: {choices}.")
        return [own for name, own in WRITTEN_FIELDS.items() if name in names]

    def mode(self) -> Mode:
        """What becomes of an old description."""
        if self.replace:
            return Mode.REPLACE
        return Mode.REWRITE if self.facts_from_description else Mode.KEEP


@dataclass(frozen=True, kw_only=True)
class RewriteOptions(Options):
    """docs/headlines.md explains each."""

    model: str | Path = "headline-en"
    column: str | None = None
    summary: str | Literal[False] | None = None
    structure: str | None = _for_model()
    gamma: float | None = _for_model()
    case: Literal["title", "sentence"] | None = _for_model()
    skip: Sequence[str] | None = _for_model()
    min_score: float | None = _for_model()
    ranker: str | None = _for_model()
    clicks: str | None = _for_model()
    explain: bool = _for_model(False)
