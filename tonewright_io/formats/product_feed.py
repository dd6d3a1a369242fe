"""A product feed in XML (RSS or Atom), as Google Merchant Center defines it.

An item is a row, and its elements are cells. Nested elements are joined by colons, as in the
feed's text form. Writing back splices bytes, so all else in the file stays as it is.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from xml.parsers import expat
from xml.sax.saxutils import escape

from ..errors import InputError
from ..notices import Notice
from .rows import LONGEST_CELL, NOT_IN_XML, Document, Edits, Row, too_long

NAMESPACE = "http://base.google.com/ns/1.0"
_BLOCK = 2**16
_LABELLED = re.compile(r'(?s)(default|trained_algorithmic_media|):(?:"(.*)"|(.*))')
_LABELLED_PARTS = ("content", "digital_source_type")
_ATOM_NAMES = {"summary": "description"}


def labelled(source: str, content: str) -> str:
    """A `structured_description` in text form: who wrote it, and the quoted text."""
    return f'{source}:"' + content.replace('"', '""') + '"'


def split_label(cell: str) -> tuple[str, str]:
    found = _LABELLED.fullmatch(cell)
    return (found[1], (found[2] or found[3] or "").replace('""', '"')) if found else ("", cell)


@dataclass
class _Element:
    name: str
    start: int  # in bytes
    end: int = 0
    text: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)  # its children's texts

    def cell(self) -> str:
        parts = {name: text.strip() for name, text in self.parts.items()}
        if "content" in parts:
            source = parts.get("digital_source_type", "")
            return parts["content"] if "title" in self.name else labelled(source, parts["content"])
        if self.name == "product_detail":
            names = ("section_name", "attribute_name", "attribute_value")
            return ":".join('"' + parts.get(name, "").replace('"', "”") + '"' for name in names)
        return ":".join(parts.values()) or "".join(self.text).strip()


@dataclass
class _Item:
    line: int
    elements: list[_Element] = field(default_factory=list)
    closing: int = 0  # where its end tag starts


class _ItemParser:
    def __init__(self, name: str) -> None:
        self.name, self.finished = name, list[_Item]()
        self.prefix = "g"  # that of Google's namespace
        self._item: _Item | None = None
        self._path: list[str] = []  # inside the item
        self._unended: _Element | None = None  # it ends where the next event starts
        self.parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.CommentHandler = self._text, lambda _: self._event()
        parser.EntityDeclHandler = self._refuse

    def _refuse(self, *_: Any) -> None:
        raise InputError(f"{self.name} declares XML entities, which a feed may not. Remove them.")

    def _event(self) -> int:
        if self._unended:
            self._unended.end, self._unended = self.parser.CurrentByteIndex, None
        return self.parser.CurrentByteIndex

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        place, name = self._event(), tag.rpartition(":")[2]
        for key, value in attributes.items():
            if key.startswith("xmlns:") and value == NAMESPACE:
                self.prefix = key.removeprefix("xmlns:")
        if self._item:
            if not self._path:
                self._item.elements.append(_Element(_ATOM_NAMES.get(name, name), place))
            self._path.append(name)
        elif name in ("item", "entry"):
            self._item = _Item(self.parser.CurrentLineNumber)

    def _text(self, text: str) -> None:
        self._event()
        if self._item and self._path:
            element = self._item.elements[-1]
            part = "".join(self._path[1:2])
            is_html = "description" in element.name and part not in _LABELLED_PARTS  # not escaped
            if part and not is_html:
                element.parts[part] = element.parts.get(part, "") + text
            else:
                element.text.append(text)

    def _end(self, _: str) -> None:
        place = self._event()
        if self._item and self._path:
            self._path.pop()
            self._unended = None if self._path else self._item.elements[-1]
        elif self._item:
            self._item.closing = place
            self.finished.append(self._item)
            self._item = None


def _xml(name: str, cell: str, prefix: str) -> str:
    inside = escape(cell)
    if name.startswith("structured_"):
        source, content = split_label(cell)
        inside = _xml("digital_source_type", source, prefix) + _xml("content", content, prefix)
    return f"<{prefix}:{name}>{inside}</{prefix}:{name}>" if cell else ""


class ProductFeed(Document):
    suffixes = (".xml",)
    _prefix = "g"  # that of Google's namespace in this file

    def _items(self) -> Iterator[_Item]:
        reader = _ItemParser(self.source.name)
        with self.source.open() as stream:
            for block in chain(iter(partial(stream.read, _BLOCK), b""), [b""]):
                try:
                    reader.parser.Parse(block, not block)
                except (expat.ExpatError, LookupError) as error:
                    message = f"{self.source.name} is not valid XML: {error}. Mend it there."
                    raise InputError(message) from error
                self._prefix = reader.prefix
                yield from reader.finished
                reader.finished.clear()

    def rows(self) -> Iterator[Row]:
        for number, item in enumerate(self._items(), 1):
            cells: dict[str, list[str]] = {}
            for element in item.elements:
                if len(cell := element.cell()) > LONGEST_CELL:
                    raise too_long(self.source.name, f"line {item.line}")
                if cell not in cells.setdefault(element.name, []) and cell:
                    cells[element.name].append(cell)
            yield Row(
                number, item.line, [(n, c if len(c) > 1 else "".join(c)) for n, c in cells.items()]
            )

    def cell(self, text: str, html: bool) -> str:
        return NOT_IN_XML.sub("", text)

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        wide = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
        encoding = wide.get(self.source.head[:2], "ascii")
        with self.source.open() as old, target.open("wb") as new:
            for number, item in enumerate(self._items(), 1):
                cells = edits(number)
                replaced = [(e.start, e.end) for e in item.elements if e.name in cells]
                added = "".join(_xml(name, cell, self._prefix) for name, cell in cells.items())
                for start, end in replaced or [(item.closing, item.closing)]:
                    new.write(
                        old.read(start - old.tell()) + added.encode(encoding, "xmlcharrefreplace")
                    )
                    old.seek(end)
                    added = ""
            new.write(old.read())
        return []


def write_new_feed(target: Path, rows: Iterable[Mapping[str, str]]) -> None:
    with target.open("w", encoding="utf-8") as stream:
        stream.write(
            f'<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0" xmlns:g="{NAMESPACE}">'
        )
        stream.write("<channel><title>Descriptions</title>\n")
        for row in rows:
            stream.write(f"<item>{''.join(_xml(*cell, 'g') for cell in row.items())}</item>\n")
        stream.write("</channel></rss>\n")
