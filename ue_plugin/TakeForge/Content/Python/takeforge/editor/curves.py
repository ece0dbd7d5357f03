"""Float curves, in the form that they have on the wire. Morph target curves are float curves too."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

import unreal

from ..core.take import Json
from ..errors import TakeForgeError
from . import frame_rates

# Keys are 32-bit floats.
_TOLERANCE = 1e-4


def names(sequence: unreal.AnimSequence) -> list[str]:
    found = unreal.AnimationLibrary.get_animation_curve_names(sequence, unreal.RawCurveTrackTypes.RCT_FLOAT)
    return [str(name) for name in found]


def read(sequence: unreal.AnimSequence) -> list[Json]:
    """Leaves out a curve that has no keys, or a key that is not a number."""
    curves = []
    for name in names(sequence):
        times, values = map(list, unreal.AnimationLibrary.get_float_keys(sequence, name))
        if times and all(map(math.isfinite, times + values)):
            curves.append({"name": name, **_with_interpolation(sequence, name, times, values)})
    return curves


def write(sequence: unreal.AnimSequence, curves: Iterable[Json]) -> None:
    """Each replaces any curve of its name."""
    library = unreal.AnimationLibrary
    for curve in curves:
        name, times, values = curve["name"], curve["times"], curve["values"]
        if curve["interpolation"] == "cubic":
            raise TakeForgeError(f"The curve {name} is cubic, and the editor's Python cannot set tangents.")
        remove(sequence, [name])
        library.add_curve(sequence, name)
        if curve["interpolation"] == "step":
            _set_stepped_keys(sequence, name, times, values)
        else:
            library.add_float_curve_keys(sequence, name, times, values)
        _, stored = library.get_float_keys(sequence, name)
        if len(stored) != len(values) or not all(map(_is_close, stored, values)):
            raise TakeForgeError(f"The curve {name} did not read back as it was written.")


def remove(sequence: unreal.AnimSequence, doomed: Iterable[str]) -> None:
    present = {name.lower() for name in names(sequence)}
    for name in doomed:
        if name.lower() in present:
            unreal.AnimationLibrary.remove_curve(sequence, name)


def _with_interpolation(
    sequence: unreal.AnimSequence, name: str, times: Sequence[float], values: Sequence[float]
) -> Json:
    """Python cannot read a key's interpolation, so the engine is asked for values between the keys.

    A curve that is neither linear nor stepped throughout is sampled on every frame, as well as on its keys.
    """
    rate = float(frame_rates.key_rate(sequence))

    def value_at(seconds: float) -> float:
        return unreal.AnimationLibrary.get_float_value_at_time(sequence, name, seconds)

    spans = list(zip(times, times[1:], values, values[1:]))
    # No frame falls between the keys of a baked curve, so one span tells whether it is stepped.
    telling = [span for span in spans if (span[1] - span[0]) * rate > 1.01]
    telling += [span for span in spans if not _is_close(span[2], span[3])][:1]
    # An engine without the call gets linear curves.
    with suppress(AttributeError):
        # A quarter of the way, because an ease in and out passes through the middle.
        probes = [(value_at(0.75 * t0 + 0.25 * t1), v0, v1) for t0, t1, v0, v1 in telling]
        if all(_is_close(found, 0.75 * v0 + 0.25 * v1) for found, v0, v1 in probes):
            return {"interpolation": "linear", "times": times, "values": values}
        if all(_is_close(found, v0) for found, v0, _ in probes):
            return {"interpolation": "step", "times": times, "values": values}
        by_frame = {
            frame: frame / rate for frame in range(sequence.data_model_interface.get_number_of_keys())
        }
        times = sorted({**by_frame, **{round(time * rate, 2): time for time in times}}.values())
        values = [value_at(time) for time in times]
    return {"interpolation": "linear", "times": times, "values": values}


def _set_stepped_keys(
    sequence: unreal.AnimSequence, name: str, times: Sequence[float], values: Sequence[float]
) -> None:
    identifier = unreal.AnimationCurveIdentifier()
    identifier.set_curve_identifier(name, unreal.RawCurveTrackTypes.RCT_FLOAT)
    constant = unreal.RichCurveInterpMode.RCIM_CONSTANT
    keys = [unreal.RichCurveKey(interp_mode=constant, time=t, value=v) for t, v in zip(times, values)]
    if not (identifier.is_valid() and sequence.controller.set_curve_keys(identifier, keys)):
        raise TakeForgeError(f"The editor refused the stepped keys of the curve {name}.")


def _is_close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
