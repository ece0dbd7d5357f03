"""The two steps of the Review page as tools, so that they get a run's guards and its undo step."""

from __future__ import annotations

from ..core import client
from ..core.edits import Edits
from ..core.take import Json
from ..editor import content, copies, writing
from ..editor.clip import Clip
from ..errors import TakeForgeError
from .tool import Plan, Tool


class ShowTake(Tool):
    name = "review"
    label = "Open Review"
    tip = "See the takes as the game plays them, in the browser, and repair them from there."
    effect = "read"

    def __init__(self, review_route: str) -> None:
        super().__init__({})
        self._route = review_route

    def plan(self, clip: Clip) -> Plan:
        client.post_take(
            f"{self._route}/take", clip.read(clip.rig.names), id=content.package_of(clip.sequence)
        )
        return Plan("shown")


class ApplyOrder(Tool):
    """Writes edits that the core made from the take as the page has it."""

    def __init__(self, order: Json) -> None:
        super().__init__({})
        self.label = order["label"]
        self.effect = "copy" if "suffix" in order else "edit"
        self._order = order

    def plan(self, clip: Clip) -> Plan:
        take = clip.read(clip.rig.names)
        if take.fingerprint != self._order["fingerprint"]:
            raise TakeForgeError(
                "The take has changed in the editor since the preview. Look again, then apply."
            )
        edits = Edits(self._order["edits"])
        if self.effect == "copy":
            path = copies.free_path(clip.sequence, self._order["suffix"], self.scanned)
            return Plan("applied", apply=lambda: copies.edited(clip, path, self.label, edits))
        clip.refuse_layers_on(edits.tracks)
        warnings = clip.rig.retargeting_warnings(edits.tracks)
        return Plan(
            "applied", None, warnings, lambda: writing.write_or_restore(clip, self.label, edits, take)
        )
