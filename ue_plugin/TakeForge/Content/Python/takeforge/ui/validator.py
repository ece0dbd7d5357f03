"""Reports the errors of Check Takes to Data Validation: on Validate Assets, on save and before a submit.

It logs nothing, because the engine can count what is logged during validation as a failure.
"""

# No `from __future__ import annotations`: the engine is not known to accept it on a ufunction.
import time
from functools import cache

import unreal

from .. import findings, manifest
from ..core.take import Json
from ..editor.content import Asset
from ..errors import CoreLost, EndsRun, Skipped, explain
from ..tools.core_tool import CoreTool

# A core that did not start is not tried again for this long, so that a thousand takes do not each wait.
RETRY_SECONDS = 60


class Checker:
    """Checks takes, and tells of a trouble that they all share only once."""

    def __init__(self) -> None:
        self._last_trouble = ""
        self._retry_at = 0.0

    def check(self, sequence: unreal.AnimSequence) -> tuple[list[str], str]:
        """The take's errors, and a warning if it could not be checked."""
        if time.monotonic() < self._retry_at:
            return [], ""
        try:
            report = CoreTool(manifest.find("check"), {}).plan_asset(Asset.wrap(sequence)).report
            self._last_trouble = ""
            return [_word(each) for each in findings.errors(report)], ""
        except Skipped:
            return [], ""
        except (CoreLost, EndsRun) as error:
            if isinstance(error, CoreLost):
                self._retry_at = time.monotonic() + RETRY_SECONDS
            is_new, self._last_trouble = self._last_trouble != explain(error), explain(error)
            return [], f"TakeForge is not checking takes. {explain(error)}" if is_new else ""
        except Exception as error:
            return [], f"TakeForge could not check this take. {explain(error)}"


checker = Checker()


def _word(finding: Json) -> str:
    repairs = [f"Right-click it: TakeForge > Utilities > {each}." for each in findings.repairs([finding])]
    return f"TakeForge {finding['code']}: {finding['message']} {' '.join(repairs) or 'No tool repairs it.'}"


@cache
def register() -> unreal.Object:
    """The engine does not find a Python validator by itself, and the cache keeps it from being collected."""
    # The old names live on as deprecated aliases, so only the new one tells the forms apart.
    is_current = hasattr(unreal.EditorValidatorBase, "k2_validate_loaded_asset")
    validator = (_declare() if is_current else _declare_for_5_3())()
    unreal.get_editor_subsystem(unreal.EditorValidatorSubsystem).add_validator(validator)
    return validator


def _declare() -> type:
    @unreal.uclass()
    class TakeForgeValidator(unreal.EditorValidatorBase):
        @unreal.ufunction(override=True)
        def k2_can_validate(self, usecase: unreal.DataValidationUsecase) -> bool:
            return True

        @unreal.ufunction(override=True)
        def k2_can_validate_asset(self, asset: unreal.Object) -> bool:
            return isinstance(asset, unreal.AnimSequence)

        @unreal.ufunction(override=True)
        def k2_validate_loaded_asset(self, asset: unreal.Object) -> unreal.DataValidationResult:
            errors, result = _judge(self, asset)
            for error in errors:
                self.asset_fails(asset, error)
            return result

    return TakeForgeValidator


def _declare_for_5_3() -> type:
    @unreal.uclass()
    class TakeForgeValidator(unreal.EditorValidatorBase):
        @unreal.ufunction(override=True)
        def can_validate(self, usecase: unreal.DataValidationUsecase) -> bool:
            return True

        @unreal.ufunction(override=True)
        def can_validate_asset(self, asset: unreal.Object) -> bool:
            return isinstance(asset, unreal.AnimSequence)

        @unreal.ufunction(override=True)
        def validate_loaded_asset(self, asset: unreal.Object, validation_errors: object) -> object:
            errors, result = _judge(self, asset)
            for error in errors:
                validation_errors = self.asset_fails(asset, error, validation_errors)
            return result, validation_errors

    return TakeForgeValidator


def _judge(
    validator: unreal.Object, asset: unreal.Object
) -> tuple[list[unreal.Text], unreal.DataValidationResult]:
    """Passes the asset, or gives the errors to fail it with. An asset with neither counts as not checked."""
    errors, warning = checker.check(asset)
    if warning:
        validator.asset_warning(asset, unreal.Text(warning))
    if errors:
        return [unreal.Text(error) for error in errors], unreal.DataValidationResult.INVALID
    validator.asset_passes(asset)
    return [], unreal.DataValidationResult.VALID
