"""Gather the rows of one product, wherever in the file they are, through an index on disk."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..spool import temporary_database
from ..tables import Row, Table

ChildKeys = Callable[[Row], Iterable[str]]
_SCHEMA = """
CREATE TABLE rows (place INTEGER PRIMARY KEY, key TEXT);
CREATE INDEX by_key ON rows (key);
CREATE TABLE claims (parent TEXT, child TEXT, PRIMARY KEY (parent, child)) WITHOUT ROWID;
CREATE INDEX by_child ON claims (child);
"""
_KEYS = """
SELECT key, EXISTS (SELECT 1 FROM claims WHERE child = key) FROM rows AS first
WHERE place = (SELECT min(place) FROM rows WHERE key = first.key) ORDER BY place
"""
_OWN = "SELECT place FROM rows WHERE key = ? ORDER BY place"
_CHILDREN = "SELECT place FROM claims JOIN rows ON key = child WHERE parent = ? ORDER BY place"


@dataclass(frozen=True)
class RowGroup:
    key: str
    rows: list[Row]  # those with this key
    children: list[Row]  # those whose key one of `rows` names as its child
    is_child: bool


def group_rows(
    table: Table, key: Callable[[Row], str], child_keys: ChildKeys = lambda _: ()
) -> Iterator[RowGroup]:
    """Rows grouped by `key`, in file order. `child_keys` gives the keys of a row's children."""
    with temporary_database(_SCHEMA) as index:
        for place, row in table.rows.with_offsets():
            own = key(row)
            index.execute("INSERT INTO rows VALUES (?, ?)", (place, own))
            claimed = ((own, child) for child in child_keys(row) if child != own)
            index.executemany("INSERT OR IGNORE INTO claims VALUES (?, ?)", claimed)
        for own, is_child in index.execute(_KEYS):
            rows, children = (
                [table.rows.at(place) for (place,) in index.execute(query, (own,))]
                for query in (_OWN, _CHILDREN)
            )
            yield RowGroup(own, rows, children, bool(is_child))
