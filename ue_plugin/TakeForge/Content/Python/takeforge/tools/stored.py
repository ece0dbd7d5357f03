"""Options that a script may give as a value or as the path of a JSON file. The core checks them."""

from __future__ import annotations

import base64
import os
from pathlib import Path
from typing import Any

from ..core import client
from ..editor import host
from ..errors import CoreLost, TakeForgeError


def rules_option(given: object) -> dict[str, Any]:
    document = _document(given, "follow-rules")
    if not isinstance(document, dict):
        return {} if document is None else {"rules": document}
    if document.get("version") != 1 or "rules" not in document:
        raise TakeForgeError('The rules must be a list, or {"version": 1, "rules": [...]}.')
    return {"rules": document["rules"]}


def map_option(given: object) -> dict[str, Any]:
    return {} if given is None else {"map": _document(given, "bone-map")}


def _document(given: object, stored_format: str) -> Any:
    if not isinstance(given, (str, os.PathLike)):
        return given
    path = Path(given)
    if not path.is_absolute() and not os.path.exists(path):
        # The editor's working folder is the engine's, which is seldom what a user means.
        path = host.project_folder() / path
    try:
        content = base64.b64encode(path.read_bytes()).decode()
        return client.post("/v1/parse", {"format": stored_format, "base64": content})
    except CoreLost:
        raise
    except OSError as error:
        raise TakeForgeError(f"{path} could not be read: {error.strerror}.") from error
    except TakeForgeError as error:
        raise TakeForgeError(f"{path}: {error}") from error
