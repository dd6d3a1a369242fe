"""A desk's folder: the export, the settings, the drafts, the decisions and the phrasebook."""

import csv
import hashlib
import json
import secrets
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from modeling_styled2t.phrasebook import COLUMNS, Row, read_rows
from tonewright_io.atomic import atomic_write
from tonewright_io.catalogue import Catalogue
from tonewright_io.errors import InputError
from tonewright_io.formats.text import Source
from tonewright_io.products import Product
from tonewright_io.tables import read_table

from ..decisions import Decision, append_decisions, read_decisions
from ..describe import read_products
from ..options import DescribeOptions
from ..outcomes import Outcome

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Settings:
    name: str  # of the export, as the editor knows it
    export: str  # its copy in the folder
    options: Mapping[str, Any] = field(default_factory=dict)  # fields of `DescribeOptions`
    mapping: str = ""  # the text of a mapping file


@dataclass(frozen=True)
class Draft:
    outcome: Outcome
    take: int = 0
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the options, for this product


def _fingerprint(product: Product) -> str:
    """A draft is out of date once this changes."""
    return hashlib.sha256(json.dumps([product.pairs, product.old]).encode()).hexdigest()[:16]


def _without_unfinished_line(path: Path) -> bytes:
    """A crash can leave half a line, to which the next one must not be joined."""
    with path.open("ab+") as stream:
        stream.seek(0)
        content = stream.read()
        stream.truncate(whole := content.rfind(b"\n") + 1)
    return content[:whole]


class DeskFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.decisions, self.phrasebook = path / "decisions.jsonl", path / "phrasebook.csv"
        self._settings, self._drafts = path / "desk.json", path / "drafts.jsonl"

    def keep_copy(self, upload: Path) -> str:
        """Returns the copy's name."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = f"{secrets.token_hex(4)}{upload.suffix}"
        shutil.copyfile(upload, self.path / name)
        return name

    def open_export(self, settings: Settings) -> Catalogue:
        """Its messages name the export as the editor knows it, and not our copy."""
        options, mapping = DescribeOptions(**settings.options), self.path / "mapping.yaml"
        source = Source(self.path / settings.export, options.encoding)
        source.name = settings.name
        if settings.mapping:
            mapping.write_text(settings.mapping, "utf-8")
            options = replace(options, mapping=mapping)
        try:
            return read_products(read_table(source, options.sheet), options, mine=False)
        except InputError as error:
            raise InputError(str(error).replace(str(mapping), "The column mapping")) from error

    def read_settings(self) -> Settings:
        stored = json.loads(self._settings.read_text("utf-8"))
        if stored.pop("format_version") != FORMAT_VERSION:
            raise InputError("A newer Tonewright wrote this desk. Upgrade to open it.")
        return Settings(**stored)

    def write_settings(self, settings: Settings) -> None:
        with atomic_write(self._settings) as partial:
            partial.write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(settings)}))

    def read_decisions(self) -> dict[str, Decision]:
        if not _without_unfinished_line(self.decisions):
            append_decisions(self.decisions, [])
        return read_decisions(self.decisions)

    def read_drafts(self, products: Mapping[str, Product]) -> dict[str, Draft]:
        """Those that were written for the products as they now are."""
        lines = map(json.loads, _without_unfinished_line(self._drafts).splitlines())
        drafts = {}
        for key, line in {line["product"]: line for line in lines}.items():
            if key in products and line.get("fingerprint") == _fingerprint(products[key]):
                drafts[key] = Draft(Outcome.from_json(line), line["take"], line["changes"])
        return drafts

    def add_drafts(self, drafts: Iterable[tuple[str, Product, Draft | None]]) -> None:
        """None discards a product's draft."""
        with self._drafts.open("a", encoding="utf-8") as stream:
            for key, product, draft in drafts:
                line: dict[str, Any] = {"product": key}
                if draft:
                    line |= {"fingerprint": _fingerprint(product), **vars(draft.outcome)}
                    line |= {"take": draft.take, "changes": draft.changes}
                stream.write(json.dumps(line) + "\n")

    def discard_drafts(self) -> None:
        self._drafts.unlink(missing_ok=True)

    def read_phrasebook(self) -> list[Row]:
        return read_rows(self.phrasebook) if self.phrasebook.exists() else []

    def write_phrasebook(self, rows: Iterable[Row]) -> None:
        with (
            atomic_write(self.phrasebook) as partial,
            partial.open("w", encoding="utf-8", newline="") as stream,
        ):
            csv.writer(stream).writerows([COLUMNS, *map(astuple, dict.fromkeys(rows))])
