"""Plays a job from `editor.ts` in the double: takes and steps in, each step's outcome out, as JSON."""

import json
import sys

import stage
from stage import editor, unreal

MENUS = {"main": stage.MAIN, "folder": stage.FOLDER, "sequence": stage.SEQUENCE}


def to_answer(given):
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
        return stage.click(MENUS[menu], path, step["on"], map(to_answer, step.get("answers", ())))
    if "commandLine" in step:
        try:
            return stage.run_script("takeforge_repair.py", step["commandLine"], *job["plugin"])
        except Exception as error:
            return str(error)
    if "tool" in step:
        return run_tool(step["tool"], step["on"], step["options"])
    call = getattr(unreal.TakeForgeLibrary, step["call"])
    keywords = step.get("keywords", {})
    return [
        call(*(editor.assets.get(each, each) for each in arguments), **keywords) for arguments in step["on"]
    ]


def run_tool(tool_id, package, options):
    """Through the tool's own Python call. `options` has the names of the wire, and a rig as its package."""
    manifest = sys.modules["takeforge.manifest"]
    keywords = {
        keyword: unreal.load_asset(value) if spec["type"] == "rig" else value
        for keyword, spec in manifest.find(tool_id).options.items()
        if (value := options.pop(spec["name"], None)) is not None
    }
    call = getattr(unreal.TakeForgeLibrary, manifest.snake_case(tool_id))
    result = call(unreal.load_asset(package), **keywords, **options)
    if isinstance(result, dict):
        return {"error": result.pop("error") or "", "asset": package, "report": result}
    made, error = result
    return {"error": error, "asset": made if isinstance(made, unreal.AnimSequence) else package}


def add_take(take, skeleton):
    sequence = stage.add_sequence(take["package"], skeleton, take["tracks"], take["rate"])
    sequence._is_corrupt = take.get("isCorrupt", False)
    for curve in take.get("curves", ()):
        mode = {"step": "constant"}.get(curve["interpolation"], curve["interpolation"])
        values = curve["values"][1::3] if mode == "cubic" else curve["values"]
        stage.add_curve(sequence, curve["name"], curve["times"], values, mode)
    for marker in take.get("markers", ()):
        stage.add_marker(sequence, marker["name"], marker["seconds"])
    for notify in take.get("notifies", ()):
        stage.add_notify(sequence, str(notify["id"]), notify["seconds"], notify.get("duration", 0))
    settings = take.get("settings", {})
    sequence._values.update(
        loop=bool(settings.get("loops")), enable_root_motion=bool(settings.get("rootMotion"))
    )
    sequence._values.update(
        force_root_lock=bool(settings.get("rootLocked")), rate_scale=settings.get("rateScale", 1.0)
    )
    if settings.get("poseSource"):
        stage.add_pose_asset(sequence)
    if settings.get("additive"):
        sequence._values["additive_anim_type"] = unreal.AdditiveAnimationType.AAT_LOCAL_SPACE_BASE


def describe(sequence):
    """All but the tracks, as on the wire."""
    return {
        "frameRate": float(sequence._rate),
        "keyCount": sequence._key_count,
        "curves": [
            {
                "name": name,
                "interpolation": {"constant": "step"}.get(keys[0][2], keys[0][2]),
                "times": [key[0] for key in keys],
                "values": [key[1] for key in keys],
            }
            for name, keys in sequence._curves.items()
        ],
        "markers": [{"name": name, "seconds": seconds} for name, seconds, _ in sequence._markers],
        "notifies": [dict(zip(("id", "seconds", "duration"), each)) for each in stage.notifies_in(sequence)],
    }


def state(packages=None):
    """`packages` spares a large project the writing of every key."""
    sequences = {
        package: each
        for package, each in editor.assets.items()
        if isinstance(each, unreal.AnimSequence) and (packages is None or package in packages)
    }
    return {
        "tracks": {package: dict(each._tracks) for package, each in sequences.items()},
        "clips": {package: describe(each) for package, each in sequences.items()},
        "dirty": sorted(editor.dirty),
        "saved": list(editor.saved),
        "said": [*editor.dialogs, *editor.toasts],
        "warnings": editor.warnings,
    }


job = json.load(sys.stdin)
editor.reset(job["project"])
for rig in job["rigs"]:
    skeleton = stage.add_skeleton(rig["package"], rig["bones"])
    for bone, mode in rig.get("translationRetargeting", {}).items():
        skeleton._nodes[bone.lower()]._mode = unreal.BoneTranslationRetargetingMode[mode]
    for take in rig["takes"]:
        add_take(take, skeleton)
stage.start_plugin(*job["plugin"])
outcomes = [state(job.get("watch"))]
for step in job["steps"]:
    editor.dialogs, editor.toasts, editor.warnings = [], [], []
    result = play(step)
    watched = [getattr(result["asset"], "_package", result["asset"])] if "tool" in step else job.get("watch")
    outcomes.append({"result": result, **state(watched)})
stage.close_editor()
print(json.dumps(outcomes, default=lambda asset: asset._package))
