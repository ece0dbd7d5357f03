"""Data Validation, as 5.5 has it. `_ValidatorOf53` is the older form, for a test to put in its place."""

import weakref

from editor_state import editor, watched

from ._objects import Object, Text, _Enum, _expect

DataValidationResult = _Enum("DataValidationResult", "INVALID VALID NOT_VALIDATED")
DataValidationUsecase = _Enum("DataValidationUsecase", "NONE MANUAL COMMANDLET SAVE PRE_SUBMIT SCRIPT")


class _Validator(Object):
    """`_verdict` stays NOT_VALIDATED unless the validator passes or fails the asset, whatever it returns."""

    def asset_passes(self, asset):
        if self._verdict is DataValidationResult.NOT_VALIDATED:
            self._verdict = DataValidationResult.VALID

    def asset_warning(self, asset, message):
        self._warnings.append(_expect(message, Text))


class EditorValidatorBase(_Validator):
    def k2_can_validate(self, usecase):
        return True

    def k2_can_validate_asset(self, asset):
        return False

    def k2_validate_loaded_asset(self, asset):
        return DataValidationResult.NOT_VALIDATED

    def asset_fails(self, asset, message):
        self._verdict = DataValidationResult.INVALID
        self._errors.append(_expect(message, Text))

    def __getattr__(self, name):
        """The old names are deprecated aliases."""
        return super().__getattribute__(name if name.startswith(("_", "k2_")) else f"k2_{name}")

    def _run(self, asset, usecase):
        if self.k2_can_validate(usecase) and self.k2_can_validate_asset(asset):
            assert self.k2_validate_loaded_asset(asset) is self._verdict


class _ValidatorOf53(_Validator):
    def can_validate(self, usecase):
        return True

    def can_validate_asset(self, asset):
        return False

    def validate_loaded_asset(self, asset, validation_errors):
        return DataValidationResult.NOT_VALIDATED, validation_errors

    def asset_fails(self, asset, message, validation_errors):
        self._verdict = DataValidationResult.INVALID
        return [*validation_errors, _expect(message, Text)]

    def _run(self, asset, usecase):
        if self.can_validate(usecase) and self.can_validate_asset(asset):
            result, self._errors = self.validate_loaded_asset(asset, [])
            assert result is self._verdict


class EditorValidatorSubsystem:
    def add_validator(self, validator):
        editor.validators.append(weakref.ref(validator))

    @watched
    def is_object_valid(self, object, validation_usecase):
        """A warning that is logged meanwhile is captured as an error."""
        verdicts, errors, warnings, logged = [], [], [], len(editor.warnings)
        for validator in filter(None, (each() for each in editor.validators)):
            validator._verdict = DataValidationResult.NOT_VALIDATED
            validator._errors, validator._warnings = [], []
            validator._run(object, validation_usecase)
            verdicts.append(validator._verdict)
            errors += validator._errors
            warnings += validator._warnings
        errors += map(Text, editor.warnings[logged:])
        if errors:
            return DataValidationResult.INVALID, errors, warnings
        is_valid = DataValidationResult.VALID in verdicts
        return DataValidationResult["VALID" if is_valid else "NOT_VALIDATED"], errors, warnings
