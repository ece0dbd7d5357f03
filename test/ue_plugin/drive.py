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
        if editor.calls["set_bone_track_keys"] == call:
            stage.kill_core()

    return kill


def play(step):
    editor.calls.clear()
    editor.progress.clear()
    editor.hooks = {"set_bone_track_keys": kill_core_at(step["killAtWrite"])} if "killAtWrite" in step else {}
    editor.cancel_when = lambda: len(editor.progress) == step.get("cancelAfter")
    editor.depot = step.get("depot", editor.depot)
    if "undo" in step:
        return editor.undo()
    if "click" in step:
        menu, path = step["click"]
        return stage.click(MENUS[menu], path, step.get("on", ()), map(to_answer, step.get("answers", ())))
    if "reimport" in step:
        editor.uses_interchange = step.get("interchange", False)
        for package in step["reimport"]:
            sequence = editor.assets[package]
            sequence._tracks = dict(imported[package])
            file = step.get("file", "/Source/Take.fbx")
            stage.land(sequence, file, is_reimport=True, is_async=editor.uses_interchange)
        stage.finish_imports()
        return stage.idle()
    if "validate" in step:
        return [stage.validate(unreal.load_asset(package)) for package in step["validate"]]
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
    imported[take["package"]] = dict(sequence._tracks)
    if "source" in take:
        stage.set_source(sequence, take["source"])
    sequence._is_corrupt = take.get("isCorrupt", False)
    for curve in take.get("curves", ()):
        mode = {"step": "constant"}.get(curve["interpolation"], curve["interpolation"])
        times, values = curve["times"], curve["values"]
        if mode == "cubic":
            keys = zip(times, values[1::3], ["cubic"] * len(times), values[0::3], values[2::3])
            sequence._set_curve(curve["name"], list(keys))
        else:
            stage.add_curve(sequence, curve["name"], times, values, mode)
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
        stage.make_additive(sequence)


def describe_curve(name, keys):
    curve = {"name": name, "times": [key[0] for key in keys]}
    if len(keys[0]) > 3:
        return {**curve, "interpolation": "cubic", "values": [key[at] for key in keys for at in (3, 1, 4)]}
    mode = {"constant": "step"}.get(keys[0][2], keys[0][2])
    return {**curve, "interpolation": mode, "values": [key[1] for key in keys]}


def describe(sequence):
    """All but the tracks, as on the wire."""
    return {
        "frameRate": float(sequence._rate),
        "keyCount": sequence._key_count,
        "curves": [describe_curve(*curve) for curve in sequence._curves.items()],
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
        "loaded": sorted(editor.loaded),
        "selected": editor.selected_assets,
        "checkedOut": list(editor.checked_out),
        "saved": list(editor.saved),
        "said": [*editor.dialogs, *editor.toasts],
        "warnings": editor.warnings,
    }


job = json.load(sys.stdin)
# Each take's tracks as its source file has them.
imported = {}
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
