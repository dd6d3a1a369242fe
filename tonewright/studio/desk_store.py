"""The studio's desks: one folder each, opened when they are first asked for."""

import re
import secrets
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError

from ..jobs.desk.review import Desk
from ..jobs.desk.storage import DeskFolder, Settings

_MOST_OPEN = 4


class DeskStore:
    """A desk's name cannot be guessed. On a shared page, it is all that lets a visitor in."""

    def __init__(self, folder: Path, pipeline: Any) -> None:
        self._folder, self._pipeline = folder, pipeline
        self._open: dict[str, Desk] = {}  # the most recently used comes last
        self._lock = threading.RLock()

    def _folder_of(self, name: str) -> DeskFolder:
        if not re.fullmatch("[0-9a-f]{32}", name) or not (self._folder / name).is_dir():
            raise InputError("That catalogue is no longer here. Upload it again.")
        return DeskFolder(self._folder / name)

    def saved(self) -> list[tuple[str, str, float]]:
        """Each desk's name, its export's name and when it was last used, the latest first."""
        found = []
        for path in self._folder.glob("*/desk.json"):
            folder = DeskFolder(path.parent)
            with suppress(InputError, OSError):  # another studio's, or just deleted
                used = max(file.stat().st_mtime for file in (path, folder.decisions))
                found.append((path.parent.name, folder.read_settings().name, used))
        return sorted(found, key=lambda desk: -desk[2])

    def get(self, name: str) -> Desk:
        with self._lock:
            folder = self._folder_of(name)
            desk = self._open.pop(name, None) or Desk(
                folder, folder.read_settings(), self._pipeline
            )
            self._open[name] = desk
            for other in list(self._open)[:-_MOST_OPEN]:
                if not self._open[other].background.progress.is_running:
                    del self._open[other]
            return desk

    def add(self, upload: Path, options: Mapping[str, Any], mapping: str) -> str:
        """A new desk for this export. Returns its name."""
        folder = DeskFolder(self._folder / secrets.token_hex(16))
        try:
            settings = Settings(upload.name, folder.keep_copy(upload), options, mapping)
            desk = Desk(folder, settings, self._pipeline)
            folder.write_settings(settings)
        except BaseException:
            shutil.rmtree(folder.path, ignore_errors=True)
            raise
        with self._lock:
            self._open[folder.path.name] = desk
        return folder.path.name

    def change(
        self, name: str, options: Mapping[str, Any], mapping: str, export: Path | None
    ) -> None:
        """Other options, or a newer export. Decisions stay. On an error, nothing changes."""
        with self._lock:
            desk = self._stopped(name)
            folder, old = desk.folder, desk.settings
            new = replace(old, options=options, mapping=mapping)
            if export:
                new = replace(new, name=export.name, export=folder.keep_copy(export))
            try:
                changed = Desk(folder, new, self._pipeline, keep_drafts=options == old.options)
            except BaseException:
                if export:
                    (folder.path / new.export).unlink()
                raise
            folder.write_settings(new)
            self._open[name] = changed
            if export:
                (folder.path / old.export).unlink()

    def delete(self, name: str) -> None:
        with self._lock:
            shutil.rmtree(self._stopped(name).folder.path)
            del self._open[name]

    def _stopped(self, name: str) -> Desk:
        desk = self.get(name)
        desk.background.cancel()
        desk.background.wait()
        return desk
