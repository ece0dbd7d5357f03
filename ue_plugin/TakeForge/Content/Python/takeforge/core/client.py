"""Calls to the one core that this editor keeps running."""

from __future__ import annotations

import http.client
import socket
from collections.abc import Sequence
from typing import Callable

from ..errors import CoreLost, TakeForgeError
from .process import CoreProcess
from .take import NUMBERS_A_KEY, Json, Take, Track

# About 20 MB of JSON, well inside the bridge's limit on a request.
NUMBERS_A_REQUEST = 1_000_000

_core: CoreProcess | None = None


def running() -> CoreProcess:
    """Starts the core on first use, and again if it has died."""
    global _core
    if _core is None or not _core.is_running():
        stop()
        _core = CoreProcess()
    return _core


def stop() -> None:
    global _core
    if _core:
        _core.stop()
    _core = None


def post(route: str, request: Json) -> Json:
    return _with_retry(lambda core: core.post(route, request))


def post_take(route: str, take: Take, **fields: object) -> Json:
    """Sends a take, in pieces if it is long, with the request's other fields."""
    *earlier, last = _key_ranges(take.key_count, len(take.tracks))

    def send(core: CoreProcess) -> Json:
        pieces = [
            core.post("/v1/pieces", {"tracks": [track.to_json(keys) for track in take.tracks]})["piece"]
            for keys in earlier
        ]
        return core.post(route, {"take": take.to_json(last, pieces), **fields})

    reply = _with_retry(send)
    if reply.get("fingerprint", take.fingerprint) != take.fingerprint:
        raise TakeForgeError("The core's reply is stale: it is for another state of this take. Try again.")
    return reply


def verify(stored: Take, expected: Sequence[Track]) -> None:
    """Raises unless the bones of `stored` are where `expected` would put them, in component space."""
    for keys in _key_ranges(stored.key_count, len(stored.tracks) + len(expected)):
        request = {"take": stored.to_json(keys), "expected": [track.to_json(keys) for track in expected]}
        faults = [
            f"{bone['bone']} is off by {bone['gapCm']:.3f} cm and {bone['gapDegrees']:.2f} degrees"
            for bone in post("/v1/verify", request)["bones"]
            if not bone["ok"]
        ]
        if faults:
            raise TakeForgeError(f"The keys did not read back as they were written: {'; '.join(faults[:5])}.")


def _key_ranges(key_count: int, track_count: int) -> list[range]:
    length = max(1, NUMBERS_A_REQUEST // (NUMBERS_A_KEY * max(1, track_count)))
    return [range(first, min(first + length, key_count)) for first in range(0, key_count, length)]


def _with_retry(exchange: Callable[[CoreProcess], Json], tries: int = 2) -> Json:
    """No exchange does harm by being made twice, so one that the core died in is repeated with a new one."""
    try:
        return exchange(running())
    except (OSError, http.client.HTTPException) as error:
        stop()
        if isinstance(error, socket.timeout):
            raise CoreLost("The TakeForge core stopped answering and was closed. Try again.") from error
        if tries > 1:
            return _with_retry(exchange, tries - 1)
        raise CoreLost(
            f"The TakeForge core was lost twice ({error}). Check that nothing blocks Node.js on 127.0.0.1."
        ) from error
