"""The self-test: what it reaches, what it leaves behind, and what it says."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

import stage
from stage import MAIN, EditorCrash, click, editor
from support import NO, EditorTest
from test_double import API

from takeforge.errors import TakeForgeError
from takeforge.self_test import verdicts

NOT_REACHED = {
    "asset_warning": "it is for a core that cannot start",
    "check_out_file": "it would change the team's depot",
    "execute": "the engine calls it on a click",
    "get_game_world": "it stands in for is_in_play_in_editor, where that is missing",
    "last_error_msg": "it follows a failed checkout",
    "launch_url": "it would open a browser",
    "log_warning": "the headless form reaches it",
    "scan_paths_synchronous": "the headless form reaches it",
    "show_object_details_view": "it would wait for a click",
}


class Reach(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        done = subprocess.run(
            [sys.executable, "-B", stage.HERE / "reach.py"], stdout=subprocess.PIPE, check=True
        )
        cls.found = json.loads(done.stdout)

    def test_passes_in_an_empty_project(self):
        block = self.found["block"]
        self.assertRegex(block, r"(?s)^TakeForge self-test: passed.*Unreal 5\.5.*Python 3.*Node\.js \d")
        # The double writes no real package.
        self.assertEqual(re.findall(r"(?m)^not checked  ([^:]+)", block), ["Save, unload and scan"])

    def test_makes_every_editor_call_that_the_plugin_has(self):
        self.assertGreater(len(self.found["used"]), 150)
        self.assertEqual(self.found["unreached"], sorted(NOT_REACHED))

    @unittest.skipUnless(API.exists(), "../shared/unreal/api.json is absent")
    def test_no_call_hides_by_being_absent_from_the_double(self):
        classes = json.loads(API.read_bytes())["5.5"]["classes"].values()
        engines = {name for each in classes for name in each.get("methods", ()) if "_" in name}
        self.assertEqual(engines.intersection(self.found["undoubled"]) - set(dir(Path)), set())


class Runs(EditorTest):
    def setUp(self):
        super().setUp()
        self.write_project_file(exclude="/Game")

    def failures(self):
        return re.findall(r"(?m)^FAIL  ([^:]+)", editor.dialogs[-1])

    def test_headless_on_a_copy_of_the_projects_skeleton_leaves_nothing(self):
        self.walk("/Game/TakeForgeSelfTest/Mine")
        before = set(editor.assets)
        stage.run_script("takeforge_self_test.py", "Game.uproject -run=pythonscript")
        self.assertRegex(editor.warnings[-1], "(?s)passed.*commandlet.*a copy of one.*PASS  Repair on import")
        self.assertEqual((set(editor.assets), editor.dirty, editor.tickers), (before, set(), []))
        self.assertEqual(list((self.project / "Content").iterdir()), [])
        self.assertTrue(editor.calls["scan_paths_synchronous"])

    def test_goes_on_after_a_failure_and_never_undoes_what_is_not_its_own(self):
        def refuse(*_):
            raise OSError(f"no {self.project}/A B/c.fbx here")

        editor.hooks["import_asset_tasks"] = refuse
        editor.hooks["add_animation_sync_marker"] = lambda *_: False
        click(MAIN, "Run Self-Test")
        self.assertEqual(self.failures()[:3], ["Undo", "Markers", "Import an FBX"])
        self.assertRegex(editor.dialogs[-1], "(?s)FAILED.*no <path> here.*PASS  Data Validation")
        self.assertIn(editor.log[-1], editor.dialogs[-1])
        self.assertEqual(editor.calls["execute_console_command"], 0)

    def test_a_failure_sets_the_exit_status(self):
        editor.hooks["create_asset"] = lambda *_: 1 / 0
        with self.assertRaisesRegex(TakeForgeError, "failed"):
            stage.run_script("takeforge_self_test.py", "Game.uproject -run=pythonscript")
        self.assertEqual(set(editor.assets), {"/Game/SK_Mannequin"})

    def test_the_log_names_the_step_that_crashes(self):
        editor.hooks["remove_bone_track"] = mock.Mock(side_effect=EditorCrash)
        editor.hooks["execute_console_command"] = lambda *_: False
        with self.assertRaises(EditorCrash):
            click(MAIN, "Run Self-Test")
        self.assertEqual(editor.log[editor.flushed - 1], "TakeForge self-test starts: Remove a track")
        self.assertIn("not checked  Undo", editor.log[editor.flushed - 2])

    def test_asks_before_it_risks_unsaved_work(self):
        editor.dirty.add("/Game/SK_Mannequin")
        click(MAIN, "Run Self-Test", answers=[NO])
        self.assertEqual(editor.log, [])

    def test_its_words_hold_no_path_or_user_name(self):
        for text, left in (
            (r"C:\Users\Jo Ann Doe\node.exe is too old.", "<path> is too old."),
            (r"'\\\\nas\\jo\\a.fbx' failed; see ../../Jo/b", "'<path> failed; see <path>"),
            ("/Users/jo/Library/Application Support/fnm is locked\nby JO.", "<path> is locked by <user>."),
        ):
            with mock.patch("getpass.getuser", lambda: "jo"):
                self.assertEqual(verdicts.anonymous(text), left)
