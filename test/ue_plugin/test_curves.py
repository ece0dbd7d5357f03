"""Curves keep their shape in a new asset, and the curves tool edits the take itself."""

from unittest import mock

import stage
from stage import SEQUENCE, click, editor
from support import EditorTest, library, mannequin_bones, value_at

from takeforge.editor import curve_shapes

SHAPES = {
    "Eased": [(0, 0, "cubic", 0, 4), (0.4, 1, "cubic", -3, 6), (1, 0.25, "cubic", 2, 2)],
    "Held": [(0, 1, "constant"), (0.35, 0, "constant"), (0.8, 1, "constant")],
    "Mixed": [
        (0, 5, "constant"),
        (0.25, 90, "cubic", 0, -200),
        (0.6, 20, "linear", 50, 0),
        (1, 70, "linear"),
    ],
}
# Between frames, and on either side of each jump.
TIMES = [0.0037 + step / 101 for step in range(100)]


class NewAssets(EditorTest):
    def setUp(self):
        super().setUp()
        self.take = self.walk(key_count=31)
        for name, keys in SHAPES.items():
            self.take._set_curve(name, keys)
        stage.add_marker(self.take, "L", 0.5, "Feet")

    def assert_shapes(self, made, start=0.0, end=1.0, share=1e-3):
        times = [seconds for seconds in TIMES if start < seconds < end]
        for name, keys in SHAPES.items():
            with self.subTest(name):
                error = max(
                    abs(value_at(made, name, t - start) - value_at(self.take, name, t)) for t in times
                )
                self.assertLess(error, share * max(key[1] for key in keys))

    def test_a_retarget_keeps_each_key_its_mode_and_the_markers(self):
        made, _ = library.retarget(self.take, stage.add_skeleton("/Game/Tall", mannequin_bones(size=1.2)))
        self.assert_shapes(made)
        for name, keys in SHAPES.items():
            modes = [key[2] for key in keys[:-1]]
            self.assertEqual([key[2] for key in made._curves[name][: len(modes)]], modes)
        self.assertEqual(made._markers, [("L", 0.5, "Feet")])

    def test_a_trim_and_a_resample_keep_the_shapes(self):
        self.assert_shapes(library.trim(self.take, frames="3-24")[0], 0.1, 0.8)
        self.assert_shapes(library.resample(self.take, fps=60)[0])

    def test_an_engine_that_takes_no_tangents_gets_a_linear_key_a_frame(self):
        for refusal in (lambda *_: False, mock.Mock(side_effect=AttributeError)):
            editor.hooks["import_text"] = refusal
            editor.assets.pop("/Game/Takes/Walk_SK_Mannequin_Retarget", None)
            made, _ = library.retarget(self.take, self.skeleton)
            self.assertEqual({key[2] for key in made._curves["Eased"]}, {"linear"})
            self.assert_shapes(made, share=0.02)

    def test_a_shape_that_is_no_cubic_gets_more_keys(self):
        keys = curve_shapes.cubic_keys(curve_shapes.probe([0, 1], [0, 1], lambda t: t**8, 30))
        points = [
            curve_shapes.between(*pair, share) for pair in zip(keys, keys[1:]) for share in (0.2, 0.5, 0.9)
        ]
        self.assertLess(max(abs(value - seconds**8) for seconds, value in points), 0.002)
        self.assertLess(len(keys), 10)


class CurvesTool(EditorTest):
    def test_is_one_undo_step_that_keeps_other_curves(self):
        walks = [self.walk(f"/Game/{name}", key_count=31) for name in "AB"]
        for walk in walks:
            walk._set_curve("Eased", SHAPES["Eased"])
        before, assets = dict(walks[0]._curves), set(editor.assets)
        click(SEQUENCE, "Utilities > Curves and Markers", ["/Game/A", "/Game/B"])
        for walk in walks:
            self.assertTrue(walk._markers or len(walk._curves) > 1)
            self.assertEqual(walk._curves["Eased"], before["Eased"])
        editor.undo()
        self.assertEqual([(walk._curves, walk._markers) for walk in walks], [(before, [])] * 2)
        self.assertEqual((set(editor.assets), editor.undo_stack), (assets, []))
