"""What a tool gets from its declaration, tried on the real manifest and on a tool that exists only here."""

import inspect
import json
from unittest import mock

import stage
from stage import FOLDER, MAIN, SEQUENCE, click, editor, unreal
from support import EditorTest, key, library, mannequin_bones

from takeforge import manifest, plugin
from takeforge.core import client
from takeforge.ui import blueprints, panel


def option(kind, **fields):
    return {"type": kind, "label": "Label", "help": "Help.", **fields}


POLISH = {
    "id": "polish-up",
    "label": "Polish Up",
    "summary": "Polishes.",
    "output": {"mode": "in-place", "suffix": "_Polished"},
    "statuses": {"polished": {"text": "polished"}},
    "options": {
        "isGentle": option("boolean", default=True),
        "blend": option("number", unit="s", default=0.1),
        "speed": option("number", unit="cm/s"),
        "mode": option("choice", choices=["soft", "hard"], default="soft"),
        "side": option("choice", choices=["left", "right"]),
        "parts": option("choices", choices=["arms", "legs"], default=["legs"]),
        "codes": option("choices", choices=list("abcdefg"), default=[]),
        "name": option("text"),
        "limits": option("numbers", defaults={"mostCm": {"value": 2, "unit": "cm", "help": "Help."}}),
    },
}
TABLE = {
    "kind": "table",
    "header": ["bone", "cm"],
    "rows": [[{"text": "a", "tone": "dim"}, "100"]],
    "firstNumeric": 1,
}
BLOCKS = [{"kind": "section", "title": "Legs", "blocks": [TABLE, {"kind": "note", "text": "Mind the knee."}]}]


class RealTools(EditorTest):
    def test_each_has_its_calls_its_entries_and_a_panel_that_opens(self):
        self.walk()
        for tool in manifest.declarations().values():
            with self.subTest(tool.id):
                name = tool.id.replace("-", "_")
                for call in (name, f"{name}_in_folder"):
                    self.assertLessEqual(
                        set(tool.options), set(inspect.signature(getattr(library, call)).parameters)
                    )
                for menu in (FOLDER, SEQUENCE):
                    self.assertIn(f"TakeForge > Utilities > {tool.label}", dict(stage.entries(menu)))
                click(MAIN, f"Review > {tool.label}", ["/Game/Takes"], [None] * bool(tool.options))
        self.assertEqual(editor.warnings, [])

    def test_an_untouched_panel_runs_as_the_defaults_do(self):
        self.walk(key_count=31)
        click(MAIN, "Review > Check Takes", ["/Game/Takes"], [{}])
        click(FOLDER, "Utilities > Check Takes", ["/Game/Takes"])
        first, second = self.reports()
        self.assertEqual((first["takes"], first["ok"]), (second["takes"], True))

    def test_a_wrong_option_is_named_as_python_spells_it(self):
        walk = self.walk()
        for reason, pattern in (
            (library.sync_ik(walk, include_hands="yes")[1], "^include_hands must be .*True or False"),
            (library.sync_ik(walk, hands=True)[1], "^hands is not a known.*include_hands, only_parked"),
            (library.foot_lock(walk, speed=-1)[1], "^speed must be a number above 0"),
            (library.foot_lock(walk, bone_map={"version": 1, "bones": 5})[1], "^bone_map"),
            (library.retarget(walk, self.skeleton, root_motion="Extract")[1], "^root_motion must be one of"),
            (library.check(walk, ignore="slide")["error"], r"^ignore\[0\] must be one of"),
        ):
            self.assertRegex(reason, pattern)
        self.assertEqual((editor.dirty, editor.calls["create_asset"]), (set(), 0))

    def test_a_wrong_option_stops_a_folder_run_at_once(self):
        self.walk("/Game/A"), self.walk("/Game/B")
        report = library.foot_lock_in_folder("/Game", speed="fast")
        self.assertEqual((report["counts"]["not-reached"], report["error"][:10]), (1, "speed must"))

    def test_a_chosen_name_names_the_new_asset(self):
        made, _ = library.retarget(self.walk(), self.skeleton, name="Hero walk.1")
        self.assertEqual(made._package, "/Game/Takes/Hero_walk_1")

    def test_adding_bones_is_refused_with_the_way_out(self):
        walk = self.walk(skeleton=stage.add_skeleton("/Game/SK", mannequin_bones(ik=False)))
        made, error = library.add_ik_bones(walk)
        self.assertEqual((made, editor.dirty), (None, set()))
        self.assertRegex(error, "add-bones.*Export.*`takeforge add-ik-bones`")

    def test_a_blueprint_runs_any_tool(self):
        run, walk = blueprints.TakeForgeBlueprintLibrary.run_tool, self.walk()
        outcome = json.loads(run("retarget", walk, '{"target_skeleton": "/Game/SK_Mannequin"}'))
        self.assertEqual(
            (outcome["ok"], outcome["created"]), (True, "/Game/Takes/Walk_SK_Mannequin_Retarget")
        )
        for tool, options, cause in (("check", "{", "JSON object"), ("sink", "", "no tool")):
            self.assertIn(cause, json.loads(run(tool, walk, options))["error"])

    def test_a_missing_manifest_gives_the_way_out(self):
        manifest.declarations.cache_clear()
        self.addCleanup(manifest.declarations.cache_clear)
        with mock.patch.object(plugin, "built_file", lambda name: self.project / name):
            self.assertIn("install-plugin", library.sync_ik_bones(self.walk())[1])
            self.assertIn("install-plugin", library.sync_ik_bones_in_folder("/Game")["error"])


class NewTool(EditorTest):
    """The test answers the tool's two routes, and the real core all others."""

    def setUp(self):
        super().setUp()
        self.take, self.edits, self.requests = self.walk(), [], []
        core = client.running()
        post = core.post

        def answer(route, request):
            if route == "/v1/polish-up/bones":
                return {"reads": ["root", "pelvis"], "writes": ["pelvis"]}
            if route != "/v1/polish-up":
                return post(route, request)
            self.requests.append(request)
            return {
                "report": {},
                "edits": self.edits,
                "description": {"status": "polished", "blocks": BLOCKS},
            }

        self.enter(mock.patch.object(core, "post", answer))
        self.enter(
            mock.patch.dict(manifest.declarations(), {"polish-up": manifest.Declaration.parse(POLISH)})
        )
        stage.start_plugin()

    @classmethod
    def tearDownClass(cls):
        del library.polish_up, library.polish_up_in_folder
        stage.start_plugin()

    def test_its_panel_has_a_field_for_each_kind_of_option_and_remembers_them(self):
        chosen = {"is_gentle": False, "blend": 0.5, "speed": " 150 ", "mode": "hard", "side": "left"}
        chosen.update(parts_arms=True, codes="a, b", name_option="Run", limits_most_cm=3.0)
        for answer in ({}, chosen, None):
            click(MAIN, "Review > Polish Up", ["/Game/Takes"], [answer])
        untouched, changed = (request["options"] for request in self.requests)
        self.assertEqual(untouched, {"isGentle": True, "mode": "soft", "parts": ["legs"], "codes": []})
        self.assertEqual(
            changed,
            {
                "isGentle": False,
                "blend": 0.5,
                "speed": 150,
                "mode": "hard",
                "side": "left",
                "parts": ["arms", "legs"],
                "codes": ["a", "b"],
                "name": "Run",
                "limits": {"mostCm": 3},
            },
        )
        self.assertEqual(editor.dialogs[-1][1], {**chosen, "parts_legs": True, "preview": False})

    def test_a_choice_is_typed_in_an_engine_that_makes_no_enum(self):
        panel._declare_panel.cache_clear()
        self.addCleanup(panel._declare_panel.cache_clear)
        with mock.patch.object(unreal, "uenum", side_effect=Exception("no")):
            click(MAIN, "Review > Polish Up", ["/Game/Takes"], [{"mode": "hard"}])
        self.assertEqual(self.requests[0]["options"]["mode"], "hard")

    def test_is_sent_what_the_asset_states(self):
        library.polish_up(self.take)
        self.take._values.update(loop=True, enable_root_motion=True, force_root_lock=True, rate_scale=2.0)
        self.skeleton._nodes["pelvis"]._mode = unreal.BoneTranslationRetargetingMode.ANIMATION_SCALED
        stage.add_pose_asset(self.take)
        library.polish_up(self.take)
        plain, stated = (request["take"]["clip"]["settings"] for request in self.requests)
        self.assertEqual(
            (plain.get("loops"), plain.get("poseSource"), plain["rootMotion"]), (None, None, False)
        )
        switches = dict.fromkeys(("loops", "poseSource", "rootMotion", "rootLocked"), True)
        self.assertEqual(stated, {**switches, "rateScale": 2})
        modes = [bone.get("translationRetargeting") for bone in self.requests[1]["take"]["skeleton"][:2]]
        self.assertEqual(modes, [None, "animation-scaled"])

    def test_its_description_goes_to_the_log(self):
        library.polish_up(self.take)
        self.assertEqual(
            editor.log[1:], ["    Legs", "      bone   cm", "      a     100", "      Mind the knee."]
        )

    def edit_everything(self):
        stage.add_curve(self.take, "Old", [0], [1])
        stage.add_marker(self.take, "L", 0.1, "Feet")
        contact = {"name": "Contact", "interpolation": "step", "times": [0, 0.125], "values": [1, 0]}
        self.edits += [
            {"kind": "remove-tracks", "bones": ["pelvis"]},
            {"kind": "set-curves", "curves": [contact], "remove": ["Old"]},
            {"kind": "set-markers", "markers": [{"name": "L", "seconds": 0}, {"name": "R", "seconds": 0.25}]},
        ]
        return dict(self.take._tracks), dict(self.take._curves), list(self.take._markers)

    def test_removed_tracks_curves_and_markers_are_one_undo_step(self):
        tracks, curves, markers = self.edit_everything()
        self.assertEqual(library.polish_up(self.take), (True, ""))
        self.assertNotIn("pelvis", self.take._tracks)
        self.assertEqual(self.take._curves, {"Contact": [(0, 1, "constant"), (0.125, 0, "constant")]})
        self.assertEqual(self.take._markers, [("L", 0, "Feet"), ("R", 0.25, "Sync Markers")])
        editor.undo()
        self.assert_tracks(self.take, tracks)
        self.assertEqual(
            (self.take._curves, self.take._markers[0][::2], editor.undo_stack), (curves, markers[0][::2], [])
        )

    def test_a_failed_marker_puts_the_rest_back(self):
        tracks, curves, _ = self.edit_everything()
        editor.hooks["add_animation_sync_marker"] = lambda _, name, *__: False if name == "R" else None
        self.assertRegex(library.polish_up(self.take)[1], "1 of 2 sync markers.*restored")
        self.assert_tracks(self.take, tracks)
        self.assertEqual((self.take._curves, len(self.take._markers), editor.dirty), (curves, 1, set()))
        self.assertAlmostEqual(self.take._markers[0][1], 0.1)

    def test_a_curve_that_cannot_be_put_back_is_not_called_restored(self):
        self.edit_everything()
        editor.hooks["set_curve_keys"] = lambda *_: False
        self.assertRegex(library.polish_up(self.take)[1], "could not be restored.*Old.*Undo")

    def test_an_edit_that_cannot_be_stored_in_place_is_refused_whole(self):
        before = dict(self.take._tracks)
        for edit, cause in (
            ({"kind": "mirror"}, '"mirror"'),
            ({"kind": "retime", "frameRate": 30, "keyCount": 3, "notifies": []}, "needs a new asset"),
        ):
            self.edits[:] = [{"kind": "remove-tracks", "bones": ["pelvis"]}, edit]
            self.assertIn(cause, library.polish_up(self.take)[1])
        self.assertEqual(self.take._tracks, before)
        self.assertNotIn("retime", self.requests[0]["accepts"])

    def test_a_layer_on_an_edited_bone_is_refused(self):
        self.edit_everything()
        self.take._layers["pelvis"] = key(z=1)
        self.assertIn("layer curve on pelvis", library.polish_up(self.take)[1])
