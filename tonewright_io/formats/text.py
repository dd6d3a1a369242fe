"""From a file's bytes to its lines, and back in the same encoding."""

import hashlib
import io
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet

from ..errors import InputError
from ..notices import Notice, NoticeKind

LONGEST_RECORD = 20_000_000  # characters
_BLOCK = 2**16
# With every encoding to choose from, chardet takes a lone "Café" for Greek or Hebrew.
_ENCODINGS = (
    "utf-8 utf-16-le utf-16-be cp1250 cp1251 cp1252 cp1254 cp1257 mac-roman gb18030 cp932 cp949"
).split()
_PASSAGE = re.compile(rb"[\s -~]{0,10}(?:[\x80-\xff]+[\s -~]{0,10})+")
_MISREAD_UTF8 = re.compile("Ã[\xa0-\xbf]|â€")  # UTF-8 with a stray byte, which `open` will report
_NOT_TEXT = "is not text: it has NUL bytes. Save it as UTF-8, or pass --encoding."


class Source:
    """A file that can be opened again and again. Standard input and pipes are copied to one."""

    def __init__(self, path: str | Path, encoding: str | None = None) -> None:
        self.encoding = encoding  # as the user gave it
        self.name = "standard input" if str(path) == "-" else str(path)
        self.path, self.suffix = Path(path), Path(path).suffix.lower()
        try:
            if str(path) == "-":
                self._copy(sys.stdin.buffer)
            elif not self.path.is_file():
                with self.open() as pipe:
                    self._copy(pipe)
            with self.open() as stream:
                self.head = stream.read(_BLOCK)
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}. Check the path.") from error

    def _copy(self, stream: BinaryIO) -> None:
        with tempfile.NamedTemporaryFile(prefix="tonewright-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)

    def open(self) -> BinaryIO:
        return self.path.open("rb")

    def digest(self) -> str:
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


@dataclass(frozen=True)
class Text:
    source: Source
    encoding: str
    bom: bytes = b""
    notices: tuple[Notice, ...] = ()

    @property
    def name(self) -> str:
        return self.source.name

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """Line ends are left as they are."""
        with self.source.open() as stream:
            stream.seek(len(self.bom))
            try:
                yield io.TextIOWrapper(stream, self.encoding, newline="")
            except UnicodeDecodeError as error:
                near = error.object[max(error.start - 20, 0) : error.end + 20]
                raise InputError(
                    f"{self.name} is not all {self.encoding}: see near "
                    f"{near.decode(self.encoding, 'replace')!r}. Save it as UTF-8."
                ) from error

    def head(self) -> str:
        return self.source.head[len(self.bom) :].decode(self.encoding, "ignore")

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            for number, line in enumerate(iter(partial(stream.readline, LONGEST_RECORD), ""), 1):
                if len(line) == LONGEST_RECORD:
                    raise InputError(
                        f"{self.name}, line {number} is longer than the limit of "
                        f"{LONGEST_RECORD:,} characters. Shorten it."
                    )
                if "\0" in line:
                    raise InputError(f"{self.name}, line {number}, {_NOT_TEXT}")
                yield line

    @contextmanager
    def create(self, target: Path) -> Iterator[TextIO]:
        """A new file in this one's encoding."""
        with target.open("w", encoding=self.encoding, newline="") as stream:
            stream.write("\ufeff" if self.bom else "")
            yield stream

    def encodable(self, text: str, html: bool) -> str:
        try:
            errors = "xmlcharrefreplace" if html else "strict"
            return text.encode(self.encoding, errors).decode(self.encoding)
        except UnicodeEncodeError as error:
            raise ValueError(
                f"the file's encoding, {self.encoding}, has no {text[error.start]!r}. "
                "Save the file as UTF-8"
            ) from error


def _non_ascii_passages(source: Source) -> bytes:
    """Only these tell encodings apart, and chardet overlooks a few of them in a long file."""
    with source.open() as stream:
        blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(LONGEST_RECORD), b"")
        first = b"".join(islice((block for block in blocks if not block.isascii()), 4))
    return b"".join(passage + b"\n" for passage in _PASSAGE.findall(first))


def decoded(source: Source) -> Text:
    """The encoding is the byte order mark's, the user's or chardet's, in that order."""
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if source.head.startswith(bom := "\ufeff".encode(name)):
            return Text(source, name, bom)
    if source.encoding:
        return Text(source, source.encoding)
    sample = source.head if b"\0" in source.head else _non_ascii_passages(source)
    guess = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    if (encoding := guess["encoding"]) is None:
        raise InputError(f"{source.name} {_NOT_TEXT}")
    western, guessed = sample.decode("cp1252", "replace"), sample.decode(encoding, "replace")
    if encoding == "utf-8" or (guessed == western and _MISREAD_UTF8.search(western)):
        return Text(source, "utf-8")
    if guessed == western:
        encoding = "cp1252"  # Excel's. It is so common that it need only be the best guess.
    elif guess["confidence"] <= chardet.MINIMUM_THRESHOLD:
        raise _unclear(source.name, {"cp1252": western, encoding: guessed})
    notice = Notice(NoticeKind.GUESSED_ENCODING, f"It is read as {encoding}.", (encoding,))
    return Text(source, encoding, notices=(notice,))


def _unclear(name: str, readings: dict[str, str]) -> InputError:
    """Shows a word in each of the likely encodings."""
    words = zip(*(re.split(r'[ \t\r\n,;"]', text) for text in readings.values()), strict=False)
    word = max(words, key=lambda spellings: (len(set(spellings)), not spellings[0].isascii()))
    choices = (f"--encoding {e} for {w[:30]!r}" for e, w in zip(readings, word, strict=True))
    return InputError(
        f"{name} is not UTF-8, and its encoding is unclear. Pass {', or '.join(choices)}, "
        "or another; or save the file as UTF-8."
    )
