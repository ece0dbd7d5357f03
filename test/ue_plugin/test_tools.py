"""Foot Lock, Retarget and Check in the editor."""

import json
import math
from fractions import Fraction
from unittest import mock

import stage
from stage import FOLDER, MAIN, SEQUENCE, click, editor, unreal
from support import PAIRS, YES, EditorTest, gap, key, library, mannequin_bones, world

from takeforge.ui import actions


def slide(sequence):
    """How far the left ball moves while `walk_tracks` has it planted for the second time."""
    balls = [at for at, _, _ in world(sequence, "ball_l")]
    return math.dist(balls[33], balls[45])


class FootLock(EditorTest):
    def test_makes_a_copy_with_still_feet_and_synced_ik_bones(self):
        walk = self.sliding_walk()
        stage.add_notify(walk, "Step", 0.5)
        before = dict(walk._tracks)
        locked, error = library.foot_lock(walk)
        self.assertEqual((error, locked.get_name()), ("", "Walk_FootLock"))
        self.assertEqual(stage.notifies_in(locked), [("Step", 0.5, 0)])
        self.assertGreater(slide(walk), 5)
        self.assertLess(slide(locked), 0.1 * slide(walk))
        self.assertLess(gap(locked), 0.001)
        for bone in ("root", "upperarm_l"):
            self.assertEqual(locked._tracks[bone], before[bone])
        self.assertEqual((walk._tracks, editor.dirty), (before, {"/Game/Takes/Walk_FootLock"}))

    def test_applies_a_layer_once(self):
        plain, layered = self.sliding_walk("/Game/A"), self.sliding_walk("/Game/B")
        layered._tracks["calf_l"] = [
            stage.key_maths.compose(key(yaw=-10), each) for each in plain._tracks["calf_l"]
        ]
        layered._layers["calf_l"] = key(yaw=10)
        expected, found = (world(library.foot_lock(take)[0], "ball_l") for take in (plain, layered))
        self.assertLess(max(math.dist(a[0], b[0]) for a, b in zip(expected, found)), 0.01)

    def test_never_overwrites(self):
        walk = self.sliding_walk()
        library.foot_lock(walk)
        self.assertEqual(library.foot_lock(walk)[0], None)
        self.assertIn("Walk_FootLock exists already", editor.warnings[-1])

    def test_a_failed_write_leaves_no_asset(self):
        editor.hooks["set_bone_track_keys"] = lambda *_: False
        self.assertRegex(library.foot_lock(self.sliding_walk())[1], "refused the keys")
        self.assertNotIn("/Game/Takes/Walk_FootLock", editor.assets)

    def test_refuses_what_is_not_a_humanoid(self):
        skeleton = stage.add_skeleton("/Game/SK_Door", [("root", None, key()), ("hinge", "root", key(z=1))])
        made, error = library.foot_lock(
            stage.add_sequence("/Game/Open", skeleton, {"hinge": [key(), key(yaw=9)]})
        )
        self.assertIsNone(made)
        self.assertRegex(error, "humanoid.*bone_map")

    def test_a_folder_skips_its_own_results(self):
        self.sliding_walk()
        click(FOLDER, "Utilities > Foot Lock", ["/Game/Takes"])
        self.sliding_walk("/Game/Takes/Run")
        click(MAIN, "Review > Foot Lock", ["/Game/Takes"], [{"stretch": True}])
        first, second = self.reports()
        self.assertEqual(first["takes"][0]["created"], "/Game/Takes/Walk_FootLock")
        self.assertEqual([take["status"] for take in second["takes"]], ["locked", "skipped", "skipped"])

    def test_batches_save_and_unload_the_copies_too(self):
        self.sliding_walk()
        with mock.patch.object(actions, "MOST_TAKES_AT_ONCE", 0):
            click(FOLDER, "Utilities > Foot Lock", ["/Game/Takes"], [YES])
        self.assertEqual((editor.saved, editor.loaded), (["/Game/Takes/Walk_FootLock"], set()))


class Retarget(EditorTest):
    def setUp(self):
        super().setUp()
        self.source = stage.add_skeleton("/Game/SK_Source", mannequin_bones(ik=False))
        self.target = stage.add_skeleton("/Game/SK_Tall", mannequin_bones(size=1.25))

    def test_makes_a_game_ready_take_with_what_the_source_carried(self):
        walk = self.walk(skeleton=self.source, key_count=76)
        stage.add_notify(walk, "Step", 0.5, has_class=False)
        stage.add_notify(walk, "Trail", 1, 0.5, track="Effects")
        stage.add_curve(walk, "Speed", [0, 2.5], [100, 90])
        stage.add_curve(walk, "Contact", [0, 1, 2.5], [1, 0, 1], "constant")
        stage.add_marker(walk, "L", 0.25, "Feet")
        walk._values["enable_root_motion"] = True
        made, error = library.retarget(walk, self.target)
        self.assertEqual((error, editor.warnings), ("", []))
        self.assertEqual(made._package, "/Game/Takes/Walk_SK_Tall_Retarget")
        self.assertIs(made.get_editor_property("skeleton"), self.target)
        self.assertEqual((made._key_count, made._curves, made._markers), (76, walk._curves, walk._markers))
        self.assertEqual(stage.notifies_in(made), [("Step", 0.5, 0), ("Trail", 1, 0.5)])
        self.assertTrue(made.get_editor_property("enable_root_motion"))
        self.assertEqual(json.loads(made._tags["TakeForge"])["target"]["name"], "SK_Tall")
        self.assertAlmostEqual(world(made, "pelvis")[-1][0][1], 250 * 1.25, delta=2)
        self.assertLess(gap(made), 0.001)
        self.assertLess(slide(made), 0.3)

    def test_left_stays_left(self):
        # The target faces +X, so in this left-handed space its left is -Y.
        turned = [("root", None, key(yaw=-90)), *mannequin_bones()[1:]]
        target = stage.add_skeleton("/Game/SK_Turned", turned)
        wave = {"upperarm_l": [key(14, pitch=70, roll=20)] * 2, "thigh_r": [key(-10, 0, -4, roll=-60)] * 2}
        take = stage.add_sequence("/Game/Wave", self.source, wave)
        made, _ = library.retarget(take, target, foot_lock=False)
        for bone in ("hand_l", "hand_r", "foot_l", "foot_r"):
            x, y, z = world(take, bone)[0][0]
            self.assertLess(math.dist(world(made, bone)[0][0], (y, -x, z)), 0.5, bone)
        self.assertGreater(world(made, "hand_l")[0][0][2], world(made, "hand_r")[0][0][2] + 40)
        self.assertGreater(world(made, "foot_r")[0][0][0], 60)

    def test_keeps_the_frame_rate_for_keys_and_playback_at_any_length(self):
        # 11 frames are not whole frames at 30 at most of these rates.
        for rate in (15, 24, 25, 60, 120, Fraction(30000, 1001)):
            with self.subTest(rate):
                walk = self.walk(f"/Game/At{round(rate)}", self.source, rate, key_count=12)
                made, _ = library.retarget(walk, self.source, foot_lock=False)
                self.assertEqual((made._rate, made._target_rate, made._key_count), (rate, rate, 12))
                ends = zip(world(made, "foot_l"), world(walk, "foot_l"))
                self.assertLess(max(math.dist(a[0], b[0]) for a, b in ends), 0.01)
        self.assertEqual((editor.warnings, editor.default_rate), ([], 30))

    def test_resamples_in_an_engine_that_will_not_give_it_the_rate(self):
        def refuse(*_):
            raise RuntimeError("refused")

        def leave_the_target_rate(tools, *args):
            made = unreal.AssetTools.create_asset.__wrapped__(tools, *args)
            made._target_rate = Fraction(30)
            return made

        def raise_after_creating(tools, *args):
            if editor.default_rate != 30:
                unreal.AssetTools.create_asset.__wrapped__(tools, *args)
                refuse()

        for case, hooks, supported in (
            ("the setting is refused", {"set_editor_property": refuse}, None),
            ("the target cannot be read", {"_of": refuse}, None),
            ("the target does not follow", {"create_asset": leave_the_target_rate}, None),
            ("the factory raises", {"create_asset": raise_after_creating}, None),
            ("the project forbids the rate", {}, {30, 60}),
        ):
            with self.subTest(case):
                self.setUp()
                editor.hooks, editor.supported_rates = hooks, supported
                made, _ = library.retarget(
                    self.walk(skeleton=self.source, rate=24, key_count=24), self.target
                )
                self.assertEqual((made._rate, made._target_rate, made._key_count), (30, 30, 30))
                self.assertLess(gap(made), 0.001)
                self.assertRegex(*editor.warnings, "resampled from 24 to 30")
                self.assertEqual(editor.default_rate, 30)

    def test_refuses_a_length_that_would_crash_an_engine_whose_two_rates_always_differ(self):
        def with_another_target_rate(tools, *args):
            made = unreal.AssetTools.create_asset.__wrapped__(tools, *args)
            made._target_rate = made._rate / 2
            return made

        editor.hooks["create_asset"] = with_another_target_rate
        made, error = library.retarget(self.walk(skeleton=self.source, key_count=12), self.target)
        self.assertIsNone(made)
        self.assertIn("would crash the editor", error)

    def test_a_pose_of_one_key(self):
        made, error = library.retarget(self.walk(skeleton=self.source, key_count=1), self.target)
        self.assertEqual((error, made._key_count), ("", 2))

    def test_a_refusal_leaves_no_asset(self):
        walk = self.walk(skeleton=self.source)
        door = stage.add_skeleton("/Game/SK_Door", [("root", None, key())])
        assets = set(editor.assets)
        for target, options, cause in (
            (door, {}, "humanoid"),
            (None, {}, "must be a Skeleton"),
            (self.target, {"root_motion": "some"}, "root_motion"),
        ):
            made, error = library.retarget(walk, target, **options)
            self.assertEqual((made, set(editor.assets)), (None, assets))
            self.assertIn(cause, error)

    def test_the_right_click_entry_opens_a_panel_that_remembers_the_skeleton(self):
        self.walk(skeleton=self.source)
        click(
            SEQUENCE,
            "Utilities > Retarget",
            ["/Game/Takes/Walk"],
            [{"target_skeleton": self.target, "sync_ik_bones": False}],
        )
        self.assertFalse(set(editor.assets["/Game/Takes/Walk_SK_Tall_Retarget"]._tracks) & set(PAIRS))
        click(MAIN, "Review > Retarget", ["/Game/Takes/Walk"], [None])
        shown = editor.dialogs[-1][1]
        self.assertEqual(
            [shown[name] for name in ("target_skeleton", "foot_lock", "sync_ik_bones")],
            [self.target, True, False],
        )


class Check(EditorTest):
    def test_finds_parked_bones_until_they_are_synced(self):
        walk = self.walk(key_count=31)
        walk._values["enable_root_motion"] = True
        found = library.check(walk)
        parked = {finding["bone"] for finding in found["findings"] if finding["code"] == "ik-parked"}
        self.assertLessEqual({"ik_foot_l", "ik_foot_r"}, parked)
        self.assertEqual((found["ok"], found["error"], editor.dirty), (False, None, set()))
        self.assertTrue(library.check(walk, ignore=["ik-parked", "ik-drift"])["ok"])
        library.sync_ik_bones(walk)
        self.assertEqual(library.check(walk)["findings"], [])

    def test_a_bad_asset_gives_a_dict_that_is_not_ok(self):
        found = library.check(None)
        self.assertEqual((found["ok"], found["findings"]), (False, []))
        self.assertIn("AnimSequence", found["error"])

    def test_entries_count_and_name_the_repair_even_in_engine_content(self):
        self.walk("/Engine/Takes/Walk")
        click(MAIN, "Review > Check Takes", ["/Engine/Takes"], [{}])
        click(FOLDER, "Utilities > Check Takes", ["/Engine/Takes"])
        for said in editor.toasts:
            self.assertRegex(said, "1 with errors.*0 failed.*ik-parked in 1")
        self.assertEqual(len(editor.toasts), 2)
        self.assertRegex("\n".join(editor.log), r"(?s)error +ik-parked .*ik_foot_l.*Run Sync IK Bones")
