"""The steps that read and write takes."""

from __future__ import annotations

import unreal

from .. import manifest
from ..core.take import Json
from ..editor import content, curve_shapes, curves, frame_rates, keys, markers, notifies
from ..editor.clip import Clip
from ..run import Item, Run
from ..tools.core_tool import CoreTool
from .scratch import LABEL, Scratch, gap_cm
from .verdicts import NotChecked, expect

# Twice what the engine's rounding of a hand's angle can cost the other hand, a full span away.
_LARGEST_GAP_CM = 0.7
_CURVES = [
    {"name": "Straight", "interpolation": "linear", "times": [0, 0.5], "values": [0, 1]},
    {"name": "Stepped", "interpolation": "step", "times": [0, 0.5], "values": [1, 0]},
    {"name": "Eased", "interpolation": "cubic", "times": [0, 0.5], "values": [0, 0, 6, -2, 1, 0]},
]
_MARKERS = [{"name": "L", "seconds": 0.25}, {"name": "R", "seconds": 0.75}]


def run_tool(tool_id: str, sequence: unreal.AnimSequence, **keywords: object) -> Item:
    run = Run(CoreTool(manifest.find(tool_id), keywords, always_copies=True), [content.Asset.wrap(sequence)])
    run.execute()
    [item] = run.items
    expect(item.result, item.reason or "nothing was changed")
    return item


def expect_synced(sequence: unreal.AnimSequence) -> str:
    gap = gap_cm(sequence)
    expect(gap <= _LARGEST_GAP_CM, f"an IK bone is {gap:.3f} cm from its driver")
    return f"gap {gap:.3f} cm"


def sync(scratch: Scratch) -> str:
    take = scratch.copy("Synced")
    before = gap_cm(take)
    run_tool("sync-ik", take)
    return f"{expect_synced(take)}, from {before:.1f}"


def undo(scratch: Scratch) -> str:
    clip = Clip(scratch.copy("Undone"))
    before = clip.read_keys(clip.rig.names)
    # The undo is reached only if our own write is the newest thing to undo.
    with unreal.ScopedEditorTransaction(LABEL):
        run_tool("sync-ik", clip.sequence)
        curves.write(clip.sequence, _CURVES[:1])
        markers.write(clip.sequence, _MARKERS, {})
    synced = gap_cm(clip.sequence)
    unreal.SystemLibrary.execute_console_command(None, "TRANSACTION UNDO")
    if gap_cm(clip.sequence) == synced:
        raise NotChecked("the console command TRANSACTION UNDO did nothing")
    keys.verify(clip, before.tracks)
    expect(not curves.names(clip.sequence), "the curve stayed")
    expect(not markers.read(clip.sequence), "the markers stayed")
    return "keys, a curve and markers, in one step"


def remove_track(scratch: Scratch) -> str:
    with unreal.ScopedEditorTransaction(LABEL):
        keys.write(Clip(scratch.copy("Removed")), LABEL, [], ["pelvis"], [])
    return "done"


def read_additive(scratch: Scratch) -> str:
    clip = Clip(scratch.copy("Additive"))
    plain = clip.read_keys(clip.rig.names)
    clip.sequence.set_editor_property("ref_pose_type", unreal.AdditiveBasePoseType.ABPT_REF_POSE)
    clip.sequence.set_editor_property("additive_anim_type", unreal.AdditiveAnimationType.AAT_LOCAL_SPACE_BASE)
    keys.verify(clip, plain.tracks)
    return "its full pose is its stored keys"


def resample(scratch: Scratch, rate: int) -> str:
    made = _made(run_tool("resample", scratch.copy(f"At{rate}"), fps=rate))
    expect(frame_rates.key_rate(made) == rate, f"it has {float(frame_rates.key_rate(made)):.5g} fps")
    # An odd length is fatal unless both of the take's rates are the same.
    odd = Clip(_made(run_tool("trim", made, frames="0-7")))
    expect(odd.key_count == 8, f"a cut to 8 keys gave {odd.key_count}")
    target = frame_rates.target_rate(made)
    return f"played at {target} fps" if target else "the rate that it plays at cannot be read"


def write_curves(scratch: Scratch) -> str:
    take = scratch.copy("Curves")
    with unreal.ScopedEditorTransaction(LABEL), keys.bracket(take, LABEL):
        # The second time, each replaces a curve.
        curves.write(take, _CURVES * 2)
    found = {curve["name"]: curve for curve in curves.read(take)}
    for curve in _CURVES:
        expect(_is_same_curve(curve, found.get(curve["name"])), f"the {curve['interpolation']} one differs")
    return "linear, stepped and cubic"


def write_markers(scratch: Scratch) -> str:
    take = scratch.copy("Markers")
    with unreal.ScopedEditorTransaction(LABEL):
        markers.write(take, _MARKERS, {"l": "Left", "r": "Right"})
    expect(markers.read(take) == _MARKERS, "they read back at other times")
    expect(markers.tracks_by_name(take) == {"l": "Left", "r": "Right"}, "they read back on other tracks")
    return "on their tracks"


def trim(scratch: Scratch) -> str:
    library, take = unreal.AnimationLibrary, scratch.copy("Notifies")
    library.add_animation_notify_track(take, "Events")
    # Of each kind one is cut off, so the other has to be added again.
    for seconds in (0.05, 0.75):
        library.add_animation_notify_event(take, "Events", seconds, unreal.AnimNotify_PlaySound)
        state = unreal.AnimNotifyState_DisableRootMotion
        library.add_animation_notify_state_event(take, "Events", seconds, 0.1, state)
    clip = Clip(take)
    first = round(clip.frame_rate / 4)
    made = _made(run_tool("trim", take, frames=f"{first}-{clip.key_count - 1}"))
    found, due = [each["seconds"] for each in notifies.read(made)], 0.75 - float(first / clip.frame_rate)
    are_due = len(found) == 2 and all(abs(seconds - due) < 0.002 for seconds in found)
    expect(are_due, f"two notifies belong at {due:.3f} seconds, but they are at {found}")
    return "a notify and a state moved"


def retarget(scratch: Scratch) -> str:
    item = run_tool("retarget", scratch.copy("Source"), target_skeleton=scratch.load("skeleton"))
    return expect_synced(_made(item))


def _made(item: Item) -> unreal.AnimSequence:
    """A warning means that an engine call did not work, unless it is about the project's own skeleton."""
    warnings = [each for each in item.plan.warnings if not each.startswith("Translation Retargeting")]
    expect(not warnings, " ".join(warnings))
    assert item.result
    return item.result.load()


def _is_same_curve(written: Json, found: Json | None) -> bool:
    if not found or (found["interpolation"], len(found["values"])) != (
        written["interpolation"],
        len(written["values"]),
    ):
        return False
    return all(curve_shapes.is_close(a, b, 0.01) for a, b in zip(found["values"], written["values"]))
