"""Proves the plugin in the user's own engine, on a duplicate of a take."""

from __future__ import annotations

import itertools
import math
import platform
import sys
from collections.abc import Sequence
from typing import Callable

import unreal

from .. import manifest, plugin
from ..core import client
from ..core.take import Json, Track
from ..editor import content, copies, host, keys
from ..editor.clip import Clip
from ..editor.content import Asset
from ..errors import TakeForgeError, explain
from ..tools.core_tool import CoreTool
from . import dialogs

# Twice what the engine's rounding of a hand's angle can cost the other hand, a full span away.
LARGEST_GAP_CM = 0.7


class NotChecked(TakeForgeError):
    """A step that neither passed nor failed."""


def run(takes: Sequence[Asset]) -> None:
    text = "\n".join(_SelfTest(takes[0]).lines())
    unreal.log(text)
    dialogs.tell(f"{text}\n\nThis is also in the Output Log, to paste into a bug report.")


class _SelfTest:
    def __init__(self, take: Asset) -> None:
        self._take = take
        self._tool = CoreTool(manifest.find("sync-ik"), {})
        self._copy: unreal.AnimSequence = None
        self._pairs: list[Json] = []
        self._parked: list[Track] = []
        self._parked_gap = self._synced_gap = 0.0
        self._has_failed = False

    def lines(self) -> list[str]:
        steps = [
            self._step("Start the core", self._start),
            self._step("Duplicate the take", self._duplicate),
            self._step("Park the IK bones", self._park),
            self._step("Sync IK Bones", self._sync),
            self._step("Measure the gap", self._measure),
            # It is reached only if our own write is the newest thing to undo.
            self._step("Undo", self._undo),
            self._step("Check the undo", self._check_undo),
            self._step("Delete the duplicate", self._delete, is_clean_up=True),
        ]
        return [
            f"TakeForge self-test on {self._take.package}: {'FAILED' if self._has_failed else 'passed'}",
            f"TakeForge {plugin.version()}, Unreal {host.engine_version()}, "
            f"Python {platform.python_version()}, {sys.platform}",
            *steps,
        ]

    def _step(self, name: str, action: Callable[[], str], is_clean_up: bool = False) -> str:
        if self._has_failed and not is_clean_up:
            return f"not checked  {name}"
        try:
            return f"PASS  {name}: {action()}"
        except NotChecked as reason:
            return f"not checked  {name}: {reason}"
        except Exception as error:
            self._has_failed = True
            return f"FAIL  {name}: {explain(error)}"

    def _start(self) -> str:
        return f"Node.js {client.running().node_version}"

    def _duplicate(self) -> str:
        sequence = Clip(self._take.load()).sequence
        paths = (f"/Game/{self._take.name}_TakeForgeSelfTest{n or ''}" for n in itertools.count())
        content.scan_once("/Game", set())
        path = next(path for path in paths if not content.exists(path))
        self._copy = copies.duplicate(sequence, path)
        return path

    def _park(self) -> str:
        clip = Clip(self._copy)
        self._pairs = (self._tool.plan(clip).report or {})["bones"]
        if not self._pairs:
            raise TakeForgeError("The take's skeleton has no IK bones. Choose a take on the mannequin.")
        self._parked = [clip.rig.rest_track(pair["bone"], clip.key_count) for pair in self._pairs]
        with unreal.ScopedEditorTransaction("Park IK Bones"):
            keys.write(clip, "Park IK Bones", self._parked, [], [])
        self._parked_gap = self._gap()
        return f"gap {self._parked_gap:.3f} cm"

    def _sync(self) -> str:
        plan = self._tool.plan(Clip(self._copy))
        if not plan.apply or self._parked_gap < 2 * LARGEST_GAP_CM:
            raise TakeForgeError("The take stays in its reference pose. Choose one that moves.")
        with unreal.ScopedEditorTransaction(self._tool.label):
            plan.apply()
        return ", ".join(pair["bone"] for pair in self._pairs)

    def _measure(self) -> str:
        self._synced_gap = self._gap()
        if self._synced_gap > LARGEST_GAP_CM:
            raise TakeForgeError(f"an IK bone is {self._synced_gap:.3f} cm from its driver")
        return f"{self._synced_gap:.3f} cm"

    def _undo(self) -> str:
        try:
            unreal.SystemLibrary.execute_console_command(None, "TRANSACTION UNDO")
        except Exception as error:
            raise NotChecked(explain(error)) from error
        if self._gap() == self._synced_gap:
            raise NotChecked("the console command TRANSACTION UNDO did nothing")
        return "TRANSACTION UNDO"

    def _check_undo(self) -> str:
        gap = self._gap()
        if gap == self._synced_gap:
            raise NotChecked("nothing was undone")
        keys.verify(Clip(self._copy), self._parked)
        return f"parked again, gap {gap:.3f} cm"

    def _delete(self) -> str:
        if self._copy is None:
            raise NotChecked("none was made")
        path, self._copy = content.get_package(self._copy), None
        copies.delete(path)
        return "done"

    def _gap(self) -> float:
        """In the engine's own component space, so that it also tests the core's idea of that space."""

        def position(pose: unreal.AnimPose, bone: str) -> tuple[float, float, float]:
            at = unreal.AnimPoseExtensions.get_bone_pose(pose, bone, unreal.AnimPoseSpaces.WORLD).translation
            return at.x, at.y, at.z

        return max(
            math.dist(position(pose, pair["bone"]), position(pose, pair["driver"]))
            for pose in Clip(self._copy).poses()
            for pair in self._pairs
        )
