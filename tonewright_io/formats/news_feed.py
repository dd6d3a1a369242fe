"""RSS and Atom feeds, read by feedparser. An entry is a row: an id, a headline and a summary."""

import html
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import feedparser

from ..errors import InputError
from ..notices import Notice
from .rows import Edits, Row
from .text import Source

NO_WRITE_BACK = "is a feed, which is not written back. Write the results to CSV or JSON instead."


def _as_html(entry: Any, name: str) -> str:
    text = entry.get(name, "")
    is_plain = entry.get(f"{name}_detail", {}).get("type") == "text/plain"
    return html.escape(html.unescape(text), quote=False) if is_plain else text


class NewsFeed:
    suffixes = ()
    notices = ()

    def __init__(self, source: Source) -> None:
        self.source = source

    def rows(self) -> Iterator[Row]:
        with self.source.open() as stream:  # given a name, feedparser would also fetch a URL
            charset = {"content-type": f"application/xml; charset={self.source.encoding}"}
            headers = charset if self.source.encoding else None
            feed = feedparser.parse(io.BytesIO(stream.read()), response_headers=headers)
        if not feed.entries:
            raise InputError(
                f"{self.source.name} is HTML or XML, but no RSS or Atom feed with entries. "
                "Give a feed, a table, or one headline a line."
            )
        for number, entry in enumerate(feed.entries, 1):
            cells = [
                ("headline", _as_html(entry, "title")),
                ("summary", _as_html(entry, "summary")),
            ]
            yield Row(number, number, [("id", entry.get("id", "")), *cells])

    def cell(self, text: str, html: bool) -> str:
        raise InputError(f"{self.source.name} {NO_WRITE_BACK}")

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        raise InputError(f"{self.source.name} {NO_WRITE_BACK}")
