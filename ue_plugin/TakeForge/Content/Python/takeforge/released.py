"""What the first release's reports and saved panels have that a tool's declaration does not give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from . import findings
from .core.take import Json

# The names under which a tool's panel has always saved these fields.
PANEL_FIELDS = {("retarget", "then_foot_lock"): "foot_lock", ("retarget", "then_sync_ik"): "sync_ik_bones"}


def totals(tool_id: str, takes: Sequence[Json]) -> tuple[Json, str]:
    """Fields to add to a run's report, and a sentence to add to its summary."""
    if tool_id == "sync-ik":
        bones = (bone for take in takes if take["status"] == "repaired" for bone in take["report"]["bones"])
        baked = sorted({bone["bone"] for bone in bones if bone["action"] == "baked"})
        return {"bakedBones": baked}, f"Bones baked: {', '.join(baked)}." if baked else ""
    if tool_id == "check":
        each_take = (findings.faults(take.get("report")) for take in takes)
        codes = Counter(code for faults in each_take for code in sorted({each["code"] for each in faults}))
        found = ", ".join(f"{code} in {count}" for code, count in codes.most_common())
        return {}, f"Found {found}. The Output Log has the details." if found else ""
    return {}, ""
