"""Writes bone keys. Callers open the transaction, and never cancel it: that would drop the undo record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import unreal

from ..core import client
from ..core.take import Track
from ..errors import CoreLost, TakeForgeError, explain
from .clip import Clip


class Restored(TakeForgeError):
    """A write failed, and the take is as it was before."""


def write(clip: Clip, label: str, tracks: Sequence[Track]) -> None:
    """Writes the tracks and proves them by reading back. It is for new assets: a failure is not reverted."""
    _check(clip, tracks)
    _store(clip, label, tracks, [])
    verify(clip, tracks)


def replace(
    clip: Clip, label: str, tracks: Sequence[Track], old_tracks: Sequence[Track]
) -> unreal.AnimSequence:
    """As `write`, but a failure puts `old_tracks` back and removes any track that was added."""
    _check(clip, tracks)
    had_tracks = clip.tracked_bones()
    stored: list[str] = []
    try:
        _store(clip, label, tracks, stored)
        verify(clip, tracks)
    except Exception as error:
        try:
            _restore(clip, label, [track for track in old_tracks if track.bone in stored], had_tracks)
        except Exception as second_error:
            raise TakeForgeError(
                f"{explain(error)} The old tracks could not be restored either ({explain(second_error)}) "
                "Use Edit > Undo, or reload the take without saving it."
            ) from error
        raise Restored(f"{explain(error)} The old tracks were restored.") from error
    return clip.sequence


def verify(clip: Clip, tracks: Sequence[Track]) -> None:
    """Raises unless the clip holds these tracks, within the precision of the engine's keys."""
    client.verify(clip.read(clip.rig.with_ancestors(track.bone for track in tracks)), tracks)


@contextmanager
def bracket(sequence: unreal.AnimSequence, label: str) -> Iterator[unreal.AnimationDataController]:
    """Makes the engine recompress once. No pose can be read inside it."""
    sequence.modify()
    controller = sequence.controller
    controller.open_bracket(label)
    try:
        yield controller
    finally:
        controller.close_bracket()


def _check(clip: Clip, tracks: Sequence[Track]) -> None:
    for track in tracks:
        track.check(clip.key_count)


def _store(clip: Clip, label: str, tracks: Sequence[Track], stored: list[str]) -> None:
    """Adds each bone to `stored` once its keys are in."""
    had_tracks = clip.tracked_bones()
    with bracket(clip.sequence, label) as controller:
        for track in tracks:
            try:
                has_track = track.bone.lower() in had_tracks or controller.add_bone_curve(track.bone)
                is_stored = has_track and controller.set_bone_track_keys(
                    track.bone,
                    [unreal.Vector(*key) for key in track.keys("translation")],
                    [unreal.Quat(*key) for key in track.keys("rotation")],
                    [unreal.Vector(*key) for key in track.keys("scale")],
                )
            except RuntimeError as error:
                raise TakeForgeError(f"The editor refused the keys of {track.bone}: {error}.") from error
            if not is_stored:
                raise TakeForgeError(f"The editor refused the keys of {track.bone}.")
            stored.append(track.bone)


def _restore(clip: Clip, label: str, old_tracks: Sequence[Track], had_tracks: set[str]) -> None:
    added = sorted(clip.tracked_bones() - had_tracks)
    with bracket(clip.sequence, label) as controller:
        for bone in added:
            controller.remove_bone_track(bone)
    _store(clip, label, old_tracks, [])
    if clip.tracked_bones() != had_tracks:
        raise TakeForgeError("The editor kept a track that was added.")
    # The editor has accepted the old keys. Without a core there is no more to learn.
    with suppress(CoreLost):
        if old_tracks:
            verify(clip, old_tracks)
