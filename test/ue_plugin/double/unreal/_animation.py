import warnings
from fractions import Fraction

import key_maths
from editor_state import EditorCrash, editor, watched

from ._objects import FrameRate, Name, Object, Quat, Transform, Vector, _Enum, _expect, _key

AdditiveAnimationType = _Enum("AdditiveAnimationType", "AAT_NONE AAT_LOCAL_SPACE_BASE")
AnimDataEvalType = _Enum("AnimDataEvalType", "SOURCE RAW COMPRESSED")
AnimPoseSpaces = _Enum("AnimPoseSpaces", "LOCAL WORLD")
BoneTranslationRetargetingMode = _Enum(
    "BoneTranslationRetargetingMode", "ANIMATION SKELETON ANIMATION_SCALED"
)
RawCurveTrackTypes = _Enum("RawCurveTrackTypes", "RCT_FLOAT RCT_TRANSFORM")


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
        "additive_anim_type": AdditiveAnimationType.AAT_NONE,
        "enable_root_motion": False,
        "force_root_lock": False,
        "root_motion_root_lock": None,
        "use_normalized_root_motion_scale": True,
        "rate_scale": 1.0,
        "loop": False,
    }

    def __init__(self, outer=None, name="None"):
        super().__init__()
        self._rate, self._key_count, self._brackets = Fraction(30), 2, 0
        # Tracks and layers go by the bone's name in lower case. A layer is a key added to every key.
        self._tracks, self._layers, self._curves, self._notifies = {}, {}, {}, []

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
        editor.transaction[1].setdefault(self, dict(self._tracks))
        editor.end()
        self._tracks.pop(bone) if keys is None else self._tracks.update({bone: keys})

    def _restore(self, tracks):
        """Undo goes through the same conversion as a write."""
        same = self._tracks
        self._tracks = {
            b: keys if keys is same.get(b) else key_maths.stored(keys) for b, keys in tracks.items()
        }


class _PartOfSequence(Object):
    @classmethod
    def _of(cls, sequence):
        part = cls()
        part._sequence = sequence
        return part


class AnimationDataModel(_PartOfSequence):
    def get_number_of_keys(self):
        return self._sequence._key_count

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

    def set_number_of_frames(self, new_length_in_frames, should_transact=True):
        if new_length_in_frames.value < 1:
            raise RuntimeError("Invalid play length")
        self._sequence._key_count = new_length_in_frames.value + 1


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


class AnimationLibrary:
    @staticmethod
    @watched
    def find_bone_path_to_root(animation_sequence_base, bone_name):
        bones, bone, path = animation_sequence_base._bones, _key(bone_name), [Name(bone_name)]
        while bone in bones and not bone.startswith("vb ") and (bone := bones[bone][1]):
            path.append(Name(bones[bone][0]))
        return path

    @staticmethod
    def get_animation_curve_names(animation_sequence_base, curve_type):
        is_layer = curve_type is RawCurveTrackTypes.RCT_TRANSFORM
        return [
            Name(n)
            for n in (animation_sequence_base._layers if is_layer else animation_sequence_base._curves)
        ]

    @staticmethod
    @watched
    def remove_curve(animation_sequence_base, curve_name, remove_name_from_skeleton=False):
        animation_sequence_base._layers.pop(_key(curve_name), None)

    @staticmethod
    def add_curve(animation_sequence_base, curve_name, curve_type=None, meta_data_curve=False):
        animation_sequence_base._curves[str(curve_name)] = ([], [])

    @staticmethod
    def get_float_keys(animation_sequence_base, curve_name):
        return animation_sequence_base._curves[str(curve_name)]

    @staticmethod
    def add_float_curve_keys(animation_sequence_base, curve_name, times, values):
        if str(curve_name) in animation_sequence_base._curves:
            animation_sequence_base._curves[str(curve_name)] = (list(times), list(values))

    @staticmethod
    @watched
    def copy_anim_notifies_from_sequence(
        source_animation_sequence_base, destination_animation_sequence_base, delete_existing_notifies=False
    ):
        destination_animation_sequence_base._notifies += source_animation_sequence_base._notifies
