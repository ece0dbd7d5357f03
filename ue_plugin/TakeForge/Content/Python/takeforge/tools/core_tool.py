"""Any tool of the manifest: it sends a take to the tool's route, and stores the edits that come back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

import unreal

from .. import findings
from ..core import client
from ..core.edits import IN_PLACE, NEW_ASSET, Edits
from ..core.take import SPACE, Json, Take
from ..editor import content, copies, frame_rates
from ..editor.clip import Clip
from ..errors import EndsRun, Excluded, Refused, TakeForgeError
from ..manifest import Declaration
from . import blocks, options
from .tool import NEEDS_NEW_ASSET, Plan, Tool


class CoreTool(Tool):
    def __init__(self, declaration: Declaration, keywords: Json, always_copies: bool = False) -> None:
        """`always_copies` is for a script, which expects an asset back even if the take needed nothing."""
        super().__init__(declaration.label, declaration.mode, declaration.suffix)
        self.declaration = declaration
        self.target = options.target_skeleton(declaration, keywords)
        self.options = options.for_request(declaration, keywords)
        self._always_copies = always_copies and self.mode == "copy"

    def plan(self, clip: Clip) -> Plan:
        bones = self._find_bones(clip)
        plan = Plan(next(iter(self.declaration.statuses)))
        path = self._copy_path(clip.sequence) if self.mode == "copy" else ""
        if self.target:
            # The core is asked in `apply`: a skeleton's hierarchy can be read only through a sequence.
            rate = float(clip.frame_rate)
            self.store_as_new(
                plan, clip, self.target, path, rate, lambda made: self._ask_for(plan, clip, made)
            )
            return plan
        take = self._read(clip, bones)
        edits = self._ask(plan, take, **clip.source)
        # A tool that bakes IK bones warns even if they need nothing, as the game would still hide them.
        if "ik-parked" in self.declaration.repairs:
            plan.warnings += clip.rig.retargeting_warnings(bones["writes"])
        elif not edits.timing:
            plan.warnings += clip.rig.retargeting_warnings(edits.ik_bones)
        if self.mode == "in-place" and edits.ik_bones:
            plan.parked_source = content.source_file(clip.sequence)
        if edits or self._always_copies:
            self.store(plan, clip, take, edits, path)
        return plan

    def refit(self, plan: Plan, source: Clip, made: Clip, edits: Edits) -> Edits:
        fits = edits.timing and frame_rates.as_fraction(edits.timing.frame_rate) == made.frame_rate
        return edits if fits else self._ask_for(plan, source, made)

    def _ask_for(self, plan: Plan, source: Clip, made: Clip) -> Edits:
        """The edits for a new clip: at its frame rate, and on its skeleton if that is the tool's target."""
        fields: Json = {"frameRate": float(made.frame_rate), **source.source}
        if self.target:
            fields["target"] = {"name": self.target.get_name(), "skeleton": made.rig.bones}
        edits = self._ask(plan, self._read(source, self._find_bones(source)), **fields)
        if not edits.timing:
            raise TakeForgeError(f"{self.label} gave no clip to store in the new asset.")
        if self.target:
            plan.warnings += made.rig.retargeting_warnings(edits.ik_bones)
        return edits

    def _ask(self, plan: Plan, take: Take, **fields: object) -> Edits:
        """Runs the tool in the core, and puts what it found in the plan."""
        accepts = IN_PLACE + (NEW_ASSET if self.mode == "copy" else ())
        with self._in_python_terms():
            reply = client.post_take(
                self.declaration.route,
                take,
                options=self.options,
                accepts=accepts,
                describe=True,
                **fields,
            )
        description = reply.pop("description")
        self._record(plan, reply if self.mode == "none" else reply["report"], description)
        return Edits([] if self.mode == "none" else reply["edits"])

    def _record(self, plan: Plan, report: Json, description: Json) -> None:
        plan.status, plan.report = description["status"], report
        plan.confirmation = description.get("confirm")
        plan.lines = [
            options.respell_flags(self.declaration, line) for line in blocks.lines(description["blocks"])
        ]
        if repairs := findings.repairs(findings.faults(report)):
            plan.lines.append(f"Run {' and '.join(repairs)}.")

    def _read(self, clip: Clip, bones: Json) -> Take:
        needed = {*bones["reads"], *bones["writes"]}
        return clip.read(name for name in clip.rig.names if name in needed)

    def _find_bones(self, clip: Clip) -> Json:
        """Which bones the core reads and may write. The project file may give each take its own rules."""
        request = {"space": SPACE, "skeleton": clip.rig.bones, "options": self.options, **clip.source}
        with self._in_python_terms():
            return client.post(f"{self.declaration.route}/bones", request)

    def _copy_path(self, sequence: unreal.AnimSequence) -> str:
        folder, _, name = content.get_package(sequence).rpartition("/")
        if self.target and "name" in self.options:
            # As in files, the name of several new clips is a prefix. An asset's name allows few signs.
            chosen = re.sub(r"[^\w-]", "_", self.options["name"])
            name = f"{chosen}_{name}" if self.has_several_takes else chosen
        else:
            name += f"_{self.target.get_name()}{self.suffix}" if self.target else self.suffix
        return copies.free_path(f"{folder}/{name}", self.scanned)

    @contextmanager
    def _in_python_terms(self) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            if error.code == "excluded":
                raise Excluded("The project file, takeforge.json, excludes it.") from error
            # The project file or the baseline is damaged.
            if error.code == "invalid-file":
                raise EndsRun(str(error)) from error
            if error.code == "unsupported-edit" and '"add-bones"' in str(error):
                raise TakeForgeError(
                    f"{self.label} needs an add-bones edit, and the editor's Python cannot add bones to a "
                    "skeleton. Export the skeletal mesh and its takes as FBX, run "
                    f"`takeforge {self.declaration.command}` on them, and import the results."
                ) from error
            if error.code == "unsupported-edit" and '"retime"' in str(error):
                raise TakeForgeError(NEEDS_NEW_ASSET) from error
            raise options.respell(self.declaration, error) from error
