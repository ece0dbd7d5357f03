"""The core's tools, as the build lists them. Calls, menus and panels are made from this, without Node."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache

from . import plugin
from .core.take import Json
from .errors import TakeForgeError


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+", "_", name).lower()


@dataclass(frozen=True)
class Declaration:
    """A `Tool` of `core/pipeline/tool.ts`. Its options are those of `core/options.ts`."""

    id: str
    command: str
    label: str
    summary: str
    # By their Python keywords. Each has its `name` on the wire added.
    options: dict[str, Json]
    # "in-place", "copy" or "none".
    mode: str
    suffix: str
    statuses: dict[str, Json]
    repairs: list[str]
    # Where the core runs it on a take.
    route: str

    @staticmethod
    def parse(tool: Json) -> Declaration:
        return Declaration(
            id=tool["id"],
            command=tool.get("command", tool["id"]),
            label=tool["label"],
            summary=tool["summary"],
            options={
                spec.get("python", snake_case(name)): {**spec, "name": name}
                for name, spec in tool["options"].items()
            },
            mode=tool["output"].get("inEditor", tool["output"]["mode"]),
            suffix=tool["output"].get("suffix", ""),
            statuses=tool["statuses"],
            repairs=tool.get("repairs", []),
            route=tool.get("route", f"/v1/{tool['id']}"),
        )


@cache
def declarations() -> dict[str, Declaration]:
    path = plugin.built_file("tools.json")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["version"] != 1:
            raise ValueError(f"it is version {manifest['version']}, not 1")
        return {tool["id"]: Declaration.parse(tool) for tool in manifest["tools"]}
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise TakeForgeError(
            f"{path} could not be read ({error}). Run `takeforge install-plugin` on the project again."
        ) from error


def find(tool_id: str) -> Declaration:
    if tool_id not in declarations():
        raise TakeForgeError(f'There is no tool "{tool_id}". The tools are: {", ".join(declarations())}.')
    return declarations()[tool_id]
