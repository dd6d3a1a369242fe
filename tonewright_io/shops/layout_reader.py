"""Read a table's products by its `Layout`."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from modeling_styled2t.text_pairs import Pair, as_pairs, is_title

from ..descriptions.mining import FEATURE
from ..fields import Field
from ..formats.rows import Row, Table, column_key, first_error
from ..products import Selection
from . import column_words as words
from .bookkeeping import ColumnKind, is_custom_fact, is_link
from .cell_values import category_parser, parse_cell, with_unit
from .column_roles import ColumnRoles
from .columns import matching, plain_name
from .layout import Layout
from .platform import ParsedCatalogue, Platform, RawProduct
from .row_groups import group_rows

_MEASURE = re.compile(r"(?i)weight|length|width|height|depth")


def as_platform(layout: Layout) -> Platform:
    def recognises(table: Table) -> bool:
        sets = layout.known_by
        return any(all(matching([name], table.columns) for name in names) for names in sets)

    return Platform(recognises, lambda table, wanted: LayoutReader(layout, table, wanted).read())


class LayoutReader:
    def __init__(self, layout: Layout, table: Table, selection: Selection) -> None:
        self.layout, self.table, self.selection = layout, table, selection
        self.roles, self.variants = ColumnRoles(layout, table), layout.variants
        self._places = {column: place for place, column in enumerate(self.roles.facts)}
        self._product_above = ""

    def read(self) -> ParsedCatalogue:
        aside = [] if self.layout.other_columns == "ignored" else self.roles.set_aside()
        importer = self.layout.importer if self.roles.ids else None
        return ParsedCatalogue(self.layout.name, self.products(), self.roles.texts, importer, aside)

    def products(self) -> Iterator[RawProduct]:
        if not (self.roles.keys or self.roles.parents or self.variants.follow):
            return (self._product([row]) for row in self.table.rows)
        groups = (self._by_description(g.rows) for g in group_rows(self.table, self._key))
        return (self._product(rows) for group in groups for rows in group)

    def _key(self, row: Row) -> str:
        """What a product's rows share. It is called once for each row, in order."""
        roles, alone = self.roles, f"\n{row.number}"
        if not self.variants.follow:
            own = row.text(*roles.ids) if roles.parents else ""
            return row.text(*roles.keys, *roles.parents) or own or alone
        if self._is_product(row):
            self._product_above = alone
        elif row.error and row.cells and not self._is_variant(row):  # such as a row of totals
            return alone
        return self._product_above

    def _is_product(self, row: Row) -> bool:
        if self.roles.kinds:
            return column_key(row.text(*self.roles.kinds)) in self.variants.product_kinds
        return bool(row.get(*self.roles.titles)) and not row.get(*self.roles.parents)

    def _is_variant(self, row: Row) -> bool:
        kinds = self.roles.kinds
        return not kinds or column_key(row.text(*kinds)) in self.variants.variant_kinds

    def _by_description(self, rows: list[Row]) -> list[list[Row]]:
        """Variants whose own descriptions differ stay apart, so that none is overwritten."""
        if not self.variants.each_has_texts:
            return [rows]
        cells = [row.text(*self.roles.texts[Field.DESCRIPTION].sources) for row in rows]
        first, groups = next(filter(None, cells), ""), dict[str, list[Row]]()
        for row, cell in zip(rows, cells, strict=True):
            groups.setdefault(cell or first, []).append(row)
        return list(groups.values())

    def _product(self, rows: list[Row]) -> RawProduct:
        roles, importer = self.roles, self.layout.importer
        shown = [row for row in rows if not row.is_hidden] or rows
        main = next(filter(self._is_product, shown), shown[0])
        error = first_error(rows)
        is_orphan = roles.kinds and not self._is_product(main)
        if not error and roles.titles and (is_orphan or not main.get(*roles.titles)):
            fault = f"no {roles.titles[0]}. Fill it in, or add the row of its product."
            error = f"{self.table.name}, line {main.line}: {fault}"
        others = [row for row in shown if row is not main and self._is_variant(row)]
        return RawProduct(
            id=main.text(*roles.ids, *roles.keys) or str(main.number),
            facts=self._facts(main, others),
            rows=shown if self.variants.each_has_texts else [main],
            error=error,
            import_rows=rows if importer and importer.with_variants else (),
        )

    def _facts(self, main: Row, others: list[Row]) -> Iterator[Pair]:
        peers = [main, *(row for row in others if self._is_product(row) == self._is_product(main))]
        for column in self.roles.titles:
            name = self.roles.names[column]
            titles = [title for row in peers for _, title in as_pairs([(name, row.get(column))])]
            if self.selection.wants(column, name, default=True):
                yield name if is_title(name) else "title", _shared_title(titles)
        own, *varied = (list(self._row_facts(row, main)) for row in (main, *others))
        if len(peers) > 1:  # no row stands for the whole product
            own, varied = [], [own, *varied]
        yield from own
        yield from _true_of_all(varied) if self.variants.each_has_texts else chain(*varied)

    def _row_facts(self, row: Row, main: Row) -> Iterator[Pair]:
        """In the layout's order, so that moving a column changes no text."""
        roles, last = self.roles, len(self._places)
        for column, cell in sorted(row.cells, key=lambda cell: self._places.get(cell[0], last)):
            is_title_cell = column in roles.titles and (row is main or column not in roles.facts)
            if cell not in ("", None) and not is_title_cell:
                own = roles.names.get(column, column)
                for (name, value), default in self._cell_facts(column, cell, row, main):
                    if self.selection.wants(column, own, name, default=default):
                        yield name, value

    def _cell_facts(
        self, column: str, cell: Any, row: Row, main: Row
    ) -> Iterator[tuple[Pair, bool]]:
        """Each pair of a cell, and whether it is a fact unless the user says otherwise."""
        roles = self.roles
        own = name = roles.names.get(column, column)
        if column in roles.units and isinstance(cell, str):
            name = re.sub(r"(?i)[\W_]*value$", "", name)
            cell = with_unit(cell, row.text(roles.units[column]) or main.text(roles.units[column]))
        if column in roles.options:
            name_column, parse = roles.options[column]
            name = row.text(name_column) or main.text(name_column) or "Variant"
            for pair in (parse if isinstance(cell, str) else parse_cell)(name, cell):
                yield pair, is_custom_fact(pair[0], pair[1:])
        elif fact := roles.facts.get(column):
            name = fact.attribute or name
            for item in cell if isinstance(cell, list) else [cell]:  # a feed repeats an element
                for pair in (fact.parse if isinstance(item, str) else parse_cell)(name, item):
                    yield pair, pair[0] == name or is_custom_fact(pair[0], pair[1:])
        else:
            is_open = roles.column_kinds.get(own) is not ColumnKind.PRIVATE
            for inner, value in parse_cell(own, cell):
                for pair in self._other(name if inner == own else inner, value):
                    yield pair, is_open and column in roles.others and roles.is_fact(inner)

    def _other(self, name: str, value: str) -> list[Pair]:
        """An export gives a category as a path, and a measure that nobody set as zero."""
        if self.roles.is_export and _MEASURE.search(name) and re.fullmatch(r"[0.,]+\D*", value):
            return []
        if self.layout.other_values:
            return list(self.layout.other_values(name, value))
        if self.roles.is_export and words.CATEGORY.search(plain_name(name)) and not is_link(value):
            return list(category_parser()("category" if "tree" in name.lower() else name, value))
        return [(name, value)]


def _true_of_all(variants: list[list[Pair]]) -> list[Pair]:
    """An attribute that one variant lacks, or a feature that one lacks, is not the product's."""

    def key(pair: Pair) -> object:
        return pair if pair[0] == FEATURE else pair[0]

    shared = set.intersection(*(set(map(key, pairs)) for pairs in variants or [[]]))
    return [pair for pairs in variants for pair in pairs if key(pair) in shared]


def _shared_title(titles: list[str]) -> str:
    """The words that the titles of all variants have: "Fen Tee" of "Fen Tee - Red, S"."""
    if len(set(titles)) < 2:
        return "".join(titles[:1])
    marks = " -–—,/|:()"
    shared = set.intersection(*({word.strip(marks) for word in title.split()} for title in titles))
    kept = [word for word in titles[0].split() if word.strip(marks) in shared]
    while kept and kept[-1].strip(marks).lower() in ("", "size", "color", "colour", "in", "with"):
        kept.pop()
    return " ".join(kept).strip(" -–—,/|:") or titles[0]
