"""A recipe: everything that a training run depends on, as one YAML file."""

from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import yaml

from tonewright_io.errors import InputError


@dataclass(frozen=True)
class Recipe:
    """What both models' recipes have. The fields are described in docs/training.md."""

    data: list[str] = field(default_factory=lambda: ["corpus"])
    output_dir: str = ""
    start: str = ""
    seed: int = 0
    rehearse: bool = True
    licences: dict[str, str] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    tokenizer: dict[str, Any] = field(default_factory=dict)

    lora_rank: int | None = 32
    save_adapter: bool = False
    learning_rate: float | None = None
    epochs: float | None = None
    steps: int | None = None
    stop_at: int | None = None
    minutes: float | None = None
    decay: bool = True
    int8: bool = True
    trainer: dict[str, Any] = field(default_factory=dict)

    evaluations: int = 4
    max_validation: int = 160

    def __post_init__(self) -> None:
        self._require_positive("lora_rank", "learning_rate", "epochs", "steps", "minutes")
        self._require_positive("stop_at", "evaluations", "max_validation")

    def _require_positive(self, *names: str) -> None:
        for name in names:
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} must be above 0, not {value}.")


@dataclass(frozen=True)
class StyleD2TRecipe(Recipe):
    start: str = "copy-en"
    style: str | None = None
    ablation: str | None = None
    mark_repeats: bool = True
    layout: str | None = None
    standard_attributes: bool = False
    phrasebook: str | None = None
    tagger: str | None = None
    ranker: str | None = None
    own_words: str | None = None
    graph_min_products: int = 3
    graph_back_off: bool = True
    per_style: int | None = None

    reference_rate: float | None = None
    swap_rate: float = 0.3
    max_rare_words: int | None = None
    repeat: dict[str, int] = field(default_factory=dict)
    learn_only: dict[str, Any] = field(default_factory=dict)

    pseudo_start: float = 0.5
    pseudo_every: int = 40
    pseudo_length: list[int] | None = None
    pseudo_perplexity: float | None = None
    pseudo_coverage: float = 0.95

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_positive("per_style", "pseudo_every", "reference_rate")
        if self.layout not in (None, "listing", "paragraph"):
            raise InputError(f"layout is listing or paragraph, not {self.layout!r}.")
        if not all(isinstance(times, int) and times > 0 for times in self.repeat.values()):
            raise InputError("repeat maps a file of the data to a whole number above 0.")
        if self.pseudo_length is not None and len(self.pseudo_length) != 2:
            raise InputError("pseudo_length is [shortest, longest], in tokens.")


@dataclass(frozen=True)
class DHSTRecipe(Recipe):
    start: str = "headline-en"
    pairs: dict[str, Any] = field(default_factory=dict)
    title_case: bool | None = None
    batch_size: int = 16
    predictor_share: float = 0.2
    loosen: float = 0.6

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_positive("batch_size", "predictor_share")
        if not 0 <= self.loosen < 1:
            raise InputError(f"loosen is a share from 0 to below 1, not {self.loosen}.")


Settings = TypeVar("Settings")


def read_recipe(kind: type[Settings], path: str | Path | None, **overrides: Any) -> Settings:
    """The file's settings, then the overrides that are not None."""
    try:
        stored = yaml.safe_load(Path(path).read_text(encoding="utf-8")) if path else None
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise InputError(f"{path} could not be read as a recipe: {error}") from error
    if not isinstance(stored, dict | None):
        raise InputError(f"{path} must map settings to values, as in `epochs: 3`.")
    settings = (stored or {}) | {name: v for name, v in overrides.items() if v is not None}
    return checked(kind, settings, str(path))


def checked(kind: Any, given: dict[str, Any], path: str) -> Any:
    """A dataclass made from settings that a person typed."""
    settings, kinds = dict(given), {entry.name: entry.type for entry in fields(kind)}
    for name, value in settings.items():
        if name not in kinds:
            hint = get_close_matches(str(name), kinds, n=1, cutoff=0)[0]
            raise InputError(f"{path}: there is no setting {name!r}. Did you mean {hint!r}?")
        try:
            settings[name] = _converted(value, kinds[name])
        except ValueError as error:
            raise InputError(f"{path}: {name} cannot be {value!r}. Write {error}.") from error
    return kind(**settings)


def _converted(value: Any, kind: Any) -> Any:
    if type(None) in get_args(kind):
        return None if value is None else _converted(value, get_args(kind)[0])
    kind = get_origin(kind) or kind
    if kind is list and isinstance(value, str):
        return [value]
    if kind is float and isinstance(value, int | str):  # YAML reads 1e-4 as text
        try:
            return float(value)
        except ValueError:
            pass
    if not isinstance(value, kind):
        words = {float: "a number", int: "a whole number", bool: "true or false", str: "text"}
        raise ValueError(words.get(kind, "a list" if kind is list else "a mapping"))
    return value
