# No `from __future__ import annotations`: the engine is not known to accept it on a ufunction.
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Callable

import unreal

from .. import manifest
from ..editor import content
from ..editor.content import Asset
from ..errors import TakeForgeError, explain
from ..tools.review import LABEL as REVIEW_LABEL
from . import actions, dialogs, review, self_test

OWNER = "TakeForge"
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
    action: Callable[[Sequence[Asset]], None]

    @property
    def key(self) -> str:
        return f"{self.menu}/{self.label}"


def _list_entries() -> Iterator[Entry]:
    for tool in manifest.declarations().values():
        yield Entry(MAIN, "Review", tool.label, tool.summary, partial(actions.open_panel, tool))
        for menu in (FOLDER, SEQUENCE):
            yield Entry(menu, "Utilities", tool.label, tool.summary, partial(actions.run_with_defaults, tool))
    tip = "See the takes as the game plays them, in the browser, and repair them from there."
    yield Entry(MAIN, "Review", REVIEW_LABEL, tip, review.open_page)
    yield Entry(MAIN, "", "Run Self-Test", "Try the plugin on a copy of the selected take.", self_test.run)


_entries: dict[str, Entry] = {}
# The editor collects an entry that Python does not hold.
_scripts: list[unreal.ToolMenuEntryScript] = []


@unreal.uclass()
class TakeForgeMenuEntry(unreal.ToolMenuEntryScript):
    entry_key = unreal.uproperty(str)

    @unreal.ufunction(override=True)
    def execute(self, context: unreal.ToolMenuContext) -> None:
        entry = _entries[self.get_editor_property("entry_key")]
        try:
            entry.action(_chosen_takes(entry.menu, context))
        except Exception as error:
            unreal.log_warning(f"TakeForge {entry.label}: {explain(error)}")
            dialogs.tell(f"{entry.label}: {explain(error)}")


def register() -> None:
    menus = unreal.ToolMenus.get()
    menus.unregister_owner_by_name(OWNER)
    _scripts.clear()
    _entries.clear()
    _entries.update((entry.key, entry) for entry in _list_entries())
    submenus: dict[tuple[str, str], unreal.ToolMenu] = {}

    def submenu(menu: str, group: str) -> unreal.ToolMenu:
        if (menu, group) not in submenus:
            parent = submenu(menu, "") if group else menus.extend_menu(menu)
            # A menu bar has only its nameless section.
            section = "" if (menu, group) == (MAIN, "") else OWNER
            submenus[menu, group] = parent.add_sub_menu(OWNER, section, group or OWNER, group or OWNER)
        return submenus[menu, group]

    for entry in _entries.values():
        menu = submenu(entry.menu, entry.group)
        script = TakeForgeMenuEntry()
        script.set_editor_property("entry_key", entry.key)
        script.init_entry(OWNER, menu.menu_name, OWNER, entry.label.replace(" ", ""), entry.label, entry.tip)
        menu.add_menu_entry_object(script)
        _scripts.append(script)
    menus.refresh_all_widgets()


def _chosen_takes(menu: str, context: unreal.ToolMenuContext) -> list[Asset]:
    if menu == FOLDER:
        found = context.find_by_class(unreal.ContentBrowserFolderContext)
        # Selected assets are no stand-in for a folder: they are not what was clicked.
        assets = content.assets_under((found and found.selected_package_paths) or content.selected_folders())
    elif menu == SEQUENCE:
        found = context.find_by_class(unreal.ContentBrowserAssetContextMenuContext)
        assets = (found and found.selected_assets) or unreal.EditorUtilityLibrary.get_selected_asset_data()
    else:
        assets = content.selection()
    takes = content.takes_among(assets)
    if not takes:
        raise TakeForgeError(
            "No animation sequence is selected. Select takes, or a folder of them, in the Content Browser."
        )
    return takes
