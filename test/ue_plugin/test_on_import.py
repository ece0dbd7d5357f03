"""Repair on import, by either importer."""

import json
from unittest import mock

import stage
from stage import MAIN, click, editor, idle, land, unreal
from support import FEET, EditorTest, gap, moving_gun

from takeforge.ui import on_import


class ImportTest(EditorTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(on_import.watcher().repair_waiting)

    def turn_on(self, **more):
        click(MAIN, "Repair on Import", answers=[{"repair_on_import": True, **more}])
        editor.toasts, editor.dialogs = [], []


class Setting(ImportTest):
    def test_is_off_until_it_is_turned_on_and_then_holds_for_the_project(self):
        walk = self.walk()
        land(walk)
        idle()
        self.assertEqual((editor.calls["set_bone_track_keys"], editor.tickers, editor.toasts), (0, [], []))
        self.turn_on()
        stored = json.loads((self.project / "Config" / "TakeForge.json").read_bytes())
        self.assertEqual(stored, {"version": 1, "repairOnImport": True, "useProjectSteps": False})
        click(MAIN, "Repair on Import", answers=[None])
        self.assertTrue(editor.dialogs[-1][1]["repair_on_import"])

    def test_its_file_is_checked_out_before_it_changes(self):
        self.turn_on()
        editor.depot = {}
        click(MAIN, "Repair on Import", answers=[{"repair_on_import": False}])
        self.assertEqual(editor.checked_out, [str(self.project / "Config" / "TakeForge.json")])

    def test_a_damaged_file_is_named_and_kept_and_breaks_no_import(self):
        self.turn_on()
        (self.project / "Config" / "TakeForge.json").write_text("{")
        land(self.walk())
        click(MAIN, "Repair on Import")
        for message in (editor.warnings[0], editor.dialogs[0]):
            self.assertRegex(message, r"TakeForge\.json could not be read")


class InTheEditor(ImportTest):
    def setUp(self):
        super().setUp()
        self.turn_on()

    def test_a_reimport_is_synced_once_as_one_undo_step_and_not_saved(self):
        stage.start_plugin()
        walk = self.walk()
        land(walk, is_reimport=True)
        self.assertEqual(editor.calls["set_bone_track_keys"], 0)
        idle()
        self.assertLess(gap(walk), 0.001)
        self.assertEqual((editor.calls["set_bone_track_keys"], len(editor.undo_stack)), (5, 1))
        self.assertEqual((editor.saved, editor.tickers, editor.dialogs), ([], [], []))
        self.assertRegex(*editor.toasts, "^Repair on Import: 1 repaired")

    def test_a_slow_batch_waits_for_interchange_and_gets_one_notification(self):
        editor.uses_interchange = True
        walks = [self.walk(f"/Game/Takes/Walk{n}") for n in range(4)]
        for walk in walks:
            land(walk, is_async=True)
            idle(5)
        stage.finish_imports()
        idle()
        self.assertLess(max(map(gap, walks)), 0.001)
        self.assertRegex(*editor.toasts, "4 repaired")

    def test_a_batch_waits_through_the_importers_dialogs_and_long_frames(self):
        editor.hooks["is_interchange_active"] = mock.Mock(side_effect=AttributeError)
        for n in range(3):
            land(self.walk(f"/Game/Takes/Walk{n}"))
            editor.tick(30)
            for _ in range(50):
                editor.tick(is_modal=True)
        idle()
        self.assertRegex(*editor.toasts, "3 repaired")

    def test_keeps_a_track_that_moves(self):
        walk = self.walk(extra=moving_gun())
        before = walk._tracks["ik_hand_gun"]
        land(walk)
        idle()
        self.assertEqual((walk._tracks["ik_hand_gun"], editor.dialogs), (before, []))
        self.assertLess(gap(walk, FEET), 0.001)

    def test_finds_the_takes_of_a_file_whose_mesh_alone_is_announced(self):
        ours, other = self.walk("/Game/Hero/Walk"), self.walk("/Game/Hero/Other")
        land(ours, "/Source/Hero.fbx", is_announced=False)
        land(other, "/Source/Other.fbx", is_announced=False)
        land(unreal.SkeletalMesh._at("/Game/Hero/Mesh"), "/Source/Hero.fbx")
        idle()
        self.assertEqual([gap(each) < 0.001 for each in (ours, other)], [True, False])

    def test_says_nothing_of_a_failed_import_a_deleted_take_or_a_sound_one(self):
        unreal._import._broadcast("import", None, None)
        land(self.walk("/Game/Gone"))
        del editor.assets["/Game/Gone"]
        editor.dirty.clear()
        land(self.synced_walk("/Game/Sound"))
        idle()
        self.assertEqual((editor.toasts, editor.warnings, editor.tickers), ([], [], []))

    def test_waits_until_the_game_stops(self):
        walk, editor.is_playing = self.walk(), True
        land(walk)
        idle()
        editor.is_playing = False
        idle()
        self.assertLess(gap(walk), 0.001)

    def test_with_no_node_the_import_stands_and_one_notification_says_why(self):
        with self.without_node():
            for n in range(3):
                land(self.walk(f"/Game/Takes/Walk{n}"))
            idle()
        self.assertRegex(*editor.toasts, "2 not reached.*--with-node")
        self.assertEqual((editor.tickers, editor.calls["set_bone_track_keys"]), ([], 0))


class ProjectSteps(ImportTest):
    def test_run_as_one_undo_step_and_other_takes_are_synced(self):
        recipes = [
            {"files": "/Game/Loco", "steps": ["sync-ik", "curves"]},
            {"files": "/Game", "steps": ["curves"], "out": "Exported"},
        ]
        self.write_project_file(recipes=recipes, exclude="/Game/Old")
        self.turn_on(use_project_steps=True)
        walks = [
            self.walk(f"/Game/{at}/Walk", key_count=31, extra=moving_gun(31))
            for at in ("Loco", "Misc", "Old")
        ]
        before = walks[0]._tracks["ik_hand_gun"]
        for walk in walks:
            land(walk)
        idle()
        found = [(gap(walk, FEET) < 0.001, bool(walk._curves or walk._markers)) for walk in walks]
        self.assertEqual(found, [(True, True), (True, False), (False, False)])
        self.assertEqual((walks[0]._tracks["ik_hand_gun"], len(editor.undo_stack)), (before, 1))
        self.assertRegex(*editor.toasts, "2 repaired, 0 unchanged, 1 skipped")

    def test_one_that_needs_a_new_asset_changes_nothing_and_says_so(self):
        self.write_project_file(
            recipes=[{"files": "/Game", "steps": ["sync-ik", {"tool": "resample", "fps": 60}]}]
        )
        self.turn_on(use_project_steps=True)
        land(self.walk())
        idle()
        self.assertRegex(*editor.toasts, "1 failed.*new asset")
        self.assertEqual(editor.calls["set_bone_track_keys"], 0)


class Commandlet(ImportTest):
    def test_acts_at_once_and_once_for_each_import(self):
        self.turn_on()
        editor.command_line, editor.uses_interchange = "Game.uproject -run=pythonscript", True
        for count in (1, 2):
            walk = self.walk()
            with mock.patch.object(on_import, "Run", wraps=on_import.Run) as run:
                land(walk, is_reimport=True)
            self.assertLess(gap(walk), 0.001)
            self.assertEqual((run.call_count, editor.calls["set_bone_track_keys"]), (1, 5 * count))
        self.assertEqual((editor.saved, editor.tickers), ([], []))
