"""Puts entries in the editor's menus, and runs the one that is clicked."""

# No `from __future__ import annotations`: the engine is not known to accept it on a ufunction.
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Callable

import unreal

from ..editor import browser, content
from ..editor.content import Asset
from ..errors import TakeForgeError, explain
from . import dialogs

TITLE = "TakeForge"
MAIN = "LevelEditor.MainMenu"
FOLDER = "ContentBrowser.FolderContextMenu"
SEQUENCE = "ContentBrowser.AssetContextMenu.AnimSequence"


@dataclass(frozen=True)
class Entry:
    menu: str
    # Below the menu's TakeForge submenu. Empty for that submenu itself.
    group: str
    label: str
    tip: str
    # It is given the chosen takes, if it needs any.
    action: Callable[..., None]
    needs_takes: bool = True

    @property
    def key(self) -> str:
        return f"{self.menu}/{self.label}"


_entries: dict[str, Entry] = {}
# The editor collects an entry that Python does not hold.
_scripts: dict[str, list[unreal.ToolMenuEntryScript]] = {}


@unreal.uclass()
class TakeForgeMenuEntry(unreal.ToolMenuEntryScript):
    entry_key = unreal.uproperty(str)

    @unreal.ufunction(override=True)
    def execute(self, context: unreal.ToolMenuContext) -> None:
        entry = _entries[self.get_editor_property("entry_key")]
        try:
            entry.action(*([chosen_takes(entry.menu, context)] if entry.needs_takes else []))
        except Exception as error:
            unreal.log_warning(f"TakeForge {entry.label}: {explain(error)}")
            dialogs.tell(f"{entry.label}: {explain(error)}")


def replace(owner: str, entries: Sequence[Entry]) -> list[unreal.ToolMenuEntryScript]:
    """Removes what `owner` had in the menus, and adds these."""
    menus = unreal.ToolMenus.get()
    menus.unregister_owner_by_name(owner)
    _scripts[owner] = []
    _entries.update((entry.key, entry) for entry in entries)
    submenus: dict[tuple[str, str], unreal.ToolMenu] = {}

    def submenu(menu: str, group: str) -> unreal.ToolMenu:
        if (menu, group) not in submenus:
            parent = submenu(menu, "") if group else menus.extend_menu(menu)
            # A menu bar has only its nameless section.
            section = "" if (menu, group) == (MAIN, "") else TITLE
            submenus[menu, group] = parent.add_sub_menu(owner, section, group or TITLE, group or TITLE)
        return submenus[menu, group]

    for entry in entries:
        menu = submenu(entry.menu, entry.group)
        script = TakeForgeMenuEntry()
        script.set_editor_property("entry_key", entry.key)
        script.init_entry(owner, menu.menu_name, TITLE, entry.label.replace(" ", ""), entry.label, entry.tip)
        menu.add_menu_entry_object(script)
        _scripts[owner].append(script)
    menus.refresh_all_widgets()
    return _scripts[owner]


def chosen_takes(menu: str, context: unreal.ToolMenuContext) -> list[Asset]:
    if menu == FOLDER:
        found = context.find_by_class(unreal.ContentBrowserFolderContext)
        # Selected assets are no stand-in for a folder: they are not what was clicked.
        assets = content.assets_under((found and found.selected_package_paths) or browser.selected_folders())
    elif menu == SEQUENCE:
        found = context.find_by_class(unreal.ContentBrowserAssetContextMenuContext)
        assets = (found and found.selected_assets) or unreal.EditorUtilityLibrary.get_selected_asset_data()
    else:
        assets = browser.selection()
    takes = content.takes_among(assets)
    if not takes:
        raise TakeForgeError(
            "No animation sequence is selected. Select takes, or a folder of them, in the Content Browser."
        )
    return takes
