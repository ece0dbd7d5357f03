"""Where the plugin is on disk, and what it says of itself."""

from __future__ import annotations

import json
from pathlib import Path

from .errors import CoreUnavailable

FOLDER = Path(__file__).resolve().parents[3]


def version() -> str:
    return json.loads((FOLDER / "TakeForge.uplugin").read_bytes())["VersionName"]


def core_script() -> Path:
    return built_file("core.cjs")


def built_file(name: str) -> Path:
    """An installed plugin carries it. One that runs from a checkout uses that checkout's build."""
    installed = FOLDER / "Resources" / name
    for path in (installed, FOLDER.parent.parent / "dist" / name):
        if path.is_file():
            return path
    raise CoreUnavailable(
        f"A part of the TakeForge core is missing: {installed}. "
        "Run `takeforge install-plugin` on the project again, or `npm run build` in a checkout."
    )
