"""The texts that a shop holds for a product, beside its facts."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Field(StrEnum):
    DESCRIPTION = "description"
    SHORT_DESCRIPTION = "short_description"
    SEO_TITLE = "seo_title"
    SEO_DESCRIPTION = "seo_description"
    KEYWORDS = "keywords"  # read, and never written


@dataclass(frozen=True)
class Column:
    """Where a file keeps a field. One that the file lacks is added when it is written."""

    name: str
    is_html: bool = False
    longest: int | None = None  # characters, where the platform's importer has a limit
    decode: Callable[[str], str] = str  # undoes the platform's escapes in a cell
    encode: Callable[[str], str] | None = None  # applies them, where its importer needs that
    replaces: str | None = None  # a column that holds the old text, and is emptied for this one

    @property
    def sources(self) -> tuple[str, ...]:
        """The columns in which to look for the old text, in order."""
        return (self.replaces, self.name) if self.replaces else (self.name,)
