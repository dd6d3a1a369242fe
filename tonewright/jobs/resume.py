"""The resume file: a header that says what the run is, then a line for each finished row."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from tonewright_io.atomic import append_json_lines
from tonewright_io.errors import InputError

from .. import __version__
from .outcomes import Outcome

FORMAT_VERSION = 1
_AFRESH = "or pass --overwrite in place of --resume to start again"


def resume_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.resume")


def _parsed(line: bytes) -> Any:
    """None for a line that was cut short by a kill or a full disk."""
    try:
        return json.loads(line) if line.endswith(b"\n") else None
    except ValueError:
        return None


def _outcome(line: bytes) -> Outcome | None:
    try:
        return Outcome.from_json(dict(_parsed(line)))
    except (TypeError, KeyError, ValueError):
        return None


class ResumeFile:
    """The outcomes so far, in input order. Nothing is written before `open`."""

    def __init__(self, output: Path, identity: Mapping[str, Any]) -> None:
        """`identity` has the `settings`, `input_sha256` and `model_sha256`, which must stay."""
        self.output, self.path = output, resume_path(output)
        self._header = {"format_version": FORMAT_VERSION, "version": __version__, **identity}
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
        new = json.loads(json.dumps(self._header))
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
            append_json_lines(self.path, [self._header])

    def extend(self, outcomes: Sequence[Outcome]) -> None:
        append_json_lines(self.path, ({k: v for k, v in vars(o).items() if v} for o in outcomes))
        self._count += len(outcomes)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Outcome]:
        with self.path.open("rb") as stream:
            yield from filter(None, map(_outcome, islice(stream, 1, 1 + self._count)))
