"""The shape of a float curve between its keys. Python is given only each key's time and value."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Callable

from ..core.take import Json

# Keys are 32-bit floats.
_TOLERANCE = 1e-4
# A held key is repeated this long before the next, where a curve mixes held keys with others.
_JUMP_SECONDS = 1e-4

ValueAt = Callable[[float], float]


@dataclass
class Key:
    seconds: float
    value: float
    # Slopes, per second.
    arriving: float = 0.0
    leaving: float = 0.0


def is_close(a: float, b: float, margin: float = _TOLERANCE) -> bool:
    return math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=margin)


def is_jump(start: Key, end: Key) -> bool:
    return end.seconds - start.seconds < 2 * _JUMP_SECONDS


def probe(times: Sequence[float], values: Sequence[float], value_at: ValueAt, rate: float) -> Json:
    """The curve as on the wire, found from the engine's values between its keys."""
    spans = list(zip(times, times[1:], values, values[1:]))
    # No frame falls between the keys of a baked curve, so one span tells its kind.
    telling = [span for span in spans if (span[1] - span[0]) * rate > 1.01]
    telling += [span for span in spans if not is_close(span[2], span[3])][:1]
    # Not the middle, which an ease in and out passes through.
    probes = [
        (value_at(t0 + share * (t1 - t0)), v0, v0 + share * (v1 - v0))
        for t0, t1, v0, v1 in telling
        for share in (0.25, 0.75)
    ]
    if all(is_close(found, straight) for found, _, straight in probes):
        return {"interpolation": "linear", "times": times, "values": values}
    if all(is_close(found, v0) for found, v0, _ in probes):
        return {"interpolation": "step", "times": times, "values": values}
    keys = [Key(times[0], values[0])]
    for seconds, value in zip(times[1:], values[1:]):
        keys += _fit(keys[-1], Key(seconds, value), value_at, rate, margin(values))
    slopes_and_values = [number for key in keys for number in (key.arriving, key.value, key.leaving)]
    return {"interpolation": "cubic", "times": [key.seconds for key in keys], "values": slopes_and_values}


def margin(values: Sequence[float]) -> float:
    """How far a curve with these keys may be from its shape."""
    return max(_TOLERANCE, 1e-3 * (max(values) - min(values)))


def cubic_keys(curve: Json) -> list[Key]:
    values = curve["values"]
    return [Key(*key) for key in zip(curve["times"], values[1::3], values[0::3], values[2::3])]


def between(start: Key, end: Key, share: float) -> tuple[float, float]:
    """The time, and the value of the Hermite cubic, at that share of the way."""
    span, rest = end.seconds - start.seconds, 1 - share
    value = start.value + (end.value - start.value) * share * share * (3 - 2 * share)
    return start.seconds + share * span, value + span * share * rest * (
        start.leaving * rest - end.arriving * share
    )


def with_modes(keys: Sequence[Key]) -> Iterator[tuple[Key, str]]:
    """Each key with the engine's simplest mode for its shape. The repeat of a held key is dropped."""
    at = 0
    while at < len(keys) - 1:
        key, after = keys[at], keys[at + 1]
        span = after.seconds - key.seconds
        rises = (key.leaving * span, after.arriving * span)
        is_straight = all(is_close(rise, after.value - key.value) for rise in rises)
        is_jump_next = at + 2 < len(keys) and is_jump(after, keys[at + 2])
        is_held = is_straight and key.value == after.value and is_jump_next
        yield key, "Constant" if is_held else "Linear" if is_straight else "Cubic"
        at += 2 if is_held else 1
    yield keys[-1], "Cubic"


def _fit(start: Key, end: Key, value_at: ValueAt, rate: float, most_error: float) -> list[Key]:
    """Sets the slopes from `start` to `end`, and returns the keys after `start`."""
    if is_jump(start, end):
        return [end]
    span = end.seconds - start.seconds
    # With flat slopes as yet, what is left over at two points is linear in the two slopes.
    (early_seconds, early), (late_seconds, late) = between(start, end, 0.25), between(start, end, 0.75)
    found = value_at(early_seconds), value_at(late_seconds)
    if found == (start.value, start.value) and start.value != end.value:
        return [Key(end.seconds - _JUMP_SECONDS, start.value), end]
    early, late = found[0] - early, found[1] - late
    start.leaving, end.arriving = (3 * early - late) / (0.375 * span), (early - 3 * late) / (0.375 * span)
    checks = (between(start, end, share) for share in (0.1, 0.6))
    if span * rate < 1.01 or all(is_close(value_at(seconds), value, most_error) for seconds, value in checks):
        return [end]
    # Weighted tangents make no cubic in time, but their halves come close to one.
    start.leaving = end.arriving = 0.0
    middle = Key(start.seconds + span / 2, value_at(start.seconds + span / 2))
    return _fit(start, middle, value_at, rate, most_error) + _fit(middle, end, value_at, rate, most_error)
