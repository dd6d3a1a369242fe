"""A user's mapping file: a few lines of YAML that say how to read an unknown layout."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError
from ..fields import Column, Field
from ..formats.rows import Table, column_key, no_such_column
from ..formats.text import Source, decoded
from .cell_values import list_parser, parse_cell
from .columns import matching
from .layout import Fact, Layout, Options, Text, Variants
from .plain import guess_layout
from .platform import Importer

_KEY_COLUMNS = ("id", "title", "variant_key", "parent", "row_kind")
_LISTS = ("facts", "ignore", "import_columns", "product_rows", "variant_rows")
_MAPPINGS = ("rename", "lists", "options")
_KEYS = (*_KEY_COLUMNS, *Field, *_LISTS, *_MAPPINGS, "html")


def read_yaml(path: str | Path) -> Any:
    """Every value stays text."""
    try:
        with decoded(Source(path)).open() as stream:
            return yaml.load(stream, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def _load(path: str | Path) -> dict[str, Any]:
    mapping = read_yaml(path)
    if not isinstance(mapping, dict):
        raise InputError(f"{path} must hold lines such as `title: Product name`.")
    for key, value in mapping.items():
        if key not in _KEYS:
            close = get_close_matches(key, _KEYS, n=1) or _KEYS
            raise InputError(f"{path}: {key!r} is no key of a mapping. Try {', '.join(close)}.")
        if key in _LISTS and isinstance(value, str):
            mapping[key] = value = [value]
        shape = dict if key in _MAPPINGS else list if key in _LISTS else str
        items = value.values() if isinstance(value, dict) else value
        if not isinstance(value, shape) or not all(isinstance(item, str) for item in items):
            example = {dict: "{A: B}", list: "[A, B]", str: "A"}[shape]
            raise InputError(f"{path}: write {key!r} as `{key}: {example}`.")
    return mapping


def _check_columns(path: str | Path, mapping: Mapping[str, Any], table: Table) -> None:
    """A text's column may be new. Every other must be in the table."""
    named = [mapping[key] for key in _KEY_COLUMNS if key in mapping]
    named += [name for key in (*_LISTS[:3], *_MAPPINGS) for name in mapping.get(key, ())]
    for name in [*named, *mapping.get("options", {}).values()]:
        if not matching([name], table.columns):
            raise no_such_column(f"{path}: {table.name}", name, table.columns)
    if "row_kind" in mapping:
        kinds = {row.text(mapping["row_kind"]).lower() for row in table.rows}
        if kinds.isdisjoint(map(str.lower, mapping.get("product_rows", ["product"]))):
            raise InputError(f"{path}: set product_rows to one of {sorted(kinds)[:10]}.")


def read_mapping(path: str | Path, table: Table) -> Layout:
    """What the file does not say is guessed, as for a plain table."""
    mapping, guessed = _load(path), guess_layout(table)
    _check_columns(path, mapping, table)

    def columns(key: str) -> list[str]:
        return [mapping[key]] if key in mapping else []

    names = guessed.names(table.columns)
    texts = dict(guessed.texts)
    for field in Field:
        if field.value in mapping:
            texts[field] = replace(texts[field], column=Column(mapping[field.value]), also=())
    if "html" in mapping:
        text, is_html = texts[Field.DESCRIPTION], mapping["html"].lower() in ("true", "yes")
        texts[Field.DESCRIPTION] = Text(replace(text.column, is_html=is_html), text.also)
    # A column that the user names keeps its name, locale and all.
    named = [
        n for value in mapping.values() for n in ([value] if isinstance(value, str) else value)
    ]
    names |= {column: column for column in matching(named, table.columns)}
    renamed, lists = mapping.get("rename", {}), mapping.get("lists", {})
    parsers = {name: list_parser(separators) for name, separators in lists.items() if separators}
    listed = dict.fromkeys([*mapping.get("facts", ()), *renamed, *lists])
    facts = [Fact(name, renamed.get(name, ""), parsers.get(name, parse_cell)) for name in listed]
    options = [Options(name, value) for name, value in mapping.get("options", {}).items()]
    title = columns("title")
    variants = Variants(
        key=columns("variant_key"),
        parent=columns("parent"),
        kind=columns("row_kind"),
        follow="row_kind" in mapping and not ("variant_key" in mapping or "parent" in mapping),
        product_kinds=[column_key(kind) for kind in mapping.get("product_rows", ["product"])],
        variant_kinds=[column_key(kind) for kind in mapping.get("variant_rows", ["variant"])],
        each_has_texts="row_kind" not in mapping and all(row.get(*title) for row in table.rows),
    )
    advice = "It holds the columns that the mapping names under import_columns."
    needed = mapping.get("import_columns")
    return Layout(
        name="a mapped layout",
        names=lambda _: names,
        id=columns("id") or [*columns("variant_key"), *guessed.id],
        title=title,
        texts=texts,
        variants=variants,
        facts=facts,
        options=options or guessed.options,
        other_columns="reported" if "facts" in mapping else "export",
        ignore=mapping.get("ignore", ()),
        importer=Importer(advice, needed, with_variants=True, delimiter=None) if needed else None,
    )
