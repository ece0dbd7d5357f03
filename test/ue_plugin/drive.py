"""Plays a job from `editor.ts` in the double: takes and steps in, each step's outcome out, as JSON."""

import json
import sys

import stage
from stage import editor, unreal

MENUS = {"main": stage.MAIN, "folder": stage.FOLDER, "sequence": stage.SEQUENCE}


def answer_of(given):
    """A button's name, or a panel's values with an asset given by its package."""
    if isinstance(given, str):
        return unreal.AppReturnType[given]
    return {name: editor.assets.get(value, value) for name, value in given.items()}


def kill_core_at(call):
    def kill(*_):
        core = sys.modules["takeforge.core.client"].running()._process
        if editor.calls["set_bone_track_keys"] == call:
            core.kill()
            core.wait()

    return kill


def play(step):
    editor.calls.clear()
    editor.progress.clear()
    editor.hooks = {"set_bone_track_keys": kill_core_at(step["killAtWrite"])} if "killAtWrite" in step else {}
    editor.cancel_when = lambda: len(editor.progress) == step.get("cancelAfter")
    if "undo" in step:
        return editor.undo()
    if "click" in step:
        menu, path = step["click"]
        return stage.click(MENUS[menu], path, step["on"], map(answer_of, step.get("answers", ())))
    call = getattr(unreal.TakeForgeLibrary, step["call"])
    return [call(*map(unreal.load_asset, packages)) for packages in step["on"]]


def state():
    sequences = {p: each for p, each in editor.assets.items() if isinstance(each, unreal.AnimSequence)}
    return {
        "tracks": {package: dict(each._tracks) for package, each in sequences.items()},
        "dirty": sorted(editor.dirty),
        "said": [*editor.dialogs, *editor.toasts],
    }


job = json.load(sys.stdin)
editor.reset(job["project"])
for rig in job["rigs"]:
    skeleton = stage.add_skeleton(rig["package"], rig["bones"])
    for take in rig["takes"]:
        sequence = stage.add_sequence(take["package"], skeleton, take["tracks"], take["rate"])
        sequence._is_corrupt = take.get("isCorrupt", False)
stage.start_plugin(*job["plugin"])
outcomes = [state()]
for step in job["steps"]:
    editor.dialogs, editor.toasts = [], []
    outcomes.append({"result": play(step), **state()})
stage.close_editor()
print(json.dumps(outcomes, default=lambda asset: asset._package))
