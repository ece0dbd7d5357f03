"""Runs steps, and words the outcome for a bug report."""

from __future__ import annotations

import getpass
import platform
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Callable

import unreal

from .. import plugin
from ..editor import host
from ..errors import TakeForgeError, explain

# An absolute path, with any later words that go on with it, as after the space in `Program Files`.
_PATH = re.compile(
    r"(?:<path>|(?<![\w.])(?:[A-Za-z]:[\\/]|\\\\|\.{0,2}/))\S*(?:(?: [\w(][\w().'-]*){1,3}[\\/]\S*)*"
)


class NotChecked(TakeForgeError):
    """A step that neither passed nor failed."""


def expect(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise TakeForgeError(otherwise)


class Verdicts:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self.has_failed = False

    def announce(self, name: str) -> None:
        """After a crash, the log's last such line names the cause."""
        unreal.log(f"TakeForge self-test starts: {name}")
        with suppress(Exception):
            unreal.log_flush()

    def step(self, name: str, action: Callable[[], str]) -> None:
        self.announce(name)
        try:
            verdict, detail = "PASS", action()
        except NotChecked as reason:
            verdict, detail = "not checked", str(reason)
        except Exception as error:
            verdict, detail, self.has_failed = "FAIL", explain(error), True
        self._lines.append(f"{verdict}  {name}: {anonymous(detail)}")
        unreal.log(f"TakeForge self-test: {verdict}  {name}: {detail}")

    def block(self) -> str:
        mode = "commandlet" if host.is_commandlet() else "editor"
        return "\n".join(
            [
                f"TakeForge self-test: {'FAILED' if self.has_failed else 'passed'}",
                f"TakeForge {plugin.version()}, Unreal {host.engine_version()}, "
                f"Python {platform.python_version()}, {sys.platform}, {mode}",
                *self._lines,
            ]
        )


def anonymous(text: str) -> str:
    """One line, with no path and no user name."""
    for find in (lambda: plugin.FOLDER, host.project_folder, tempfile.gettempdir, Path.home):
        with suppress(Exception):
            parts = [re.escape(part) for part in re.split(r"[\\/]", str(find()))]
            text = re.sub(r"[\\/]+".join(parts), "<path>", text, flags=re.IGNORECASE) if any(parts) else text
    text = _PATH.sub("<path>", " ".join(text.split()))
    with suppress(Exception):
        text = re.sub(rf"\b{re.escape(getpass.getuser())}\b", "<user>", text, flags=re.IGNORECASE)
    return text
