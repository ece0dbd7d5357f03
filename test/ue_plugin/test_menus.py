"""Start-up, the entries and the panel."""

import json
import sys
from unittest import mock

import stage
from stage import FOLDER, MAIN, SEQUENCE, click, editor, unreal
from support import CANCEL, FEET, GUN, NO, YES, EditorTest, gap, key, moving_gun

from takeforge import plugin
from takeforge.core import client
from takeforge.ui import actions, blueprints

PANEL, UTILITY = "Review > Sync IK Bones", "Utilities > Sync IK Bones"


class StartUp(EditorTest):
    def test_twice_adds_no_second_entry_and_starts_no_process(self):
        client.stop()
        with mock.patch("subprocess.Popen") as start:
            stage.start_plugin()
        start.assert_not_called()
        for menu in (MAIN, FOLDER, SEQUENCE):
            paths = [path for path, _ in stage.entries(menu)]
            self.assertEqual(sum(path.endswith("Sync IK Bones") for path in paths), 1)
        self.assertEqual((editor.warnings, editor.loaded), ([], set()))

    def test_a_commandlet_gets_no_menus(self):
        editor.command_line = "Game.uproject -Run=PythonScript"
        stage.start_plugin()
        self.assertEqual(editor.calls["get"], 0)

    def test_the_library_survives_an_engine_that_refuses_our_classes(self):
        del unreal.TakeForgeLibrary
        with mock.patch.dict(sys.modules), mock.patch.object(unreal, "uclass", side_effect=Exception("no")):
            for name in ("menus", "tool_menus", "blueprints"):
                del sys.modules[f"takeforge.ui.{name}"]
            del sys.modules["takeforge.ui"].tool_menus
            stage.start_plugin()
        self.assertEqual(len(editor.warnings), 2)
        self.assertEqual(unreal.TakeForgeLibrary.sync_ik_bones(self.walk()), (True, ""))

    def test_the_plugin_has_the_packages_version(self):
        self.assertEqual(
            plugin.version(), json.loads((stage.CHECKOUT / "package.json").read_bytes())["version"]
        )

    def test_blueprint_nodes_return_one_value(self):
        nodes = blueprints.TakeForgeBlueprintLibrary
        self.assertEqual(nodes.sync_ik_bones(self.walk(), True), "")
        self.assertIn("AnimSequence", nodes.sync_ik_bones(None, True))
        self.assertEqual(json.loads(nodes.sync_ik_bones_in_folder("/Game", True))["counts"]["in-sync"], 1)


class RightClick(EditorTest):
    def test_runs_at_once_on_several_folders_and_notifies(self):
        walks = [self.walk("/Game/A/Walk"), self.walk("/Game/B/C/Walk")]
        click(FOLDER, UTILITY, ["/Game/A", "/Game/B"])
        self.assertLess(max(map(gap, walks)), 0.001)
        self.assertRegex(
            *editor.toasts, "2 repaired, 0 already in sync.* 0 with no IK bones, 0 failed.*ik_foot_l"
        )
        self.assertEqual((editor.dialogs, editor.tasks), ([], []))

    def test_on_sequences_in_an_engine_without_toasts(self):
        self.walk()
        with mock.patch.object(unreal, "EditorUtilityTask", unreal.Object):
            click(SEQUENCE, UTILITY, ["/Game/Takes/Walk"])
        self.assertRegex(*editor.dialogs, "1 repaired")

    def test_with_no_takes_says_what_to_select(self):
        click(FOLDER, UTILITY, [])
        click(MAIN, PANEL, ["/Game/SK_Mannequin"])
        self.assertEqual(sum("Select takes" in text for text in editor.dialogs), 2)

    def test_asks_once_before_replacing_motion(self):
        for answer, has_feet, has_gun in ((YES, True, False), (NO, True, True), (CANCEL, False, False)):
            with self.subTest(answer):
                walks = [self.walk(f"/Game/Takes/{name}", extra=moving_gun()) for name in "AB"]
                click(FOLDER, UTILITY, ["/Game/Takes"], [answer])
                self.assertIn("B: ik_hand_gun", editor.dialogs[-1])
                for walk in walks:
                    self.assertEqual(gap(walk, FEET) < 0.001, has_feet)
                    self.assertEqual(gap(walk, GUN) < 0.001, has_gun)

    def test_fix_takes_shows_its_repairs_first_and_is_one_undo_step(self):
        walks = [self.walk(f"/Game/Takes/{name}") for name in "AB"]
        click(FOLDER, "Utilities > Fix Takes", ["/Game/Takes"], [NO])
        self.assertRegex(*editor.dialogs, "(?s)2 would be repaired.*A: Sync IK Bones.*Nothing has changed")
        self.assertEqual(editor.dirty, set())
        click(FOLDER, "Utilities > Fix Takes", ["/Game/Takes"], [YES])
        self.assertLess(max(map(gap, walks)), 0.001)
        self.assertEqual([label for label, _ in editor.undo_stack], ["Fix Takes"])

    def test_a_large_library_is_offered_batches(self):
        for answer, saved, dirty in ((CANCEL, 0, 0), (NO, 0, 3), (YES, 3, 0)):
            self.setUp()
            for name in "ABC":
                self.walk(f"/Game/Takes/{name}")
            with mock.patch.object(actions, "MOST_TAKES_AT_ONCE", 2):
                click(FOLDER, UTILITY, ["/Game/Takes"], [answer])
            self.assertIn("cannot be undone", editor.dialogs[0])
            self.assertEqual(
                (len(editor.saved), len(editor.unloaded), len(editor.dirty)), (saved, saved, dirty)
            )


class Panel(EditorTest):
    def test_remembers_its_settings_but_not_a_cancel(self):
        walk = self.walk()
        click(MAIN, PANEL, ["/Game/Takes/Walk"], [None])
        self.assertEqual(editor.dirty, set())
        click(MAIN, PANEL, ["/Game/Takes"], [{"include_hands": False}])
        click(MAIN, PANEL, ["/Game/Takes"], [None])
        defaults = {"include_hands": True, "only_parked": False, "rules": "", "preview": False}
        self.assertEqual(
            [shown for _, shown in editor.dialogs], [defaults, defaults, {**defaults, "include_hands": False}]
        )
        self.assertEqual(("ik_foot_l" in walk._tracks, "ik_hand_l" in walk._tracks), (True, False))

    def test_damaged_settings_mean_the_defaults(self):
        self.walk()
        (self.project / "Saved" / "Config").mkdir(parents=True)
        (self.project / "Saved" / "Config" / "TakeForge.json").write_text('{"panels": [')
        click(MAIN, PANEL, ["/Game/Takes"], [{}])
        self.assertEqual(self.reports()[0]["counts"]["repaired"], 1)

    def test_preview_counts_and_then_offers(self):
        self.walk()
        click(MAIN, PANEL, ["/Game/Takes"], [{"preview": True}, NO])
        self.assertRegex(editor.dialogs[-1], r"(?s)1 would be repaired.*Apply\?")
        self.assertEqual(editor.dirty, set())

    def test_a_take_that_changes_during_the_preview_is_planned_again(self):
        walk = self.walk()

        def edit_and_agree():
            walk._tracks["pelvis"] = [key(z=50)] * 9
            return YES

        click(MAIN, PANEL, ["/Game/Takes"], [{"preview": True}, edit_and_agree])
        self.assertLess(gap(walk), 0.001)
