"""From a file's bytes to its lines, and back in the same encoding."""

import codecs
import hashlib
import io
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

import charset_normalizer

from ..errors import InputError
from ..notices import Notice, NoticeKind

LONGEST_RECORD = 20_000_000  # characters
_BLOCK = 2**16
_SAMPLE_LINES = 200
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WIDE = ["utf_16_le", "utf_16_be"]
_LEGACY = ["cp1252", "gb18030", "cp932", "cp1251", "cp1250"]
_LEAD = 0.1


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
                    raise _not_text(f"{self.name}, line {number},")
                yield line

    @contextmanager
    def create(self, target: Path) -> Iterator[TextIO]:
        """A new file in this one's encoding."""
        with target.open("w", encoding=self.encoding, newline="") as stream:
            stream.write("\ufeff" if self.bom else "")
            yield stream

    def fit(self, text: str, html: bool) -> str:
        try:
            errors = "xmlcharrefreplace" if html else "strict"
            return text.encode(self.encoding, errors).decode(self.encoding)
        except UnicodeEncodeError as error:
            raise ValueError(
                f"the file's encoding, {self.encoding}, has no {text[error.start]!r}. "
                "Save the file as UTF-8"
            ) from error


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not text: it has NUL bytes or an unknown encoding. Save it as UTF-8."
    )


def _is_utf8(line: bytes) -> bool:
    return line.decode("utf-8", "ignore").encode() == line


def decoded(source: Source) -> Text:
    for bom, encoding in _BOMS.items():
        if source.head.startswith(bom):
            return Text(source, encoding, bom)
    if source.encoding:
        return Text(source, source.encoding)
    sample, encodings = source.head, _WIDE
    if source.head.count(0) * 10 <= len(source.head):
        with source.open() as stream:
            lines = iter(partial(stream.readline, _BLOCK), b"")
            telling = list(islice((line for line in lines if not line.isascii()), _SAMPLE_LINES))
        # A detector can take short UTF-8 for something else. In a file that is mostly UTF-8, a
        # stray byte is an error to name, and no reason to garble the rest.
        whole = [line for line in telling if len(line) < _BLOCK]
        if sum(map(_is_utf8, whole)) * 2 >= len(whole):
            return Text(source, "utf-8")
        sample, encodings = b"".join(whole), _LEGACY
    # A few accents look as good in any encoding, so of the least garbled the commonest is taken.
    chaos = {
        encoding: match.chaos
        for encoding in encodings
        for match in charset_normalizer.from_bytes(sample, cp_isolation=[encoding], threshold=0.5)
    }
    if not chaos:
        raise _not_text(source.name)
    guess = min(chaos, key=lambda name: chaos[name] - _LEAD * (name == "cp1252"))
    notice = Notice(
        NoticeKind.GUESSED_ENCODING, f"It is not UTF-8, and is read as {guess}.", (guess,)
    )
    return Text(source, guess, notices=(notice,))
