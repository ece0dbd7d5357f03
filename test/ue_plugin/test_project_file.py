"""The project file, and what an asset states, reach every tool."""

import json

import stage
from stage import FOLDER, click, editor
from support import EditorTest, gap, library

from takeforge import findings


class ProjectFile(EditorTest):
    def test_an_excluded_take_is_skipped_unread_and_needs_no_attention(self):
        self.write_project_file(exclude=["/Game/Old", "/Hero/Old"])
        editor.plugins["Hero"] = str(self.project / "Plugins" / "Hero")
        (self.project / "Plugins" / "Hero" / "Content").mkdir(parents=True)
        (self.project / "Plugins" / "Hero" / "Hero.uplugin").write_text("{}")
        self.walk("/Game/Old/Walk"), self.walk("/Hero/Old/Walk")
        click(FOLDER, "Utilities > Sync IK Bones", ["/Game", "/Hero"])
        self.assertRegex(*editor.toasts, "0 repaired.*2 skipped, 0 failed.$")
        self.assertEqual((editor.calls["get_anim_pose_at_frame"], editor.warnings), (0, []))
        stage.run_script("takeforge_repair.py", "-run=pythonscript -TakeForgeClips=Game/Old/Walk")
        self.assertEqual(editor.saved, [])

    def test_each_take_of_a_skeleton_gets_its_own_rules(self):
        rules = {"version": 1, "rules": [{"bone": "ik_foot_l", "driver": "head"}]}
        (self.project / "rules.json").write_text(json.dumps(rules))
        self.write_project_file(overrides=[{"files": "/Game/B", "rules": "rules.json"}])
        plain, ruled = self.walk("/Game/A/Walk"), self.walk("/Game/B/Walk")
        library.sync_ik_in_folder("/Game")
        self.assertLess(max(gap(plain), gap(ruled, {"ik_foot_l": "head"})), 0.001)

    def test_a_damaged_one_stops_the_run_and_is_named(self):
        self.write_project_file(exlude=[])
        self.walk("/Game/A"), self.walk("/Game/B")
        report = library.sync_ik_in_folder("/Game")
        self.assertRegex(report["error"], r"takeforge\.json.*exlude")
        self.assertEqual(report["counts"]["not-reached"], 1)


class Checking(EditorTest):
    def test_an_additive_take_is_checked_as_one(self):
        lean = stage.make_additive(self.walk())
        self.assertTrue(library.check(lean)["ok"], "its parked bones are not played as they stand")
        self.assertFalse(library.check(self.walk("/Game/Plain"))["ok"])
        self.assertEqual(library.check_in_folder("/Game")["counts"]["skipped"], 0)

    def test_a_note_or_an_accepted_finding_is_no_fault(self):
        found = [{"severity": "note"}, {"severity": "error", "accepted": True}, {"severity": "warning"}]
        self.assertEqual(findings.faults({"findings": found}), found[2:])

    def test_a_repair_that_needs_options_is_left_to_fix_takes(self):
        tilt = {"repair": "root-motion", "repairOptions": {"mode": "level"}, "severity": "warning"}
        found = [{"repair": "sync-ik"}, {"repair": "sync-ik"}, {}, tilt, {**tilt, "severity": "error"}]
        self.assertEqual(
            findings.repairs(found), ["Sync IK Bones", "Fix Takes with warnings on", "Fix Takes"]
        )
