"""Makes a sequence from nothing, for a result with another length, frame rate or skeleton than its source."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction

import unreal

from ..core.edits import Edits
from ..errors import TakeForgeError, explain
from . import content, copies, curves, frame_rates, host, markers, notifies, writing
from .clip import Clip
from .rig import get_skeleton

_PLAYBACK_SETTINGS = (
    "enable_root_motion",
    "force_root_lock",
    "root_motion_root_lock",
    "use_normalized_root_motion_scale",
    "rate_scale",
    "loop",
    "interpolation",
    "curve_compression_settings",
)
# These name bones or meshes, so they hold only on the source's own skeleton.
_SKELETON_SETTINGS = ("retarget_source", "retarget_source_asset", "bone_compression_settings")


def create(skeleton: unreal.Skeleton, path: str, rate: Fraction, source: Clip) -> unreal.AnimSequence:
    """An empty sequence at `rate`, or at the project's default rate if the engine will not have that."""
    copies.refuse_existing(path)
    # A target rate that cannot be read back cannot be trusted to have followed.
    if frame_rates.target_rate(source.sequence) is not None:
        sequence = _create_at(skeleton, path, rate)
        if sequence is not None:
            if frame_rates.key_rate(sequence) == frame_rates.target_rate(sequence):
                return sequence
            del sequence
            copies.delete(path)
    return copies.created(create_plain(skeleton, path), path)


def fill(made: Clip, source: Clip, label: str, edits: Edits) -> list[str]:
    """Gives an empty sequence the edits, and the source's notifies and settings. Returns the warnings."""
    timing, sequence = edits.timing, made.sequence
    assert timing
    if frame_rates.as_fraction(timing.frame_rate) != made.frame_rate:
        raise TakeForgeError(
            f"The editor would not give a new take {timing.frame_rate:.5g} frames a second, only "
            f"{float(made.frame_rate):.5g}. See the frame rates under Project Settings > Animation."
        )
    if timing.key_count < 2:
        raise TakeForgeError("The result has one key, and a take in the editor needs at least two.")
    frames, name = timing.key_count - 1, source.sequence.get_name()
    warnings = [f"The {part} of {name} could not be read. {why}" for part, why in source.unread.items()]
    if timing.notifies:
        try:
            warnings += notifies.carry(source.sequence, sequence, timing.notifies, frames)
        except Exception as error:
            warnings.append(f"The notifies of {name} were not carried over. {explain(error)}")
            with suppress(Exception):
                notifies.clear(sequence)
    frame_rates.set_frame_count(sequence, frames)
    writing.write(made, label, edits, markers.tracks_by_name(source.sequence) if edits.markers else {})
    carried = {each.lower() for each in edits.curves}
    had = [] if "curves" in source.unread else curves.names(source.sequence)
    if lost := [each for each in had if each.lower() not in carried]:
        warnings.append(f"These curves of {name} were not carried over: {', '.join(lost)}.")
    warnings += _copy_settings(source.sequence, sequence)
    if "takeforge" in edits.extras:
        with host.optional("record where the take came from"):
            content.subsystem().set_metadata_tag(sequence, "TakeForge", json.dumps(edits.extras["takeforge"]))
    return warnings


def _create_at(skeleton: unreal.Skeleton, path: str, rate: Fraction) -> unreal.AnimSequence | None:
    with ExitStack() as stack:
        # An engine may refuse the setting, and a project may refuse the rate.
        with suppress(Exception):
            stack.enter_context(frame_rates.project_default(rate))
        with suppress(RuntimeError):
            return create_plain(skeleton, path)
    # A call that raises may have created the asset all the same. `path` was free before it.
    if content.exists(path):
        copies.delete(path)
    return None


def create_plain(skeleton: unreal.Skeleton, path: str) -> unreal.AnimSequence | None:
    """At the project's default rate."""
    factory = unreal.AnimSequenceFactory()
    factory.set_editor_property("target_skeleton", skeleton)
    folder, _, name = path.rpartition("/")
    return unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, folder, unreal.AnimSequence, factory)


def _copy_settings(source: unreal.AnimSequence, target: unreal.AnimSequence) -> Iterator[str]:
    has_same_skeleton = get_skeleton(source) == get_skeleton(target)
    for name in _PLAYBACK_SETTINGS + (_SKELETON_SETTINGS if has_same_skeleton else ()):
        try:
            value = source.get_editor_property(name)
            # Each change makes the engine recompress the take.
            if value != target.get_editor_property(name):
                target.set_editor_property(name, value)
        except Exception as error:
            yield f"The setting {name} of {source.get_name()} was not copied. {explain(error)}"
