"""Shopify's product export: one product over several rows, among many columns that are no facts."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from modeling_styled2t.text_pairs import attribute_name, flag_of

from ..fields import Field
from ..formats.rows import Row, Table, column_key, first_error
from ..notices import Notice, NoticeKind
from ..products import Selection
from .bookkeeping import is_custom_fact
from .cell_values import best_category, from_slug, parse_json, with_unit
from .columns import matching
from .platform import Importer, ParsedCatalogue, Platform, RawProduct, text_column
from .row_groups import group_rows

_HANDLE = ("handle", "url handle")
_BODY = ("body (html)", "description")
_OWN = ("body (html)", "option1 name", "variant sku", "variant price", "url handle")
_FACTS = frozenset({"title", "vendor", "type", "producttype", "customproducttype"})
_CATEGORIES = frozenset({"productcategory", "standardizedproducttype", "standardproducttype"})
_HELPER_TYPE = re.compile(r"\w*hiddenproduct|\w*productoptions?|\w*optionsets?")
_OPTION = re.compile(r"option(\d)value")
# "Fit (product.metafields.custom.fit)", the same without a label, and "Metafield: custom.fit […]".
_METAFIELD = re.compile(
    r"(?i)(?P<label>.*?)[\W_]*(?:(?:product|variant)[\W_]*)?metafields?[\W_]+(?P<path>[^()\[\]]+)"
)
# Metafields that apps fill: feeds, search, reviews and recommendations.
_APP_SPACES = re.compile(
    r"(?i)mm.google|mc.facebook|shopify(?:--|__|\W*discovery)|reviews|global|seo|judgeme|spr\b|yotpo"
    r"|loox|okendo|stamped|klaviyo|app--|title.tag|description.tag|msft|bing"
)
_COUNTED = re.compile(
    r"s$|\(|\b(?:no|per|of|in|age|abv|gsm|spf|upf|tog|ply|dpi|rpm|[cm]m|k?g|ml|oz)\b|weight|length"
    r"|width|height|depth|diameter|thick|size|count|quantity|qty|number|pack|capacity|volume|year"
    r"|vintage|power|watt|volt|speed|level|grade|rating|gauge|carat|karat|range|load|life|time|temp"
)


def _recognises(table: Table) -> bool:
    """A mug has a handle too, so the export is known by a second column of its own."""
    by_metafield = any(_metafield(column) for column in table.columns)
    named = table.column(*_HANDLE) and table.column("title")
    return bool(named and (table.column(*_OWN) or by_metafield))


def _read(table: Table, selection: Selection) -> ParsedCatalogue:
    is_current = bool(table.column("url handle"))  # Shopify renamed its columns in 2025
    body = ("Description", "Body (HTML)") if is_current else ("Body (HTML)", "Description")
    seo = ("SEO title", "SEO description") if is_current else ("SEO Title", "SEO Description")
    columns = {
        Field.DESCRIPTION: text_column(table, *body, is_html=True),
        Field.SEO_TITLE: text_column(table, seo[0], longest=70),
        Field.SEO_DESCRIPTION: text_column(table, seo[1], longest=320),
    }
    helpers = list(dict.fromkeys(row.text(*_HANDLE) for row in table.rows if _is_helper(row)))
    message = f"Left as they are: the hidden products of an options app ({len(helpers):,})."
    notices = [Notice(NoticeKind.HELPER_PRODUCTS, message, tuple(helpers))] if helpers else []
    products = _products(table, selection)
    return ParsedCatalogue("Shopify", products, columns, _importer(table), notices=notices)


def _is_helper(row: Row) -> bool:
    """An app that charges for an option does so through a product that no shopper sees."""
    return bool(_HELPER_TYPE.fullmatch(column_key(row.text("type", "product type"))))


def _importer(table: Table) -> Importer | None:
    """Without its option columns, and a row for each variant, a product can lose its variants."""
    if table.column("options", "variants"):  # products.json, which cannot be imported
        return None
    links = matching(["Option# Linked To"], table.columns)
    linked = {cell for row in table.rows for column in links if (cell := row.text(column))}
    columns = [*_HANDLE, "Title", "Option# Name", "Option# Value", "Option# Linked To"]
    columns += [f"*{field}" for field in sorted(linked)]  # a linked option needs its metafield
    advice = (
        'In Shopify, choose Products > Import and tick "Overwrite products with matching handles".'
    )
    return Importer(advice, columns)


def _products(table: Table, selection: Selection) -> Iterator[RawProduct]:
    """Products in the order of their first rows. A product's rows need not be adjacent."""
    columns = sorted(table.columns, key=_rank)
    for group in group_rows(table, lambda row: row.text(*_HANDLE) or f"\n{row.number}"):
        rows, error = group.rows, first_error(group.rows)
        if any(map(_is_helper, rows)):
            continue
        titled = [row for row in rows if row.get("title")]
        if not error and not titled:
            error = f"{table.name}, line {rows[0].line}: no Title. Fill it in, or mend the Handle."
        body = _first(rows, *_BODY)
        holders = (
            [row for row in rows if body and row.text(*_BODY) == body] or titled[:1] or rows[:1]
        )
        variants = [row for row in rows if row in holders or row.get("title", "option1 value")]
        facts = _facts([row for row in rows if not row.is_hidden], columns, selection)
        yield RawProduct(group.key.strip(), facts, holders, error, variants)


def _rank(column: str) -> tuple[int, str]:
    """Shopify's own order, so that moving a column changes no text."""
    key = column_key(column)
    if key in _FACTS or key in _CATEGORIES:
        return {"title": 0, "vendor": 1}.get(key, 2), key
    return (3, key) if _OPTION.fullmatch(key) else (4, "")


def _first(rows: list[Row], *columns: str) -> str:
    return next((value for row in rows if (value := row.text(*columns))), "")


def _facts(rows: list[Row], columns: list[str], selection: Selection) -> Iterator[tuple[str, Any]]:
    options: list[str] = []  # a metafield that repeats an option is only for the shop's filters
    for column in columns:
        key = column_key(column)
        cells = [value for row in rows if (value := row.get(column)) != ""]
        values: list[Any] = cells
        attribute, default = column, key in _FACTS
        if option := _OPTION.fullmatch(key):
            name = _first(rows, f"option{option[1]} name")
            if link := _first(rows, f"option{option[1]} linked to"):
                values = [_from_handle(str(value), link) for value in cells]
            options += [_kind(name), _kind(link.partition("metafields.")[2])]
            (attribute, values), default = _option(name, values, _first(rows, "title")), True
        elif key == "options":
            yield from (o for o in _listed_options(rows[0]) if selection.wants(o[0], default=True))
            continue
        elif field := _metafield(column):
            attribute, path = field
            values = [part for cell in cells for part in _metafield_values(cell, path)]
            default = not _APP_SPACES.match(path) and is_custom_fact(attribute, map(str, values))
            default &= _kind(attribute) not in options and _kind(path) not in options
            default &= not any(str(value).startswith(("{", "[")) for value in values)
            default &= not _is_for_the_theme(attribute, path, values)
            if "color-pattern" in path and len(set(values)) > 1:  # all in one product, no choice
                values = [", ".join(map(str, dict.fromkeys(values)))]
        elif key in _CATEGORIES:  # a path, whose leaf stands in for a missing Type
            values = best_category([str(cell).split(">")[-1]] for cell in cells)
            default = not _first(rows, "type", "product type", "custom product type")
        elif key == "tags":
            values = [tag for cell in cells for tag in str(cell).split(",")]
        if selection.wants(column, attribute, default=default):
            yield attribute, values


def _is_for_the_theme(name: str, path: str, values: list[Any]) -> bool:
    """A shop's own field that holds a page's handle, or a bare number of no clear meaning."""
    texts, spoken = list(map(str, values)), attribute_name(name)
    if not texts or re.match(r"(?i)shopify[\W_]", path):
        return False
    hyphens = 1 if spoken.endswith(("link", "slug", "guide")) else 2
    if all(re.fullmatch(rf"[a-z]+(?:-[a-z\d]+){{{hyphens},}}", text) for text in texts):
        return True
    is_bare = all(text.isdigit() and flag_of((name, text)) is None for text in texts)
    return is_bare and not _COUNTED.search(spoken)


def _option(name: str, values: list[Any], title: str) -> tuple[str, list[Any]]:
    """An option that was never named is called Title, and may hold an earlier title."""
    if name.lower() not in ("title", ""):
        return name, values
    words = {word for word in title.lower().split() if len(word) > 3}
    if len(set(map(str, values))) == 1 and not words.isdisjoint(str(values[0]).lower().split()):
        return "Variant", []
    unnamed = ("default title", "default", "variant", title.lower())
    return "Variant", [value for value in values if str(value).lower() not in unnamed]


def _listed_options(row: Row) -> Iterator[tuple[str, list[Any]]]:
    """As a shop's products.json has them."""
    listed = row.get("options")
    for option in listed if isinstance(listed, list) else ():
        if isinstance(option, dict) and isinstance(option.get("values"), list):
            yield _option(str(option.get("name", "")), option["values"], row.text("title"))


@lru_cache(maxsize=4096)
def _metafield(column: str) -> tuple[str, str] | None:
    """The attribute that a metafield's column names, and its `namespace.key`."""
    if not (field := _METAFIELD.match(column[:300])):
        return None
    path = field["path"].strip(" _")
    key = re.split(r"\." if "." in path else r"[\W_]+", path, maxsplit=1)[-1]
    label = field["label"] + ")" * (field["label"].count("(") > field["label"].count(")"))
    if not re.search(r"\s", column):  # a program put its own mark for every space
        label = re.sub(r"[-_]", " ", label)
    return label or re.sub(r"[-_.]+", " ", key), path


def _kind(name: str) -> str:
    return column_key(name).replace("colour", "color").removeprefix("shoe").removesuffix("s")


def _from_handle(value: str, field: str) -> str:
    """A linked value is exported as its handle: `coconut-oil`, `2xl`, `7-5` for 7.5, `black-1`."""
    if not re.fullmatch(r"[a-z\d-]+", value):
        return value
    value = re.sub(rf"^shopify--{re.escape(field.rpartition('.')[2])}-", "", value)
    if "size" not in field:
        # Shopify numbers a handle that is taken.
        repeat = (
            r"(?<=[a-z])-\d$"
            if re.search("color|gender|age-group", field)
            else r"(?<!level)(?<!type)(?<!stage)(?<=[a-z])-1$"
        )
        return from_slug(re.sub(repeat, "", value))
    if not re.match(r"(?:us|uk|eu|size)-\d$", value):
        value = re.sub(r"(?<=[a-z])-\d$|(?<=[1-9])-1$|(?<=\d0)-1$", "", value)
    half = re.fullmatch(r"(\D*)(\d+)-5", value)
    if half and (int(half[2]) >= 5 or re.search("shoe|ring", field)):
        value = f"{half[1]}{half[2]}.5"
    if re.fullmatch(r"(?:\d?x*[sml]|\dx)(?:-\d?x*[sml])?|(?:us|uk|eu)-[\d.]+", value):
        return re.sub(r"-(?=[\d.]+$)", " ", value.upper())
    return re.sub(r"-(?=[a-z]{2})", " ", value)


def _metafield_values(cell: Any, path: str) -> list[Any]:
    value = parse_json(cell)
    if isinstance(value, str) and re.fullmatch(r"'-?[\d.]+", value):
        return [value[1:]]  # Shopify marks a number as text for spreadsheets
    if not isinstance(value, str):
        return [_json_value(item) for item in (value if isinstance(value, list) else [value])]
    if re.match(r"(?i)shopify[\W_]", path):
        return [_from_handle(part.strip(), path) for part in re.split(r"[;\r\n]+", cell)]
    return re.split(r"; |[\r\n]+", cell)


def _json_value(item: Any) -> Any:
    """A list's entry or a measure. Anything else stays JSON, and so is no fact."""
    if isinstance(item, dict) and item.keys() == {"value", "unit"}:
        return with_unit(str(item["value"]), str(item["unit"]))
    return json.dumps(item, default=str) if isinstance(item, dict | list) else item


PLATFORM = Platform(_recognises, _read)
