"""Float curves, in the form that they have on the wire. Morph target curves are float curves too."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

import unreal

from ..core.take import Json
from ..errors import TakeForgeError
from . import curve_shapes, frame_rates
from .curve_shapes import Key, is_close, is_jump


def names(sequence: unreal.AnimSequence) -> list[str]:
    found = unreal.AnimationLibrary.get_animation_curve_names(sequence, unreal.RawCurveTrackTypes.RCT_FLOAT)
    return [str(name) for name in found]


def read(sequence: unreal.AnimSequence) -> list[Json]:
    """Leaves out a curve that has no keys, or a key that is not a number."""
    curves, rate = [], float(frame_rates.key_rate(sequence))
    for name in names(sequence):
        times, values = map(list, unreal.AnimationLibrary.get_float_keys(sequence, name))
        if times and all(map(math.isfinite, times + values)):
            shape = {"interpolation": "linear", "times": times, "values": values}
            # An engine without the call gets linear curves.
            with suppress(AttributeError):
                probed = curve_shapes.probe(times, values, partial(value_at, sequence, name), rate)
                shape = probed if all(map(math.isfinite, probed["values"])) else shape
            curves.append({"name": name, **shape})
    return curves


def value_at(sequence: unreal.AnimSequence, name: str, seconds: float) -> float:
    return unreal.AnimationLibrary.get_float_value_at_time(sequence, name, seconds)


def write(sequence: unreal.AnimSequence, curves: Iterable[Json]) -> None:
    """Each replaces any curve of its name."""
    for curve in curves:
        name, times, values = curve["name"], curve["times"], curve["values"]
        if curve["interpolation"] == "cubic":
            keys = curve_shapes.cubic_keys(curve)
            if _try_cubic(sequence, name, keys):
                continue
            times, values = zip(*_sample(keys, float(frame_rates.key_rate(sequence))))
        _empty(sequence, name)
        if curve["interpolation"] == "step":
            constant = unreal.RichCurveInterpMode.RCIM_CONSTANT
            held = [unreal.RichCurveKey(interp_mode=constant, time=t, value=v) for t, v in zip(times, values)]
            if not _set_keys(sequence, name, held):
                raise TakeForgeError(f"The editor refused the stepped keys of the curve {name}.")
        else:
            unreal.AnimationLibrary.add_float_curve_keys(sequence, name, list(times), list(values))
        _, stored = unreal.AnimationLibrary.get_float_keys(sequence, name)
        if len(stored) != len(values) or not all(map(is_close, stored, values)):
            raise TakeForgeError(f"The curve {name} did not read back as it was written.")


def remove(sequence: unreal.AnimSequence, doomed: Iterable[str]) -> None:
    present = {name.lower() for name in names(sequence)}
    for name in doomed:
        if name.lower() in present:
            unreal.AnimationLibrary.remove_curve(sequence, name)


def _empty(sequence: unreal.AnimSequence, name: str) -> None:
    remove(sequence, [name])
    unreal.AnimationLibrary.add_curve(sequence, name)


def _set_keys(sequence: unreal.AnimSequence, name: str, keys: Sequence[unreal.RichCurveKey]) -> bool:
    identifier = unreal.AnimationCurveIdentifier()
    identifier.set_curve_identifier(name, unreal.RawCurveTrackTypes.RCT_FLOAT)
    return identifier.is_valid() and sequence.controller.set_curve_keys(identifier, keys)


def _try_cubic(sequence: unreal.AnimSequence, name: str, keys: Sequence[Key]) -> bool:
    """Python has no property for a tangent, but a key's text does. False unless the shape reads back."""
    with suppress(Exception):
        made = []
        for key, mode in curve_shapes.with_modes(keys):
            made.append(unreal.RichCurveKey())
            made[-1].import_text(
                f"(InterpMode=RCIM_{mode},TangentMode=RCTM_Break,Time={key.seconds:.9f},Value={key.value:.9f},"
                f"ArriveTangent={key.arriving:.9f},LeaveTangent={key.leaving:.9f})"
            )
        _empty(sequence, name)
        margin = curve_shapes.margin([key.value for key in keys])
        spans = (pair for pair in zip(keys, keys[1:]) if not is_jump(*pair))
        wanted = [(keys[-1].seconds, keys[-1].value), *(curve_shapes.between(*pair, 0.3) for pair in spans)]
        return _set_keys(sequence, name, made) and all(
            is_close(value_at(sequence, name, seconds), value, margin) for seconds, value in wanted
        )
    return False


def _sample(keys: Sequence[Key], rate: float) -> list[tuple[float, float]]:
    """Linear keys, at least one a frame. A jump is widened, or the engine would merge its two keys."""
    samples = []
    for start, end in zip(keys, keys[1:]):
        if not is_jump(start, end):
            steps = math.ceil((end.seconds - start.seconds) * rate - 0.01) or 1
            samples += [curve_shapes.between(start, end, step / steps) for step in range(steps)]
        elif samples and start.seconds - samples[-1][0] > 0.002:
            samples.append((start.seconds - 0.001, start.value))
    return [*samples, (keys[-1].seconds, keys[-1].value)]
