from __future__ import annotations

from contextlib import suppress
from typing import Callable

import unreal


class Ticker:
    """Calls back after every Slate tick, with its seconds, until it is stopped. A commandlet never ticks."""

    def __init__(self, on_tick: Callable[[float], None]) -> None:
        # No call tells of a modal or a progress dialog, but under one Slate ticks while the frame stays.
        self.ticks_in_frame = 0
        self._frame: int | None = None
        self._on_tick = on_tick
        self._handle: object = unreal.register_slate_post_tick_callback(self._tick)

    @property
    def is_running(self) -> bool:
        return self._handle is not None

    def stop(self) -> None:
        if self.is_running:
            unreal.unregister_slate_post_tick_callback(self._handle)
            self._handle = None

    def _tick(self, seconds: float) -> None:
        frame = None
        with suppress(Exception):
            frame = unreal.SystemLibrary.get_frame_count()
        self.ticks_in_frame = self.ticks_in_frame + 1 if frame is not None and frame == self._frame else 1
        self._frame = frame
        self._on_tick(seconds)
