"""A generated mannequin in Unreal's space, and the base of the tests, which use the real core."""

import atexit
import json
import math
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import stage
from stage import editor, key_maths, unreal

PAIRS = {
    "ik_foot_l": "foot_l",
    "ik_foot_r": "foot_r",
    "ik_hand_gun": "hand_r",
    "ik_hand_l": "hand_l",
    "ik_hand_r": "hand_r",
}
FEET = {"ik_foot_l": "foot_l", "ik_foot_r": "foot_r"}
GUN = {"ik_hand_gun": "hand_r"}
YES, NO, CANCEL = unreal.AppReturnType.YES, unreal.AppReturnType.NO, unreal.AppReturnType.CANCEL

stage.start_plugin()
atexit.register(stage.close_editor)
library = unreal.TakeForgeLibrary


def key(x=0, y=0, z=0, roll=0, pitch=0, yaw=0):
    return (x, y, z), key_maths.from_euler(roll, pitch, yaw), (1, 1, 1)


def mannequin_bones(size=1, ik=True):
    """As Epic's: it faces +Y, and its left is +X."""
    bones = [("root", None, (0, 0, 0)), ("pelvis", "root", (0, 0, 96)), ("spine_01", "pelvis", (0, 0, 12))]
    bones += [
        ("spine_02", "spine_01", (0, 0, 20)),
        ("neck_01", "spine_02", (0, 0, 24)),
        ("head", "neck_01", (0, 0, 10)),
    ]
    for side, x in (("l", 1), ("r", -1)):
        arm = [
            ("clavicle", (4 * x, 0, 18)),
            ("upperarm", (14 * x, 0, 0)),
            ("lowerarm", (28 * x, -1, 0)),
            ("hand", (26 * x, 1, 0)),
        ]
        leg = [
            ("thigh", (10 * x, 0, -4)),
            ("calf", (0, 2, -42)),
            ("foot", (0, -2, -42)),
            ("ball", (0, 14, -7)),
        ]
        for parent, limb in (("spine_02", arm), ("pelvis", leg)):
            names = [f"{name}_{side}" for name, _ in limb]
            bones += zip(names, [parent, *names], (offset for _, offset in limb))
    if ik:
        bones += [("ik_foot_root", "root", (0, 0, 0)), ("ik_hand_root", "root", (0, 0, 0))]
        bones += [("ik_foot_l", "ik_foot_root", (10, 0, 8)), ("ik_foot_r", "ik_foot_root", (-10, 0, 8))]
        bones += [("ik_hand_gun", "ik_hand_root", (-72, 0, 146)), ("ik_hand_l", "ik_hand_gun", (144, 0, 0))]
        bones += [("ik_hand_r", "ik_hand_gun", (0, 0, 0))]
    return [(name, parent, key(*(size * each for each in at))) for name, parent, at in bones]


def walk_tracks(key_count=9, rate=30, travel=1.0):
    """A walk of one cycle a second, whose planted feet are still when `travel` is 1."""
    times = [frame / rate for frame in range(key_count)]
    tracks = {"root": [key(y=travel * 100 * t) for t in times], "pelvis": [key(z=88)] * key_count}
    for side, x, offset in (("l", 1, 0), ("r", -1, 0.5)):
        for phase in ((t + offset) % 1 for t in times):
            swing = max(0, (phase - 0.6) / 0.4)
            ahead = 30 - 100 * phase + 100 * swing * swing * (3 - 2 * swing)
            down = 76 - 14 * math.sin(math.pi * swing)
            lean = math.degrees(math.atan2(ahead, down))
            bend = math.degrees(math.acos(min(1, math.hypot(ahead, down) / 84.1)) - math.atan2(2, 42))
            for bone, made in {
                "thigh": key(10 * x, 0, -4, roll=-lean - bend),
                "calf": key(0, 2, -42, roll=2 * bend),
                "foot": key(0, -2, -42, roll=lean - bend),
                "upperarm": key(14 * x, 0, 0, roll=ahead, pitch=-60 * x),
            }.items():
                tracks.setdefault(f"{bone}_{side}", []).append(made)
    return tracks


def moving_gun(key_count=9):
    """Motion that an animator gave the bone, away from the hand."""
    return {"ik_hand_gun": [key(frame, 20, 100) for frame in range(key_count)]}


def value_at(sequence, curve, seconds):
    return unreal.AnimationLibrary.get_float_value_at_time(sequence, curve, seconds)


def world(sequence, bone):
    """The bone's key in component space on every frame, as the editor shows it."""
    options = unreal.AnimPoseEvaluationOptions()
    options.should_retarget = False
    evaluate = unreal.AnimPoseExtensions.get_anim_pose_at_frame.__wrapped__
    return [evaluate(sequence, frame, options)._world(bone.lower()) for frame in range(sequence._key_count)]


def gap(sequence, pairs=PAIRS):
    """The largest, in centimetres or degrees."""
    return max(
        max(math.dist(a[0], b[0]), key_maths.degrees_between(a[1], b[1]))
        for bone, driver in pairs.items()
        for a, b in zip(world(sequence, bone), world(sequence, driver))
    )


class EditorTest(unittest.TestCase):
    def setUp(self):
        project = tempfile.TemporaryDirectory(prefix="takeforge é ")
        self.addCleanup(project.cleanup)
        self.project = Path(project.name)
        editor.reset(self.project)
        self.skeleton = stage.add_skeleton("/Game/SK_Mannequin", mannequin_bones())

    def tearDown(self):
        self.assertEqual(editor.depth, 0, "a transaction or a bracket is still open")

    def walk(self, package="/Game/Takes/Walk", skeleton=None, rate=30, extra=(), **options):
        tracks = {**walk_tracks(rate=float(rate), **options), **dict(extra)}
        return stage.add_sequence(package, skeleton or self.skeleton, tracks, rate)

    def sliding_walk(self, package="/Game/Takes/Walk"):
        return self.walk(package, key_count=76, travel=1.15)

    def synced_walk(self, package):
        sequence = self.walk(package)
        self.assertEqual(library.sync_ik_bones(sequence), (True, ""))
        editor.dirty.discard(package)
        editor.undo_stack.clear()
        return sequence

    def enter(self, patch):
        """For the rest of the test."""
        patch.start()
        self.addCleanup(patch.stop)

    def without_node(self):
        stage.close_editor()
        return mock.patch.dict(os.environ, TAKEFORGE_NODE=str(self.project / "gone"))

    def write_project_file(self, **stated):
        (self.project / "Game.uproject").write_text("{}")
        (self.project / "takeforge.json").write_text(json.dumps({"version": 1, **stated}))

    def reports(self):
        return [json.loads(path.read_bytes()) for path in sorted(self.project.glob("Saved/TakeForge/*"))]

    def assert_tracks(self, sequence, tracks):
        """Within the rounding of a second trip through the engine's storage."""
        self.assertEqual(set(sequence._tracks), set(tracks))
        for bone, keys in tracks.items():
            self.assertEqual(len(sequence._tracks[bone]), len(keys))
            for a, b in zip(sequence._tracks[bone], keys):
                self.assertLess(
                    math.dist(a[0] + a[2], b[0] + b[2]) + key_maths.degrees_between(a[1], b[1]), 1e-3
                )
