import copy
import warnings
from array import array
from fractions import Fraction

import key_maths
from editor_state import EditorCrash, editor, watched

from ._objects import FrameRate, Name, Object, Quat, Transform, Vector, _Enum, _expect, _key

AdditiveAnimationType = _Enum("AdditiveAnimationType", "AAT_NONE AAT_LOCAL_SPACE_BASE")
AdditiveBasePoseType = _Enum("AdditiveBasePoseType", "ABPT_NONE ABPT_REF_POSE")
AnimDataEvalType = _Enum("AnimDataEvalType", "SOURCE RAW COMPRESSED")
AnimPoseSpaces = _Enum("AnimPoseSpaces", "LOCAL WORLD")
BoneTranslationRetargetingMode = _Enum(
    "BoneTranslationRetargetingMode",
    "ANIMATION SKELETON ANIMATION_SCALED ANIMATION_RELATIVE ORIENT_AND_SCALE",
)
RawCurveTrackTypes = _Enum("RawCurveTrackTypes", "RCT_FLOAT RCT_TRANSFORM")
PropertyAccessChangeNotifyMode = _Enum("PropertyAccessChangeNotifyMode", "DEFAULT NEVER ALWAYS")


def _single(number):
    return array("f", [number])[0]


class BoneNode:
    _editor_properties = {"translation_retargeting_mode": None}

    def get_editor_property(self, name):
        return {"translation_retargeting_mode": self._mode}[name]


class Skeleton(Object):
    _editor_properties = {"bone_tree": None}

    def _define(self, bones):
        """`bones` lists (name, parent's name or None, rest key)."""
        self._bones = {name.lower(): (name, parent and parent.lower(), rest) for name, parent, rest in bones}
        self._nodes = {bone: BoneNode() for bone in self._bones if not bone.startswith("vb ")}
        for node in self._nodes.values():
            node._mode = BoneTranslationRetargetingMode.ANIMATION
        self._values["bone_tree"] = list(self._nodes.values())


class AnimSequence(Object):
    _editor_properties = {
        "skeleton": None,
        "asset_import_data": None,
        "additive_anim_type": AdditiveAnimationType.AAT_NONE,
        "ref_pose_type": AdditiveBasePoseType.ABPT_NONE,
        "enable_root_motion": False,
        "force_root_lock": False,
        "root_motion_root_lock": None,
        "use_normalized_root_motion_scale": True,
        "rate_scale": 1.0,
        "loop": False,
        "interpolation": None,
        "retarget_source": "None",
        "retarget_source_asset": None,
        "bone_compression_settings": None,
        "curve_compression_settings": None,
        "platform_target_frame_rate": None,
    }

    def __init__(self, outer=None, name="None"):
        super().__init__()
        self._rate, self._key_count, self._brackets = Fraction(30), 2, 0
        self._target_rate = Fraction(30)
        # Tracks and layers go by the bone's name in lower case. A layer is a key added to every key.
        self._tracks, self._layers = {}, {}
        # A curve is a list of (time, value, interpolation), with any arriving and leaving slope after that.
        # A marker is (name, time, track).
        self._curves, self._markers, self._notifies, self._notify_tracks = {}, [], [], ["1"]

    def get_editor_property(self, name):
        if name != "platform_target_frame_rate":
            return super().get_editor_property(name)
        return PerPlatformFrameRate._of(self)

    def modify(self, always_mark_dirty=True):
        self._record("_markers", "_notify_tracks")
        return super().modify()

    @property
    def _seconds(self):
        return _single((self._key_count - 1) / self._rate)

    def _compress(self):
        if ((self._key_count - 1) * self._target_rate / self._rate).denominator != 1:
            raise EditorCrash("Assertion failed: FMath::IsNearlyZero(SampleFrameTime.GetSubFrame())")

    def _record(self, *parts):
        """Undo restores only what was recorded."""
        for part in parts if editor.transaction else ():
            editor.transaction[1].setdefault(self, {}).setdefault(part, copy.copy(getattr(self, part)))

    def _curve_name(self, name):
        return next((each for each in self._curves if each.lower() == _key(name)), None)

    def _set_curve(self, name, keys):
        self._record("_curves")
        name = self._curve_name(name) or str(name)
        if keys is None:
            self._curves.pop(name, None)
        else:
            stored = ((_single(t), _single(v), mode, *map(_single, slopes)) for t, v, mode, *slopes in keys)
            self._curves[name] = sorted(stored, key=lambda key: key[0])

    @property
    def data_model_interface(self):
        return AnimationDataModel._of(self)

    @property
    def controller(self):
        return AnimationDataController._of(self)

    @property
    def _bones(self):
        if self._values["skeleton"] is None:
            raise EditorCrash("the engine uses the skeleton unchecked")
        return self._values["skeleton"]._bones

    def _change(self, bone, keys):
        editor.begin("Set keys")
        self._record("_tracks")
        editor.end()
        self._tracks.pop(bone) if keys is None else self._tracks.update({bone: keys})

    def _restore(self, state):
        """Undo takes keys through the same conversion as a write."""
        same = self._tracks
        vars(self).update(state)
        self._tracks = {
            b: keys if keys is same.get(b) else key_maths.stored(keys) for b, keys in self._tracks.items()
        }


class PerPlatformFrameRate:
    _editor_properties = {"default": None}

    @classmethod
    @watched
    def _of(cls, sequence):
        rates = cls()
        rates._rate = sequence._target_rate
        return rates

    def get_editor_property(self, name):
        return {"default": FrameRate(self._rate.numerator, self._rate.denominator)}[name]


class AnimationSettings(Object):
    _editor_properties = {"default_frame_rate": None}

    def get_editor_property(self, name):
        super().get_editor_property(name)
        return FrameRate(editor.default_rate.numerator, editor.default_rate.denominator)

    @watched
    def set_editor_property(self, name, value, notify_mode=None):
        if notify_mode is not PropertyAccessChangeNotifyMode.NEVER:
            raise EditorCrash("a change that is announced is saved to the project's settings")
        editor.default_rate = Fraction(value.numerator, value.denominator)


class _PartOfSequence(Object):
    @classmethod
    def _of(cls, sequence):
        part = cls()
        part._sequence = sequence
        return part


class AnimationDataModel(_PartOfSequence):
    def get_number_of_keys(self):
        return self._sequence._key_count

    def get_play_length(self):
        return self._sequence._seconds

    def get_frame_rate(self):
        return FrameRate(self._sequence._rate.numerator, self._sequence._rate.denominator)

    def get_bone_track_names(self):
        # A name keeps the case in which the engine first met it.
        return [Name(bone.upper()) for bone in self._sequence._tracks]


class AnimationDataController(_PartOfSequence):
    def open_bracket(self, title, should_transact=True):
        editor.begin(title)
        self._sequence._brackets += 1

    def close_bracket(self, should_transact=True):
        self._sequence._brackets -= 1
        editor.end()

    @watched
    def add_bone_curve(self, bone_name, should_transact=True):
        sequence, bone = self._sequence, _key(bone_name)
        if bone not in sequence._bones:
            raise RuntimeError(f"Unable to retrieve bone index for track: {bone_name}")
        if bone in sequence._tracks:
            warnings.warn(f"Track with name {bone_name} already exists", RuntimeWarning, stacklevel=2)
            return False
        sequence._change(bone, [key_maths.IDENTITY])
        return True

    @watched
    def remove_bone_track(self, bone_name, should_transact=True):
        exists = _key(bone_name) in self._sequence._tracks
        if exists:
            self._sequence._change(_key(bone_name), None)
        return exists

    @watched
    def set_bone_track_keys(
        self, bone_name, positional_keys, rotational_keys, scaling_keys, should_transact=True
    ):
        """It checks neither the count against the clip's, nor for NaN, and is True without a track."""
        if not len(positional_keys) == len(rotational_keys) == len(scaling_keys) > 0:
            raise RuntimeError("Invalid key frame data")
        for keys, kind in ((positional_keys, Vector), (rotational_keys, Quat), (scaling_keys, Vector)):
            _expect(keys[0], kind)
        keys = zip(positional_keys, rotational_keys, scaling_keys)
        plain = [((t.x, t.y, t.z), (r.x, r.y, r.z, r.w), (s.x, s.y, s.z)) for t, r, s in keys]
        if _key(bone_name) in self._sequence._tracks:
            self._sequence._change(_key(bone_name), key_maths.stored(plain))
        return True

    @watched
    def set_frame_rate(self, frame_rate, should_transact=True):
        sequence = self._sequence
        ratio = Fraction(frame_rate.numerator, frame_rate.denominator) / sequence._rate
        frames = (sequence._key_count - 1) * ratio
        if 1 not in (ratio.numerator, ratio.denominator) or frames.denominator != 1:
            raise RuntimeError("Incompatible frame rate provided: not a multiple or factor")
        sequence._rate, sequence._key_count = sequence._rate * ratio, int(frames) + 1
        sequence._compress()

    def set_number_of_frames(self, new_length_in_frames, should_transact=True):
        if new_length_in_frames.value < 1:
            raise RuntimeError("Invalid play length")
        old, new = self._sequence._key_count - 1, new_length_in_frames.value
        self._resize(new, min(old, new), max(old, new))

    @watched
    def resize_number_of_frames(self, new_length_in_frames, t0, t1, should_transact=True):
        new = new_length_in_frames.value
        if new < 1 or abs(self._sequence._key_count - 1 - new) != t1.value - t0.value:
            raise RuntimeError("Invalid T0 and T1")
        self._resize(new, t0.value, t1.value)

    def _resize(self, frames, first, last):
        """A notify in frames that are cut is not removed: it lands on the cut."""
        sequence = self._sequence
        growth = float((frames + 1 - sequence._key_count) / sequence._rate)
        start, end = float(first / sequence._rate), float(last / sequence._rate)
        sequence._key_count = frames + 1
        sequence._compress()
        for event in sequence._notifies if growth else ():
            if event._duration and event._seconds < end < event._seconds + event._duration:
                event._duration = max(event._duration + growth, float(1 / sequence._rate))
            if event._seconds >= start:
                event._seconds = max(start, event._seconds + growth)

    @watched
    def set_curve_keys(self, curve_id, curve_keys, should_transact=True):
        exists = self._sequence._curve_name(curve_id._name) is not None
        if exists:
            keys = [
                (key.time, key.value, key.interp_mode.name[5:].lower(), *key._slopes) for key in curve_keys
            ]
            self._sequence._set_curve(curve_id._name, keys)
        return exists


class AnimPoseEvaluationOptions:
    _DEFAULTS = {
        "evaluation_type": AnimDataEvalType.RAW,
        "should_retarget": True,
        "extract_root_motion": False,
        "incorporate_root_motion_into_pose": True,
        "optional_skeletal_mesh": None,
        "retrieve_additive_as_full_pose": True,
        "evaluate_curves": True,
    }
    __slots__ = tuple(_DEFAULTS)

    def __new__(cls):
        options = super().__new__(cls)
        for name, value in cls._DEFAULTS.items():
            setattr(options, name, value)
        return options


class AnimPose:
    _bones, _locals = {}, {}

    def _local(self, bone):
        return self._locals.get(bone) or self._bones[bone][2]

    def _world(self, bone):
        parent = self._bones[bone][1]
        return key_maths.compose(self._local(bone), self._world(parent)) if parent else self._local(bone)


class AnimPoseExtensions:
    @staticmethod
    def get_reference_pose(skeleton):
        pose = AnimPose()
        pose._bones = _expect(skeleton, Skeleton)._bones
        return pose

    @staticmethod
    @watched
    def get_anim_pose_at_frame(animation_sequence_base, frame_index, evaluation_options):
        sequence, options, pose = animation_sequence_base, evaluation_options, AnimPose()
        if sequence._brackets:
            raise EditorCrash("an open bracket holds the evaluation lock")
        if not 0 <= frame_index < sequence._key_count:
            return pose
        pose._bones = sequence._bones
        pose._locals = {
            bone: keys[min(frame_index, len(keys) - 1)] for bone, keys in sequence._tracks.items()
        }
        if options.evaluation_type is not AnimDataEvalType.SOURCE:
            pose._locals.update(
                {b: key_maths.compose(key, pose._local(b)) for b, key in sequence._layers.items()}
            )
        is_additive = sequence._values["additive_anim_type"] is not AdditiveAnimationType.AAT_NONE
        if is_additive and not options.retrieve_additive_as_full_pose:
            # Only the difference from its base, which here is its own pose.
            pose._locals = dict.fromkeys(pose._bones, key_maths.IDENTITY)
        for bone, node in sequence._values["skeleton"]._nodes.items() if options.should_retarget else ():
            if node._mode is BoneTranslationRetargetingMode.SKELETON:
                pose._locals[bone] = (pose._bones[bone][2][0], *pose._local(bone)[1:])
        is_locked = sequence._values["force_root_lock"] and not options.incorporate_root_motion_into_pose
        if options.extract_root_motion or is_locked:
            pose._locals.pop(next(iter(pose._bones)), None)
        return pose

    @staticmethod
    def is_valid(pose):
        return bool(pose._bones)

    @staticmethod
    def get_bone_names(pose):
        return [Name(name) for name, _, _ in pose._bones.values()]

    @staticmethod
    @watched
    def get_bone_pose(pose, bone_name, space=AnimPoseSpaces.LOCAL):
        bone, key = _key(bone_name), key_maths.IDENTITY
        if bone in pose._bones:
            key = pose._world(bone) if space is AnimPoseSpaces.WORLD else pose._local(bone)
        made = Transform()
        made.translation, made.rotation, made.scale3d = Vector(*key[0]), Quat(*key[1]), Vector(*key[2])
        return made
