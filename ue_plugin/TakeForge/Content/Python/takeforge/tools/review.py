"""The two steps of the Review page as tools, so that they get a run's guards and its undo step."""

from __future__ import annotations

from ..core import client
from ..core.edits import Edits
from ..core.take import Json
from ..editor import content, copies
from ..editor.clip import Clip
from ..errors import TakeForgeError
from .tool import Plan, Tool

LABEL = "Open Review"


class ShowTake(Tool):
    def __init__(self, review_route: str) -> None:
        super().__init__(LABEL, "none")
        self._route = review_route

    def plan(self, clip: Clip) -> Plan:
        package = content.get_package(clip.sequence)
        client.post_take(f"{self._route}/take", clip.read(clip.rig.names), id=package, **clip.source)
        return Plan("shown")


class ApplyOrder(Tool):
    """Writes edits that the core made from the take as the page has it."""

    def __init__(self, order: Json) -> None:
        super().__init__(order["label"], "copy" if "suffix" in order else "in-place", order.get("suffix", ""))
        self._order = order

    def plan(self, clip: Clip) -> Plan:
        take = clip.read(clip.rig.names)
        if take.fingerprint != self._order["fingerprint"]:
            raise TakeForgeError(
                "The take has changed in the editor since the preview. Look again, then apply."
            )
        edits, path = Edits(self._order["edits"]), content.get_package(clip.sequence) + self.suffix
        plan = Plan("applied", warnings=[] if edits.timing else clip.rig.retargeting_warnings(edits.ik_bones))
        self.store(plan, clip, take, edits, copies.free_path(path, self.scanned) if self.suffix else "")
        return plan
