"""The library's calls as nodes for Editor Utility Blueprints and Widgets.

Each returns one value, because the engine reverses a tuple and hides a leading bool.
"""

# A static ufunction takes no `self`, yet must not be a staticmethod.
# pyright: reportSelfClsParameterName=false, reportGeneralTypeIssues=false

# No `from __future__ import annotations`: the engine is not known to accept it on a ufunction.
import json

import unreal

from .. import calls
from ..library import TakeForgeLibrary

_META = {"Category": "TakeForge"}


@unreal.uclass()
class TakeForgeBlueprintLibrary(unreal.BlueprintFunctionLibrary):
    @unreal.ufunction(static=True, params=[unreal.AnimSequence, bool], ret=str, meta=_META)
    def sync_ik_bones(sequence: unreal.AnimSequence, include_hands: bool) -> str:
        """Bakes each IK bone onto its driver. Returns the error, which is empty on success."""
        return TakeForgeLibrary.sync_ik_bones(sequence, include_hands)[1]

    @unreal.ufunction(static=True, params=[str, bool], ret=str, meta=_META)
    def sync_ik_bones_in_folder(path: str, include_hands: bool) -> str:
        """Syncs every take under a content folder. Returns the report as JSON."""
        return json.dumps(TakeForgeLibrary.sync_ik_bones_in_folder(path, include_hands))

    @unreal.ufunction(static=True, params=[unreal.AnimSequence], ret=unreal.AnimSequence, meta=_META)
    def foot_lock(sequence: unreal.AnimSequence) -> unreal.AnimSequence:
        """Holds planted feet still in a copy. Returns the copy, or None with the reason in the Output Log."""
        return TakeForgeLibrary.foot_lock(sequence)[0]

    @unreal.ufunction(
        static=True, params=[unreal.AnimSequence, unreal.Skeleton], ret=unreal.AnimSequence, meta=_META
    )
    def retarget(sequence: unreal.AnimSequence, target_skeleton: unreal.Skeleton) -> unreal.AnimSequence:
        """Makes the take anew on a skeleton. Returns it, or None with the reason in the Output Log."""
        return TakeForgeLibrary.retarget(sequence, target_skeleton)[0]

    @unreal.ufunction(static=True, params=[unreal.AnimSequence], ret=str, meta=_META)
    def check(sequence: unreal.AnimSequence) -> str:
        """Finds the take's faults. Returns the report as JSON."""
        return json.dumps(TakeForgeLibrary.check(sequence))

    @unreal.ufunction(static=True, params=[str, unreal.AnimSequence, str], ret=str, meta=_META)
    def run_tool(tool: str, sequence: unreal.AnimSequence, options_json: str) -> str:
        """Runs any tool by its id, with Python's keywords as a JSON object. Returns the outcome as JSON."""
        return json.dumps(calls.on_take_with_json(tool, sequence, options_json))
