"""Turns a call's keywords into the options of a request, and back in a refusal. Only the core checks them."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import unreal

from ..core import client
from ..core.take import Json
from ..editor import host
from ..errors import CoreLost, Refused, TakeForgeError, WrongOption
from ..manifest import Declaration, snake_case


def for_request(tool: Declaration, keywords: Json) -> Json:
    """None leaves an option at its default. An unknown keyword is passed on, for the core to refuse."""
    options = {}
    for keyword, value in keywords.items():
        spec = tool.options.get(keyword, {"name": keyword, "type": None})
        if value is None or spec["type"] == "rig":
            continue
        if spec["type"] == "document":
            value = _to_document(value, spec["format"])
        elif spec["type"] == "choices" and isinstance(value, Iterable):
            value = [value] if isinstance(value, str) else list(value)
        options[spec["name"]] = value
    return options


def target_skeleton(tool: Declaration, keywords: Json) -> unreal.Skeleton | None:
    """The value of the tool's `rig` option, if it has one."""
    keyword = next((keyword for keyword, spec in tool.options.items() if spec["type"] == "rig"), None)
    skeleton = keywords.get(keyword) if keyword else None
    if keyword and not isinstance(skeleton, unreal.Skeleton):
        given = "None" if skeleton is None else type(skeleton).__name__
        raise TakeForgeError(f"The target must be a Skeleton, but it is {given}. Choose a target skeleton.")
    return skeleton


def respell(tool: Declaration, error: Refused) -> TakeForgeError:
    """An option that the core refused, by its Python keyword."""
    found = re.match(r"options\.(\w+)", error.field)
    if not found:
        return TakeForgeError(respell_flags(tool, str(error)))
    keywords = {spec["name"]: keyword for keyword, spec in tool.options.items()}
    keyword = keywords.get(found[1])
    message = str(error).replace(found[0], keyword or found[1], 1).replace("true or false", "True or False")
    if not keyword:
        return WrongOption(re.sub(r'"(\w+)"', lambda name: keywords.get(name[1], name[1]), message))
    # A document may fit one skeleton and not the next.
    return (TakeForgeError if tool.options[keyword]["type"] == "document" else WrongOption)(message)


def respell_flags(tool: Declaration, text: str) -> str:
    """The core's advice names flags, such as --map, where Python has a keyword, such as bone_map."""
    keywords = {}
    for keyword, spec in tool.options.items():
        flag = spec.get("flag", snake_case(spec["name"]).replace("_", "-"))
        keywords.update({f"--{flag}": keyword, f"--no-{flag}": f"{keyword}=False"})
    return re.sub(r"--[a-z][a-z-]*", lambda flag: keywords.get(flag[0], flag[0]), text)


def _to_document(given: Any, stored_format: str) -> Any:
    document = _read_document(Path(given), stored_format) if isinstance(given, (str, os.PathLike)) else given
    if stored_format != "follow-rules" or not isinstance(document, dict):
        return document
    # The routes take the list of rules, without the version that their stored form has.
    if document.get("version") != 1 or "rules" not in document:
        raise TakeForgeError('The rules must be a list, or {"version": 1, "rules": [...]}.')
    return document["rules"]


def _read_document(path: Path, stored_format: str) -> Any:
    path = host.find_file(path)
    try:
        content = base64.b64encode(path.read_bytes()).decode()
        return client.post("/v1/parse", {"format": stored_format, "base64": content})
    except CoreLost:
        raise
    except OSError as error:
        raise TakeForgeError(f"{path} could not be read: {error.strerror}.") from error
    except TakeForgeError as error:
        raise TakeForgeError(f"{path}: {error}") from error
