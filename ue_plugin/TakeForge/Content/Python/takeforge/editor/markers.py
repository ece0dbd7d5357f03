"""Sync markers, in the form that they have on the wire. In the editor each lies on a notify track."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import unreal

from ..core.take import Json
from ..errors import TakeForgeError

_NEW_TRACK = "Sync Markers"


def read(sequence: unreal.AnimSequence) -> list[Json]:
    found = unreal.AnimationLibrary.get_animation_sync_markers(sequence)
    return [{"name": str(m.marker_name), "seconds": m.time} for m in sorted(found, key=lambda m: m.time)]


def tracks_by_name(sequence: unreal.AnimSequence) -> dict[str, str]:
    """The track of each marker's name, which is in lower case."""
    library = unreal.AnimationLibrary
    return {
        str(marker.marker_name).lower(): str(track)
        for track in library.get_animation_notify_track_names(sequence)
        for marker in library.get_animation_sync_markers_for_track(sequence, track)
    }


def write(sequence: unreal.AnimSequence, markers: Sequence[Json], tracks: Mapping[str, str]) -> None:
    """Replaces all of the sequence's markers."""
    library = unreal.AnimationLibrary
    # Markers lie outside the data model, so only this records them for undo.
    sequence.modify()
    library.remove_all_animation_sync_markers(sequence)
    for marker in markers:
        track = tracks.get(marker["name"].lower(), _NEW_TRACK)
        if not library.is_valid_anim_notify_track_name(sequence, track):
            library.add_animation_notify_track(sequence, track)
        library.add_animation_sync_marker(
            sequence, marker["name"], within(sequence, marker["seconds"]), track
        )
    if (count := len(read(sequence))) != len(markers):
        raise TakeForgeError(f"The editor stored {count} of {len(markers)} sync markers.")


def within(sequence: unreal.AnimSequence, seconds: float) -> float:
    """The engine ignores an event that lies past an end, even by a rounding error."""
    return max(0.0, min(seconds, sequence.data_model_interface.get_play_length()))
