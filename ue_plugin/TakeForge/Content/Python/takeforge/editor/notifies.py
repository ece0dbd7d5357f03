"""Reads notifies and notify states, and carries them to a new sequence at their new times.

Python cannot set a notify's time. It can have the engine copy them all and cut frames off the start, which
keeps every setting, and it can add a notify's object again at any time. A notify that is only a name has no
object, so only the first way works for it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import unreal

from ..core.take import Json
from . import frame_rates, markers

# The engine triggers a notify that lies on an end a ten-thousandth of a second inside it.
_TOLERANCE_SECONDS = 1e-3
# An event that is added again gets the defaults for these.
_TRIGGER_SETTINGS = (
    "notify_trigger_chance",
    "trigger_weight_threshold",
    "notify_filter_type",
    "notify_filter_lod",
    "trigger_on_dedicated_server",
    "trigger_on_follower",
)


@dataclass(frozen=True)
class _Notify:
    name: str
    track: str
    seconds: float
    duration: float
    # An AnimNotify or an AnimNotifyState, which the sequence owns. None if the notify is only a name.
    instance: unreal.Object
    settings: tuple[object, ...]

    def is_at(self, other: _Notify, tolerance: float) -> bool:
        return max(abs(self.seconds - other.seconds), abs(self.duration - other.duration)) <= tolerance


def read(sequence: unreal.AnimSequence) -> list[Json]:
    return [
        {"id": str(index), "seconds": notify.seconds, "duration": notify.duration}
        for index, notify in enumerate(_list(sequence))
    ]


def carry(
    source: unreal.AnimSequence, target: unreal.AnimSequence, placed: Sequence[Json], frames: int
) -> Iterator[str]:
    """Gives an empty `target` the notifies that `placed` names, and yields a warning for each that it cannot.

    It changes the target's length on the way, and leaves it at `frames`.
    """
    library, rate = unreal.AnimationLibrary, frame_rates.key_rate(target)
    originals = _list(source)
    # The engine copies no notify past the target's end, and only a copy gives the target objects of its own.
    frame_rates.set_frame_count(target, math.ceil(max(each.seconds for each in originals) * rate) + 1)
    library.copy_anim_notifies_from_sequence(source, target)
    copies = _list(target)
    if [each.name for each in copies] != [each.name for each in originals]:
        raise RuntimeError(f"the editor copied {len(copies)} of {len(originals)} notifies")
    wanted = [
        replace(copies[int(each["id"])], seconds=each["seconds"], duration=each.get("duration", 0.0))
        for each in placed
    ]
    clear(target)

    # The last notify tells how much was cut off the start: a state before it may have been cut short.
    last = max(placed, key=lambda each: each["seconds"])
    cut = max(0, round((originals[int(last["id"])].seconds - last["seconds"]) * rate))
    frame_rates.set_frame_count(target, cut + frames)
    library.copy_anim_notifies_from_sequence(source, target)
    if cut:
        frame_rates.cut_first_frames(target, cut)

    present, to_add = _list(target), []
    for name in dict.fromkeys(each.name for each in copies):
        has, needs = ([each for each in group if each.name == name] for group in (present, wanted))
        if any(each.instance is None for each in has + needs):
            yield from _settle_named(target, name, has, needs, tolerance=float(1 / rate))
        elif _unmatched(has, needs, _TOLERANCE_SECONDS) or _unmatched(needs, has, _TOLERANCE_SECONDS):
            library.remove_animation_notify_events_by_name(target, name)
            to_add += needs
    # An event that is added has no name, so all removals by name come first.
    yield from _add(target, to_add)


def clear(sequence: unreal.AnimSequence) -> None:
    for track in unreal.AnimationLibrary.get_animation_notify_track_names(sequence):
        unreal.AnimationLibrary.remove_animation_notify_events_by_track(sequence, track)


def _settle_named(
    target: unreal.AnimSequence, name: str, has: list[_Notify], needs: list[_Notify], tolerance: float
) -> Iterator[str]:
    """Notifies that are only a name can be removed all together, or not at all."""
    strays, missing = _unmatched(has, needs, tolerance), _unmatched(needs, has, tolerance)
    if len(strays) == len(has) or any(each.seconds > _TOLERANCE_SECONDS for each in strays):
        unreal.AnimationLibrary.remove_animation_notify_events_by_name(target, name)
        strays, missing = [], needs
    where = f"in {target.get_name()}: Python cannot edit a notify that has no class."
    if strays:
        yield f"Delete the {len(strays)} {name} that the cut left on frame 0 {where}"
    if missing:
        times = ", ".join(f"{each.seconds:.3f}" for each in missing)
        yield f"Add the notify {name} at {times} seconds {where}"


def _add(target: unreal.AnimSequence, notifies: Sequence[_Notify]) -> Iterator[str]:
    library = unreal.AnimationLibrary
    for each in notifies:
        seconds = markers.within(target, each.seconds)
        if isinstance(each.instance, unreal.AnimNotifyState):
            library.add_animation_notify_state_event_object(
                target, seconds, each.duration, each.instance, each.track
            )
        else:
            library.add_animation_notify_event_object(target, seconds, each.instance, each.track)
    present = _list(target)
    for each in notifies:
        added = next((other for other in present if other.instance == each.instance), None)
        which = f"{each.name} at {each.seconds:.3f} seconds in {target.get_name()}"
        if added is None:
            yield f"The editor did not add the notify {which}."
        elif added.settings != each.settings:
            yield f"Set the trigger settings of the notify {which} again: they are back at their defaults."


def _unmatched(notifies: Sequence[_Notify], others: Sequence[_Notify], tolerance: float) -> list[_Notify]:
    """Each of `others` matches one notify at most."""
    free, left = list(others), []
    for notify in notifies:
        match = next((at for at, other in enumerate(free) if notify.is_at(other, tolerance)), None)
        if match is None:
            left.append(notify)
        else:
            del free[match]
    return left


def _list(sequence: unreal.AnimSequence) -> list[_Notify]:
    """In an order that a copy shares."""
    library = unreal.AnimationLibrary
    found = [
        _Notify(
            str(event.notify_name),
            str(track),
            max(0.0, library.get_anim_notify_event_trigger_time(event)),
            library.get_anim_notify_event_duration(event),
            event.notify or event.notify_state_class,
            tuple(event.get_editor_property(name) for name in _TRIGGER_SETTINGS),
        )
        for track in library.get_animation_notify_track_names(sequence)
        for event in library.get_animation_notify_events_for_track(sequence, track)
    ]
    return sorted(found, key=lambda each: (each.name, each.seconds, each.duration))
