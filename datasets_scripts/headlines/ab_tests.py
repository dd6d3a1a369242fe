"""Read A/B tests of headlines: a row for each arm, with its impressions and clicks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tonewright_io.descriptions.blocks import plain_text
from tonewright_io.errors import InputError
from tonewright_io.headlines import find_column, headline_column
from tonewright_io.tables import Row, read_table

_COLUMNS = {
    "test": (
        "test",
        "test_id",
        "test id",
        "clickability_test_id",
        "experiment",
        "experiment_id",
        "story",
        "story_id",
    ),
    "impressions": ("impressions", "views", "shown"),
    "clicks": ("clicks",),
}
_IMAGE = ("image", "image_id", "eyecatcher_id")


@dataclass(frozen=True)
class Arm:
    test: str  # arms compare only within one test and image
    headline: str
    impressions: int
    clicks: int

    @property
    def rate(self) -> float:
        return self.clicks / self.impressions


def _count(row: Row, column: str, name: str) -> int:
    cell = re.sub(r"[,.\s](?=\d{3}(?!\d))|\.0$", "", str(row.get(column)).strip())
    if not cell.isdecimal():
        raise InputError(
            f"{name}, line {row.line}: {column} is a whole number, not {cell!r}. Mend that row."
        )
    return int(cell)


def read_arms(path: str | Path) -> list[Arm]:
    table, columns, arms = read_table(path), [], []
    for role, usual in _COLUMNS.items():
        if not (found := find_column(table, None, usual)):
            raise InputError(
                f"{table.name} has no column named {role}. Give a row for each headline of each "
                "test, with test, headline, impressions and clicks."
            )
        columns.append(found)
    headline = headline_column(table, None)
    for row in table.rows:
        if row.error:
            raise InputError(row.error)
        shown, clicks = (_count(row, column, table.name) for column in columns[1:])
        if clicks > shown:
            raise InputError(
                f"{table.name}, line {row.line}: more clicks than impressions. Mend that row."
            )
        test = f"{row.get(columns[0])} {row.get(*_IMAGE)}"
        arms += [Arm(test, plain_text(str(row.get(headline))), shown, clicks)] if shown else []
    return arms


def by_test(arms: Iterable[Arm]) -> list[list[Arm]]:
    """The tests that compare headlines, with each headline's arms added up."""
    tests: dict[str, dict[str, Arm]] = {}
    for arm in arms:
        old = tests.setdefault(arm.test, {}).get(arm.headline, Arm("", "", 0, 0))
        tests[arm.test][arm.headline] = Arm(
            arm.test, arm.headline, old.impressions + arm.impressions, old.clicks + arm.clicks
        )
    return [list(test.values()) for test in tests.values() if len(test) > 1]
