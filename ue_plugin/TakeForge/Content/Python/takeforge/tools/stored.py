"""Options that a script may give as a value or as the path of a JSON file."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from ..editor import host
from ..errors import TakeForgeError


def document_from(given: object) -> Any:
    if not isinstance(given, (str, os.PathLike)):
        return given
    path = Path(given)
    if not path.is_absolute() and not path.exists():
        # The editor's working folder is the engine's, which is never what a user means.
        path = host.project_folder() / path
    try:
        # Given bytes, the parser knows a byte-order mark and UTF-16.
        return json.loads(path.read_bytes())
    except OSError as error:
        raise TakeForgeError(f"{path} could not be read: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise TakeForgeError(f"{path} is not JSON: {error.msg} on line {error.lineno}.") from error
    except UnicodeDecodeError as error:
        raise TakeForgeError(f"{path} is not Unicode text. Save it as UTF-8.") from error


def rules_from(given: object) -> Any:
    """The list of rules. The core checks what is in it."""
    document = document_from(given)
    if not isinstance(document, dict):
        return document
    if document.get("version") != 1 or "rules" not in document:
        raise TakeForgeError('The rules must be a list, or {"version": 1, "rules": [...]}.')
    return document["rules"]


def map_option(given: object) -> dict[str, Any]:
    return {} if given is None else {"map": document_from(given)}
