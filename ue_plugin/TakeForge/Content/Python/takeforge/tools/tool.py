from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

import unreal

from ..core.edits import Edits
from ..core.take import Json, Take
from ..editor import copies, frame_rates, new_clip, writing
from ..editor.clip import Clip
from ..editor.content import Asset
from ..editor.rig import Rig, get_skeleton
from ..errors import TakeForgeError

NEEDS_NEW_ASSET = "A new length or frame rate needs a new asset, so it cannot be applied in place."


@dataclass
class Plan:
    """What a tool found in one take. Nothing has changed until `apply` is called."""

    status: str
    # The core's report, and its lines for the Output Log.
    report: Json | None = None
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # What to ask before `apply`: a `Confirmation` of `core/pipeline/tool.ts`.
    confirmation: Json | None = None
    # The file that the take was imported from, if the plan bakes IK bones that a reimport would park again.
    parked_source: Path | None = None
    # None if there is nothing to change. It returns the asset that it changed or made.
    apply: Callable[[], unreal.AnimSequence] | None = None


class Tool(ABC):
    """What a run does to each take. An instance serves one run."""

    def __init__(self, label: str, mode: str, suffix: str = "") -> None:
        self.label = label
        # "in-place" changes the take itself, "copy" makes a new asset beside it, and "none" only reads.
        self.mode = mode
        # How the names of its copies end.
        self.suffix = suffix if mode == "copy" else ""
        # As the core's route takes them.
        self.options: Json = {}
        self.has_several_takes = False
        self.rigs: dict[str, Rig] = {}
        # The folders that the asset registry has been made to scan.
        self.scanned: set[str] = set()

    def plan_asset(self, asset: Asset) -> Plan:
        clip = Clip(asset.load(), self.rigs)
        if self.mode != "none":
            clip.refuse_additive()
        return self.plan(clip)

    @abstractmethod
    def plan(self, clip: Clip) -> Plan: ...

    def remark(self) -> str:
        """A sentence for the run's summary."""
        return ""

    def store(self, plan: Plan, clip: Clip, take: Take, edits: Edits, path: str) -> None:
        """Sets the plan's `apply`. `take` is the clip as it was read, and `path` is where a copy goes."""
        if self.mode == "in-place":
            if edits.timing:
                raise TakeForgeError(NEEDS_NEW_ASSET)
            clip.refuse_layers_on(edits.tracks)
            plan.apply = lambda: writing.write_or_restore(clip, self.label, edits, take)
        elif edits.timing:
            rate = edits.timing.frame_rate
            self.store_as_new(
                plan,
                clip,
                get_skeleton(clip.sequence),
                path,
                rate,
                lambda made: self.refit(plan, clip, made, edits),
            )
        else:
            plan.apply = lambda: copies.edited(clip, path, self.label, edits)

    def store_as_new(
        self,
        plan: Plan,
        source: Clip,
        skeleton: unreal.Skeleton,
        path: str,
        rate: float,
        edits_for: Callable[[Clip], Edits],
    ) -> None:
        """`edits_for` is given the empty new clip, whose frame rate may not be the one asked for."""
        wanted = frame_rates.as_fraction(rate)

        def fill(sequence: unreal.AnimSequence) -> None:
            made = Clip(sequence, self.rigs)
            edits = edits_for(made)
            plan.warnings += new_clip.fill(made, source, self.label, edits)
            if made.frame_rate != wanted:
                plan.warnings.append(
                    f"{sequence.get_name()} was resampled from {rate:.5g} to {float(made.frame_rate):.5g} "
                    "frames a second, because the editor would not give a new take that rate."
                )

        plan.apply = lambda: copies.build(
            lambda: new_clip.create(skeleton, path, wanted, source), self.label, fill
        )

    def refit(self, plan: Plan, source: Clip, made: Clip, edits: Edits) -> Edits:
        """The edits for the new clip's frame rate. A tool that cannot ask the core again keeps them."""
        return edits
