"""The plugin while the game plays, in a commandlet, in a game, and when something needs the user's eye."""

import json
from unittest import mock

import stage
from stage import FOLDER, MAIN, SEQUENCE, click, editor, unreal
from support import EditorTest, gap, library

from takeforge import plugin

UTILITY = "Utilities > Sync IK Bones"


class PlayInEditor(EditorTest):
    def test_every_write_is_refused_with_the_cause(self):
        walk = self.walk()
        taken = self.walk("/Game/Takes/Walk_SK_Mannequin_Retarget")
        editor.is_playing = True
        click(FOLDER, UTILITY, ["/Game/Takes"])
        click(MAIN, "Run Self-Test", ["/Game/Takes/Walk"])
        for reason in (
            library.sync_ik_bones(walk)[1],
            library.foot_lock(walk)[1],
            library.retarget(walk, self.skeleton)[1],
            library.sync_ik_bones_in_folder("/Game", save=True)["error"],
            *editor.dialogs,
        ):
            self.assertIn("The game is playing", reason)
        self.assertIs(editor.assets[taken._package], taken)
        self.assertEqual((len(editor.dialogs), editor.dirty), (2, set()))

    def test_is_seen_without_the_level_editor(self):
        editor.is_playing = True
        editor.hooks["is_in_play_in_editor"] = mock.Mock(side_effect=AttributeError)
        self.assertIn("The game is playing", library.foot_lock(self.walk())[1])

    def test_a_check_still_runs(self):
        editor.is_playing = True
        self.assertIsNone(library.check(self.walk())["error"])


class Commandlet(EditorTest):
    def test_scans_before_it_asks_whether_an_asset_exists(self):
        editor.command_line = "Game.uproject -run=pythonscript"
        self.walk("/Game/Takes/Walk_SK_Mannequin_Retarget")
        self.assertIn("exists already", library.retarget(self.walk(), self.skeleton)[1])


class Game(EditorTest):
    def test_nothing_starts(self):
        editor.command_line = "Game.uproject -game"
        with mock.patch.object(unreal, "TakeForgeLibrary", None), mock.patch.object(editor, "menus", {}):
            stage.start_plugin()
            self.assertEqual((unreal.TakeForgeLibrary, editor.menus, editor.warnings), (None, {}, []))

    def test_gets_none_of_the_plugins_dependencies(self):
        needed = json.loads((plugin.FOLDER / "TakeForge.uplugin").read_bytes())["Plugins"]
        self.assertEqual([each["TargetAllowList"] for each in needed], [["Editor"]] * 2)


class Telling(EditorTest):
    def test_a_failure_or_a_skip_gets_a_dialog_and_no_toast(self):
        self.walk("/Game/Broken/Walk")._is_corrupt = True
        self.walk("/Engine/Takes/Walk")
        click(FOLDER, UTILITY, ["/Game/Broken"])
        click(FOLDER, UTILITY, ["/Engine/Takes"])
        self.assertRegex(" ".join(editor.dialogs), "1 failed.*1 skipped")
        self.assertEqual(editor.toasts, [])

    def test_a_menu_without_a_context_uses_the_selection(self):
        walks = [self.walk("/Game/A/Walk"), self.walk("/Game/B/Walk")]
        editor.selected_folders, editor.selected_assets = ["/Game/A"], ["/Game/B/Walk"]
        empty = unreal.ToolMenuContext()
        empty._objects = [unreal.ContentBrowserFolderContext()]
        empty._objects[0].selected_package_paths = []
        for menu, context, synced in (
            (FOLDER, empty, [True, False]),
            (FOLDER, unreal.ToolMenuContext(), [True, False]),
            (SEQUENCE, unreal.ToolMenuContext(), [True, True]),
        ):
            dict(stage.entries(menu))[f"TakeForge > {UTILITY}"].execute(context)
            self.assertEqual(([gap(walk) < 0.001 for walk in walks], editor.dialogs), (synced, []))

    def test_the_panel_hides_its_object_name_and_search_box(self):
        self.walk()
        click(MAIN, "Review > Sync IK Bones", ["/Game/Takes"], [None])
        options = editor.details_options
        self.assertEqual((options.show_object_name, options.allow_search), (False, False))
