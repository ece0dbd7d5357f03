"""Tools that change a take's length or rate, and what their new assets carry."""

import math
from fractions import Fraction
from unittest import mock

import stage
from stage import FOLDER, click, editor, unreal
from support import EditorTest, gap, key, library, value_at, world


class Trim(EditorTest):
    def setUp(self):
        super().setUp()
        self.take = self.walk(key_count=61)

    def trim(self, frames="15-45"):
        made, error = library.trim(self.take, frames=frames)
        self.assertEqual(error, "")
        return made

    def test_makes_a_new_asset_of_those_frames_with_its_settings(self):
        self.take._layers["pelvis"] = key(z=-3)
        self.take._values.update(enable_root_motion=True, retarget_source="Tall")
        made = self.trim()
        self.assertEqual((made._key_count, self.take._key_count, editor.dirty), (31, 61, {made._package}))
        for ours, theirs in zip(world(made, "foot_l"), world(self.take, "foot_l")[15:]):
            self.assertLess(math.dist(ours[0], theirs[0]), 0.001)
        self.assertEqual((made._values, editor.warnings), (self.take._values, []))

    def test_any_length_at_any_rate_keeps_both_rates(self):
        for rate in (24, 25, 60, 120, Fraction(30000, 1001)):
            self.take = self.walk(f"/Game/At{round(rate)}", rate=rate, key_count=20)
            made = self.trim("2-13")
            self.assertEqual((made._rate, made._target_rate, made._key_count), (rate, rate, 12))

    def test_curves_keep_their_shape(self):
        for name, mode in (("Speed", "linear"), ("Contact", "constant"), ("JawOpen", "cubic")):
            stage.add_curve(self.take, name, [0, 0.7, 1.2, 2], [0, 1, 0.25, 1], mode)
        stage.add_curve(self.take, "Tag", [0], [1])
        made = self.trim()
        for name in self.take._curves:
            for frame in range(31):
                # Just after the frame, so that a step that lies on it has been taken.
                seconds = frame / 30 + 1e-5
                wanted = value_at(self.take, name, 0.5 + seconds)
                self.assertAlmostEqual(value_at(made, name, seconds), wanted, 3, f"{name} {frame}")
        self.assertEqual({mode for *_, mode in made._curves["Contact"]}, {"constant"})

    def test_names_a_curve_that_cannot_be_carried(self):
        stage.add_curve(self.take, "Broken", [0], [math.nan])
        self.trim()
        self.assertRegex(*editor.warnings, "not carried over: Broken")

    def test_markers_move_and_stay_on_their_track(self):
        for name, seconds in (("L", 0.25), ("R", 0.75), ("L", 1.5), ("R", 1.75)):
            stage.add_marker(self.take, name, seconds, "Feet")
        self.assertEqual(self.trim()._markers, [("R", 0.25, "Feet"), ("L", 1, "Feet")])

    def test_notifies_move_and_states_are_cut_to_the_range(self):
        for seconds in (0.2, 0.7, 1.2, 1.7):
            stage.add_notify(self.take, "Sound", seconds)
        stage.add_notify(self.take, "Early", 0.3, 0.4, track="States")
        stage.add_notify(self.take, "Late", 1.3, 0.6, track="States")
        stage.add_notify(self.take, "Gone", 0.1, 0.2, track="States")
        made = self.trim()
        self.assertEqual(
            stage.notifies_in(made),
            [("Early", 0, 0.2), ("Sound", 0.2, 0), ("Sound", 0.7, 0), ("Late", 0.8, 0.2)],
        )
        self.assertEqual({event._track for event in made._notifies if event._duration}, {"States"})
        self.assertEqual({event._instance._outer for event in made._notifies}, {made._package})
        self.assertEqual((editor.warnings, len(self.take._notifies)), ([], 7))

    def test_notifies_that_are_only_names_move_too(self):
        for name, seconds in (("Before", 0.2), ("Step", 0.7), ("Step", 1.2), ("Step", 1.7)):
            stage.add_notify(self.take, name, seconds, has_class=False)
        self.assertEqual(stage.notifies_in(self.trim()), [("Step", 0.2, 0), ("Step", 0.7, 0)])
        self.assertEqual(editor.warnings, [])

    def test_says_what_python_cannot_do_to_a_notify(self):
        for seconds in (0.2, 0.7):
            stage.add_notify(self.take, "Step", seconds, has_class=False)
            stage.add_notify(self.take, "Sound", seconds)._values["notify_trigger_chance"] = 0.5
        stage.add_notify(self.take, "Dust", 1)._values["notify_trigger_chance"] = 0.5
        self.trim()
        self.assertEqual(len(editor.warnings), 2)
        self.assertRegex(editor.warnings[0], "Delete the 1 Step that the cut left on frame 0")
        self.assertRegex(editor.warnings[1], "trigger settings of the notify Sound at 0.200")

    def test_survives_an_engine_that_does_not_move_notifies(self):
        def only_shorten(controller, frames, *_):
            controller._sequence._key_count = frames.value + 1
            return True

        editor.hooks["resize_number_of_frames"] = only_shorten
        stage.add_notify(self.take, "Sound", 0.7)
        stage.add_notify(self.take, "Step", 0.9, has_class=False)
        self.assertEqual(stage.notifies_in(self.trim()), [("Sound", 0.2, 0)])
        self.assertRegex(*editor.warnings, "Add the notify Step at 0.400 seconds")

    def test_survives_an_engine_that_does_not_copy_notifies(self):
        editor.hooks["copy_anim_notifies_from_sequence"] = lambda *_: False
        stage.add_notify(self.take, "Sound", 0.7)
        self.assertEqual(self.trim()._key_count, 31)
        self.assertRegex(*editor.warnings, "notifies of Walk were not carried over")

    def test_survives_an_engine_that_does_not_show_markers(self):
        stage.add_marker(self.take, "L", 1)
        with mock.patch.object(
            unreal.AnimationLibrary, "get_animation_sync_markers", side_effect=AttributeError
        ):
            self.assertEqual(library.sync_ik(self.take), (True, ""))
            self.trim()
        self.assertRegex(*editor.warnings, "markers of Walk could not be read")

    def test_a_marker_or_a_curve_that_is_not_stored_leaves_no_asset(self):
        stage.add_marker(self.take, "L", 1)
        stage.add_curve(self.take, "Speed", [0, 2], [0, 1])
        assets = set(editor.assets)
        for call, cause in (("add_animation_sync_marker", "0 of 1 sync"), ("add_float_curve_keys", "Speed")):
            with mock.patch.dict(editor.hooks, {call: lambda *_: False}):
                self.assertIn(cause, library.trim(self.take, frames="15-45")[1])
            self.assertEqual(set(editor.assets), assets)

    def test_the_folder_entry_asks_for_the_frames(self):
        self.walk("/Game/Takes/Run", key_count=20)
        click(FOLDER, "Utilities > Trim", ["/Game/Takes"], [{"frames": "5-10"}])
        made = [editor.assets[take["created"]] for take in self.reports()[0]["takes"]]
        self.assertEqual([each._key_count for each in made], [6, 6])


class Resample(EditorTest):
    def test_gives_both_rates_and_keeps_events_and_synced_ik_bones(self):
        walk = self.walk(key_count=31)
        library.sync_ik_bones(walk)
        stage.add_marker(walk, "End", 1)
        stage.add_notify(walk, "Step", 0.5, has_class=False)
        stage.add_notify(walk, "Trail", 0.25, 0.75)
        made, error = library.resample(walk, fps=25)
        self.assertEqual((error, made._rate, made._target_rate, made._key_count), ("", 25, 25, 26))
        self.assertEqual((made._markers, stage.notifies_in(made)), (walk._markers, stage.notifies_in(walk)))
        self.assertLess(gap(made), 0.001)
        self.assertEqual((editor.warnings, editor.default_rate), ([], 30))

    def test_says_so_if_the_project_forbids_the_rate(self):
        editor.supported_rates = {30}
        made, _ = library.resample(self.walk(rate=60, key_count=52), fps=24)
        self.assertEqual((made._rate, made._target_rate), (30, 30))
        self.assertRegex(*editor.warnings, "from 24 to 30")
