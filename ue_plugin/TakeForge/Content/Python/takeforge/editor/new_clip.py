"""What a sequence made from nothing needs besides its keys."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import unreal

from ..errors import TakeForgeError, explain
from .clip import Clip

_PLAYBACK_SETTINGS = (
    "enable_root_motion",
    "force_root_lock",
    "root_motion_root_lock",
    "use_normalized_root_motion_scale",
    "rate_scale",
    "loop",
)


def approach_frame_rate(clip: Clip, wanted: float) -> None:
    """Gets as near to the rate as the engine allows. `clip.frame_rate` then says how near that is.

    The engine changes a rate only to a multiple or a factor of itself, and only if whole frames result. So
    the clip is made a second long and goes by way of a common multiple: 30, 120, 24. 29.97 is out of reach.
    """
    current, goal = clip.frame_rate, max(1, round(wanted))
    if current == goal or current.denominator != 1:
        return
    with suppress(Exception):
        set_key_count(clip, current.numerator + 1)
        for rate in (math.lcm(current.numerator, goal), goal):
            if rate != clip.frame_rate:
                clip.sequence.controller.set_frame_rate(unreal.FrameRate(rate, 1))


def set_key_count(clip: Clip, key_count: int) -> None:
    clip.sequence.controller.set_number_of_frames(unreal.FrameNumber(key_count - 1))
    if clip.key_count != key_count:
        raise TakeForgeError(f"The editor gave the new take {clip.key_count} keys, not {key_count}.")


def copy_extras(source: unreal.AnimSequence, target: unreal.AnimSequence) -> Iterator[str]:
    """Copies notifies, curves and playback settings, and yields a warning for whichever it could not."""
    steps = {"notifies": _copy_notifies, "curves": _copy_curves, "root motion settings": _copy_settings}
    for what, copy in steps.items():
        try:
            copy(source, target)
        except Exception as error:
            yield f"The {what} of {source.get_name()} were not copied. {explain(error)}"


def _copy_notifies(source: unreal.AnimSequence, target: unreal.AnimSequence) -> None:
    unreal.AnimationLibrary.copy_anim_notifies_from_sequence(source, target)


def _copy_curves(source: unreal.AnimSequence, target: unreal.AnimSequence) -> None:
    library = unreal.AnimationLibrary
    for name in library.get_animation_curve_names(source, unreal.RawCurveTrackTypes.RCT_FLOAT):
        library.add_curve(target, name)
        library.add_float_curve_keys(target, name, *library.get_float_keys(source, name))


def _copy_settings(source: unreal.AnimSequence, target: unreal.AnimSequence) -> None:
    for name in _PLAYBACK_SETTINGS:
        value = source.get_editor_property(name)
        # Each change makes the engine recompress the take.
        if value != target.get_editor_property(name):
            target.set_editor_property(name, value)
