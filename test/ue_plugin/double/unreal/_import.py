"""The importers, and the delegates that they fire."""

import inspect
import json
import subprocess
import weakref
from fractions import Fraction
from pathlib import Path

import key_maths
from editor_state import editor, watched

from ._animation import AnimSequence, Skeleton
from ._objects import Object, _Enum

FBXImportType = _Enum("FBXImportType", "FBXIT_STATIC_MESH FBXIT_SKELETAL_MESH FBXIT_ANIMATION")


class MulticastDelegateBase:
    """A binding lasts only while Python holds this wrapper and its subsystem."""

    @classmethod
    def _of(cls, subsystem, name, argument_count):
        delegate = cls()
        delegate._subsystem, delegate._argument_count = weakref.ref(subsystem), argument_count
        delegate._name, delegate._callables = name, []
        editor.delegates.add(delegate)
        return delegate

    def add_callable_unique(self, callable):
        if not inspect.isfunction(callable) or callable.__code__.co_argcount != self._argument_count:
            raise Exception("Callable has the incorrect number of arguments")
        self._callables += [callable] * (callable not in self._callables)


def _broadcast(name, *arguments):
    """An exception in a callable comes out here, where it would break the import."""
    for delegate in list(editor.delegates):
        for callable in delegate._callables if delegate._name == name and delegate._subsystem() else ():
            callable(*arguments)


class ImportSubsystem:
    @property
    def on_asset_post_import(self):
        return MulticastDelegateBase._of(self, "import", 2)

    @property
    def on_asset_reimport(self):
        return MulticastDelegateBase._of(self, "reimport", 1)


class InterchangeManager:
    @staticmethod
    def get_interchange_manager_scripted():
        return InterchangeManager()

    @watched
    def is_interchange_active(self):
        return bool(editor.unfinished_imports)


class AssetImportData(Object):
    _file = ""

    def get_first_filename(self):
        return self._file


class SkeletalMesh(Object):
    _editor_properties = {"skeleton": None, "asset_import_data": None}


class FbxImportUI(Object):
    _editor_properties = {
        "automated_import_should_detect_type": True,
        "mesh_type_to_import": FBXImportType.FBXIT_STATIC_MESH,
        "import_mesh": True,
        "import_animations": False,
        "skeleton": None,
    }


class AssetImportTask(Object):
    _editor_properties = {"filename": "", "destination_path": "", "automated": False, "options": None}


def _set_source(asset, file):
    asset._values["asset_import_data"] = AssetImportData()
    asset._values["asset_import_data"]._file = str(file)


def _land(asset, file, is_announced=True, is_reimport=False, is_async=False):
    """Interchange fires the delegates before it has finished, or recorded the source, and has no factory."""
    editor.assets[asset._package] = asset
    editor.loaded.add(asset._package)
    editor.dirty.add(asset._package)
    tracks = dict(getattr(asset, "_tracks", {}))

    def finish():
        _set_source(asset, file)
        if is_async:
            asset._tracks = tracks

    if not editor.uses_interchange:
        finish()
    if is_announced:
        _broadcast("import", None if editor.uses_interchange else Object(), asset)
        if is_reimport:
            _broadcast("reimport", asset)
    if editor.uses_interchange:
        editor.unfinished_imports.append(finish) if is_async else finish()


def _read(file):
    """three.js reads the file, so that this shares nothing with the writer."""
    script = Path(__file__).parents[1] / "read-file.js"
    return json.loads(subprocess.run([editor.node, script, file], capture_output=True, check=True).stdout)


def _import(task):
    file, folder, options = (task._values[name] for name in ("filename", "destination_path", "options"))
    if not task._values["automated"]:
        editor.answer(None)
    package, found = f"{folder}/{Path(file).stem}", _read(file)
    if options is None:
        editor.assets[f"{package}_Skeleton"] = skeleton = Skeleton._at(f"{package}_Skeleton")
        skeleton._define([(name, parent, tuple(map(tuple, rest))) for name, parent, rest in found["bones"]])
        editor.loaded.add(skeleton._package)
        _land(SkeletalMesh._at(package), file)
        return
    wanted, skeleton = options._values, options._values["skeleton"]
    is_animation = wanted["import_animations"] and not wanted["import_mesh"]
    tracks = {bone.lower(): keys for bone, keys in found["tracks"].items()}
    if not (is_animation and skeleton and next(iter(skeleton._bones)) in tracks):
        _broadcast("import", None, None)
        return
    sequence = AnimSequence._at(package)
    sequence._values["skeleton"] = skeleton
    sequence._rate = sequence._target_rate = Fraction(found["rate"])
    sequence._tracks = {b: key_maths.stored(keys) for b, keys in tracks.items() if b in skeleton._bones}
    sequence._key_count = max(map(len, tracks.values()))
    _land(sequence, file)
