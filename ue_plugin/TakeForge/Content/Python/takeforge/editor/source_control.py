"""Under Perforce every file is read-only until it is checked out, so only its state there counts."""

from __future__ import annotations

import unreal

from ..errors import Skipped, TakeForgeError
from . import content


def refuse_locked(package: str) -> None:
    if not unreal.SourceControl.is_enabled():
        return
    state = unreal.SourceControl.query_file_state(package)
    if state.is_checked_out_other:
        raise Skipped(f"The take is checked out by {state.checked_out_other or 'someone else'}.")
    if state.is_source_controlled and not state.is_current and not state.is_added:
        raise Skipped("The take is out of date in source control. Get the latest revision first.")


def save(sequence: unreal.AnimSequence) -> None:
    package = content.get_package(sequence)
    control = unreal.SourceControl
    needs_check_out = control.is_enabled() and control.query_file_state(package).can_check_out
    if needs_check_out and not control.check_out_file(package):
        raise TakeForgeError(f"It could not be checked out: {control.last_error_msg()}")
    if not content.subsystem().save_loaded_asset(sequence):
        raise TakeForgeError("The editor could not save it. The file may be read-only, or the disk full.")
