"""Read a table by its `Layout`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from modeling_styled2t.text_pairs import Pair, is_title

from ..descriptions.markup import has_tags
from ..fields import Column, Field
from ..formats.rows import Row, Table
from ..notices import set_aside_notice
from ..products import Selection
from . import column_words as words
from .bookkeeping import Verdict, is_bookkeeping, is_link, judge_columns, looks_like_an_export
from .cell_values import category, structured, with_unit
from .columns import guess_numbered_pairs, matching, numbered_pairs, plain_name, unit_columns
from .families import families
from .layout import Fact, Layout, Options, Text
from .platform import Platform, RawProduct, Reading


def as_platform(layout: Layout) -> Platform:
    def recognises(table: Table) -> bool:
        sets = layout.known_by
        return any(all(matching([name], table.columns) for name in names) for names in sets)

    return Platform(recognises, lambda table, wanted: LayoutReader(layout, table, wanted).read())


class LayoutReader:
    """Gives each column its role once, and then reads the products."""

    def __init__(self, layout: Layout, table: Table, selection: Selection) -> None:
        self.layout, self.table, self.selection = layout, table, selection
        self.names = layout.names(table.columns)
        self.ids, self.titles = self._find(layout.id), self._find(layout.title)[:1]
        self.columns = {
            field: column for field, text in layout.texts.items() if (column := self._text(text))
        }
        self.options = {
            value: (name, options.parse)
            for options in layout.options
            for value, name in self._pairs_of(options).items()
        }
        self.units = unit_columns(self.names)
        self.facts = {c: fact for fact in layout.facts for c in self._find([fact.columns])}
        variants = layout.variants
        self.keys, self.parents = self._find(variants.key), self._find(variants.parent)
        self.kinds = self._find(variants.kind)
        self.roles = {
            *self.ids, *self.keys, *self.parents, *self.kinds, *self.units.values(), *self.options,
            *(name for name, _ in self.options.values()),
            *(name for column in self.columns.values() for name in (column.name, column.replaces)),
        }  # fmt: skip
        self.ignored = set(self._find(layout.ignore))
        known = self.roles | self.ignored | {*self.facts, *self.titles}
        self.others = {column: name for column, name in self.names.items() if column not in known}
        is_judged = layout.other_columns in ("export", "table")
        self.verdicts = judge_columns(table, self.others) if is_judged else {}
        self.is_export = layout.other_columns != "table" or looks_like_an_export(self.verdicts)

    def _find(self, patterns: Sequence[str]) -> list[str]:
        return matching(patterns, self.names)

    def _pairs_of(self, options: Options) -> dict[str, str]:
        if options.name:
            return numbered_pairs(options.name, options.value, self.names)
        return guess_numbered_pairs(self.names)

    def _text(self, text: Text) -> Column | None:
        found = self._find([text.column.name, *text.also])
        if not found and not text.can_be_added:
            return None
        column = replace(text.column, name=next(iter(found), text.column.name))
        if text.may_be_html:
            cells = (
                column.decode(row.text(column.replaces or "", column.name))
                for row in self.table.rows
            )
            return replace(
                column, is_html="html" in column.name.lower() or any(map(has_tags, cells))
            )
        return column

    def read(self) -> Reading:
        notices = (
            set_aside_notice(self.set_aside()) if self.layout.other_columns != "ignored" else []
        )
        importer = self.layout.importer if self.ids else None
        return Reading(self.layout.name, self.products(), self.columns, importer, notices)

    def _is_fact(self, name: str) -> bool:
        verdict = self.verdicts.get(name)
        in_a_table = verdict in (Verdict.SETTING, Verdict.EXPORT_FIELD) and not self.is_export
        return verdict is Verdict.FACT or in_a_table

    def set_aside(self) -> list[str]:
        """The filled columns, and the attributes nested in them, that are not read as facts."""
        unread = [c for c in self.table.columns if c not in self.names]
        unread += [c for c, name in self.others.items() if not self._is_fact(name)]
        nested = [
            n for n in self.verdicts if n not in self.others.values() and not self._is_fact(n)
        ]
        aside = [*(column for column in unread if column in self.table.filled_columns), *nested]
        return [name for name in aside if not self.selection.wants(name, usually=False)]

    def products(self) -> Iterator[RawProduct]:
        if not (self.keys or self.parents or self.layout.variants.follow):
            yield from (self._product([row]) for row in self.table.rows)
            return
        above = ""

        def key(row: Row) -> str:  # called once for each row, in order
            nonlocal above
            if self.layout.variants.follow:
                above = str(row.number) if self._is_product(row) else above
                return above
            shared = row.text(*self.keys, *self.parents) or (
                row.text(*self.ids) if self.parents else ""
            )
            return shared or f"\n{row.number}"

        for family in families(self.table, key):
            yield from map(self._product, self._by_description(family.rows))

    def _is_product(self, row: Row) -> bool:
        if self.kinds:
            return row.text(*self.kinds).lower() in self.layout.variants.product_kinds
        return bool(row.get(*self.titles)) and not row.get(*self.parents)

    def _description(self, row: Row) -> str:
        column = self.columns[Field.DESCRIPTION]
        return row.text(column.replaces or "", column.name)

    def _by_description(self, rows: list[Row]) -> list[list[Row]]:
        """Variants whose own descriptions differ stay apart, so that none is overwritten."""
        if not self.layout.variants.each_has_texts:
            return [rows]
        first = next(filter(None, map(self._description, rows)), "")
        groups: dict[str, list[Row]] = {}
        for row in rows:
            groups.setdefault(self._description(row) or first, []).append(row)
        return list(groups.values())

    def _product(self, rows: list[Row]) -> RawProduct:
        variants = self.layout.variants
        shown = [row for row in rows if not row.is_hidden] or rows
        main = next(filter(self._is_product, shown), shown[0])
        error = next((row.error for row in rows if row.error), None)
        is_orphan = self.kinds and not self._is_product(main)
        if (
            not error
            and self.titles
            and self.layout.name
            and (is_orphan or not main.get(*self.titles))
        ):
            error = (
                f"{self.table.name}, line {main.line}: no {self.titles[0]}. "
                "Fill it in, or add the row of its product."
            )
        with_facts = [
            row
            for row in shown
            if row is main
            or not self.kinds
            or row.text(*self.kinds).lower() in variants.variant_kinds
        ]
        holders = shown if variants.each_has_texts else [main]
        needs_all = self.layout.importer and self.layout.importer.with_variants
        id_ = main.text(*self.ids) or main.text(*self.keys) or str(main.number)
        return RawProduct(
            id_, self._facts(main, with_facts), holders, error, rows if needs_all else ()
        )

    def _facts(self, main: Row, rows: list[Row]) -> Iterator[tuple[str, Any]]:
        for column in self.titles:
            name = self.names[column]
            alike = [
                row
                for row in rows
                if row.get(column) and self._is_product(row) == self._is_product(main)
            ]
            if self.selection.wants(column, name, usually=True):
                title = (
                    _shared_title([row.text(column) for row in alike])
                    if len(alike) > 1
                    else main.get(column)
                )
                yield name if is_title(name) else "title", title
        for row in [main, *(row for row in rows if row is not main)]:
            for column, cell in row.cells:
                is_title_cell = column in self.titles and (row is main or column not in self.facts)
                if cell not in ("", None) and not is_title_cell:
                    for name, value, usually in self._cell_facts(column, cell, row, main):
                        own = self.names.get(column, column)
                        if self.selection.wants(column, own, name, usually=usually):
                            yield name, value

    def _cell_facts(
        self, column: str, cell: Any, row: Row, main: Row
    ) -> Iterator[tuple[str, str, bool]]:
        """Each pair of a cell, and whether it is a fact unless the user says otherwise."""
        name = self.names.get(column, column)
        if column in self.units and isinstance(cell, str):
            name = re.sub(r"(?i)[\W_]*value$", "", name)
            cell = with_unit(cell, row.text(self.units[column]) or main.text(self.units[column]))
        if column in self.options:
            name_column, parse = self.options[column]
            name = row.text(name_column) or main.text(name_column) or "Variant"
            pairs = parse(name, cell) if isinstance(cell, str) else structured(name, cell)
            yield from ((*pair, _is_custom_fact(pair)) for pair in pairs)
        elif fact := self.facts.get(column):
            yield from (
                (*pair, pair[0] in (fact.attribute, name) or _is_custom_fact(pair))
                for pair in _parse(fact, name, cell)
            )
        elif column in self.others and self.verdicts:
            own = self.others[column]
            is_allowed = self.verdicts[own] is not Verdict.PRIVATE
            for pair in structured(own, cell):
                usually = is_allowed and self._is_fact(pair[0])
                for attribute, value in self._other(name if pair[0] == own else pair[0], pair[1]):
                    yield attribute, value, usually
        else:
            yield from ((*pair, False) for pair in structured(name, cell))

    def _other(self, name: str, value: str) -> list[Pair]:
        """An export gives a category as a path, and a measure that nobody set as zero."""
        if self.layout.other_values is not structured:
            return list(self.layout.other_values(name, value))
        if self.is_export and words.CATEGORY.search(plain_name(name)) and not is_link(value):
            return list(category()("category" if "tree" in name.lower() else name, value))
        return [] if self.is_export and re.fullmatch(r"0[.,]0+", value) else [(name, value)]


def _parse(fact: Fact, name: str, cell: Any) -> Iterator[Pair]:
    """A feed repeats an element for each of its values, which gives a list."""
    for item in cell if isinstance(cell, list) else [cell]:
        parse = fact.parse if isinstance(item, str) else structured
        yield from parse(fact.attribute or name, item)


def _is_custom_fact(pair: Pair) -> bool:
    return not is_bookkeeping(pair[0]) and not is_link(pair[1])


def _shared_title(titles: list[str]) -> str:
    """The words that the titles of all variants have: "Fen Tee" of "Fen Tee - Red, S"."""
    if len(set(titles)) == 1:
        return titles[0]
    marks = " -–—,/|:()"
    shared = set.intersection(*({word.strip(marks) for word in title.split()} for title in titles))
    kept = [word for word in titles[0].split() if word.strip(marks) in shared]
    while kept and kept[-1].strip(marks).lower() in ("", "size", "color", "colour", "in", "with"):
        kept.pop()
    return " ".join(kept).strip(" -–—,/|:") or titles[0]
