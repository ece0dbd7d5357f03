"""The Content Browser's selection."""

from __future__ import annotations

from collections.abc import Sequence

import unreal

from . import content


def selection() -> list[unreal.AssetData]:
    """What is selected, with all that is under the selected folders."""
    library = unreal.EditorUtilityLibrary
    assets = list(library.get_selected_asset_data())
    return assets + content.assets_under(
        library.get_selected_folder_paths() if assets else selected_folders()
    )


def select(takes: Sequence[content.Asset]) -> None:
    unreal.EditorAssetLibrary.sync_browser_to_objects([f"{take.package}.{take.name}" for take in takes])


def selected_folders() -> list[str]:
    """Those selected among the assets, or else in the folder tree."""
    library = unreal.EditorUtilityLibrary
    folders = list(library.get_selected_folder_paths())
    if not folders and hasattr(library, "get_selected_path_view_folder_paths"):
        return list(library.get_selected_path_view_folder_paths())
    return folders
