"""Apply a `Layout` to one table's columns: which hold ids, texts, options, facts or bookkeeping."""

from collections.abc import Sequence
from dataclasses import replace

from ..descriptions.markup import has_tags
from ..fields import Column
from ..formats.rows import Table
from .bookkeeping import ColumnKind, classify_columns, looks_like_an_export
from .columns import guess_numbered_pairs, matching, numbered_pairs, unit_columns
from .layout import Layout, Options, Text


class ColumnRoles:
    def __init__(self, layout: Layout, table: Table) -> None:
        self._table, self.names = table, layout.names(table.columns)
        self.ids, self.titles = self._find(layout.id), self._find(layout.title)[:1]
        variants = layout.variants
        self.keys, self.parents = self._find(variants.key), self._find(variants.parent)
        self.kinds = self._find(variants.kind)
        self.texts = {field: c for field, text in layout.texts.items() if (c := self._text(text))}
        self.facts = {c: fact for fact in layout.facts for c in self._find([fact.columns])}
        self.units = unit_columns(self.names)
        self.options = {  # by the column of values: the column of their name, and their parser
            values: (name, options.parse)
            for options in layout.options
            for values, name in self._numbered(options).items()
        }
        known = {*self.ids, *self.titles, *self.keys, *self.parents, *self.kinds, *self.facts}
        known |= {*self.units.values(), *self.options, *self._find(layout.ignore)}
        known |= {name for name, _ in self.options.values()}
        known |= {name for column in self.texts.values() for name in column.sources}
        self.others = {column: name for column, name in self.names.items() if column not in known}
        is_judged = layout.other_columns in ("export", "table")
        self.column_kinds = classify_columns(table, self.others) if is_judged else {}
        self.is_export = layout.other_columns != "table" or looks_like_an_export(self.column_kinds)

    def _find(self, patterns: Sequence[str]) -> list[str]:
        return matching(patterns, self.names)

    def _numbered(self, options: Options) -> dict[str, str]:
        if options.name and options.value:
            return numbered_pairs(options.name, options.value, self.names)
        return guess_numbered_pairs(self.names)

    def _text(self, text: Text) -> Column | None:
        found = self._find([text.column.name, *text.also])
        if not found and not text.can_be_added:
            return None
        column = replace(text.column, name=next(iter(found), text.column.name))
        if not text.may_be_html or self._table.filled_columns.isdisjoint(column.sources):
            return replace(column, is_html=column.is_html or "html" in column.name.lower())
        cells = (row.text(*column.sources) for row in self._table.rows)
        return replace(column, is_html="html" in column.name.lower() or any(map(has_tags, cells)))

    def is_fact(self, name: str) -> bool:
        """For one of the `others`, or an attribute nested in one."""
        kind = self.column_kinds.get(name)
        in_a_table = kind in (ColumnKind.SETTING, ColumnKind.EXPORT_FIELD) and not self.is_export
        return kind is ColumnKind.FACT or in_a_table

    def set_aside(self) -> list[str]:
        """The filled columns, and the attributes nested in them, that have no role."""
        unread = [column for column in self._table.columns if column not in self.names]
        unread += [column for column, name in self.others.items() if not self.is_fact(name)]
        nested = [name for name in self.column_kinds if name not in self.others.values()]
        filled = [column for column in unread if column in self._table.filled_columns]
        return [*filled, *(name for name in nested if not self.is_fact(name))]
