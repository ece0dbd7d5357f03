from __future__ import annotations

from collections.abc import Iterable

import unreal

from ..core import client
from ..core.edits import Edits
from ..core.take import Json
from ..editor import copies, new_clip
from ..editor.clip import Clip
from ..errors import TakeForgeError
from . import stored
from .foot_lock import FootLock
from .sync_ik import SyncIkBones
from .tool import Plan, Setting, Tool


class Retarget(Tool):
    name = "retarget"
    label = "Retarget"
    tip = "Make each take anew on another skeleton, with planted feet and baked IK bones."
    effect = "copy"
    suffix = "_Retarget"
    settings = (
        Setting("target_skeleton", "Target skeleton", "The skeleton that the new takes are for.", None),
        Setting("foot_lock", "Then run Foot Lock", "Hold planted feet still.", True),
        Setting("sync_ik_bones", "Then run Sync IK Bones", "Bake the target's IK bones, last.", True),
    )
    statuses = {"retargeted": "retargeted"}

    def __init__(
        self,
        target_skeleton: unreal.Skeleton,
        foot_lock: bool = True,
        sync_ik_bones: bool = True,
        root_motion: str = "keep",
        bone_map: object = None,
    ) -> None:
        if not isinstance(target_skeleton, unreal.Skeleton):
            given = "None" if target_skeleton is None else type(target_skeleton).__name__
            raise TakeForgeError(
                f"The target must be a Skeleton, but it is {given}. Choose a target skeleton."
            )
        then = [step for step, is_on in (("foot-lock", foot_lock), ("sync-ik", sync_ik_bones)) if is_on]
        super().__init__({"then": then, "rootMotion": root_motion, **stored.map_option(bone_map)})
        self._skeleton = target_skeleton

    def plan(self, clip: Clip) -> Plan:
        # The work waits for `apply`, because the target's hierarchy can be read only through a new sequence.
        path = copies.free_path(clip.sequence, f"_{self._skeleton.get_name()}{self.suffix}", self.scanned)
        plan = Plan("retargeted")
        plan.apply = lambda: self._make(clip, path, plan)
        return plan

    def _make(self, source: Clip, path: str, plan: Plan) -> unreal.AnimSequence:
        take = source.read(source.rig.names)
        # Without a core there would be an asset to delete, and deleting one clears the undo history.
        client.running()

        def fill(sequence: unreal.AnimSequence) -> None:
            made = Clip(sequence, self.rigs)
            reply = client.post_take(
                "/v1/retarget",
                take,
                target={"name": self._skeleton.get_name(), "skeleton": made.rig.bones},
                frameRate=float(made.frame_rate),
                options={**self.options, "name": sequence.get_name()},
            )
            [edit] = reply["edits"]
            carried = {"curves": take.curves, "markers": take.markers, "notifies": take.notifies}
            edits = Edits([{**edit, "clip": {**carried, **edit["clip"]}}])
            plan.warnings += new_clip.fill(made, source, self.label, edits)
            plan.report = reply["report"]
            ik_bones = reply["report"].get("syncIk", {}).get("bones", ())
            plan.warnings += made.rig.retargeting_warnings(bone["bone"] for bone in ik_bones)
            if made.frame_rate != source.frame_rate:
                plan.warnings.append(
                    f"{take.name} was resampled from {take.frame_rate:.5g} to {float(made.frame_rate):.5g} "
                    "frames a second, because the editor would not give a new take that rate."
                )

        return copies.build(
            lambda: new_clip.create(self._skeleton, path, source.frame_rate, source), self.label, fill
        )

    def describe(self, report: Json) -> Iterable[str]:
        yield f"{report['keys']} keys. The target's legs are {report['scale']:.2f} times as long."
        for rig in ("source", "target"):
            if report["missing"][rig]:
                yield f"The {rig} lacks: {', '.join(report['missing'][rig])}."
            if report["unmapped"][rig]:
                yield f"Unmapped on the {rig}: {', '.join(report['unmapped'][rig])}."
        for step, tool in (("footLock", FootLock()), ("syncIk", SyncIkBones())):
            yield from tool.describe(report[step]) if step in report else ()
        yield from report["notes"]
