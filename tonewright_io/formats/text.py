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
from itertools import chain, filterfalse, islice, pairwise
from pathlib import Path
from typing import BinaryIO, TextIO

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import identify_sig_or_bom

from ..errors import InputError
from ..notices import Notice, NoticeKind

LONGEST_RECORD = 20_000_000  # characters
_BLOCK = 2**16
_SAMPLE_WORDS = 2000
_WORD = re.compile(rb"[@-\xff\d]+[^@-\xff\d]?")
_MOST_CHAOS = 0.6
_USUAL_ENCODINGS = ["utf_8", "cp1252", "cp1250", "cp1251", "gb18030", "cp932"]
_WIDE_ENCODINGS = ["utf_16_le", "utf_16_be"]
_LATIN_ENCODINGS = ("cp1252", "cp1250")
_TIE = 0.1  # a difference in charset-normalizer's "chaos" that tells nothing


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

    def encodable(self, text: str, html: bool) -> str:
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
        f"{name} is not text: it has NUL bytes or an unknown encoding. "
        "Save it as UTF-8, or pass --encoding."
    )


def _sample(source: Source) -> bytes:
    """The words with bytes beyond ASCII, each with the next. Others say nothing of the encoding."""
    if b"\0" in source.head:
        return source.head
    with source.open() as stream:
        lines = filterfalse(bytes.isascii, iter(partial(stream.readline, LONGEST_RECORD), b""))
        words = (word for line in lines for word in _WORD.findall(line))
        telling = (a + b for a, b in pairwise(chain(words, [b""])) if not a.isascii())
        return b" ".join(islice(telling, _SAMPLE_WORDS))


def _is_rarer(encoding: str) -> bool:
    return encoding != "cp1252"


def decoded(source: Source) -> Text:
    """The encoding is the byte order mark's, the user's or charset-normalizer's, in that order."""
    name, bom = identify_sig_or_bom(source.head)
    if name and name.startswith(("utf_8", "utf_16", "utf_32")):
        order = "" if name == "utf_8" else "-le" if bom.startswith(b"\xff") else "-be"
        return Text(source, name.replace("_", "-") + order, bom)
    if source.encoding:
        return Text(source, source.encoding)
    sample = _sample(source)
    encodings = _WIDE_ENCODINGS if b"\0" in sample else _USUAL_ENCODINGS
    matches = from_bytes(sample, cp_isolation=encodings, threshold=10, preemptive_behaviour=False)
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return Text(source, "utf-8")
    # A few accents pass for Cyrillic too, so another script must be the clear winner. Between
    # two Latin encodings chaos says nothing: "Boles³awiec" has no more than "Bolesławiec".
    latin = min((m.chaos for m in matches if m.encoding in _LATIN_ENCODINGS), default=0)
    chaos = [latin if m.encoding in _LATIN_ENCODINGS else m.chaos + _TIE for m in matches]
    limit = min(min(chaos, default=0) + _TIE, _MOST_CHAOS)
    best = [match for match, own in zip(matches, chaos, strict=True) if own < limit]
    if len(best) != 1:
        raise _unknown_encoding(source.name, best)
    guess = min(best[0].could_be_from_charset, key=_is_rarer)
    if guess in _LATIN_ENCODINGS and not sample.decode("utf-8", "ignore").isascii():
        return Text(source, "utf-8")  # UTF-8 with a stray byte, which the reader will report
    message = f"It is not UTF-8, and is read as {guess}."
    return Text(source, guess, notices=(Notice(NoticeKind.GUESSED_ENCODING, message, (guess,)),))


def _unknown_encoding(name: str, matches: list[CharsetMatch]) -> InputError:
    """Shows a word that the likely encodings read differently."""
    if not matches:
        return _not_text(name)
    readings = zip(*(re.split(r"[ \r\n,;]", str(match)) for match in matches), strict=False)
    differing = next((words for words in readings if len(set(words)) > 1), ())
    choices = (
        f"--encoding {min(m.could_be_from_charset, key=_is_rarer)} for {w[:30]!r}"
        for m, w in zip(matches, differing, strict=False)
    )
    return InputError(
        f"{name} is not UTF-8, and its encoding is unclear. Pass {', or '.join(choices)}; "
        "or save the file as UTF-8."
    )
