"""Reads an animation sequence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import unreal

from ..core.take import Json, Take, Track
from ..errors import Skipped, TakeForgeError, explain
from . import content, curves, frame_rates, markers, notifies
from .rig import Rig, bone_pose, get_skeleton


class Clip:
    """A sequence on a skeleton. One without is refused as this is made."""

    def __init__(self, sequence: unreal.AnimSequence, rigs: dict[str, Rig] | None = None) -> None:
        """`rigs` lets the takes of one run share the reading of their skeletons."""
        skeleton = get_skeleton(sequence).get_path_name()
        rigs = {} if rigs is None else rigs
        if skeleton not in rigs:
            rigs[skeleton] = Rig(sequence)
        self.sequence = sequence
        self.rig = rigs[skeleton]
        # Why `read` had to leave out a part, such as the markers.
        self.unread: dict[str, str] = {}

    @property
    def key_count(self) -> int:
        return self.sequence.data_model_interface.get_number_of_keys()

    @property
    def frame_rate(self) -> Fraction:
        return frame_rates.key_rate(self.sequence)

    @property
    def source(self) -> Json:
        """The field of a request by which the core finds the take's project file and baseline."""
        file = content.package_file(content.get_package(self.sequence))
        return {"source": str(file)} if file else {}

    @property
    def is_additive(self) -> bool:
        kind = self.sequence.get_editor_property("additive_anim_type")
        return kind != unreal.AdditiveAnimationType.AAT_NONE

    def refuse_additive(self) -> None:
        """Its poses are its base plus its difference from that: good to check, but not to write back."""
        if self.is_additive:
            raise Skipped(
                "The take is additive, so the editor does not give its stored keys. "
                "Set Additive Anim Type to No additive, run this again, and set it back."
            )

    def tracked_bones(self) -> set[str]:
        """In lower case, as the engine's names ignore case."""
        return {str(name).lower() for name in self.sequence.data_model_interface.get_bone_track_names()}

    def layered_bones(self) -> set[str]:
        """In lower case."""
        kind = unreal.RawCurveTrackTypes.RCT_TRANSFORM
        names = unreal.AnimationLibrary.get_animation_curve_names(self.sequence, kind)
        return {str(name).lower() for name in names}

    def refuse_layers_on(self, bones: Iterable[str]) -> None:
        layered = self.layered_bones()
        names = [bone for bone in bones if bone.lower() in layered]
        if names:
            raise TakeForgeError(
                f"An additive layer curve on {', '.join(names)} would move the baked keys off target. "
                "Remove it under Additive Layer Tracks in the animation editor."
            )

    def read(self, bones: Iterable[str]) -> Take:
        """The keys of these bones, with the curves, markers, notifies and settings."""
        parts = {}
        for name, read in (("curves", curves.read), ("markers", markers.read), ("notifies", notifies.read)):
            # Most tools need only the keys, and a new asset warns of what it lacks.
            try:
                parts[name] = read(self.sequence)
            except Exception as error:
                self.unread[name] = explain(error)
        return replace(self.read_keys(bones), settings=self._read_settings(), **parts)

    def _read_settings(self) -> Json:
        get = self.sequence.get_editor_property
        # Loop is off by default, on most cycles too, so only True states anything.
        stated = {
            "loops": get("loop"),
            "additive": self.is_additive,
            "poseSource": content.is_pose_source(self.sequence),
        }
        return {
            "rootMotion": get("enable_root_motion"),
            "rootLocked": get("force_root_lock"),
            "rateScale": get("rate_scale"),
            **{name: True for name in stated if stated[name]},
        }

    def read_keys(self, bones: Iterable[str]) -> Take:
        """The bones as the animator sees them, layers included, for one pose evaluation a key.

        For a bone without a layer, these are also its stored keys.
        """
        key_count = self.key_count
        if key_count < 1:
            raise TakeForgeError("The take has no keys. Reimport it.")
        animated = self.tracked_bones() | self.layered_bones()
        tracks = [Track(bone) for bone in bones if bone.lower() in animated]
        for pose in self.poses() if tracks else ():
            for track in tracks:
                for values, key in zip(track.channels.values(), bone_pose(pose, track.bone)):
                    values.extend(key)
        for track in tracks:
            track.check(key_count)
        return Take(self.sequence.get_name(), float(self.frame_rate), key_count, self.rig.bones, tracks)

    def poses(self) -> Iterable[unreal.AnimPose]:
        # Every option is set, because the engine's defaults retarget and are not those that its stub shows.
        options = unreal.AnimPoseEvaluationOptions()
        options.evaluation_type = unreal.AnimDataEvalType.RAW
        options.should_retarget = False
        options.extract_root_motion = False
        options.incorporate_root_motion_into_pose = True
        options.optional_skeletal_mesh = None
        options.retrieve_additive_as_full_pose = True
        options.evaluate_curves = False
        for key in range(self.key_count):
            pose = unreal.AnimPoseExtensions.get_anim_pose_at_frame(self.sequence, key, options)
            # An invalid pose would read as identity on every bone.
            if not unreal.AnimPoseExtensions.is_valid(pose):
                raise TakeForgeError(f"The editor could not evaluate key {key}. Reimport the take.")
            yield pose
