"""Proves the plugin in the user's own engine. It needs no selection, and removes all that it makes."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from functools import partial

import unreal

from ..core import client
from ..editor import content, host
from ..editor.ticker import Ticker
from ..errors import TakeForgeError
from ..ui import dialogs, on_import
from . import hooks, takes, windows
from .scratch import Scratch
from .verdicts import NotChecked, Verdicts, expect

_TOAST_SECONDS = 5
_UNSAVED = "The self-test clears the undo history, and you have unsaved work. Run it all the same?"


def main() -> None:
    """For a script. An exception is the only way to set a commandlet's exit status."""
    verdicts = _run_steps()
    # A commandlet's console shows warnings and errors, but not the plain log.
    unreal.log_warning(verdicts.block())
    if verdicts.has_failed:
        raise TakeForgeError("The self-test failed.")


def run_from_menu() -> None:
    """The result comes a few ticks later, because no dialog waits while a notification starts."""
    host.refuse_play()
    if content.dirty_packages() and not dialogs.confirm(_UNSAVED):
        return
    verdicts, waited, shown = _run_steps(), 0.0, dialogs.Toasts.finished

    def check_toast() -> str:
        if not dialogs.has_toasts():
            raise NotChecked("this engine gets dialogs in their place")
        expect(dialogs.Toasts.finished > shown, "the notification's task did not run")
        return "shown"

    def finish(seconds: float) -> None:
        nonlocal waited
        waited += min(seconds, 0.25)
        if dialogs.has_toasts() and dialogs.Toasts.finished == shown and waited < _TOAST_SECONDS:
            return
        ticker.stop()
        verdicts.step("Notifications", check_toast)
        unreal.log(verdicts.block())
        dialogs.tell(f"{verdicts.block()}\n\nThis is also in the Output Log, to paste into a bug report.")

    verdicts.announce("Ticks")
    ticker = Ticker(finish)
    if dialogs.has_toasts():
        dialogs.notify("TakeForge self-test")


def _start_core(_: Scratch) -> str:
    core = client.running()
    return f"Node.js {core.node_version}" + (", the plugin's own" if core.is_own_node else "")


def _run_steps() -> Verdicts:
    host.refuse_play()
    verdicts, scratch = Verdicts(), Scratch()
    steps = {
        "Start the core": _start_core,
        "Find the folders": hooks.find_folders,
        "Make a scratch folder": Scratch.make_folder,
        "Get a skeleton": Scratch.get_skeleton,
        "Make a take": Scratch.make_take,
        "Sync IK Bones": takes.sync,
        "Undo": takes.undo,
        "Remove a track": takes.remove_track,
        "Read an additive take": takes.read_additive,
        **{f"New take at {rate} fps": partial(takes.resample, rate=rate) for rate in (24, 30, 60)},
        "Curves": takes.write_curves,
        "Markers": takes.write_markers,
        "Trim, with notifies": takes.trim,
        "Retarget": takes.retarget,
        "Import an FBX": hooks.import_fbx,
        "Repair on import": hooks.repair_on_import,
        "Find the source file": hooks.find_source,
        "Data Validation": hooks.validate,
        "Save, unload and scan": hooks.scan,
        "Blueprint nodes": windows.call_node,
        "Menus": windows.add_menus,
        "Panels": windows.fill_panels,
        "Content Browser": windows.use_content_browser,
        "Remove the scratch folder": Scratch.remove,
    }
    with ExitStack() as stack:
        # If imports cannot be heard, their step says why.
        with suppress(Exception):
            stack.enter_context(on_import.overridden(is_on=False))
        for name, action in steps.items():
            verdicts.step(name, partial(action, scratch))
    return verdicts
