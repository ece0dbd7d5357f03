"""The double has only what the engine's generated stub has, and the plugin uses only what the double has."""

import enum
import inspect
import json
import re
import unittest

from stage import CHECKOUT, EditorCrash, key_maths, unreal

# Epic's reference has these, but the excerpt of the stub does not.
DOCUMENTED = {
    "AnimNotifyState_DisableRootMotion",
    "AnimNotify_PlaySound",
    "AssetTools.import_asset_tasks",
    "InterchangeManager.is_interchange_active",
    "SkeletalMesh.asset_import_data",
    "SystemLibrary.get_frame_count",
}
API = CHECKOUT.parent / "shared" / "unreal" / "api.json"


def declared():
    own = {name: value for name, value in vars(unreal).items() if not name.startswith("_")}
    return {
        name: value for name, value in own.items() if getattr(value, "__module__", "").startswith("unreal.")
    }


@unittest.skipUnless(API.exists(), "../shared/unreal/api.json is absent")
class AgainstTheStub(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.api = json.loads(API.read_bytes())["5.5"]

    def members(self, name, kind):
        described = self.api["classes"].get(name, {})
        found = {}
        for base in described.get("bases", ()):
            found.update(self.members(base, kind))
        return {**found, **described.get(kind, {})}

    def assert_signature(self, function, stub):
        ours = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
        self.assertFalse(stub.get("deprecated"))
        self.assertEqual(
            [(p.name, p.default is not p.empty) for p in ours],
            [(p["name"], "default" in p) for p in stub["params"]],
        )

    def test_functions(self):
        functions = {name: value for name, value in declared().items() if inspect.isfunction(value)}
        self.assertIn("load_asset", functions)
        for name, function in functions.items():
            with self.subTest(name):
                self.assert_signature(function, self.api["functions"][name])

    def test_classes(self):
        classes = {name: value for name, value in declared().items() if inspect.isclass(value)}
        self.assertIn("AnimPoseSpaces", classes)
        for name, cls in ((name, cls) for name, cls in classes.items() if name not in DOCUMENTED):
            with self.subTest(name):
                self.assertIn(name, self.api["classes"])
                if issubclass(cls, enum.Enum):
                    self.assertLessEqual(set(cls.__members__), set(self.members(name, "members")))
                else:
                    self.assert_members(name, cls)

    def assert_members(self, name, cls):
        methods = self.members(name, "methods")
        for member, value in vars(cls).items():
            if member.startswith("_") and member not in ("__init__", "__enter__", "__exit__"):
                continue
            if f"{name}.{member}" in DOCUMENTED:
                continue
            with self.subTest(f"{name}.{member}"):
                if inspect.isdatadescriptor(value):
                    self.assertIn(member, self.members(name, "properties"))
                else:
                    self.assert_signature(getattr(cls, member), methods[member])
                    self.assertEqual(isinstance(value, staticmethod), methods[member].get("static", False))
        editable = {
            each for each in getattr(cls, "_editor_properties", ()) if f"{name}.{each}" not in DOCUMENTED
        }
        self.assertLessEqual(editable, set(self.members(name, "editor_properties")))


class Double(unittest.TestCase):
    def test_has_every_name_that_the_plugin_mentions(self):
        source = "".join(path.read_text("utf-8") for path in (CHECKOUT / "ue_plugin").rglob("*.py"))
        for name, member in set(re.findall(r"\bunreal\.(?!py|TakeForge)(\w+)(?:\.(\w+))?", source)):
            with self.subTest(name):
                self.assertTrue(not member or hasattr(declared()[name], member), member)
                self.assertIn(name, declared())

    def test_dies_on_a_length_that_is_not_whole_at_the_target_rate(self):
        controller = unreal.AnimSequence().controller
        controller.set_frame_rate(unreal.FrameRate(60, 1))
        controller.set_number_of_frames(unreal.FrameNumber(50))
        with self.assertRaisesRegex(EditorCrash, "IsNearlyZero"):
            controller.set_number_of_frames(unreal.FrameNumber(51))

    def test_keys_lose_precision_as_the_engines_do(self):
        def loss(pitch):
            rotation = key_maths.from_euler(25, pitch, -130)
            [(_, stored, _)] = key_maths.stored([((0, 0, 0), rotation, (1, 1, 1))])
            return key_maths.degrees_between(rotation, stored)

        self.assertLess(loss(40), 1e-4)
        for pitch in (89.93, -89.93):
            self.assertTrue(0.05 < loss(pitch) < 0.2, loss(pitch))
