"""Finds Node. An editor started from the launcher or the Dock has little or nothing of the shell's PATH."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from .. import plugin
from ..errors import CoreUnavailable

OLDEST_MAJOR = 20
# Keeps a console window from flashing on Windows.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_ADVICE = (
    f"Install Node.js {OLDEST_MAJOR} or later from https://nodejs.org, "
    "or set the environment variable TAKEFORGE_NODE to its program. To spare the whole team that, "
    "have someone run `takeforge install-plugin --with-node` and submit the plugin."
)
_UNREAL_PLATFORMS = {"win32": "Win64", "darwin": "Mac"}

# Folders that may hold the program: an environment variable (or "" for the root), and a pattern below it.
_WINDOWS_FOLDERS = (
    ("ProgramFiles", "nodejs"),
    ("ProgramFiles(x86)", "nodejs"),
    ("LOCALAPPDATA", "Programs/nodejs"),
    ("NVM_SYMLINK", "."),
    ("NVM_HOME", "v*"),
    ("APPDATA", "nvm/v*"),
    ("LOCALAPPDATA", "nvm/v*"),
    ("VOLTA_HOME", "tools/image/node/*"),
    ("LOCALAPPDATA", "Volta/tools/image/node/*"),
    ("ProgramFiles", "Volta"),
    ("APPDATA", "fnm/node-versions/*/installation"),
    ("USERPROFILE", "scoop/apps/nodejs*/current"),
)
_UNIX_FOLDERS = (
    ("NVM_DIR", "versions/node/*/bin"),
    ("HOME", ".nvm/versions/node/*/bin"),
    ("HOME", ".config/nvm/versions/node/*/bin"),
    ("VOLTA_HOME", "bin"),
    ("HOME", ".volta/tools/image/node/*/bin"),
    ("HOME", ".volta/bin"),
    ("HOME", ".local/share/fnm/node-versions/*/installation/bin"),
    ("HOME", "Library/Application Support/fnm/node-versions/*/installation/bin"),
    ("HOME", ".asdf/installs/nodejs/*/bin"),
    ("HOME", ".local/share/mise/installs/node/*/bin"),
    ("", "opt/homebrew/bin"),
    ("", "opt/homebrew/opt/node@*/bin"),
    ("", "usr/local/bin"),
    ("", "usr/local/opt/node@*/bin"),
    ("", "home/linuxbrew/.linuxbrew/bin"),
    ("", "opt/local/bin"),
    ("", "usr/bin"),
    ("", "snap/bin"),
)


def find() -> tuple[Path, str]:
    """The first Node that is new enough, and its version."""
    chosen = os.environ.get("TAKEFORGE_NODE", "").strip().strip('"')
    faults = []
    # A wrong TAKEFORGE_NODE is reported, not passed over: whoever set it wants that Node and no other.
    for program in [_program_at(chosen)] if chosen else candidates(os.environ, sys.platform):
        version = _read_version(program)
        if version is None:
            faults.append(f"{program} does not run as Node.js.")
        elif _numbers_in(version)[0] < OLDEST_MAJOR:
            faults.append(f"{program} is Node.js {version}, which is too old.")
        else:
            return program, version
    cause = faults[0] if faults else "Node.js was not found."
    raise CoreUnavailable(f"{'TAKEFORGE_NODE is set, but ' if chosen else ''}{cause} {_ADVICE}")


def candidates(environment: Mapping[str, str], platform: str, root: Path = Path("/")) -> Iterator[Path]:
    """Programs that exist, best first: the plugin's own copy, the PATH, then where installers put it."""
    is_windows = platform == "win32"
    folders = []
    for name in (_UNREAL_PLATFORMS.get(platform, "Linux"), platform):
        own = plugin.FOLDER / "ThirdParty" / "node" / name
        folders += [own, own / "bin"]
    path = environment.get("PATH", "").split(";" if is_windows else ":")
    folders += [Path(folder.strip('"')) for folder in path if folder]
    for variable, pattern in _WINDOWS_FOLDERS if is_windows else _UNIX_FOLDERS:
        base = environment.get(variable) if variable else root
        if base:
            folders += _newest_first(Path(base), pattern)
    programs = (folder / ("node.exe" if is_windows else "node") for folder in dict.fromkeys(folders))
    return (program for program in programs if os.path.isfile(program))


def _newest_first(base: Path, pattern: str) -> list[Path]:
    try:
        folders = list(base.glob(pattern)) if "*" in pattern else [base / pattern]
    except OSError:
        return []
    return sorted(folders, key=lambda folder: _numbers_in(str(folder)), reverse=True)


def _program_at(setting: str) -> Path:
    path = Path(os.path.expanduser(setting))
    return path / ("node.exe" if sys.platform == "win32" else "node") if os.path.isdir(path) else path


def _numbers_in(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def _read_version(program: Path) -> str | None:
    # A zip or source control may have lost the mode of the plugin's own copy.
    if plugin.FOLDER in program.parents and not os.access(program, os.X_OK):
        with suppress(OSError):
            program.chmod(program.stat().st_mode | 0o111)
    try:
        answer = subprocess.run(
            [str(program), "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=20,
            creationflags=NO_WINDOW,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    version = re.match(rb"v(\d+\.\d+\.\d+)", answer.stdout)
    return version[1].decode() if version else None
