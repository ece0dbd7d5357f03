"""takeforge_repair.py, as `-run=pythonscript` runs it."""

import stage
from stage import editor
from support import FEET, GUN, EditorTest, gap, moving_gun

from takeforge.errors import TakeForgeError


def repair(arguments):
    stage.run_script(
        "takeforge_repair.py",
        f'Game.uproject -run=pythonscript "-script=takeforge_repair.py" {arguments} -stdout',
    )


class Repair(EditorTest):
    def test_checks_out_and_saves_exactly_the_listed_takes(self):
        listed = [self.walk("/Game/A/Walk"), self.walk("/Hero/Démo/Run")]
        other = self.walk("/Game/A/Other")
        editor.depot = {}
        repair('"-TakeForgeClips=Game/A/Walk,/Hero/Démo/Run.Run,game/a/walk"')
        self.assertLess(max(map(gap, listed)), 0.001)
        self.assertNotIn("ik_foot_l", other._tracks)
        self.assertEqual([editor.checked_out, editor.saved], [["/Game/A/Walk", "/Hero/Démo/Run"]] * 2)
        self.assertRegex(editor.warnings[-1], "2 repaired.*2 saved")
        self.assertEqual((self.reports()[0]["ok"], editor.dialogs), (True, []))

    def test_reads_a_list_however_it_was_saved_and_quoted(self):
        path = self.project / "my list.txt"
        for encoding, argument in (
            ("utf-8", f'"-TakeForgeList={path}"'),
            ("utf-8-sig", f'-takeforgelist="{path}"'),
            ("utf-16", '-TakeForgeList="my list.txt"'),
        ):
            with self.subTest(encoding):
                walk = self.walk("/Game/Démo/Walk")
                path.write_bytes("# Parked\r\n/Game/Démo/Walk\r\n\r\n".encode(encoding))
                repair(argument)
                self.assertLess(gap(walk), 0.001)

    def test_fails_for_a_take_that_is_not_done_but_saves_the_rest(self):
        stage.make_additive(self.walk("/Game/Lean"))
        for name, cause in (
            ("Gone", "1 failed.*Gone: The project has no animation sequence"),
            ("SK_Mannequin", "1 failed.*no animation sequence"),
            ("Lean", "1 skipped.*additive"),
        ):
            self.walk()
            editor.saved.clear()
            with self.assertRaisesRegex(TakeForgeError, cause):
                repair(f"-TakeForgeClips=Game/{name},Game/Takes/Walk")
            self.assertEqual(editor.saved, ["/Game/Takes/Walk"])

    def test_fails_with_the_way_out_if_it_is_given_nothing_to_do(self):
        for arguments, cause in (
            ("", "Add -TakeForgeClips="),
            ("-TakeForgeList=gone.txt", "gone.txt could not be read"),
            ("-TakeForgeClips=Game/A -TakeForgeTool=sink", 'no tool "sink".*sync-ik'),
        ):
            with self.assertRaisesRegex(TakeForgeError, cause):
                repair(arguments)

    def test_keeps_authored_motion_unless_it_is_forced(self):
        walk = self.walk(extra=moving_gun())
        repair("-TakeForgeClips=Game/Takes/Walk")
        self.assertLess(gap(walk, FEET), 0.001)
        self.assertGreater(gap(walk, GUN), 1)
        self.assertRegex(editor.warnings[0], "(?s)Walk: ik_hand_gun.*-TakeForgeForce")
        repair("-TakeForgeClips=Game/Takes/Walk -TakeForgeForce")
        self.assertLess(gap(walk), 0.001)

    def test_passes_options_to_the_tool(self):
        walk = self.walk()
        repair("-TakeForgeClips=Game/Takes/Walk -TakeForgeTool=fix -TakeForgeOptions=only:pop,loop-seam")
        self.assertGreater(gap(walk), 1)
        repair("-TakeForgeClips=Game/Takes/Walk -TakeForgeTool=fix -TakeForgeOptions=warnings:true+floor:0")
        self.assertLess(gap(walk), 0.001)

    def test_saves_the_copies_of_another_tool(self):
        self.sliding_walk()
        repair("-TakeForgeClips=Game/Takes/Walk -TakeForgeTool=foot-lock")
        self.assertEqual(editor.saved, ["/Game/Takes/Walk_FootLock"])
