"""The edits of a transaction, gathered into what a sequence is to hold."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import TakeForgeError
from .take import Json, Track

# The kinds that can be stored in a sequence that exists, and those that need a new one.
IN_PLACE = ("replace-tracks", "remove-tracks", "set-curves", "set-markers")
NEW_ASSET = ("retime", "add-clip")


@dataclass(frozen=True)
class Timing:
    frame_rate: float
    key_count: int
    # The notifies that remain, at their new times.
    notifies: list[Json]


class Edits:
    """A later edit wins over an earlier one. False if there is nothing to do."""

    def __init__(self, edits: Iterable[Json]) -> None:
        self._has_any = False
        # By name. None removes.
        self.tracks: dict[str, Track | None] = {}
        self.curves: dict[str, Json | None] = {}
        # None leaves them as they are.
        self.markers: list[Json] | None = None
        # Set if the result is a new clip, which has nothing but what these edits give it.
        self.timing: Timing | None = None
        self.extras: Json = {}
        for edit in edits:
            self._add(edit)

    def __bool__(self) -> bool:
        return self._has_any

    @property
    def new_tracks(self) -> list[Track]:
        return [track for track in self.tracks.values() if track]

    @property
    def ik_bones(self) -> list[str]:
        """Those that get new tracks and are named as the mannequin's are."""
        return [track.bone for track in self.new_tracks if track.bone.lower().startswith("ik_")]

    @property
    def new_curves(self) -> list[Json]:
        return [curve for curve in self.curves.values() if curve]

    def _add(self, edit: Json) -> None:
        kind, given = edit["kind"], edit.get("clip", edit)
        if kind not in IN_PLACE + NEW_ASSET:
            raise TakeForgeError(f'The editor cannot store an edit of the kind "{kind}".')
        self._has_any = True
        if kind in NEW_ASSET:
            self.tracks, self.curves, self.markers = {}, {}, []
            self.timing = Timing(given["frameRate"], given["keyCount"], given.get("notifies", []))
            self.extras = edit.get("extras") or {}
        self.tracks.update(dict.fromkeys(given.get("bones", ())))
        self.tracks.update((track["bone"], Track(track["bone"], track)) for track in given.get("tracks", ()))
        self.curves.update(dict.fromkeys(given.get("remove", ())))
        self.curves.update((curve["name"], curve) for curve in given.get("curves", ()))
        self.markers = given.get("markers", self.markers)
