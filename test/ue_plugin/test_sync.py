"""TakeForgeLibrary.sync_ik_bones."""

import json
import math
import random
from unittest import mock

import stage
from stage import editor, key_maths, unreal
from support import (
    FEET,
    PAIRS,
    EditorTest,
    gap,
    key,
    library,
    mannequin_bones,
    moving_gun,
    walk_tracks,
    world,
)

from takeforge.core import client

PARKED = {"ik_foot_l": [key(10, 0, 8)] * 9, "ik_foot_r": [key(-10, 0, 8)] * 9}


class Bake(EditorTest):
    def test_puts_each_ik_bone_on_its_driver_in_one_undo_step(self):
        walk = self.walk(extra=PARKED)
        before = dict(walk._tracks)
        self.assertGreater(gap(walk), 30)
        self.assertEqual(library.sync_ik_bones(walk, True), (True, ""))
        self.assertLess(gap(walk), 0.001)
        self.assertEqual(
            {bone for bone in walk._tracks if walk._tracks[bone] is not before.get(bone)}, set(PAIRS)
        )
        self.assertEqual((editor.dirty, editor.saved, editor.warnings), ({"/Game/Takes/Walk"}, [], []))
        self.assertEqual([label for label, _ in editor.undo_stack], ["Sync IK Bones"])
        editor.undo()
        self.assert_tracks(walk, before)

    def test_costs_two_reads_and_one_write_a_bone(self):
        library.sync_ik_bones(self.walk(extra={"head": [key(z=10)] * 9}))
        self.assertEqual(editor.calls["get_anim_pose_at_frame"], 2 * 9)
        self.assertEqual(editor.calls["set_bone_track_keys"], 5)
        # The rest pose, ten tracks above the drivers but not the head's, then the IK bones and the root.
        self.assertEqual(editor.calls["get_bone_pose"], len(mannequin_bones()) + 9 * 10 + 9 * 6)

    def test_a_second_run_and_a_dry_run_touch_nothing(self):
        synced, parked = self.synced_walk("/Game/A"), self.walk()
        self.assertEqual(library.sync_ik_bones(synced), (True, ""))
        self.assertEqual(library.sync_ik_bones(parked, dry_run=True), (True, ""))
        self.assertEqual((editor.dirty, editor.undo_stack), (set(), []))
        self.assertNotIn("ik_foot_l", parked._tracks)

    def test_feet_only_leaves_the_hands_even_with_a_layer_on_one(self):
        walk = self.walk()
        walk._layers["ik_hand_l"] = key(z=3)
        self.assertEqual(library.sync_ik_bones(walk, False), (True, ""))
        self.assertEqual(set(walk._tracks) & set(PAIRS), {"ik_foot_l", "ik_foot_r"})

    def test_only_parked_keeps_a_bone_that_moves(self):
        walk = self.walk(extra=moving_gun())
        gun = walk._tracks["ik_hand_gun"]
        library.sync_ik_bones(walk, only_parked=True)
        self.assertIs(walk._tracks["ik_hand_gun"], gun)
        self.assertLess(gap(walk, FEET), 0.001)

    def test_follows_what_the_animator_sees(self):
        bones = [(name.title(), parent, rest) for name, parent, rest in mannequin_bones()]
        skeleton = stage.add_skeleton("/Game/SK", [*bones, ("VB root_foot_l", "root", key())])
        skeleton._nodes["pelvis"]._mode = unreal.BoneTranslationRetargetingMode.SKELETON
        walk = self.walk(skeleton=skeleton)
        walk._layers.update(pelvis=key(z=-5), hand_l=key(yaw=20))
        walk._values["force_root_lock"] = True
        self.assertEqual(library.sync_ik_bones(walk), (True, ""))
        self.assertLess(gap(walk), 0.001)
        self.assertEqual(editor.warnings, [])

    def test_warns_of_translation_retargeting_on_an_ik_bone(self):
        self.skeleton._nodes["ik_foot_r"]._mode = unreal.BoneTranslationRetargetingMode.SKELETON
        self.assertEqual(library.sync_ik_bones(self.walk()), (True, ""))
        self.assertRegex(*editor.warnings, r"Translation Retargeting in SK_Mannequin.*ik_foot_r \(Skeleton\)")

    def test_no_ik_bones_is_a_success_that_says_so(self):
        walk = self.walk(skeleton=stage.add_skeleton("/Game/SK", mannequin_bones(ik=False)))
        self.assertEqual(library.sync_ik_bones(walk), (True, ""))
        self.assertIn("nothing to drive", editor.log[-1])
        self.assertEqual(editor.dirty, set())

    def test_a_pose_of_one_key(self):
        pose = self.walk(key_count=1)
        self.assertEqual(library.sync_ik_bones(pose), (True, ""))
        self.assertLess(gap(pose), 0.001)

    def test_rounding_at_the_pole_neither_rolls_back_nor_dirties_again(self):
        arm = {"upperarm_r": [key(-14, roll=20, pitch=89.9 + frame / 50, yaw=35) for frame in range(9)]}
        walk = self.walk(extra={**arm, "clavicle_r": [key(-4, 0, 18)] * 9})
        walk._tracks.update(arm)
        self.assertEqual(library.sync_ik_bones(walk), (True, ""))
        self.assertTrue(0.02 < gap(walk) < 0.35, gap(walk))
        editor.dirty.clear()
        self.assertEqual((library.sync_ik_bones(walk), editor.dirty), ((True, ""), set()))

    def test_random_motion_on_every_bone_far_from_the_origin(self):
        for seed in range(20):
            with self.subTest(seed):
                spread = random.Random(seed).uniform

                def any_key(spread=spread):
                    translation, rotation, _ = key(
                        *(spread(-40, 40) for _ in "xyz"), *(spread(-180, 180) for _ in "rpy")
                    )
                    return translation, rotation, tuple(spread(0.8, 1.25) for _ in "xyz")

                tracks = {name: [any_key() for _ in range(4)] for name, _, _ in mannequin_bones()}
                tracks["pelvis"] = [key_maths.compose(each, key(y=500 * seed)) for each in tracks["pelvis"]]
                take = stage.add_sequence("/Game/Random", self.skeleton, tracks)
                self.assertEqual(library.sync_ik_bones(take), (True, ""))
                self.assertLess(gap(take), 0.01)
                editor.dirty.clear()
                self.assertEqual((library.sync_ik_bones(take), editor.dirty), ((True, ""), set()))

    def test_a_long_take_goes_in_pieces(self):
        whole, pieced = self.walk("/Game/A", key_count=50), self.walk("/Game/B", key_count=50)
        library.sync_ik_bones(whole)
        core = client.running()
        with (
            mock.patch.object(client, "NUMBERS_A_REQUEST", 1500),
            mock.patch.object(core, "post", wraps=core.post) as post,
        ):
            self.assertEqual(library.sync_ik_bones(pieced), (True, ""))
        routes = [call.args[0] for call in post.call_args_list]
        self.assertEqual((routes.count("/v1/pieces"), routes.count("/v1/verify")), (3, 4))
        self.assertEqual(pieced._tracks, whole._tracks)


class Rules(EditorTest):
    RULES = [{"bone": "ik_hand_gun", "driver": "head"}]

    def test_come_as_a_list_a_document_or_a_file_in_any_encoding(self):
        document = {"version": 1, "rules": self.RULES}
        (self.project / "a.json").write_text(json.dumps(document), "utf-16")
        (self.project / "b.json").write_text("// The gun\n" + json.dumps(self.RULES).upper(), "utf-8-sig")
        for rules in (self.RULES, document, self.project / "a.json", "b.json"):
            with self.subTest(rules):
                walk = self.walk()
                self.assertEqual(library.sync_ik_bones(walk, rules=rules), (True, ""))
                self.assertLess(gap(walk, {"ik_hand_gun": "head"}), 0.001)
                self.assertNotIn("ik_foot_l", walk._tracks)

    def test_bad_ones_are_refused_with_the_cause(self):
        (self.project / "bad.json").write_text('[\n{"bone" "x"}]')
        for rules, cause in (
            ("missing.json", "missing.json"),
            ("bad.json", "bad.json: Line 2"),
            ([{"bone": "ik_foot_l"}], "driver"),
            ({"version": 2, "rules": []}, "version"),
            (5, "rules"),
        ):
            with self.subTest(rules):
                ok, error = library.sync_ik_bones(self.walk(), rules=rules)
                self.assertFalse(ok)
                self.assertIn(cause, error)


class Refusals(EditorTest):
    def assert_refused(self, asset, cause):
        ok, error = library.sync_ik_bones(asset, True)
        self.assertIs(ok, False)
        self.assertRegex(error, cause)
        self.assertEqual((editor.dirty, editor.undo_stack), (set(), []))

    def test_what_is_not_a_sequence(self):
        for asset, name in ((None, "None"), ("/Game/Walk", "str"), (self.skeleton, "Skeleton")):
            self.assert_refused(asset, f"Expected an AnimSequence, but got {name}")

    def test_no_skeleton(self):
        self.assert_refused(stage.add_sequence("/Game/A", None, walk_tracks()), "no skeleton")

    def test_additive(self):
        self.assert_refused(stage.make_additive(self.walk()), "additive")

    def test_a_layer_on_an_ik_bone(self):
        walk = self.walk()
        walk._layers["ik_foot_r"] = key(z=3)
        self.assert_refused(walk, "layer curve on ik_foot_r")

    def test_a_missing_driver(self):
        bones = [bone for bone in mannequin_bones() if bone[0] != "hand_l"]
        walk = self.walk(skeleton=stage.add_skeleton("/Game/SK", bones))
        self.assert_refused(walk, "not following the mannequin's naming: ik_hand_l needs hand_l")

    def test_a_nan_key(self):
        walk = self.walk()
        walk._tracks["pelvis"][4] = key(z=math.nan)
        self.assert_refused(walk, "translation of pelvis is not a number.*key 4")

    def test_an_invalid_pose(self):
        editor.hooks["get_anim_pose_at_frame"] = lambda _, frame, __: (
            unreal.AnimPose() if frame == 3 else None
        )
        self.assert_refused(self.walk(), "could not evaluate key 3")

    def test_a_reply_that_is_stale_or_short(self):
        core = client.running()
        post = core.post
        for spoil, cause in (
            (lambda reply: reply.update(fingerprint="other"), "stale"),
            (lambda reply: reply["edits"][0]["tracks"][4].update(scale=[1, 1, 1]), "1 scale keys, not 9"),
        ):

            def spoiled(route, request, spoil=spoil):
                reply = post(route, request)
                if route == "/v1/sync-ik":
                    spoil(reply)
                return reply

            with mock.patch.object(core, "post", spoiled):
                self.assert_refused(self.walk(), cause)


class Rollback(EditorTest):
    def assert_restored(self, cause):
        walk = self.walk(extra=PARKED)
        before = dict(walk._tracks)
        ok, error = library.sync_ik_bones(walk)
        self.assertFalse(ok)
        self.assertRegex(error, f"{cause}.*old tracks were restored")
        self.assert_tracks(walk, before)
        self.assertEqual(editor.dirty, set())

    def on_write(self, bone, action):
        editor.hooks["set_bone_track_keys"] = lambda _, name, *keys: action(*keys) if name == bone else None

    def test_a_write_that_returns_false(self):
        self.on_write("ik_hand_l", lambda *_: False)
        self.assert_restored("refused the keys of ik_hand_l")

    def test_a_write_that_raises(self):
        self.on_write("ik_foot_r", mock.Mock(side_effect=RuntimeError("Invalid track")))
        self.assert_restored("ik_foot_r: Invalid track")

    def test_a_write_that_silently_does_nothing(self):
        self.on_write("ik_foot_r", lambda *_: True)
        self.assert_restored("ik_foot_r is off by")

    def test_a_track_that_is_silently_not_added(self):
        editor.hooks["add_bone_curve"] = lambda *_: True
        self.assert_restored("ik_hand_gun is off by")

    def test_keeps_the_users_own_unsaved_work_dirty(self):
        self.on_write("ik_hand_l", lambda *_: False)
        editor.dirty.add("/Game/Takes/Walk")
        self.assertFalse(library.sync_ik_bones(self.walk())[0])
        self.assertEqual(editor.dirty, {"/Game/Takes/Walk"})

    def test_says_so_when_it_cannot_restore(self):
        self.on_write("ik_foot_l", lambda positions, *_: setattr(positions[2], "z", 500))
        walk = self.walk(extra=PARKED)
        self.assertRegex(library.sync_ik_bones(walk)[1], "could not be restored.*Undo")
        editor.undo()
        self.assertAlmostEqual(world(walk, "ik_foot_l")[2][0][2], 8)
