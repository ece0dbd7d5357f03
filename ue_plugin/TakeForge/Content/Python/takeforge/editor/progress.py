from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable

import unreal


@contextmanager
def dialog(title: str, steps: int, is_shown: bool) -> Iterator[Callable[[str], bool]]:
    """Yields a function that names the next step, and returns False once the user has cancelled."""
    if not is_shown or steps == 0:
        yield lambda _: True
        return
    with unreal.ScopedSlowTask(steps, title) as task:
        task.make_dialog(True)

        def begin(step: str) -> bool:
            if task.should_cancel():
                return False
            task.enter_progress_frame(1, f"{title}: {step}")
            return True

        yield begin
