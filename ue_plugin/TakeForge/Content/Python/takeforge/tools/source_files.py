"""Syncs the FBX files that takes were imported from, so that a reimport keeps the repair."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import unreal

from ..core import client
from ..core.take import Json
from ..editor import host, progress, source_control
from ..errors import Refused, TakeForgeError, explain

LABEL = "Source files"


class SourceFiles:
    """Only parked bones are replaced, because a file may hold other takes than those that were synced."""

    def __init__(self, keywords: Json) -> None:
        """`keywords` are those of the run on the assets."""
        self._options: Json = {"onlyParked": True, "includeHands": keywords.get("include_hands", True)}
        if keywords.get("rules"):
            self._options["rules"] = str(host.find_file(Path(keywords["rules"])))

    def find_parked(self, files: Iterable[Path]) -> list[Path]:
        """A take may name a file on someone else's computer, or the file of the take that it is a copy of."""
        present = [
            file for file in dict.fromkeys(files) if file.suffix.lower() == ".fbx" and os.path.isfile(file)
        ]
        with progress.dialog(f"{LABEL}. Reading", len(present), True) as begin:
            return [file for file in present if begin(file.name) and self._is_parked(file)]

    def repair(self, files: Sequence[Path]) -> tuple[int, list[str]]:
        """How many were repaired, and why each of the others was not."""
        count, reasons = 0, []
        with progress.dialog(f"{LABEL}. Writing", len(files), True) as begin:
            for file in files:
                try:
                    if not begin(file.name):
                        break
                    source_control.refuse_locked(str(file), "It")
                    source_control.check_out(str(file))
                    undo = self._sync(file, dry_run=False).get("undo")
                    count += 1
                    unreal.log(
                        f"TakeForge repaired {file}." + (f" To take that back: {undo}" if undo else "")
                    )
                except Exception as error:
                    reasons.append(f"{file.name}: {explain(error)}")
                    unreal.log_warning(f"TakeForge did not repair {file}. {explain(error)}")
        return count, reasons

    def _is_parked(self, file: Path) -> bool:
        try:
            clips = self._sync(file, dry_run=True)["clips"]
            return any(clip["description"]["status"] == "repaired" for clip in clips)
        except TakeForgeError as error:
            # Only a file that needs a change is refused for this, and it has not been checked out yet.
            if isinstance(error, Refused) and error.code == "read-only":
                return True
            unreal.log(f"TakeForge leaves {file} as it is. {explain(error)}")
            return False

    def _sync(self, file: Path, dry_run: bool) -> Json:
        options = {**self._options, "dryRun": dry_run}
        return client.post("/editor/file", {"tool": "sync-ik", "path": str(file), "options": options})
