"""The steps for what the user sees. They open nothing that needs a click."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module

import unreal

from .. import manifest
from ..editor import browser, content, host
from ..errors import TakeForgeError
from ..ui import fields, panel
from . import takes
from .scratch import Scratch
from .verdicts import NotChecked, expect

_OWNER = "TakeForgeSelfTest"


def call_node(scratch: Scratch) -> str:
    # These modules declare engine classes as they are imported, which is one of the things to try.
    nodes = import_module("..ui.blueprints", __package__).TakeForgeBlueprintLibrary
    take = scratch.copy("Node")
    error = nodes.sync_ik_bones(take, True)
    expect(not error, error)
    return takes.expect_synced(take)


def add_menus(_: Scratch) -> str:
    """In a menu of its own that nothing shows."""
    _need_windows()
    tool_menus, clicks = import_module("..ui.tool_menus", __package__), []
    entry = tool_menus.Entry(_OWNER, "Group", "Entry", "", lambda: clicks.append(True), needs_takes=False)
    try:
        [script] = tool_menus.replace(_OWNER, [entry])
        script.execute(unreal.ToolMenuContext())
    finally:
        tool_menus.replace(_OWNER, [])
    expect(clicks, "the entry did not run")
    return "an entry was added, run and removed"


def fill_panels(_: Scratch) -> str:
    _need_windows()
    for tool in manifest.declarations().values():
        shown = fields.for_tool(tool)
        values = panel.edit(f"self-test-{tool.id}", tool.label, shown, {}, ask=lambda _, __: True) or {}
        changed = [
            each.label for each in shown if each.kind != "number" and values[each.name] != each.default
        ]
        expect(not changed, f"{tool.label} did not keep {', '.join(changed)}")
    return f"{len(manifest.declarations())} made and read back"


def use_content_browser(scratch: Scratch) -> str:
    """The browser follows on a later tick, so only the calls are tried."""
    _need_windows()
    tool_menus = import_module("..ui.tool_menus", __package__)
    browser.selected_folders()
    browser.select(content.takes_at([scratch.path("take")]))
    for menu in (tool_menus.MAIN, tool_menus.FOLDER, tool_menus.SEQUENCE):
        # It says so if nothing is selected.
        with suppress(TakeForgeError):
            tool_menus.chosen_takes(menu, unreal.ToolMenuContext())
    return "its calls answer"


def _need_windows() -> None:
    if host.is_commandlet():
        raise NotChecked("a commandlet has no windows")
