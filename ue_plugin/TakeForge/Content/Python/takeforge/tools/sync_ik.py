from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..core import client
from ..core.edits import Edits
from ..core.take import Json
from ..editor import writing
from ..editor.clip import Clip
from . import stored
from .tool import Plan, Question, Setting, Tool, table


class SyncIkBones(Tool):
    name = "sync-ik"
    label = "Sync IK Bones"
    tip = "Bake each IK bone onto the foot or hand that it should follow."
    effect = "edit"
    settings = (
        Setting("include_hands", "Include hands", "Also bake ik_hand_gun, ik_hand_l and ik_hand_r.", True),
        Setting("only_parked", "Only parked bones", "Keep IK bones that have motion of their own.", False),
    )
    statuses = {
        "repaired": "repaired",
        "in-sync": "already in sync",
        "no-ik-bones": "with no IK bones",
        "kept": "kept as authored",
    }
    preview_statuses = {"repaired": "to repair"}

    def __init__(self, include_hands: bool = True, only_parked: bool = False, rules: object = None) -> None:
        switches = {"includeHands": bool(include_hands), "onlyParked": bool(only_parked)}
        super().__init__({**switches, **stored.rules_option(rules)})

    def plan(self, clip: Clip) -> Plan:
        bones = self.bones(clip.rig)
        clip.refuse_layers_on(bones["writes"])
        take = clip.read(bones["reads"])
        reply = client.post_take("/v1/sync-ik", take, options=self.options)
        edits = Edits(reply["edits"])
        plan = Plan(
            reply["report"]["status"], reply["report"], clip.rig.retargeting_warnings(bones["writes"])
        )
        if edits:
            plan.apply = lambda: writing.write_or_restore(clip, self.label, edits, take)
        return plan

    def describe(self, report: Json) -> Iterable[str]:
        rows = [("IK bone", "follows", "was", "action", "travel, cm", "its driver's", "gap, cm")]
        for bone in report["bones"]:
            travel, gap = bone["travelCm"], bone["gapCm"]
            rows.append(
                (
                    bone["bone"],
                    bone["driver"],
                    bone["state"],
                    bone["action"],
                    f"{travel['before']:.1f} -> {travel['after']:.1f}",
                    f"{travel['driver']:.1f}",
                    f"{gap['before']:.2f} -> {gap['after']:.2f}",
                )
            )
        return [*(table(rows) if report["bones"] else []), *report["notes"]]

    def question(self, reports: Sequence[Json]) -> Question | None:
        moving = [
            f"{report['clip']}: {', '.join(names)}"
            for report in reports
            if (names := [bone["bone"] for bone in report["bones"] if bone["replacedMotion"]])
        ]
        if not moving:
            return None
        listed = "\n".join(moving[:8] + ([f"and {len(moving) - 8} more"] if len(moving) > 8 else []))
        return Question(
            f"These IK bones move, but not with their drivers. They may be offset on purpose.\n\n{listed}\n\n"
            "Keep their motion?\n\nYes: sync parked bones only.\nNo: sync all, and replace these tracks.\n"
            "Cancel: stop here.",
            {"onlyParked": True},
        )

    def totals(self, takes: Sequence[Json]) -> tuple[dict[str, Any], str]:
        bones = (bone for take in takes if take["status"] == "repaired" for bone in take["report"]["bones"])
        baked = sorted({bone["bone"] for bone in bones if bone["action"] == "baked"})
        return {"bakedBones": baked}, f"Bones baked: {', '.join(baked)}." if baked else ""
