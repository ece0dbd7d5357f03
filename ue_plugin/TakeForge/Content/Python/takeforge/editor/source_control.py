"""Under Perforce every file is read-only until it is checked out, so only its state there counts.

A file is named by its package or by its absolute path.
"""

from __future__ import annotations

import unreal

from ..errors import Skipped, TakeForgeError
from . import content


def refuse_locked(file: str, subject: str = "The take") -> None:
    if not unreal.SourceControl.is_enabled():
        return
    state = unreal.SourceControl.query_file_state(file)
    if state.is_checked_out_other:
        raise Skipped(f"{subject} is checked out by {state.checked_out_other or 'someone else'}.")
    if state.is_source_controlled and not state.is_current and not state.is_added:
        raise Skipped(f"{subject} is out of date in source control. Get the latest revision first.")


def check_out(file: str) -> None:
    control = unreal.SourceControl
    needs_check_out = control.is_enabled() and control.query_file_state(file).can_check_out
    if needs_check_out and not control.check_out_file(file):
        raise TakeForgeError(f"It could not be checked out: {control.last_error_msg()}")


def save(asset: unreal.Object) -> None:
    check_out(content.get_package(asset))
    if not content.subsystem().save_loaded_asset(asset):
        raise TakeForgeError("The editor could not save it. The file may be read-only, or the disk full.")
