import copy
import functools
import os
import sys

from editor_state import EditorCrash, editor, watched

from ._animation import AnimSequence
from ._import import _import
from ._objects import Name, Object, Package, Text


def _add(asset, is_new=True):
    editor.assets[asset._package] = asset
    if is_new:
        editor.loaded.add(asset._package)
        editor.dirty.add(asset._package)
    return asset


def _under(folder):
    return [package for package in editor.assets if package.lower().startswith(f"{folder}/".lower())]


def _is_known(package):
    """A commandlet knows what it has loaded, and the folders that it has scanned."""
    if "-run=" not in editor.command_line.lower() or package in editor.loaded:
        return True
    return any(package.lower().startswith(f"{folder}/".lower()) for folder in editor.scanned)


def _in_play_gives(failure):
    """During Play In Editor the call logs an error and does nothing."""

    def decorate(function):
        @functools.wraps(function)
        def call(*args, **keywords):
            return failure if editor.is_playing else function(*args, **keywords)

        return call

    return decorate


def load_asset(name, type=Object, follow_redirectors=True):
    package = name.partition(".")[0]
    if getattr(editor.assets.get(package), "_is_corrupt", package not in editor.assets):
        return None
    editor.loaded.add(package)
    editor.most_loaded = max(editor.most_loaded, len(editor.loaded))
    return editor.assets[package]


class TopLevelAssetPath:
    __slots__ = ("asset_name",)


class AssetData:
    __slots__ = ("asset_class_path", "package_name")

    @classmethod
    def _of(cls, package):
        data = cls()
        data.package_name, data.asset_class_path = Name(package), TopLevelAssetPath()
        data.asset_class_path.asset_name = Name(type(editor.assets[package]).__name__)
        return data

    def is_asset_loaded(self):
        return str(self.package_name) in editor.loaded

    def get_asset(self):
        return load_asset(str(self.package_name))


class AssetRegistry:
    def is_loading_assets(self):
        return not editor.calls["wait_for_completion"]

    @watched
    def wait_for_completion(self):
        pass

    @watched
    def scan_paths_synchronous(self, paths, force_rescan=False, ignore_deny_list_scan_filters=False):
        editor.scanned.update(paths)

    def get_assets_by_package_name(
        self, package_name, include_only_on_disk_assets=False, skip_ar_filtered_assets=True
    ):
        found = (p for p in editor.assets if p.lower() == package_name.lower() and _is_known(p))
        return [AssetData._of(package) for package in found] or None

    def get_assets_by_path(self, package_path, recursive=False, include_only_on_disk_assets=False):
        is_scanned = editor.calls["wait_for_completion"]
        packages = [
            p for p in _under(package_path) if recursive or p.count("/") == package_path.count("/") + 1
        ]
        return [
            AssetData._of(package) for package in reversed(packages) if is_scanned and _is_known(package)
        ] or None


class AssetRegistryHelpers:
    @staticmethod
    def get_asset_registry():
        return AssetRegistry()


class AnimSequenceFactory(Object):
    _editor_properties = {"target_skeleton": None}


class AssetTools:
    @watched
    def create_asset(self, asset_name, package_path, asset_class, factory, calling_context="None"):
        if f"{package_path}/{asset_name}" in editor.assets:
            raise EditorCrash("the editor asks whether to overwrite an asset")
        sequence = AnimSequence._at(f"{package_path}/{asset_name}")
        sequence._values["skeleton"] = factory.get_editor_property("target_skeleton")
        if editor.supported_rates is None or editor.default_rate in editor.supported_rates:
            sequence._rate = sequence._target_rate = editor.default_rate
        return _add(sequence)

    @watched
    def import_asset_tasks(self, import_tasks):
        for task in import_tasks:
            _import(task)


class AssetToolsHelpers:
    @staticmethod
    def get_asset_tools():
        return AssetTools()


class EditorAssetSubsystem:
    @_in_play_gives(False)
    def does_asset_exist(self, asset_path):
        return asset_path in editor.assets and _is_known(asset_path)

    @_in_play_gives(False)
    def does_directory_exist(self, directory_path):
        return directory_path == "/Game" or bool(_under(directory_path))

    @_in_play_gives(None)
    def duplicate_loaded_asset(self, source_asset, destination_asset_path):
        if destination_asset_path in editor.assets:
            return None
        duplicate = type(source_asset)._at(destination_asset_path)
        vars(duplicate).update({k: copy.copy(v) for k, v in vars(source_asset).items() if k != "_package"})
        if isinstance(duplicate, AnimSequence):
            duplicate._notifies = [event._copy_to(duplicate) for event in source_asset._notifies]
        return _add(duplicate)

    @watched
    @_in_play_gives(False)
    def delete_asset(self, asset_path_to_delete):
        if editor.depth:
            raise EditorCrash("deleting an asset resets the undo buffer under an open transaction")
        editor.undo_stack.clear()
        # The two references are the editor's and this call's.
        if sys.getrefcount(editor.assets[asset_path_to_delete]) > 2:
            raise EditorCrash("Python still holds the asset, so its package may be left corrupt")
        del editor.assets[asset_path_to_delete]
        editor.dirty.discard(asset_path_to_delete)
        editor.loaded.discard(asset_path_to_delete)
        return True

    @watched
    @_in_play_gives(False)
    def delete_directory(self, directory_path):
        return all(self.delete_asset(package) for package in _under(directory_path))

    @watched
    @_in_play_gives(False)
    def save_loaded_asset(self, asset_to_save, only_if_is_dirty=True):
        package = asset_to_save._package
        if editor.depot is not None and SourceControl.query_file_state(package).can_check_out:
            return False  # The file is read-only.
        if package in editor.dirty or not only_if_is_dirty:
            editor.dirty.discard(package)
            editor.saved.append(package)
            editor.write_package(asset_to_save)
        return True

    @_in_play_gives([])
    def find_package_referencers_for_asset(self, asset_path, load_assets_to_confirm=False):
        return [p for p, asset in editor.assets.items() if getattr(asset, "_source", None) == asset_path]

    def set_metadata_tag(self, object, tag, value):
        object._tags = {tag: value}

    def set_dirty_flag(self, object, dirty_state):
        (editor.dirty.add if dirty_state else editor.dirty.discard)(object._package)
        return True


class EditorAssetLibrary:
    @staticmethod
    @watched
    def sync_browser_to_objects(asset_paths):
        editor.selected_assets, editor.selected_folders = [path.partition(".")[0] for path in asset_paths], []


class LevelEditorSubsystem:
    @watched
    def is_in_play_in_editor(self):
        return editor.is_playing


class UnrealEditorSubsystem:
    def get_game_world(self):
        return Object() if editor.is_playing else None


class EditorLoadingAndSavingUtils:
    @staticmethod
    def get_dirty_content_packages():
        return [Package._at(package) for package in editor.dirty]

    @staticmethod
    def unload_packages(packages_to_unload):
        packages = [package.get_name() for package in packages_to_unload]
        if editor.depth or editor.dirty.intersection(packages):
            raise EditorCrash("unloading would lose unsaved work")
        editor.undo_stack.clear()
        # What Python still holds stays loaded. The two references are the editor's and this call's.
        freed = [package for package in packages if sys.getrefcount(editor.assets[package]) == 2]
        editor.loaded.difference_update(freed)
        editor.unloaded += freed
        return True, Text()


class SourceControlState:
    __slots__ = (
        "can_check_out",
        "checked_out_other",
        "is_added",
        "is_checked_out_other",
        "is_current",
        "is_source_controlled",
    )


class SourceControl:
    """Perforce: a file is read-only until it is checked out."""

    @staticmethod
    def is_enabled():
        return editor.depot is not None

    @staticmethod
    @watched
    def query_file_state(file, silent=False):
        state, facts = SourceControlState(), editor.depot.get(file, {})
        state.checked_out_other = facts.get("locked_by", "")
        state.is_checked_out_other = bool(state.checked_out_other)
        state.is_source_controlled, state.is_added = not facts.get("is_new"), False
        state.is_current = state.is_source_controlled and not facts.get("is_behind")
        state.can_check_out = (
            state.is_current and not state.is_checked_out_other and file not in editor.checked_out
        )
        return state

    @staticmethod
    @watched
    def check_out_file(file, silent=False):
        can = SourceControl.query_file_state(file).can_check_out
        editor.checked_out += [file] * can
        if can and os.path.isfile(file):
            os.chmod(file, 0o644)
        return can

    @staticmethod
    def last_error_msg():
        return Text("Connect to server failed")


class Paths:
    @staticmethod
    def project_dir():
        return "../../../Game/"

    @staticmethod
    def project_content_dir():
        return "../../../Game/Content/"

    @staticmethod
    def project_saved_dir():
        return "../../../Game/Saved/"

    @staticmethod
    def convert_relative_path_to_full(path, base_path=""):
        return path.replace("../../../Game", editor.project).replace("../../../", "/Epic/UE_5.5/")


class PluginBlueprintLibrary:
    @staticmethod
    def get_enabled_plugin_names():
        return list(editor.plugins)

    @staticmethod
    def get_plugin_base_dir(plugin_name):
        return editor.plugins.get(plugin_name)

    @staticmethod
    def get_plugin_content_dir(plugin_name):
        return f"{editor.plugins[plugin_name]}/Content" if plugin_name in editor.plugins else None
