from __future__ import annotations

import http.client
import json
import re
import subprocess
import threading
from collections import deque
from contextlib import suppress
from typing import IO

from .. import plugin
from ..errors import CoreUnavailable, Refused, TakeForgeError
from . import node
from .take import Json

START_SECONDS = 30
# A core that takes longer has hung. It is given more time for a long take.
REPLY_SECONDS = 45
KEYS_A_SECOND = 200


class CoreProcess:
    """One running core. It exits when its standard input closes, so it cannot outlive a crashed editor."""

    def __init__(self) -> None:
        script = plugin.core_script()
        program, self.node_version = node.find()
        self.is_own_node = plugin.FOLDER in program.parents
        try:
            self._process = subprocess.Popen(
                [str(program), str(script), "serve", "--until-stdin-closes"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                creationflags=node.NO_WINDOW,
            )
        except OSError as error:
            raise CoreUnavailable(f"{program} could not be started: {error}.") from error
        self._greeting: Json = {}
        self._output: deque[str] = deque(maxlen=40)
        self._has_answered = threading.Event()
        threading.Thread(target=self._drain, args=[self._process.stdout], daemon=True).start()
        self._has_answered.wait(START_SECONDS)
        if fault := self._fault_at_start():
            self.stop()
            raise CoreUnavailable(f"{fault} Run `takeforge install-plugin` on the project again.")

    def is_running(self) -> bool:
        return self._process.poll() is None

    def post(self, route: str, request: Json) -> Json:
        """Raises OSError or HTTPException if the core is lost, and Refused if it refuses."""
        try:
            # `str` lets the engine's names stand in a caller's options.
            body = json.dumps(request, allow_nan=False, separators=(",", ":"), default=str).encode()
        except (TypeError, ValueError) as error:
            raise TakeForgeError(f"The request cannot be written as JSON: {error}.") from error
        headers = {"Authorization": f"Bearer {self._greeting['token']}", "Content-Type": "application/json"}
        key_count = request["take"]["clip"]["keyCount"] if "take" in request else 0
        seconds = REPLY_SECONDS + key_count / KEYS_A_SECOND
        # Unlike urllib, http.client knows nothing of the system's proxy.
        connection = http.client.HTTPConnection("127.0.0.1", self._greeting["port"], timeout=seconds)
        try:
            connection.request("POST", route, body, headers)
            response = connection.getresponse()
            reply = json.loads(response.read() or b"{}")
        finally:
            connection.close()
        if response.status >= 400:
            # The core's messages are written to follow a file's name.
            message: str = reply["error"]["message"]
            field = reply["error"].get("field", "")
            is_word = message.partition(" ")[0].isalpha() and not field
            raise Refused(
                message[0].upper() + message[1:] if is_word else message, reply["error"]["code"], field
            )
        return reply

    def stop(self) -> None:
        if self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _drain(self, output: IO[bytes]) -> None:
        """Reads to the end, because a full pipe would block the core."""
        with output:
            for line in output:
                self._output.append(line.decode(errors="replace").strip()[:300])
                if not self._greeting and line.startswith(b"{") and b'"token"' in line:
                    self._greeting = json.loads(line)
                    self._has_answered.set()
        self._has_answered.set()

    def _fault_at_start(self) -> str | None:
        if not self._greeting:
            errors = [line for line in self._output if re.match(r"\w*Error\b", line)] or list(self._output)
            return f"The TakeForge core did not start: {errors[0] if errors else 'it printed nothing'}."
        if self._greeting["version"] != plugin.version():
            return f"The plugin is version {plugin.version()}, but its core is {self._greeting['version']}."
        return None
