"""What the plugin does for everyone who opens the project: `schemas/stored/editor-settings.schema.json`."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path

from .core.take import Json
from .editor import host, source_control
from .errors import TakeForgeError


@dataclass(frozen=True)
class Settings:
    repair_on_import: bool = False
    use_project_steps: bool = False


def file() -> Path:
    """It is apart from takeforge.json, which only the core reads, so that it needs no Node."""
    return host.project_folder() / "Config" / "TakeForge.json"


def read() -> Settings:
    stored = _read_stored()
    return Settings(stored.get("repairOnImport") is True, stored.get("useProjectSteps") is True)


def write(settings: Settings) -> None:
    path = file()
    chosen = {"repairOnImport": settings.repair_on_import, "useProjectSteps": settings.use_project_steps}
    text = json.dumps({"version": 1, **_read_stored(), **chosen}, indent=2) + "\n"
    try:
        if path.exists():
            source_control.check_out(str(path))
            if not os.access(path, os.W_OK):
                raise TakeForgeError("It is read-only. Check it out first.")
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_bytes(text.encode())
        draft.replace(path)
    except OSError as error:
        raise TakeForgeError(f"{path} could not be written: {error.strerror}.") from error
    except TakeForgeError as error:
        raise TakeForgeError(f"{path} could not be written. {error}") from error


def _read_stored() -> Json:
    try:
        stored = json.loads(file().read_bytes())
        if not isinstance(stored, dict) or stored.get("version") != 1:
            raise ValueError("it is not version 1")
        return stored
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise TakeForgeError(f"{file()} could not be read ({error}). Correct it, or delete it.") from error
