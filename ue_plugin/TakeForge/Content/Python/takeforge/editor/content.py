"""Finds takes through the asset registry, and loads none of them until it is asked to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import unreal

from ..errors import Skipped, TakeForgeError
from . import host


class Asset:
    """An animation sequence that may not be loaded yet."""

    def __init__(self, package: str, data: unreal.AssetData = None) -> None:
        self.package = package
        self.name = package.rpartition("/")[2]
        self._data = data
        self._sequence: unreal.AnimSequence = None
        self._was_loaded = False

    @staticmethod
    def wrap(sequence: unreal.AnimSequence, is_new: bool = False) -> Asset:
        if not isinstance(sequence, unreal.AnimSequence):
            given = "None" if sequence is None else type(sequence).__name__
            raise TakeForgeError(f"Expected an AnimSequence, but got {given}. See unreal.load_asset(path).")
        asset = Asset(get_package(sequence))
        asset._sequence, asset._was_loaded = sequence, not is_new
        return asset

    def is_loaded(self) -> bool:
        with suppress(Exception):
            return self._sequence is not None or self._data.is_asset_loaded()
        return False

    def load(self) -> unreal.AnimSequence:
        if self._sequence is None and self._data is None:
            raise TakeForgeError("The project has no animation sequence at this path.")
        if self._sequence is None:
            self._was_loaded = self.is_loaded()
            self._sequence = self._data.get_asset()
        if self._sequence is None:
            raise TakeForgeError("The take could not be loaded. The Output Log may say why.")
        return self._sequence

    def release(self) -> unreal.Package | None:
        """Lets go of a sequence that only we had loaded, and returns the package to unload."""
        if self._was_loaded or self._sequence is None:
            return None
        sequence, self._sequence = self._sequence, None
        return sequence.get_outermost()


def subsystem() -> unreal.EditorAssetSubsystem:
    host.refuse_play()
    return unreal.get_editor_subsystem(unreal.EditorAssetSubsystem)


def get_package(asset: unreal.Object) -> str:
    return asset.get_path_name().partition(".")[0]


def package_file(package: str) -> Path | None:
    """Where the package is, or will be once it is saved. None if it lies in no project or plugin."""
    mount, _, below = package.lstrip("/").partition("/")
    with suppress(Exception):
        is_game = mount.lower() == "game"
        plugins = unreal.PluginBlueprintLibrary
        folder = unreal.Paths.project_content_dir() if is_game else plugins.get_plugin_content_dir(mount)
        if folder:
            return Path(unreal.Paths.convert_relative_path_to_full(folder)) / f"{below}.uasset"
    return None


def source_file(asset: unreal.Object) -> Path | None:
    """The file that it was imported from, which need not be on this computer."""
    with suppress(Exception):
        name = asset.get_editor_property("asset_import_data").get_first_filename()
        return Path(name) if name else None
    return None


def of_class(name: str, assets: Iterable[unreal.AssetData]) -> list[unreal.AssetData]:
    return [data for data in assets if str(data.asset_class_path.asset_name) == name]


def known_under(folder: str) -> list[unreal.AssetData]:
    """What the registry lists there as yet. `assets_under` has it scan first."""
    return list(_registry().get_assets_by_path(folder, recursive=True) or [])


def _known_at(package: str) -> list[unreal.AssetData]:
    return list(_registry().get_assets_by_package_name(package) or [])


def _registry() -> unreal.AssetRegistry:
    return unreal.AssetRegistryHelpers.get_asset_registry()


def takes_among(assets: Iterable[unreal.AssetData]) -> list[Asset]:
    """Each sequence once, in the order of their paths."""
    found = {str(data.package_name): data for data in of_class("AnimSequence", assets)}
    return [Asset(package, found[package]) for package in sorted(found, key=str.lower)]


def exists(package: str) -> bool:
    """Scan its folder first: until then, a commandlet says no for an asset that is on disk."""
    return subsystem().does_asset_exist(package)


def scan_once(folder: str, scanned: set[str]) -> None:
    """Makes the registry know the folder. `scanned` lists those that this run has scanned."""
    if folder in scanned:
        return
    registry = _registry()
    if host.is_commandlet():
        registry.scan_paths_synchronous([folder], True)
    if registry.is_loading_assets():
        registry.wait_for_completion()
    scanned.add(folder)


def takes_at(packages: Iterable[str]) -> list[Asset]:
    """Exactly these, each once. One that is missing, or is not a sequence, fails when it is loaded."""
    takes: dict[str, Asset] = {}
    scanned: set[str] = set()
    for package in packages:
        scan_once(package.rpartition("/")[0], scanned)
        found = takes_among(_known_at(package))
        takes.setdefault(package.lower(), found[0] if found else Asset(package))
    return list(takes.values())


def assets_under(folders: Iterable[str]) -> list[unreal.AssetData]:
    assets = []
    for folder in map(real_folder, folders):
        scan_once(folder, set())
        found = known_under(folder)
        if not found and not subsystem().does_directory_exist(folder):
            raise TakeForgeError(
                f"There is no folder {folder}. Give a content path, such as /Game/Animations."
            )
        assets += found
    return assets


def real_folder(path: str) -> str:
    """`/All/Game/Run/` is `/Game/Run`, and `/All/Plugins/Hero/Run` is `/Hero/Run`."""
    parts = [part for part in str(path).strip().replace("\\", "/").split("/") if part]
    for virtual in ("all", "enginedata"):
        if parts and parts[0].lower() == virtual:
            parts.pop(0)
    if parts and parts[0].lower() == "plugins":
        parts = _from_plugin_on(parts[1:])
    if not parts:
        raise TakeForgeError(f'"{path}" is not a content folder. Choose Content (/Game) or a folder in it.')
    return "/" + "/".join(parts)


def _from_plugin_on(parts: list[str]) -> list[str]:
    """The Content Browser may group plugins, as in `GameFeatures/Hero/Run`."""
    with suppress(Exception):
        plugins = {str(name).lower() for name in unreal.PluginBlueprintLibrary.get_enabled_plugin_names()}
        return next(parts[at:] for at, part in enumerate(parts) if part.lower() in plugins)
    return parts


def is_pose_source(sequence: unreal.AnimSequence) -> bool:
    """Whether a pose asset is made from it, so that its frames are separate poses. It loads nothing."""
    with suppress(Exception):
        referencers = subsystem().find_package_referencers_for_asset(get_package(sequence))
        return any(of_class("PoseAsset", _known_at(package)) for package in referencers)
    return False


def refuse_engine_content(package: str) -> None:
    mount = package.lstrip("/").partition("/")[0]
    # A script's scratch objects live in the engine's transient package, which is never saved.
    is_engine = mount.lower() == "engine" and package != "/Engine/Transient"
    if mount.lower() not in ("game", "engine"):
        with suppress(Exception):
            folder = unreal.PluginBlueprintLibrary.get_plugin_base_dir(mount)
            is_engine = "/Engine/Plugins/" in unreal.Paths.convert_relative_path_to_full(folder)
    if is_engine:
        raise Skipped("The take is Engine content, which all projects share. Copy it into your project.")


def dirty_packages() -> set[str] | None:
    """None if the editor does not say."""
    with suppress(Exception):
        packages = unreal.EditorLoadingAndSavingUtils.get_dirty_content_packages()
        return {package.get_name() for package in packages}
    return None


def mark_clean(sequence: unreal.AnimSequence) -> None:
    # Older engines lack the call. A take that stays dirty does no harm.
    with suppress(Exception):
        subsystem().set_dirty_flag(sequence, False)


def unload(assets: Sequence[Asset]) -> None:
    """It spares unsaved work, but clears the editor's undo history."""
    dirty = dirty_packages() or ()
    with host.optional("unload a batch"):
        released = (asset.release() for asset in assets if asset.package not in dirty)
        packages = [package for package in released if package is not None]
        if packages:
            unreal.EditorLoadingAndSavingUtils.unload_packages(packages)
