"""What a sequence holds besides bone keys: curves, sync markers and notifies."""

import copy

from editor_state import editor, watched

from ._animation import RawCurveTrackTypes, _single
from ._objects import Name, Object, _Enum, _key

RichCurveInterpMode = _Enum("RichCurveInterpMode", "RCIM_LINEAR RCIM_CONSTANT RCIM_CUBIC")


class RichCurveKey:
    __slots__ = ("_slopes", "interp_mode", "time", "value")

    def __init__(
        self,
        interp_mode=RichCurveInterpMode.RCIM_LINEAR,
        tangent_mode=None,
        tangent_weight_mode=None,
        time=0.0,
        value=0.0,
    ):
        self.interp_mode, self.time, self.value, self._slopes = interp_mode, time, value, ()

    @watched
    def import_text(self, content):
        """The tangents are no properties. The engine works out its own, unless their mode is set."""
        fields = dict(field.split("=") for field in content.strip("()").split(","))
        self.interp_mode = RichCurveInterpMode[fields["InterpMode"].upper()]
        self.time, self.value = float(fields["Time"]), float(fields["Value"])
        if fields.get("TangentMode") == "RCTM_Break":
            self._slopes = float(fields["ArriveTangent"]), float(fields["LeaveTangent"])
        return True


class AnimationCurveIdentifier:
    _name = None

    def set_curve_identifier(self, name, curve_type):
        self._name = name

    def is_valid(self):
        return self._name is not None


class AnimSyncMarker:
    __slots__ = ("marker_name", "time")

    @classmethod
    def _of(cls, name, time, _):
        marker = cls()
        marker.marker_name, marker.time = Name(name), time
        return marker


class AnimNotify(Object):
    # The package of the sequence that owns it, and a stand-in for its properties.
    _outer, _payload = None, None


class AnimNotifyState(Object):
    _outer, _payload = None, None


class AnimNotify_PlaySound(AnimNotify):
    pass


class AnimNotifyState_DisableRootMotion(AnimNotifyState):
    pass


class AnimNotifyEvent:
    _editor_properties = {
        "notify_trigger_chance": 1.0,
        "trigger_weight_threshold": 1e-5,
        "notify_filter_type": None,
        "notify_filter_lod": 0,
        "trigger_on_dedicated_server": True,
        "trigger_on_follower": False,
    }

    @classmethod
    def _of(cls, name, seconds, duration, instance, track):
        event = cls()
        event._name, event._seconds, event._duration = name, _single(seconds), _single(duration)
        event._instance, event._track, event._values = instance, str(track), dict(cls._editor_properties)
        return event

    def _copy_to(self, sequence):
        event = copy.copy(self)
        if self._instance:
            event._instance = copy.copy(self._instance)
            event._instance._outer = sequence._package
        return event

    def get_editor_property(self, name):
        return self._values[name]

    @property
    def notify_name(self):
        return Name(self._name)

    @property
    def notify(self):
        return self._instance if isinstance(self._instance, AnimNotify) else None

    @property
    def notify_state_class(self):
        return self._instance if isinstance(self._instance, AnimNotifyState) else None


def _can_add(sequence, seconds, track):
    """Otherwise the engine only logs a warning."""
    can = 0 <= _single(seconds) <= sequence._seconds and str(track) in sequence._notify_tracks
    editor.warnings += [] if can else [f"Cannot add at {seconds} on the track {track}"]
    return can


def _add_event(sequence, seconds, duration, instance, track):
    if instance._outer == sequence._package and _can_add(sequence, seconds, track):
        sequence._notifies.append(AnimNotifyEvent._of("None", seconds, duration, instance, track))


def _add_of_class(sequence, seconds, duration, kind, track):
    instance = kind()
    instance._outer, instance._payload = sequence._package, kind.__name__
    if _can_add(sequence, seconds, track):
        sequence._notifies.append(AnimNotifyEvent._of(kind.__name__, seconds, duration, instance, track))
    return instance


def _remove_events(sequence, is_doomed):
    before, sequence._notifies = sequence._notifies, [e for e in sequence._notifies if not is_doomed(e)]
    return len(before) - len(sequence._notifies)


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
        sequence, is_layer = animation_sequence_base, curve_type is RawCurveTrackTypes.RCT_TRANSFORM
        return [Name(name) for name in (sequence._layers if is_layer else sequence._curves)]

    @staticmethod
    @watched
    def remove_curve(animation_sequence_base, curve_name, remove_name_from_skeleton=False):
        if animation_sequence_base._layers.pop(_key(curve_name), None) is None:
            animation_sequence_base._set_curve(curve_name, None)

    @staticmethod
    def add_curve(animation_sequence_base, curve_name, curve_type=None, meta_data_curve=False):
        if not animation_sequence_base._curve_name(curve_name):
            animation_sequence_base._set_curve(curve_name, [])

    @staticmethod
    def get_float_keys(animation_sequence_base, curve_name):
        keys = animation_sequence_base._curves.get(animation_sequence_base._curve_name(curve_name), [])
        return [key[0] for key in keys], [key[1] for key in keys]

    @staticmethod
    @watched
    def get_float_value_at_time(animation_sequence_base, curve_name, time):
        """A cubic span is a Bezier curve, as in the engine. A key without slopes is flat."""
        keys, time = (
            animation_sequence_base._curves[animation_sequence_base._curve_name(curve_name)],
            _single(time),
        )
        for (t0, v0, mode, *slopes0), (t1, v1, _, *slopes1) in zip(keys, keys[1:]):
            if t0 <= time < t1:
                s, third = (time - t0) / (t1 - t0), (t1 - t0) / 3
                handles = v0 + (slopes0 or (0, 0))[1] * third, v1 - (slopes1 or (0, 0))[0] * third
                points = {"linear": [v0, v1], "constant": [v0], "cubic": [v0, *handles, v1]}[mode]
                while len(points) > 1:
                    points = [a + (b - a) * s for a, b in zip(points, points[1:])]
                return _single(points[0])
        return keys[0 if time < keys[0][0] else -1][1]

    @staticmethod
    @watched
    def add_float_curve_keys(animation_sequence_base, curve_name, times, values):
        sequence = animation_sequence_base
        if name := sequence._curve_name(curve_name):
            sequence._set_curve(
                name, sequence._curves[name] + [(*key, "linear") for key in zip(times, values)]
            )

    @staticmethod
    def get_animation_notify_track_names(animation_sequence_base):
        return [Name(track) for track in animation_sequence_base._notify_tracks]

    @staticmethod
    def is_valid_anim_notify_track_name(animation_sequence_base, notify_track_name):
        return str(notify_track_name) in animation_sequence_base._notify_tracks

    @staticmethod
    def add_animation_notify_track(animation_sequence_base, notify_track_name, track_color=None):
        animation_sequence_base._notify_tracks.append(str(notify_track_name))

    @staticmethod
    def get_animation_sync_markers(animation_sequence):
        return [AnimSyncMarker._of(*marker) for marker in animation_sequence._markers]

    @staticmethod
    def get_animation_sync_markers_for_track(animation_sequence, notify_track_name):
        return [AnimSyncMarker._of(*m) for m in animation_sequence._markers if m[2] == str(notify_track_name)]

    @staticmethod
    @watched
    def add_animation_sync_marker(animation_sequence, marker_name, time, notify_track_name):
        if _can_add(animation_sequence, time, notify_track_name):
            animation_sequence._markers.append((str(marker_name), _single(time), str(notify_track_name)))

    @staticmethod
    def remove_all_animation_sync_markers(animation_sequence):
        animation_sequence._markers = []

    @staticmethod
    def get_animation_notify_events_for_track(animation_sequence_base, notify_track_name):
        return [copy.copy(e) for e in animation_sequence_base._notifies if e._track == str(notify_track_name)]

    @staticmethod
    def get_anim_notify_event_trigger_time(notify_event):
        return notify_event._seconds or 1e-4

    @staticmethod
    def get_anim_notify_event_duration(notify_event):
        return notify_event._duration

    @staticmethod
    def add_animation_notify_event(animation_sequence_base, notify_track_name, start_time, notify_class):
        return _add_of_class(animation_sequence_base, start_time, 0, notify_class, notify_track_name)

    @staticmethod
    def add_animation_notify_state_event(
        animation_sequence_base, notify_track_name, start_time, duration, notify_state_class
    ):
        return _add_of_class(
            animation_sequence_base, start_time, duration, notify_state_class, notify_track_name
        )

    @staticmethod
    @watched
    def add_animation_notify_event_object(animation_sequence_base, start_time, notify, notify_track_name):
        _add_event(animation_sequence_base, start_time, 0, notify, notify_track_name)

    @staticmethod
    def add_animation_notify_state_event_object(
        animation_sequence_base, start_time, duration, notify_state, notify_track_name
    ):
        _add_event(animation_sequence_base, start_time, duration, notify_state, notify_track_name)

    @staticmethod
    def remove_animation_notify_events_by_name(animation_sequence_base, notify_name):
        return _remove_events(animation_sequence_base, lambda event: event._name.lower() == _key(notify_name))

    @staticmethod
    def remove_animation_notify_events_by_track(animation_sequence_base, notify_track_name):
        return _remove_events(animation_sequence_base, lambda event: event._track == str(notify_track_name))

    @staticmethod
    @watched
    def copy_anim_notifies_from_sequence(
        source_animation_sequence_base, destination_animation_sequence_base, delete_existing_notifies=False
    ):
        """It leaves out those past the destination's end. Tracks are matched by their place."""
        source, target = source_animation_sequence_base, destination_animation_sequence_base
        for event in (
            event._copy_to(target) for event in source._notifies if event._seconds <= target._seconds
        ):
            place = source._notify_tracks.index(event._track)
            target._notify_tracks += source._notify_tracks[len(target._notify_tracks) : place + 1]
            event._track = target._notify_tracks[place]
            target._notifies.append(event)
