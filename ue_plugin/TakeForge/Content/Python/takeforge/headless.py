"""Repairs a list of takes in a commandlet, and saves them. `takeforge_repair.py` runs it."""

from __future__ import annotations

import codecs
import json
import re
from pathlib import Path

import unreal

from . import manifest, report
from .core.take import Json
from .editor import content, host
from .errors import TakeForgeError
from .run import Run
from .tools.core_tool import CoreTool


def main() -> None:
    """Raises unless every take is done. An exception is the only way to set the commandlet's exit status."""
    command_line = unreal.SystemLibrary.get_command_line()
    takes = content.takes_at(_listed_packages(command_line))
    declaration = manifest.find(_argument(command_line, "Tool") or "sync-ik")
    tool = CoreTool(declaration, _keywords(declaration, _argument(command_line, "Options")))
    is_forced = bool(re.search(r'(^|[\s"])-TakeForgeForce\b', command_line, re.IGNORECASE))

    def answer(question: str) -> bool:
        choice = "No, as -TakeForgeForce is given." if is_forced else "Yes. Add -TakeForgeForce to answer No."
        unreal.log_warning(f"TakeForge {tool.label}: {question}\nAnswered {choice}")
        return not is_forced

    run = Run(tool, takes, shows_progress=False)
    run.execute(in_batches=True, ask=answer)
    outcome = report.publish(run, tool.declaration)
    if not outcome["ok"] or any(item.has_trouble for item in run.items):
        raise TakeForgeError(outcome["summary"])
    # A commandlet's console shows warnings and errors, but not the plain log.
    unreal.log_warning(f"TakeForge {outcome['summary']} {sum(item.is_saved for item in run.items)} saved.")


def _keywords(tool: manifest.Declaration, options: str) -> Json:
    """From `warnings:true+only:pop,foot-slide`. The core refuses a name or a value that is wrong."""
    specs = {spec["name"]: spec for spec in tool.options.values()}
    keywords: Json = {}
    for name, _, text in (pair.partition(":") for pair in options.split("+") if pair):
        kind = specs.get(name, {}).get("type")
        if kind == "choices":
            keywords[name] = [item for item in text.split(",") if item]
        elif kind == "text":
            keywords[name] = text
        else:
            keywords[name] = (
                json.loads(text) if re.fullmatch(r"true|false|-?(0|[1-9]\d*)(\.\d+)?", text) else text
            )
    return keywords


def _listed_packages(command_line: str) -> list[str]:
    paths = _argument(command_line, "Clips").split(",")
    if list_file := _argument(command_line, "List"):
        paths += [
            line for line in _read_text(host.find_file(Path(list_file))).splitlines() if line[:1] != "#"
        ]
    # An object path, /Game/Run.Run, names its package too. Git Bash would rewrite a leading slash.
    names = (path.strip().replace("\\", "/").strip("/").partition(".")[0] for path in paths)
    packages = [f"/{name}" for name in names if name]
    if not packages:
        raise TakeForgeError(
            "No take is named. Add -TakeForgeClips=Game/Anims/Run,Game/Anims/Walk, "
            "or -TakeForgeList= with a file that has one on each line."
        )
    return packages


def _argument(command_line: str, name: str) -> str:
    """Shells and platforms leave quotes around the whole argument, around its value, or nowhere."""
    flag = f"-TakeForge{name}="
    found = re.search(f'"{flag}([^"]+)"|{flag}"([^"]*)"|{flag}([^\\s"]*)', command_line, re.IGNORECASE)
    return "".join(found.groups("")) if found else ""


def _read_text(path: Path) -> str:
    """Windows PowerShell's `>` writes UTF-16."""
    try:
        data = path.read_bytes()
        return data.decode(
            "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        )
    except OSError as error:
        raise TakeForgeError(f"{path} could not be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise TakeForgeError(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from error
