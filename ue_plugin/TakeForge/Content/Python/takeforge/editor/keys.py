"""Writes bone keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import unreal

from ..core import client
from ..core.take import Track
from ..errors import CoreLost, TakeForgeError
from .clip import Clip


def write(
    clip: Clip, label: str, tracks: Sequence[Track], removed: Sequence[str], changed: list[str]
) -> None:
    """Sets and removes tracks, and proves it by reading back. Each bone joins `changed` as it changes."""
    check(clip, tracks)
    _store(clip, label, tracks, removed, changed)
    if kept := [bone for bone in removed if bone.lower() in clip.tracked_bones()]:
        raise TakeForgeError(f"The editor kept the track of {', '.join(kept)}.")
    if tracks:
        verify(clip, tracks)


def verify(clip: Clip, tracks: Sequence[Track]) -> None:
    """Raises unless the clip holds these tracks, within the precision of the engine's keys."""
    client.verify(clip.read_keys(clip.rig.with_ancestors(track.bone for track in tracks)), tracks)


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


def check(clip: Clip, tracks: Sequence[Track]) -> None:
    for track in tracks:
        track.check(clip.key_count)


def _store(
    clip: Clip, label: str, tracks: Sequence[Track], removed: Sequence[str], changed: list[str]
) -> None:
    had_tracks = clip.tracked_bones()
    with bracket(clip.sequence, label) as controller:
        for bone in removed:
            if bone.lower() in had_tracks and controller.remove_bone_track(bone):
                changed.append(bone)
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
            changed.append(track.bone)


def restore(clip: Clip, label: str, old_tracks: Sequence[Track], had_tracks: set[str]) -> None:
    """Puts these tracks back, and removes any that is not among `had_tracks`."""
    _store(clip, label, old_tracks, sorted(clip.tracked_bones() - had_tracks), [])
    if clip.tracked_bones() != had_tracks:
        raise TakeForgeError("The editor kept a track that was added.")
    # The editor has accepted the old keys. Without a core they cannot be compared.
    with suppress(CoreLost):
        if old_tracks:
            verify(clip, old_tracks)
