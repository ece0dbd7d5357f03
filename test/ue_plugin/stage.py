"""Sets the double up as a project, and plays the user. Importing it puts the double on the path."""

import runpy
import sys
from fractions import Fraction
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
PLUGIN = CHECKOUT / "ue_plugin" / "TakeForge"
sys.path.insert(0, str(HERE / "double"))

import key_maths  # noqa: E402
import unreal  # noqa: E402
from editor_state import EditorCrash, editor  # noqa: E402, F401

MAIN = "LevelEditor.MainMenu"
FOLDER = "ContentBrowser.FolderContextMenu"
SEQUENCE = "ContentBrowser.AssetContextMenu.AnimSequence"


def start_plugin(folder=PLUGIN):
    """As the editor does."""
    editor.installed["TakeForge"] = editor.plugins["TakeForge"] = str(folder)
    scripts = Path(folder) / "Content" / "Python"
    if str(scripts) not in sys.path:
        sys.path.append(str(scripts))
    runpy.run_path(str(scripts / "init_unreal.py"))


def run_script(name, command_line, folder=PLUGIN):
    """As `-run=pythonscript` does. An exception is what makes its exit status fail."""
    editor.command_line = command_line
    runpy.run_path(str(Path(folder) / "Content" / "Python" / name), run_name="__main__")


def kill_core():
    process = sys.modules["takeforge.core.client"].running()._process
    process.kill()
    process.wait()


def close_editor():
    for callback in editor.shutdown_callbacks:
        callback()


def add_skeleton(package, bones):
    """`bones` lists (name, parent's name or None, rest key)."""
    editor.assets[package] = skeleton = unreal.Skeleton._at(package)
    skeleton._define(bones)
    return skeleton


def add_sequence(package, skeleton, tracks, rate=30):
    """A saved take that is not loaded yet. `tracks` gives each bone's keys."""
    editor.assets[package] = sequence = unreal.AnimSequence._at(package)
    sequence._values["skeleton"] = skeleton
    sequence._rate = Fraction(rate).limit_denominator(1001)
    sequence._key_count = max(map(len, tracks.values()), default=2)
    sequence._target_rate = sequence._rate
    sequence._tracks = {bone.lower(): key_maths.stored(keys) for bone, keys in tracks.items()}
    return sequence


def make_additive(sequence):
    sequence._values["additive_anim_type"] = unreal.AdditiveAnimationType.AAT_LOCAL_SPACE_BASE
    return sequence


def set_source(sequence, file):
    unreal._import._set_source(sequence, file)


def land(asset, file="/Source/Take.fbx", **how):
    """As an importer leaves an asset. With `is_async`, Interchange goes on until `finish_imports`."""
    unreal._import._land(asset, file, **how)


def finish_imports():
    while editor.unfinished_imports:
        editor.unfinished_imports.pop()()


def idle(seconds=3):
    for _ in range(round(seconds * 10)):
        editor.tick(0.1)


def validate(asset, usecase="MANUAL"):
    """The verdict's name, the errors and the warnings."""
    subsystem = unreal.EditorValidatorSubsystem()
    verdict, errors, warnings = subsystem.is_object_valid(asset, unreal.DataValidationUsecase[usecase])
    return verdict.name, list(map(str, errors)), list(map(str, warnings))


def add_pose_asset(sequence):
    editor.assets[f"{sequence._package}_Pose"] = asset = type("PoseAsset", (unreal.Object,), {})()
    asset._source = sequence._package


def add_curve(sequence, name, times, values, interpolation="linear"):
    """`interpolation` is "linear", "constant" or "cubic"."""
    sequence._set_curve(name, [(time, value, interpolation) for time, value in zip(times, values)])


def add_marker(sequence, name, seconds, track="1"):
    sequence._notify_tracks += [track] * (track not in sequence._notify_tracks)
    sequence._markers.append((name, seconds, track))


def add_notify(sequence, name, seconds, duration=0, has_class=True, track="1"):
    """A duration makes it a notify state. Without a class it is only a name."""
    instance = (unreal.AnimNotifyState if duration else unreal.AnimNotify)() if has_class else None
    if instance:
        instance._outer, instance._payload = sequence._package, name
    sequence._notify_tracks += [track] * (track not in sequence._notify_tracks)
    sequence._notifies.append(unreal.AnimNotifyEvent._of(name, seconds, duration, instance, track))
    return sequence._notifies[-1]


def notifies_in(sequence):
    """Each as (name, seconds, duration), to a millisecond, in order of time."""
    found = [
        (e._instance._payload if e._instance else e._name, round(e._seconds, 3), round(e._duration, 3))
        for e in sequence._notifies
    ]
    return sorted(found, key=lambda notify: notify[1:])


def entries(menu):
    """Each entry below a menu as ("TakeForge > Review > Sync IK Bones", its script)."""
    for _, label, item in (editor.menus[menu] if isinstance(menu, str) else menu)._items:
        if isinstance(item, unreal.ToolMenu):
            yield from ((f"{label} > {path}", script) for path, script in entries(item))
        else:
            yield label, item()


def click(menu, path, on=(), answers=()):
    """Clicks an entry with the folders or assets `on` selected, answers its dialogs, and ticks."""
    editor.selected_assets = [each for each in on if each in editor.assets]
    editor.selected_folders = [each for each in on if each not in editor.assets]
    editor.answers = list(answers)
    context = unreal.ToolMenuContext()
    if menu == FOLDER:
        context._objects = [unreal.ContentBrowserFolderContext()]
        context._objects[0].selected_package_paths = list(on)
    elif menu == SEQUENCE:
        context._objects = [unreal.ContentBrowserAssetContextMenuContext()]
        context._objects[0].selected_assets = [unreal.AssetData._of(package) for package in on]
    dict(entries(menu))[f"TakeForge > {path}"].execute(context)
    assert not editor.answers, f"no dialog asked for {editor.answers}: {editor.dialogs}"
    editor.tick(0)
