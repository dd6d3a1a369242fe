"""RSS and Atom feeds, read by feedparser. An entry is a row: an id, a headline and a summary."""

import html
import io
from collections.abc import Iterator
from typing import Any

import feedparser

from ..errors import InputError
from .rows import Document, Row


def _as_html(entry: Any, name: str) -> str:
    text = entry.get(name, "")
    is_plain = entry.get(f"{name}_detail", {}).get("type") == "text/plain"
    return html.escape(html.unescape(text), quote=False) if is_plain else text


class NewsFeed(Document):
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
            cells = [("id", entry.get("id", "")), ("headline", _as_html(entry, "title"))]
            yield Row(number, number, [*cells, ("summary", _as_html(entry, "summary"))])
