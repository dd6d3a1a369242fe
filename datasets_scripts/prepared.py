"""What both dataset builders share: a content-based cache key, and the prepared folder."""

import argparse
import hashlib
import logging
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar

import datasets
import yaml

from tonewright_io.errors import InputError

from .data_card import data_card
from .sources import SPLITS, named_split

FORMAT_VERSION = 1
_ROOT = Path(__file__).parent.parent
_CODE = ("tonewright_io", "datasets_scripts", "modeling_styled2t", "modeling_dhst")
_logger = logging.getLogger("tonewright")


@dataclass
class SourcesConfig(datasets.BuilderConfig):
    sources: tuple[str, ...] = ()
    content_hash: str = ""  # the cache is keyed on the config, and looks at neither data nor code


class PreparedBuilder(datasets.GeneratorBasedBuilder):
    """A builder over local files. `settings` is everything else that its rows depend on."""

    BUILDER_CONFIG_CLASS = SourcesConfig
    KIND: ClassVar[str]
    FEATURES: ClassVar[datasets.Features]
    config: SourcesConfig

    def __init__(self, files: Sequence[Path], settings: object, **kwargs: Any) -> None:
        code = sorted(file for name in _CODE for file in (_ROOT / name).rglob("*.py"))
        code.append(_ROOT / "modeling_dhst" / "chunker.safetensors")
        digest = hashlib.sha256(repr((settings, list(map(named_split, files)))).encode())
        for file in [*files, *code]:
            digest.update(file.name.encode() + file.read_bytes())
        self.files = list(files)
        self._dropped: Mapping[str, int] = {}  # known only to a run that finds no cache
        super().__init__(sources=tuple(map(str, files)), content_hash=digest.hexdigest(), **kwargs)

    def _make(self) -> tuple[Mapping[str, Sequence[Any]], Mapping[str, int]]:
        """Dataclass rows by split, and how many of what were left out."""
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=self.FEATURES)

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits, dropped = self._make()
        self._dropped = dropped
        for reason, count in dropped.items():
            _logger.warning("Left out %d %s.", count, reason)
        if not splits:
            lost = "".join(f" Left out {count} {reason}." for reason, count in dropped.items())
            raise InputError(f"{', '.join(self.config.sources)}: nothing is left to learn.{lost}")
        return [datasets.SplitGenerator(name, {"rows": rows}) for name, rows in splits.items()]

    def _generate_examples(self, rows: Sequence[Any]) -> Iterator[tuple[int, dict[str, Any]]]:
        yield from enumerate(map(asdict, rows))

    def build(self) -> datasets.DatasetDict:
        self.download_and_prepare()
        return self.as_dataset(in_memory=True)

    def write(self, folder: Path, license: str | None = None) -> datasets.DatasetDict:
        """Write Parquet files and the card that tells `load_dataset` about them."""
        if folder.exists() and any(folder.iterdir()) and self.version_of(folder) is None:
            raise InputError(f"{folder} holds other files. Choose a new or empty folder.")
        splits = self.build()
        folder.mkdir(parents=True, exist_ok=True)
        for name in SPLITS:
            (folder / f"{name}.parquet").unlink(missing_ok=True)
            if name in splits:
                splits[name].to_parquet(folder / f"{name}.parquet")
        config = {
            "config_name": "default",
            "description": self.config.content_hash,
            "data_files": [{"split": str(name), "path": f"{name}.parquet"} for name in splits],
        }
        key = f"{self.KIND}_format_version"
        sizes = {str(name): len(rows) for name, rows in splits.items()}
        about, body = data_card(self.KIND, self.files, sizes, self._dropped, license)
        header = yaml.safe_dump(about | {key: FORMAT_VERSION, "configs": [config]})
        (folder / "README.md").write_text(f"---\n{header}---\n\n{body}", encoding="utf-8")
        return splits

    @classmethod
    def version_of(cls, folder: Path) -> int | None:
        """The format of a folder that `write` made; None for any other."""
        path, key = folder / "README.md", f"{cls.KIND}_format_version"
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        return yaml.safe_load(text.split("---\n")[1])[key] if f"\n{key}:" in text else None


def load_rows(
    builder: type[PreparedBuilder], sources: Sequence[str], **settings: Any
) -> dict[str, list[dict[str, Any]]]:
    """Rows by split, from one prepared folder or from what the builder reads."""
    with tempfile.TemporaryDirectory() as cache:  # so that no copy of a user's text stays behind
        version = builder.version_of(Path(sources[0])) if len(sources) == 1 else None
        if version is None:
            splits = builder(sources, **settings, cache_dir=cache).build()  # type: ignore[arg-type]
        elif version > FORMAT_VERSION:
            raise InputError(f"{sources[0]} has a newer format. Upgrade Tonewright.")
        else:
            splits = datasets.load_dataset(str(Path(sources[0]).resolve()), cache_dir=cache)
        return {str(name): rows.to_list() for name, rows in splits.items()}


def run_script(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None, builder: Callable[..., Any]
) -> int:
    """Write the folder that the arguments ask for. Other options go to the builder by name."""
    parser.add_argument("sources", nargs="+", help="files, folders, or `corpus` for ours")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to write")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--license", metavar="ID", default=None, help="the data's, for its card")
    options = vars(parser.parse_args(argv))
    output, licence = options.pop("output"), options.pop("license")
    try:
        with tempfile.TemporaryDirectory() as cache:
            splits = builder(**options, cache_dir=cache).write(output, licence)
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    print(", ".join(f"{name}: {len(rows)}" for name, rows in splits.items()))
    return 0
