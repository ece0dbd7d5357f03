"""Data Validation, in both of its forms."""

from unittest import mock

import stage
from stage import editor, unreal, validate
from support import EditorTest, library

from takeforge.ui import validator

PASSED = ("VALID", [], [])


class Current(EditorTest):
    def setUp(self):
        super().setUp()
        self.enter(mock.patch.object(validator, "checker", validator.Checker()))

    def test_fails_a_parked_take_with_its_repair_and_passes_it_after_that(self):
        walk = self.walk()
        for usecase in ("MANUAL", "SAVE", "PRE_SUBMIT"):
            verdict, errors, _ = validate(walk, usecase)
            self.assertEqual((verdict, len(errors)), ("INVALID", len(set(errors))))
            self.assertRegex(errors[0], "ik-parked.*Utilities > Sync IK Bones")
        self.assertEqual((editor.log, editor.dirty), ([], set()))
        library.sync_ik_bones(walk)
        self.assertEqual(validate(walk), PASSED)
        self.assertEqual(validate(self.skeleton)[0], "NOT_VALIDATED")

    def test_honours_the_project_file(self):
        for stated in ({"exclude": "/Game/Takes"}, {"severities": {"ik-parked": "off"}}):
            self.write_project_file(**stated)
            self.assertEqual(validate(self.walk()), PASSED)

    def test_with_no_core_it_says_so_once_and_fails_nothing(self):
        with self.without_node():
            first, second = validate(self.walk()), validate(self.walk())
            validator.checker._retry_at = 0
            third = validate(self.walk())
        self.assertEqual((first[:2], second, third), (PASSED[:2], PASSED, PASSED))
        self.assertRegex(*first[2], "not checking takes.*Node")
        validator.checker._retry_at = 0
        self.assertEqual(validate(self.walk())[0], "INVALID")

    def test_a_take_that_cannot_be_read_gets_a_warning(self):
        verdict, _, warnings = validate(stage.add_sequence("/Game/Lost", None, {}))
        self.assertEqual(verdict, "VALID")
        self.assertRegex(*warnings, "no skeleton")


class InUnreal53(Current):
    def setUp(self):
        super().setUp()
        self.enter(mock.patch.object(unreal, "EditorValidatorBase", unreal._validation._ValidatorOf53))
        self.enter(mock.patch.object(editor, "validators", []))
        self.validator = validator.register.__wrapped__()


class StartUp(EditorTest):
    def test_twice_adds_one_validator(self):
        stage.start_plugin()
        self.assertEqual(len(editor.validators), 1)

    def test_without_data_validation_is_quiet(self):
        with mock.patch.dict(vars(unreal)):
            del unreal.EditorValidatorBase
            stage.start_plugin()
        self.assertEqual(editor.warnings, [])
