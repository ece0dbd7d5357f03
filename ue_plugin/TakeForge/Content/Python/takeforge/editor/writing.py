"""Stores edits in a sequence. Callers open the transaction. Cancelling it would drop the undo record."""

from __future__ import annotations

from collections.abc import Mapping

import unreal

from ..core.edits import Edits
from ..core.take import Take
from ..errors import TakeForgeError, explain
from . import curves, keys, markers
from .clip import Clip


class Restored(TakeForgeError):
    """A write failed, and the take is as it was before."""


def write(clip: Clip, label: str, edits: Edits, marker_tracks: Mapping[str, str]) -> None:
    """Each part is read back. A failure is not reverted, so this is for new assets."""
    _write_tracks(clip, label, edits, [])
    if edits.markers or (edits.markers is not None and not edits.timing):
        markers.write(clip.sequence, edits.markers, marker_tracks)
    _write_curves(clip, label, edits)


def write_or_restore(clip: Clip, label: str, edits: Edits, before: Take) -> unreal.AnimSequence:
    """As `write`, but a failure puts back what `before` holds."""
    keys.check(clip, edits.new_tracks)
    sequence, had_tracks = clip.sequence, clip.tracked_bones()
    marker_tracks = markers.tracks_by_name(sequence) if edits.markers is not None else {}
    changed: list[str] = []
    has_reached_curves = False
    try:
        _write_tracks(clip, label, edits, changed)
        if edits.markers is not None:
            markers.write(sequence, edits.markers, marker_tracks)
        # Curves come last, because Python cannot give one its tangents back.
        has_reached_curves = bool(edits.curves)
        _write_curves(clip, label, edits)
    except Exception as error:
        try:
            keys.restore(clip, label, [track for track in before.tracks if track.bone in changed], had_tracks)
            if edits.markers is not None and markers.read(sequence) != before.markers:
                markers.write(sequence, before.markers, marker_tracks)
            if has_reached_curves:
                _remove_added_curves(sequence, edits, before)
        except Exception as second_error:
            raise TakeForgeError(
                f"{explain(error)} The take could not be restored either ({explain(second_error)}) "
                "Use Edit > Undo, or reload the take without saving it."
            ) from error
        raise Restored(f"{explain(error)} The old tracks were restored.") from error
    return sequence


def _write_tracks(clip: Clip, label: str, edits: Edits, changed: list[str]) -> None:
    if edits.tracks:
        removed = [bone for bone, track in edits.tracks.items() if track is None]
        keys.write(clip, label, edits.new_tracks, removed, changed)


def _write_curves(clip: Clip, label: str, edits: Edits) -> None:
    if edits.curves:
        with keys.bracket(clip.sequence, label):
            curves.remove(clip.sequence, [name for name, curve in edits.curves.items() if curve is None])
            curves.write(clip.sequence, edits.new_curves)


def _remove_added_curves(sequence: unreal.AnimSequence, edits: Edits, before: Take) -> None:
    had = {curve["name"].lower() for curve in before.curves}
    curves.remove(sequence, [name for name in edits.curves if name.lower() not in had])
    if replaced := [name for name in edits.curves if name.lower() in had]:
        raise TakeForgeError(f"Python cannot put back the curve {', '.join(replaced)} exactly.")
