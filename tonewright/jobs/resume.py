"""The resume file: a header that says what the run is, then a line for each finished row."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.fields import Field

from .outcomes import Outcome, Status

FORMAT_VERSION = 1
_AFRESH = "or pass --overwrite in place of --resume to start again"


@dataclass(frozen=True)
class Identity:
    """What must stay the same when a run is resumed, except that `version` may be a later one."""

    version: str
    input_sha256: str
    model_sha256: str
    settings: dict[str, Any]


def resume_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.resume")


def _line(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _parsed(line: bytes) -> Any:
    """None for a line that was cut short by a kill or a full disk."""
    try:
        return json.loads(line) if line.endswith(b"\n") else None
    except ValueError:
        return None


def _outcome(line: bytes) -> Outcome | None:
    try:
        entry = _parsed(line)
        cells = {Field(name): text for name, text in dict(entry).get("cells", {}).items()}
        return Outcome(Status(entry["status"]), dict(entry["result"]), cells)
    except (TypeError, KeyError, ValueError):
        return None


class ResumeFile:
    """The outcomes so far, in input order. Nothing is written before `open`."""

    def __init__(self, output: Path, identity: Identity) -> None:
        self.output, self.path = output, resume_path(output)
        self._header = {"format_version": FORMAT_VERSION, **asdict(identity)}
        self._count = self._size = 0

    def resume(self) -> None:
        """Accept the finished rows of a stopped run that had the same identity."""
        if not self.path.exists():
            if self.output.is_file() and self.output.stat().st_size:
                raise InputError(
                    f"{self.output} has no {self.path.name} beside it, so its run has finished. "
                    "To write it again, pass --overwrite and leave out --resume."
                )
            return
        with self.path.open("rb") as stream:
            first = stream.readline()
            if not first.endswith(b"\n"):  # it stopped before its first row
                return
            self._check(_parsed(first))
            self._size = len(first)
            for line in stream:
                if _outcome(line) is None:
                    break
                self._count, self._size = self._count + 1, self._size + len(line)

    def _check(self, old: Any) -> None:
        new = json.loads(_line(self._header))
        readable = isinstance(old, dict) and isinstance(old.get("settings"), dict)
        if not readable or old.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"{self.path} is damaged, or in the format of another Tonewright. "
                f"Finish with the version that wrote it, {_AFRESH}."
            )
        changes = [
            f"--{name.replace('_', '-')} was {json.dumps(old['settings'].get(name))} "
            f"and is now {json.dumps(value)}"
            for name, value in new["settings"].items()
            # A later release may have more settings, and has written an unset one in several ways.
            if (old["settings"].get(name, value) or None) != (value or None)
        ]
        parts = {"input_sha256": "the input", "model_sha256": "the model"}
        changes += [
            f"{what} has changed" for key, what in parts.items() if old.get(key) != new[key]
        ]
        if changes:
            raise InputError(
                f"{self.output} cannot be resumed: {'; '.join(changes)}. Undo that, {_AFRESH}."
            )

    def open(self) -> None:
        """Start writing after the rows that `resume` accepted."""
        with self.path.open("ab") as stream:
            stream.truncate(self._size)
        if not self._size:
            self._append([_line(self._header)])

    def extend(self, outcomes: Iterable[Outcome]) -> None:
        lines = [
            _line({name: part for name, part in vars(done).items() if part}) for done in outcomes
        ]
        self._append(lines)
        self._count += len(lines)

    def _append(self, lines: list[bytes]) -> None:
        with self.path.open("ab") as stream:
            stream.writelines(lines)
            stream.flush()
            os.fsync(stream.fileno())

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Outcome]:
        with self.path.open("rb") as stream:
            yield from filter(None, map(_outcome, islice(stream, 1, 1 + self._count)))
