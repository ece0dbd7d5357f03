from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import unreal

from ..core.take import WIDTHS, Json, Track
from ..errors import TakeForgeError

_VIRTUAL_PREFIX = "VB "
_OTHER_RETARGETING_MODES = ("skeleton", "animation-scaled", "animation-relative", "orient-and-scale")


def get_skeleton(sequence: unreal.AnimSequence) -> unreal.Skeleton:
    """Call this first: some engine calls crash the editor on a sequence without a skeleton."""
    skeleton = sequence.get_editor_property("skeleton")
    if skeleton is None:
        raise TakeForgeError("The take has no skeleton. Open it and choose one, or reimport it.")
    return skeleton


def bone_names(skeleton: unreal.Skeleton) -> list[str]:
    """Without the virtual bones, which the engine computes itself."""
    every_name = unreal.AnimPoseExtensions.get_bone_names(
        unreal.AnimPoseExtensions.get_reference_pose(skeleton)
    )
    return [name for name in map(str, every_name) if not name.startswith(_VIRTUAL_PREFIX)]


def bone_pose(pose: unreal.AnimPose, bone: str) -> tuple[tuple[float, ...], ...]:
    """Translation, rotation and scale, relative to the parent."""
    transform = unreal.AnimPoseExtensions.get_bone_pose(pose, bone, unreal.AnimPoseSpaces.LOCAL)
    t, r, s = transform.translation, transform.rotation, transform.scale3d
    return (t.x, t.y, t.z), (r.x, r.y, r.z, r.w), (s.x, s.y, s.z)


class Rig:
    """A skeleton's bones, parents first. The engine tells a bone's parent only by way of a sequence."""

    def __init__(self, sequence: unreal.AnimSequence) -> None:
        self._skeleton = get_skeleton(sequence)
        rest = unreal.AnimPoseExtensions.get_reference_pose(self._skeleton)
        self.names = bone_names(self._skeleton)
        if not self.names:
            raise TakeForgeError(f"The skeleton {self._skeleton.get_name()} has no bones. Reimport its mesh.")
        self._indices = {name.lower(): index for index, name in enumerate(self.names)}
        self.bones: list[Json] = []
        for name in self.names:
            path = unreal.AnimationLibrary.find_bone_path_to_root(sequence, name)
            parent = self._indices[str(path[1]).lower()] if len(path) > 1 else -1
            self.bones.append({"name": name, "parent": parent, **dict(zip(WIDTHS, bone_pose(rest, name)))})
        self._add_retargeting_modes()

    def _add_retargeting_modes(self) -> None:
        """Only to bones that do not play the animation's own translation."""
        # That the tree lists bones in the order of the reference pose is not documented.
        with suppress(Exception):
            for bone, node in zip(self.bones, self._skeleton.get_editor_property("bone_tree")):
                mode = node.get_editor_property("translation_retargeting_mode").name.lower().replace("_", "-")
                if mode in _OTHER_RETARGETING_MODES:
                    bone["translationRetargeting"] = mode

    def with_ancestors(self, names: Iterable[str]) -> list[str]:
        found: set[int] = set()
        for name in names:
            index = self._indices[name.lower()]
            while index >= 0:
                found.add(index)
                index = self.bones[index]["parent"]
        return [self.names[index] for index in sorted(found)]

    def rest_track(self, name: str, key_count: int) -> Track:
        bone = self.bones[self._indices[name.lower()]]
        return Track(name, {channel: bone[channel] * key_count for channel in WIDTHS})

    def retargeting_warnings(self, names: Iterable[str]) -> list[str]:
        """Names the bones whose baked translation the game would discard or alter."""
        bones = (self.bones[self._indices[name.lower()]] for name in names)
        hidden = [
            f"{bone['name']} ({bone['translationRetargeting'].replace('-', ' ').title()})"
            for bone in bones
            if "translationRetargeting" in bone
        ]
        if not hidden:
            return []
        return [
            f"Translation Retargeting in {self._skeleton.get_name()} can hide the bake in game: "
            f"{', '.join(hidden)}. In the Skeleton Tree, turn on Show Retargeting Options and set these "
            "bones to Animation."
        ]
