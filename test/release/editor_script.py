"""A user's editor script, written against the release. It prints what each call gave, for editor.test.ts.

Run it from test/ue_plugin, which holds the double, with a folder of the samples as its argument.
"""

import inspect
import json
import shutil
import sys
from pathlib import Path

sys.path.insert(0, ".")

import stage  # noqa: E402
import support  # noqa: E402
from stage import editor, unreal  # noqa: E402

samples = Path(sys.argv[1])
project = support.EditorTest()
project.setUp()
library = unreal.TakeForgeLibrary
tall = stage.add_skeleton("/Game/SK_Tall", support.mannequin_bones(1.2))
CALLS = ("sync_ik_bones", "sync_ik_bones_in_folder", "foot_lock", "retarget", "check")


def walk(name):
    return project.walk(f"/Game/{name}/Walk", key_count=31, travel=1.1)


def list_parameters(function):
    """As Python writes them, with `*` before each one that must be given by name."""
    return [
        "*" * (each.kind is each.KEYWORD_ONLY)
        + each.name
        + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    ]


def find_blueprint_class():
    classes = unreal.BlueprintFunctionLibrary.__subclasses__()
    return next(each for each in classes if each.__name__ == "TakeForgeBlueprintLibrary")


def call_library():
    synced, ruled, bone_map = walk("Sync"), walk("Rules"), {"version": 1, "bones": {"hips": "pelvis"}}
    walk("Folder")
    rules = [{"bone": "ik_foot_l", "driver": "foot_r"}]
    options = {"foot_lock": True, "sync_ik_bones": True, "root_motion": "remove", "bone_map": bone_map}
    return {
        "check": library.check(synced, ignore=["foot-slide", "root-scale"], bone_map=bone_map),
        "sync": library.sync_ik_bones(synced, True),
        "gap": support.gap(synced),
        "rules": [
            library.sync_ik_bones(ruled, only_parked=False, dry_run=False, rules=given)
            for given in (rules, {"version": 1, "rules": rules}, str(samples / "rules-utf16.json"))
        ],
        "rulesGap": support.gap(ruled, {"ik_foot_l": "foot_r"}),
        "preview": library.sync_ik_bones_in_folder(["/Game/Folder"], False, dry_run=True),
        "folder": library.sync_ik_bones_in_folder("/Game/Folder", True, save=True),
        "footLock": library.foot_lock(walk("Lock"), stretch=True, bone_map=samples / "saved-map.json"),
        "retarget": library.retarget(walk("Retarget"), tall, **options),
        "refusals": [library.sync_ik_bones(None), library.foot_lock(None), library.retarget(None, tall)],
        "refusedCheck": library.check(None),
    }


def call_nodes():
    nodes, sequence = find_blueprint_class(), walk("Nodes")
    return {
        "check": nodes.check(sequence),
        "footLock": nodes.foot_lock(sequence),
        "retarget": nodes.retarget(sequence, tall),
        "sync": nodes.sync_ik_bones(sequence, True),
        "folder": nodes.sync_ik_bones_in_folder("/Game/Nodes", True),
        "refusals": [nodes.sync_ik_bones(None, True), nodes.foot_lock(None)],
    }


def open_saved_panels():
    (project.project / "Saved/Config").mkdir(parents=True, exist_ok=True)
    shutil.copy(samples / "panel-settings.json", project.project / "Saved/Config/TakeForge.json")
    walk("Panels")
    shown = {}
    for tool in ("Sync IK Bones", "Foot Lock", "Retarget"):
        stage.click(stage.MAIN, f"Review > {tool}", ["/Game/Panels/Walk"], [None])
        shown[tool] = editor.dialogs[-1][1]
    return shown


results = {
    "signatures": {name: list_parameters(getattr(library, name)) for name in CALLS},
    "pins": {name: list_parameters(getattr(find_blueprint_class(), name)) for name in CALLS},
    "library": call_library(),
    "nodes": call_nodes(),
    "panels": open_saved_panels(),
}
results["tuples"] = [type(results["library"][name]).__name__ for name in ("sync", "footLock", "retarget")]
project.doCleanups()
print(json.dumps(results, default=lambda asset: asset.get_path_name()))
