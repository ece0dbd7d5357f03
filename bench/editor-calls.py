"""Prints the counts that `editor-calls.ts` reports."""

import json
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test" / "ue_plugin"))

import stage  # noqa: E402
from stage import editor  # noqa: E402
from support import library, mannequin_bones, walk_tracks  # noqa: E402

from takeforge.core.process import CoreProcess  # noqa: E402


def add_takes(folder, count, key_count, rate):
    first = stage.add_sequence(f"{folder}/Walk0", skeleton, walk_tracks(key_count, rate), rate)
    for number in range(1, count):
        stage.unreal.EditorAssetSubsystem().duplicate_loaded_asset(first, f"{folder}/Walk{number}")
    return count * key_count


def measure(folder, keys):
    editor.calls.clear()
    start, post = CoreProcess.__init__, CoreProcess.post

    def counted_start(core):
        editor.calls["cores"] += 1
        start(core)

    def counted_post(core, route, request):
        editor.calls[route] += 1
        return post(core, route, request)

    began = time.perf_counter()
    with mock.patch.multiple(CoreProcess, __init__=counted_start, post=counted_post):
        report = library.sync_ik_bones_in_folder(folder)
    return {
        "keys": keys,
        "repaired": report["counts"]["repaired"],
        "poses": editor.calls["get_anim_pose_at_frame"],
        "bones": editor.calls["get_bone_pose"],
        "writes": editor.calls["set_bone_track_keys"],
        "cores": editor.calls["cores"],
        "pieces": editor.calls["/v1/pieces"],
        "seconds": time.perf_counter() - began,
    }


with tempfile.TemporaryDirectory() as project:
    editor.reset(project)
    skeleton = stage.add_skeleton("/Game/SK_Mannequin", mannequin_bones())
    library_keys = add_takes("/Game/Library", 2000, 31, 30)
    runs = {name: measure("/Game/Library", library_keys) for name in ("library", "again")}
    runs["long"] = measure("/Game/Long", add_takes("/Game/Long", 1, 10 * 60 * 120 + 1, 120))
print(json.dumps(runs))
