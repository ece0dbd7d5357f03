from __future__ import annotations

from collections.abc import Iterable

from ..core import client
from ..core.edits import Edits
from ..core.take import SPACE, Json
from ..editor import copies
from ..editor.clip import Clip
from . import stored
from .tool import Plan, Setting, Tool, table


class FootLock(Tool):
    name = "foot-lock"
    label = "Foot Lock"
    tip = "Hold planted feet still, in a _FootLock copy."
    suffix = "_FootLock"
    effect = "copy"
    settings = (
        Setting("stretch", "Stretch", "Let a leg lengthen a little before the pelvis is lowered.", False),
    )
    statuses = {"locked": "locked", "still": "with no slide", "no-contacts": "with no planted foot"}

    def __init__(self, stretch: bool = False, bone_map: object = None, always_copies: bool = False) -> None:
        """`always_copies` is for a script, which expects an asset back even if the feet needed nothing."""
        super().__init__({"stretch": bool(stretch), **stored.map_option(bone_map)})
        self._always_copies = always_copies

    def plan(self, clip: Clip) -> Plan:
        path = copies.free_path(clip.sequence, self.suffix, self.scanned)
        take = clip.read(self.bones(clip.rig, space=SPACE)["reads"])
        reply = client.post_take("/v1/foot-lock", take, options=self.options)
        edits = Edits(reply["edits"])
        plan = Plan(reply["report"]["status"], reply["report"])
        plan.warnings = clip.rig.retargeting_warnings(reply["report"]["ikBones"])
        if edits or self._always_copies:
            plan.apply = lambda: copies.edited(clip, path, self.label, edits)
        return plan

    def describe(self, report: Json) -> Iterable[str]:
        yield f"Slide: {_change(report)} cm/s."
        if report["inPlace"]:
            yield f"In place. Move the character at {report['groundSpeedCmPerSecond']:.1f} cm/s in the game."
        rows = [
            (f"{each['side']} {each['part']}", f"{each['start']:.2f} to {each['end']:.2f}", _change(each))
            for each in report["contacts"]
        ]
        yield from table([("contact", "seconds", "slide, cm/s"), *rows]) if rows else ()
        yield from report["notes"]


def _change(measured: Json) -> str:
    return "{before:.1f} -> {after:.1f}".format_map(measured["slideCmPerSecond"])
