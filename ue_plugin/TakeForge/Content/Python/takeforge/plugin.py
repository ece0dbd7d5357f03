"""Where the plugin is on disk, and what it says of itself."""

from __future__ import annotations

import json
from pathlib import Path

from .errors import CoreUnavailable

FOLDER = Path(__file__).resolve().parents[3]


def version() -> str:
    return json.loads((FOLDER / "TakeForge.uplugin").read_bytes())["VersionName"]


def core_script() -> Path:
    """An installed plugin carries the core. One that runs from a checkout uses that checkout's build."""
    installed = FOLDER / "Resources" / "core.cjs"
    for script in (installed, FOLDER.parent.parent / "dist" / "core.cjs"):
        if script.is_file():
            return script
    raise CoreUnavailable(
        f"The TakeForge core is missing: {installed}. "
        "Run `takeforge install-plugin` on the project again, or `npm run build` in a checkout."
    )
