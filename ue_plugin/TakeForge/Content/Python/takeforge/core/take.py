"""Takes as the plugin holds them, and as `schemas/wire/take.schema.json` has them on the wire."""

from __future__ import annotations

import hashlib
import json
import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import TakeForgeError

Json = dict[str, Any]

SPACE = {"up": "z", "handedness": "left", "cmPerUnit": 1, "scaling": "per-axis"}
# The engine stores 32-bit Euler angles, which can lose a tenth of a degree near a pitch of 90 degrees.
KEY_PRECISION = {"cm": 0.02, "degrees": 0.25}
WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}
NUMBERS_A_KEY = sum(WIDTHS.values())


class Track:
    """A bone's parent-relative keys, in flat arrays so that a library's worth of them fits in memory."""

    def __init__(self, bone: str, channels: Json | None = None) -> None:
        self.bone = bone
        self.channels = {name: array("d", channels[name] if channels else ()) for name in WIDTHS}

    def keys(self, channel: str) -> Iterable[tuple[float, ...]]:
        return zip(*[iter(self.channels[channel])] * WIDTHS[channel])

    def check(self, key_count: int) -> None:
        """The engine would store a list of the wrong length, or a NaN, without a word."""
        for name, width in WIDTHS.items():
            values = self.channels[name]
            if len(values) != key_count * width:
                raise TakeForgeError(f"{self.bone} has {len(values) // width} {name} keys, not {key_count}.")
            if not all(map(math.isfinite, values)):
                key = next(at for at, value in enumerate(values) if not math.isfinite(value)) // width
                raise TakeForgeError(
                    f"The {name} of {self.bone} is not a number (NaN) on key {key}. Reimport the take."
                )

    def to_json(self, keys: range) -> Json:
        window = {name: self.channels[name][keys.start * n : keys.stop * n] for name, n in WIDTHS.items()}
        return {"bone": self.bone, **{name: values.tolist() for name, values in window.items()}}


@dataclass(frozen=True)
class Take:
    name: str
    frame_rate: float
    key_count: int
    skeleton: Sequence[Json]
    # A bone without a track holds its rest transform.
    tracks: Sequence[Track]
    curves: Sequence[Json] = ()
    markers: Sequence[Json] = ()
    notifies: Sequence[Json] = ()
    settings: Json = field(default_factory=dict)

    @property
    def _optional_parts(self) -> Json:
        parts = {name: getattr(self, name) for name in ("curves", "markers", "notifies", "settings")}
        return {name: part for name, part in parts.items() if part}

    @cached_property
    def fingerprint(self) -> str:
        head = [self.frame_rate, self.key_count, self.skeleton, self._optional_parts]
        digest = hashlib.sha256(json.dumps(head).encode())
        for track in self.tracks:
            digest.update(track.bone.encode())
            for values in track.channels.values():
                digest.update(values)
        return digest.hexdigest()

    def to_json(self, keys: range, earlier_pieces: Sequence[str] = ()) -> Json:
        """These keys as a take of their own, or as the end of the whole take if the rest went in pieces."""
        clip = {
            "name": self.name,
            "frameRate": self.frame_rate,
            "keyCount": len(keys),
            "tracks": [track.to_json(keys) for track in self.tracks],
        }
        if earlier_pieces:
            clip.update(keyCount=self.key_count, earlierPieces=earlier_pieces)
        clip.update(self._optional_parts)
        return {
            "fingerprint": self.fingerprint,
            "space": SPACE,
            "keyPrecision": KEY_PRECISION,
            "skeleton": self.skeleton,
            "clip": clip,
        }
