"""The folder that the self-test works in, with a skeleton and a take whose IK bones are parked."""

from __future__ import annotations

import base64
import gc
import itertools
import math
import shutil
import tempfile
from array import array
from contextlib import suppress
from pathlib import Path

import unreal

from ..core import client
from ..core.take import Json, Track
from ..editor import content, copies, frame_rates, keys, new_clip
from ..editor.clip import Clip
from ..editor.rig import Rig, bone_names
from ..errors import TakeForgeError
from .verdicts import NotChecked, expect

LABEL = "TakeForge Self-Test"
_DRIVERS = {"ik_foot_l": "foot_l", "ik_foot_r": "foot_r", "ik_hand_l": "hand_l", "ik_hand_gun": "hand_r"}
_BENT = ("calf_l", "lowerarm_r")
_NEEDED = {"pelvis", "ik_foot_root", "ik_hand_root", *_BENT, *_DRIVERS, *_DRIVERS.values()}
# Of the project's skeletons, since each has to be loaded.
_MOST_TRIED = 10


class Scratch:
    """It keeps paths and no assets, because an asset that Python holds cannot be deleted cleanly."""

    def __init__(self) -> None:
        # The path of each thing that a step has made.
        self.made: dict[str, str] = {}
        self._on_disk: list[Path] = []

    def path(self, what: str) -> str:
        if what not in self.made:
            raise NotChecked(f"there is no {what}")
        return self.made[what]

    def load(self, what: str) -> unreal.Object:
        return unreal.load_asset(self.path(what))

    def copy(self, name: str) -> unreal.AnimSequence:
        """A take for one step alone."""
        return copies.duplicate(self.load("take"), f"{self.path('folder')}/{name}")

    def assets_in(self, subfolder: str) -> list[unreal.AssetData]:
        return content.known_under(f"{self.path('folder')}/{subfolder}")

    def make_folder(self) -> str:
        content.scan_once("/Game", set())
        assets = content.subsystem()
        paths = (f"/Game/TakeForgeSelfTest{n or ''}" for n in itertools.count())
        folder = next(p for p in paths if not (assets.does_directory_exist(p) or _on_disk(p).exists()))
        _on_disk(folder).mkdir(parents=True)
        self._on_disk.append(_on_disk(folder))
        self.made["folder"] = folder
        # The nearest project file applies, so the team's own cannot change a verdict.
        (_on_disk(folder) / "takeforge.json").write_text('{"version": 1}')
        return "done"

    def get_skeleton(self) -> str:
        """Only ever a copy, because new curves, markers and imports can change a skeleton."""
        folder = self.path("folder")
        listed = sorted(
            _skeletons("/Game"), key=lambda data: "mannequin" not in str(data.package_name).lower()
        )
        for skeleton in (data.get_asset() for data in listed[:_MOST_TRIED]):
            if skeleton is not None and _NEEDED.issubset(map(str.lower, bone_names(skeleton))):
                self.made["skeleton"] = content.get_package(copies.duplicate(skeleton, f"{folder}/Skeleton"))
                return "a copy of one in the project"
        self.import_file("Figure.glb", client.post("/editor/sample", {}))
        imported = _skeletons(f"{folder}/Figure")
        expect(imported, "the project has no skeleton with the mannequin's bones, and a .glb gave none")
        self.made["skeleton"] = str(imported[0].package_name)
        return "imported from a .glb"

    def make_take(self) -> str:
        path = f"{self.path('folder')}/Parked"
        clip = Clip(copies.created(new_clip.create_plain(self.load("skeleton"), path), path))
        frames = round(clip.frame_rate)
        with unreal.ScopedEditorTransaction(LABEL):
            frame_rates.set_frame_count(clip.sequence, frames)
            keys.write(clip, LABEL, _moving_tracks(clip.rig, frames + 1), [], [])
        self.made["take"] = path
        return f"{len(clip.rig.names)} bones, {frames + 1} keys at {float(clip.frame_rate):.5g} fps"

    def import_file(self, name: str, sample: Json, options: unreal.Object = None) -> None:
        """Into a folder of the file's name."""
        folder = f"{self.path('folder')}/{Path(name).stem}"
        self._on_disk.append(Path(tempfile.mkdtemp(prefix="takeforge-")))
        file = self._on_disk[-1] / name
        file.write_bytes(base64.b64decode(sample["base64"]))
        task = unreal.AssetImportTask()
        given = {"filename": str(file), "destination_path": folder, "automated": True, "options": options}
        for field, value in given.items():
            task.set_editor_property(field, value)
        unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])

    def remove(self) -> str:
        folder = self.path("folder")
        gc.collect()
        try:
            # Takes go before the skeleton that they refer to.
            for take in content.takes_among(content.known_under(folder)):
                with suppress(TakeForgeError):
                    copies.delete(take.package)
            content.subsystem().delete_directory(folder)
            expect(
                not content.known_under(folder),
                "some assets remain. Delete TakeForgeSelfTest in the Content Browser",
            )
        finally:
            for path in self._on_disk:
                shutil.rmtree(path, ignore_errors=True)
        return "done"


def gap_cm(sequence: unreal.AnimSequence) -> float:
    """In the engine's own component space, so that it also tests the core's idea of that space."""

    def position(pose: unreal.AnimPose, bone: str) -> tuple[float, float, float]:
        at = unreal.AnimPoseExtensions.get_bone_pose(pose, bone, unreal.AnimPoseSpaces.WORLD).translation
        return at.x, at.y, at.z

    poses = Clip(sequence).poses()
    return max(math.dist(position(pose, a), position(pose, b)) for pose in poses for a, b in _DRIVERS.items())


def _moving_tracks(rig: Rig, key_count: int) -> list[Track]:
    """The hips travel and two joints bend. All else is at rest."""
    shares = [key / (key_count - 1) for key in range(key_count)]
    tracks = {name.lower(): rig.rest_track(name, key_count) for name in rig.names}
    for key, share in enumerate(shares):
        tracks["pelvis"].channels["translation"][3 * key + 1] += 60 * share
    for bone in _BENT:
        bends = ((0, 0, math.sin(0.3 * share), math.cos(0.3 * share)) for share in shares)
        tracks[bone].channels["rotation"] = array("d", itertools.chain.from_iterable(bends))
    return list(tracks.values())


def _skeletons(folder: str) -> list[unreal.AssetData]:
    return content.of_class("Skeleton", content.known_under(folder))


def _on_disk(folder: str) -> Path:
    file = content.package_file(f"{folder}/Any")
    if not file:
        raise NotChecked("the editor does not say where its content is")
    return file.parent
