"""A sequence has two frame rates: that of its keys, and a target at which it is compressed and played.

A length that is not whole frames at the target rate fails an assertion, and the editor dies. So a sequence
gets both rates as it is created, they are never changed, and every change of length is checked here.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

import unreal

from ..errors import TakeForgeError


def as_fraction(frames_a_second: float) -> Fraction:
    """1001 is the denominator of the NTSC rates, such as 29.97."""
    return Fraction(frames_a_second).limit_denominator(1001)


def key_rate(sequence: unreal.AnimSequence) -> Fraction:
    return _from_engine(sequence.data_model_interface.get_frame_rate())


def target_rate(sequence: unreal.AnimSequence) -> Fraction | None:
    """None if this engine does not show it."""
    with suppress(Exception):
        rates = sequence.get_editor_property("platform_target_frame_rate")
        return _from_engine(rates.get_editor_property("default"))
    return None


@contextmanager
def project_default(rate: Fraction) -> Iterator[None]:
    """A sequence that is created in this block takes `rate` for both of its rates, if the engine allows."""
    quietly = unreal.PropertyAccessChangeNotifyMode.NEVER
    settings = unreal.get_default_object(unreal.AnimationSettings)
    # The getter gives a reference into the settings, so the old value is copied out.
    before = _from_engine(settings.get_editor_property("default_frame_rate"))
    try:
        settings.set_editor_property("default_frame_rate", _to_engine(rate), quietly)
        yield
    finally:
        settings.set_editor_property("default_frame_rate", _to_engine(before), quietly)


def set_frame_count(sequence: unreal.AnimSequence, frames: int) -> None:
    _refuse_fatal_length(sequence, frames)
    sequence.controller.set_number_of_frames(unreal.FrameNumber(frames))
    if (found := _frame_count(sequence)) != frames:
        raise TakeForgeError(f"The editor gave the new take {found} frames, not {frames}.")


def cut_first_frames(sequence: unreal.AnimSequence, count: int) -> None:
    """The engine moves the notifies along."""
    frames = _frame_count(sequence) - count
    _refuse_fatal_length(sequence, frames)
    sequence.controller.resize_number_of_frames(*map(unreal.FrameNumber, (frames, 0, count)))


def _refuse_fatal_length(sequence: unreal.AnimSequence, frames: int) -> None:
    rate = key_rate(sequence)
    # Where the target cannot be read, the sequence was created with the project's one rate for both.
    target = target_rate(sequence) or rate
    if (frames * target / rate).denominator != 1:
        raise TakeForgeError(
            f"{frames} frames at {float(rate):.5g} a second are not whole frames at the new take's target "
            f"rate of {float(target):.5g}, which would crash the editor. "
            "Check Default Frame Rate under Project Settings > Animation."
        )


def _frame_count(sequence: unreal.AnimSequence) -> int:
    return sequence.data_model_interface.get_number_of_keys() - 1


def _from_engine(rate: unreal.FrameRate) -> Fraction:
    return Fraction(rate.numerator, rate.denominator)


def _to_engine(rate: Fraction) -> unreal.FrameRate:
    return unreal.FrameRate(rate.numerator, rate.denominator)
