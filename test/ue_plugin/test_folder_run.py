"""TakeForgeLibrary.sync_ik_bones_in_folder."""

from unittest import mock

import stage
from stage import editor, unreal
from support import EditorTest, gap, key, library, mannequin_bones

from takeforge import run


def statuses(report):
    return {take["asset"].rpartition("/")[2]: take["status"] for take in report["takes"]}


class FolderRun(EditorTest):
    def walks(self, names):
        return [self.walk(f"/Game/Takes/{name}") for name in names]

    def test_a_mixed_folder_in_one_undo_step(self):
        self.synced_walk("/Game/Takes/Synced")
        parked = self.walks(["Parked", "Deep/Er/Nested"])
        self.walk("/Game/Takes/Boneless", stage.add_skeleton("/Game/Takes/SK", mannequin_bones(ik=False)))
        additive, corrupt, layered = self.walks(["Additive", "Corrupt", "Layered"])
        stage.make_additive(additive)
        corrupt._is_corrupt = True
        layered._layers["ik_foot_l"] = key(z=1)
        self.walk("/Game/TakesOld/Outside")
        before = [dict(each._tracks) for each in parked]

        report = library.sync_ik_bones_in_folder("/Game/Takes", True)

        self.assertEqual(
            statuses(report),
            {
                "Additive": "skipped",
                "Boneless": "no-ik-bones",
                "Corrupt": "failed",
                "Nested": "repaired",
                "Layered": "failed",
                "Parked": "repaired",
                "Synced": "in-sync",
            },
        )
        self.assertFalse(report["ok"])
        self.assertRegex(
            report["summary"], "2 repaired, 1 already in sync.* 1 with no IK bones, 1 skipped, 2 failed"
        )
        self.assertEqual(len(report["bakedBones"]), 5)
        self.assertEqual(self.reports(), [report])
        self.assertRegex("\n".join(editor.log), r"ik_foot_l +foot_l +parked +baked +[\d.]+ cm")
        self.assertFalse(editor.loaded & {"/Game/Takes/SK", "/Game/TakesOld/Outside"})
        self.assertEqual((editor.dirty, editor.saved), ({each._package for each in parked}, []))
        self.assertEqual(len(editor.undo_stack), 1)
        editor.undo()
        for sequence, tracks in zip(parked, before):
            self.assert_tracks(sequence, tracks)

    def test_paths_as_the_content_browser_gives_them(self):
        editor.plugins = {"Hero": "../../../Game/Plugins/Hero"}
        self.walk("/Game/Démo takes/A")
        self.walk("/Hero/Takes/B")
        for path, names in (
            ("/All/Game/Démo takes/", "A"),
            ("\\Game\\Démo takes", "A"),
            ("/All/Plugins/GameFeatures/Hero/Takes", "B"),
            (["/Game", "/Game/Démo takes", "/Hero"], "AB"),
        ):
            report = library.sync_ik_bones_in_folder(path, dry_run=True)
            self.assertEqual(statuses(report), dict.fromkeys(names, "repaired"))
        self.assertEqual((editor.dirty, len(self.reports())), (set(), 4))

    def test_a_wrong_path_is_not_a_success(self):
        for path in ("/Game/Typo", "/All", "", None):
            report = library.sync_ik_bones_in_folder(path)
            self.assertFalse(report["ok"])
            self.assertIn("/Game", report["error"])

    def test_skips_engine_content(self):
        editor.plugins = {"Mover": "../../../Engine/Plugins/Mover"}
        self.walk("/Engine/Takes/A")
        self.walk("/Mover/B")
        report = library.sync_ik_bones_in_folder(["/All/EngineData/Engine", "/Mover"])
        self.assertEqual(statuses(report), {"A": "skipped", "B": "skipped"})
        self.assertIn("Engine content", report["takes"][0]["reason"])
        self.assertEqual(editor.loaded, set())

    def test_a_cancel_while_reading_writes_nothing(self):
        self.walks("ABC")
        editor.cancel_when = lambda: len(editor.progress) == 2
        report = library.sync_ik_bones_in_folder("/Game")
        self.assertEqual(editor.progress[1], "Sync IK Bones. Reading: B")
        self.assertEqual((report["stoppedAt"], report["counts"]["not-reached"]), ("/Game/Takes/C", 3))
        self.assertEqual((report["ok"], editor.dirty), (False, set()))

    def test_a_cancel_while_writing_leaves_whole_takes(self):
        first, second, _ = self.walks("ABC")
        editor.cancel_when = lambda: bool(editor.dirty)
        report = library.sync_ik_bones_in_folder("/Game")
        self.assertEqual(statuses(report), {"A": "repaired", "B": "not-reached", "C": "not-reached"})
        self.assertIn("Cancelled at /Game/Takes/B", report["summary"])
        self.assertLess(gap(first), 0.001)
        self.assertNotIn("ik_foot_l", second._tracks)

    def test_stops_at_once_without_node(self):
        self.walks("ABC")
        with self.without_node():
            report = library.sync_ik_bones_in_folder("/Game")
        self.assertEqual(statuses(report), {"A": "failed", "B": "not-reached", "C": "not-reached"})
        self.assertIn("Install Node.js", report["error"])

    def test_reads_a_skeleton_once(self):
        self.walks("ABC")
        library.sync_ik_bones_in_folder("/Game")
        self.assertEqual(editor.calls["find_bone_path_to_root"], len(mannequin_bones()))

    def test_under_perforce_it_checks_out_only_what_it_saves(self):
        self.synced_walk("/Game/Takes/Synced")
        self.walks(["Behind", "Locked", "New", "Plain"])
        editor.depot = {
            "/Game/Takes/Behind": {"is_behind": True},
            "/Game/Takes/Locked": {"locked_by": "build@farm"},
            "/Game/Takes/New": {"is_new": True},
        }
        report = library.sync_ik_bones_in_folder("/Game")
        self.assertEqual(
            list(statuses(report).values()), ["skipped", "skipped", "repaired", "repaired", "in-sync"]
        )
        self.assertIn("out of date", report["takes"][0]["reason"])
        self.assertIn("build@farm", report["takes"][1]["reason"])
        self.assertEqual(editor.checked_out, [])
        editor.undo()
        library.sync_ik_bones_in_folder("/Game", save=True)
        self.assertEqual(editor.checked_out, ["/Game/Takes/Plain"])
        self.assertEqual(editor.saved, ["/Game/Takes/New", "/Game/Takes/Plain"])

    def test_reports_a_failed_check_out_or_save_and_keeps_the_work(self):
        self.walks("ABC")
        editor.depot = {}
        editor.hooks["check_out_file"] = lambda file: False if file.endswith("A") else None
        editor.hooks["save_loaded_asset"] = lambda _, asset: False if asset.get_name() == "B" else None
        report = library.sync_ik_bones_in_folder("/Game", save=True)
        self.assertEqual([take["saved"] for take in report["takes"]], [False, False, True])
        self.assertRegex(report["takes"][0]["reason"], "not saved.*Connect to server failed")
        self.assertEqual((report["ok"], editor.dirty), (False, {"/Game/Takes/A", "/Game/Takes/B"}))

    def test_headless_batches_keep_memory_flat(self):
        editor.command_line = "Game.uproject -run=pythonscript -script=sync.py"
        self.walks("ABCDEFG")
        unreal.load_asset("/Game/Takes/G")
        with mock.patch.object(run, "BATCH_SIZE", 2):
            report = library.sync_ik_bones_in_folder("/Game/Takes", save=True)
        self.assertEqual((report["ok"], len(editor.saved), editor.most_loaded), (True, 7, 3))
        self.assertEqual((editor.loaded, editor.dialogs), ({"/Game/Takes/G"}, []))
