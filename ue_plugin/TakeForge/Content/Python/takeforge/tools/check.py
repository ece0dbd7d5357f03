from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ..core import client
from ..core.take import Json
from ..editor.clip import Clip
from . import stored
from .foot_lock import FootLock
from .sync_ik import SyncIkBones
from .tool import Plan, Tool

_REPAIRS = {tool.name: tool.label for tool in (SyncIkBones, FootLock)}


class Check(Tool):
    name = "check"
    label = "Check Takes"
    tip = "Find parked IK bones, sliding feet and other faults. Nothing is changed."
    effect = "read"
    statuses = {"errors": "with errors", "warnings": "with warnings", "clean": "clean"}

    def __init__(self, ignore: Iterable[str] = (), bone_map: object = None) -> None:
        codes = [ignore] if isinstance(ignore, str) else list(ignore)
        super().__init__({"ignore": codes, **stored.map_option(bone_map)})

    def plan(self, clip: Clip) -> Plan:
        report = client.post_take("/v1/check", clip.read(clip.rig.names), options=self.options)
        severities = {finding["severity"] for finding in report["findings"]}
        return Plan("errors" if "error" in severities else "warnings" if severities else "clean", report)

    def describe(self, report: Json) -> Iterable[str]:
        for finding in report["findings"]:
            frames = (
                " (frames {first} to {last})".format_map(finding["frames"]) if "frames" in finding else ""
            )
            repair = f" Run {_REPAIRS[finding['repair']]}." if finding.get("repair") in _REPAIRS else ""
            yield f"{finding['severity']} {finding['code']}{frames}: {finding['message']}{repair}"
        for skipped in report["skipped"]:
            yield f"Not checked for {', '.join(skipped['codes'])}: {skipped['reason']}"

    def totals(self, takes: Sequence[Json]) -> tuple[dict[str, Any], str]:
        codes = Counter(
            code
            for take in takes
            for code in sorted({finding["code"] for finding in take.get("report", {}).get("findings", ())})
        )
        found = ", ".join(f"{code} in {count}" for code, count in codes.most_common())
        return {}, f"Found {found}. The Output Log has the details." if found else ""
