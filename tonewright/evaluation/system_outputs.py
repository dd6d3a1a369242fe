"""Read outputs and gold texts, and group the references by input."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from datasets_scripts.product_copy.samples import listed_pairs, read_samples
from datasets_scripts.sources import TABLE_SUFFIXES
from modeling_styled2t.text_pairs import Pair, attribute_name
from tonewright_io.errors import InputError
from tonewright_io.headlines import headline_table
from tonewright_io.tables import Row, read_table

_OUTPUTS = ("output", "prediction", "hypothesis", "text")
_REFERENCES = ("references", "ref", "reference", "target")


@dataclass(frozen=True)
class Item:
    """One input, with a system's text and all its references."""

    text: str
    pairs: Sequence[Pair] = ()
    source: str = ""  # of a headline
    style: str = ""
    id: str = ""
    references: Sequence[str] = ()

    @property
    def input(self) -> Hashable:
        return self.source or tuple(sorted((attribute_name(n), v.lower()) for n, v in self.pairs))


def _lines(path: str | Path) -> list[Item]:
    return [Item(str(row.get("headline"))) for row in headline_table(path).rows]


def _is_table(path: str | Path) -> bool:
    return Path(path).suffix.lower() in TABLE_SUFFIXES or str(path) == "-"


def _item(row: Row, name: str) -> Item:
    try:
        pairs = None if row.error else listed_pairs(row)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}, line {row.line}: {error}. Mend that row.") from error
    if row.error:
        raise InputError(row.error)
    given = row.get(*_REFERENCES) or []
    references = [str(text) for text in (given if isinstance(given, list) else [given])]
    style, source = str(row.get("style", "voice", "personality")), str(row.get("source", "plain"))
    return Item(
        str(row.get(*_OUTPUTS)), pairs or (), source, style.lower(), str(row.get("id")), references
    )


def _outputs(path: str | Path) -> list[Item]:
    if not _is_table(path):
        return _lines(path)
    table = read_table(path)
    if not {column.lower() for column in table.columns} & set(_OUTPUTS):
        raise InputError(f"{table.name} has no texts to score. Name their column text or output.")
    return [_item(row, table.name) for row in table.rows]


def _gold(path: str | Path) -> list[Item]:
    """Read the gold file as one item per reference, with the reference in `text`."""
    if not _is_table(path):
        return _lines(path)
    table = read_table(path)
    if {"plain", "source"} & {column.lower() for column in table.columns}:
        found = []
        for row in table.rows:
            item, texts = (
                _item(row, table.name),
                row.get("rewrites", "rewrite", *_REFERENCES, "text"),
            )
            found += [
                replace(item, text=t) for t in (texts if isinstance(texts, list) else [texts])
            ]
        return found
    samples = read_samples(Path(path))
    return [Item(s.text, s.pairs, "", s.style.lower(), s.id or "") for s in samples if s.text]


def _with_gold(items: list[Item], gold: list[Item], names: tuple[object, object]) -> list[Item]:
    styled = len({row.style for row in gold}) > 1
    by_input, by_id = dict[Hashable, list[Item]](), dict[Hashable, list[Item]]()
    by_style = styled and (all(item.style for item in items) or not items[0].input)
    for at, row in enumerate(gold):
        by_input.setdefault((row.input or at, by_style and row.style), []).append(row)
        by_id.setdefault((row.id or at, by_style and row.style), []).append(row)
    if not (items[0].input and gold[0].input) and not (items[0].id and gold[0].id):
        if len(items) != len(by_input):
            raise InputError(
                f"{names[0]} has {len(items)} outputs, and {names[1]} has references for "
                f"{len(by_input)} inputs. Give one output an input, in the same order."
            )
        groups = list(by_input.values())
    else:
        keys = [((item.input, item.id), by_style and item.style) for item in items]
        groups = [
            by_input.get((i, style)) or by_id.get((id_, style), []) for (i, id_), style in keys
        ]
    if [] in groups:
        raise InputError(
            f"{names[0]}, row {groups.index([]) + 1}: {names[1]} has no reference for this input. "
            "Check that the two files belong together."
        )
    return [
        replace(
            item,
            pairs=item.pairs or rows[0].pairs,
            source=item.source or rows[0].source,
            style=item.style or (rows[0].style if by_style else ""),
            references=[row.text for row in rows],
        )
        for item, rows in zip(items, groups, strict=True)
    ]


def read_items(outputs: str | Path, gold: str | Path | None = None) -> list[Item]:
    """Rows with the same input and output are merged into one item, with all their references."""
    items = _outputs(outputs)
    if gold is not None:
        items = _with_gold(items, _gold(gold), (outputs, gold))
    merged: dict[Hashable, Item] = {}
    for at, item in enumerate(items):
        key = (item.input or at, item.style, item.text, not item.references and at)
        if gold is None and key in merged:
            item = replace(item, references=[*merged[key].references, *item.references])
        merged[key] = item
    counts = sum(bool(item.references) for item in merged.values()), len(merged)
    if 0 < counts[0] < counts[1]:
        raise InputError(
            f"{outputs} has {counts[1]} outputs but references for {counts[0]}. Add the rest."
        )
    return list(merged.values())
