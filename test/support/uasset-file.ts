// Builds editor packages from the layout, with no code shared with the reader.

/** The versions that each engine writes. `stream` is the custom version from which tracks are packed, at 39. */
const ENGINES = {
  '4.8': { legacy: -6, ue4: 451, ue5: 0 },
  '4.18': { legacy: -7, ue4: 514, ue5: 0 },
  '4.24': { legacy: -7, ue4: 518, ue5: 0 },
  '4.27': { legacy: -7, ue4: 522, ue5: 0 },
  '5.0': { legacy: -8, ue4: 522, ue5: 1004 },
  '5.1': { legacy: -8, ue4: 522, ue5: 1008, stream: 41 },
  '5.3': { legacy: -8, ue4: 522, ue5: 1009, stream: 47 },
  '5.4': { legacy: -8, ue4: 522, ue5: 1012, stream: 54 },
  '5.6': { legacy: -9, ue4: 522, ue5: 1017, stream: 56 },
  '5.7': { legacy: -9, ue4: 522, ue5: 1018, stream: 56 },
  next: { legacy: -9, ue4: 522, ue5: 1019, stream: 56 },
};

const join = (...parts) => Buffer.concat(parts.flat(Infinity));
const zeros = (size) => Buffer.alloc(size);
const typed =
  (Type) =>
  (...values) =>
    Buffer.from(Type.from(values.flat(Infinity)).buffer);
const [u8, i32, f32, f64] = [Uint8Array, Int32Array, Float32Array, Float64Array].map(typed);
const when = (condition, ...parts) => (condition ? parts : []);
const string = (text) =>
  /[^ -ÿ]/.test(text)
    ? join(i32(-text.length - 1), Buffer.from(`${text}\0`, 'utf16le'))
    : join(i32(text.length + 1), Buffer.from(`${text}\0`, 'latin1'));

class Builder {
  names = [];
  imports = [];
  exports = [];
  engine;

  constructor(engine) {
    this.engine = ENGINES[engine];
  }

  /** As in Unreal, `spine_3` is the name `spine` with a number, but `spine_03` is a name of its own. */
  name(text) {
    const [, base = text, number = -1] = /^(.*)_(0|[1-9]\d*)$/.exec(text) ?? [];
    if (!this.names.includes(base)) this.names.push(base);
    return i32(this.names.indexOf(base), Number(number) + 1);
  }

  import(className, path, name = path.split('/').at(-1)) {
    const { ue4, ue5 } = this.engine;
    const entry = (type, outer, object) =>
      -this.imports.push(
        join(
          [this.name('/Script/Engine'), this.name(type), i32(outer), this.name(object)],
          [when(ue4 >= 520, this.name('None')), when(ue5 >= 1003, zeros(4))],
        ),
      );
    return entry(className, entry('Package', 0, path), name);
  }

  export(className, name, outer, tags, ...native) {
    const data = join(when(this.engine.ue5 >= 1011, u8(0)), this.fields(tags), i32(0), native);
    const type = this.import('Class', '/Script/Engine', className);
    return this.exports.push({ head: join(i32(type, 0, 0, outer), this.name(name), i32(0)), data });
  }

  fields(...tags) {
    return join(tags, this.name('None'));
  }

  /** @param types The property's type, then that of its items, then its struct or enum. */
  tag(name, types, value, { index = 0, isTrue = false } = {}) {
    const data = join(value);
    if (this.engine.ue5 >= 1012) {
      const nodes = types.includes('StructProperty') ? [...types, '/Script/Engine'] : types;
      const tree = nodes.map((type, at) => [this.name(type), i32(at + 1 < nodes.length ? 1 : 0)]);
      const flags = u8((index ? 1 : 0) | (isTrue ? 16 : 0));
      return join(this.name(name), tree, i32(data.length), flags, when(index, i32(index)), data);
    }
    const [type, inner] = types;
    const detail = [inner ? this.name(inner) : [], when(type === 'StructProperty', zeros(16))];
    const head = [this.name(name), this.name(type), i32(data.length, index), detail];
    return join(head, when(type === 'BoolProperty', u8(Number(isTrue))), u8(0), data);
  }

  int = (name, value) => this.tag(name, ['IntProperty'], i32(value));
  float = (name, value) => this.tag(name, ['FloatProperty'], f32(value));
  object = (name, reference) => this.tag(name, ['ObjectProperty'], i32(reference));
  named = (name, value) => this.tag(name, ['NameProperty'], this.name(value));
  struct = (name, type, value, index = 0) => this.tag(name, ['StructProperty', type], value, { index });

  /** A property of the type that its value suggests. A string is an enumerator. */
  any(name, value) {
    if (typeof value === 'boolean') return this.tag(name, ['BoolProperty'], [], { isTrue: value });
    if (typeof value === 'number') return this.float(name, value);
    return this.tag(name, ['ByteProperty', 'Enum'], this.name(value));
  }

  structs(name, type, items) {
    const body = this.engine.ue5 >= 1012 ? items : this.struct(name, type, items);
    return this.tag(name, ['ArrayProperty', 'StructProperty', type], [i32(items.length), body]);
  }

  rate(name, [numerator, denominator = 1]) {
    const members = [
      this.int('Numerator', numerator),
      when(denominator !== 1, this.int('Denominator', denominator)),
    ];
    return this.struct(name, 'FrameRate', this.fields(members));
  }

  bytes({ cooked = false } = {}) {
    const { legacy, ue4, ue5, stream } = this.engine;
    const exportEntry = ({ head, data }, offset) =>
      join(
        [head, i32(data.length, 0, offset, 0), zeros(44), when(ue5 < 1005, zeros(16))],
        [when(ue5 >= 1003, zeros(4)), when(ue5 >= 1006, zeros(4)), when(ue5 >= 1010, zeros(16))],
      );
    const summary = (names, imports, exports) =>
      join(
        [
          i32(0x9e2a83c1, legacy, 864, ue4),
          when(legacy <= -8, i32(ue5)),
          i32(0),
          when(ue5 >= 1016, zeros(24)),
        ],
        [stream ? [i32(1, 0xd89b5e42), zeros(12), i32(stream)] : i32(0), when(ue5 < 1016, i32(0))],
        [string('None'), i32(cooked ? 0x80000000 : 0, this.names.length, names), when(ue5 >= 1008, zeros(8))],
        [when(ue4 >= 516, string('0123')), zeros(8)],
        i32(this.exports.length, exports, this.imports.length, imports),
      );
    const [names, imports] = [join(this.names.map((name) => [string(name), zeros(4)])), join(this.imports)];
    const namesAt = summary(0, 0, 0).length;
    const exportsAt = namesAt + names.length + imports.length;
    let next = exportsAt + this.exports.length * exportEntry(this.exports[0], 0).length;
    return join(
      [summary(namesAt, namesAt + names.length, exportsAt), names, imports],
      this.exports.map((each) => exportEntry(each, (next += each.data.length) - each.data.length)),
      this.exports.map(({ data }) => data),
    );
  }
}

/** @param bones Each has `name`, `parent`, and maybe `rest` (as a bone of a scene has) and `retargeting`. */
export function skeletonPackage(bones, { engine = '5.4', name = 'SK_Hero' } = {}) {
  const b = new Builder(engine);
  const numbers = b.engine.ue5 >= 1004 ? f64 : f32;
  const nodes = bones.map(({ retargeting }) =>
    b.fields(
      retargeting
        ? b.any('TranslationRetargetingMode', `EBoneTranslationRetargetingMode::${retargeting}`)
        : [],
    ),
  );
  b.export(
    'Skeleton',
    name,
    0,
    b.structs('BoneTree', 'BoneNode', nodes),
    [i32(bones.length), bones.map((bone) => [b.name(bone.name), i32(bone.parent), string(bone.name)])],
    i32(bones.length),
    bones.map(({ rest }) =>
      numbers(rest?.rotation ?? [0, 0, 0, 1], rest?.translation ?? [0, 0, 0], rest?.scale ?? [1, 1, 1]),
    ),
  );
  return b.bytes();
}

/** A package of any other class. `imports` are pairs of a class and a package's path. */
export function otherPackage(className, { engine = '5.4', imports = [], padding = 0, cooked = false } = {}) {
  const b = new Builder(engine);
  for (const [type, path] of imports) b.import(type, path);
  b.export(className, 'Asset', 0, b.float('SequenceLength', 1), zeros(padding));
  return b.bytes({ cooked });
}

/**
 * An AnimSequence. `layout` is `sequence`, `model` or `channels`, and follows the engine unless it is given.
 * - A track has `name` and lists of keys: `positions`, `angles` (roll, pitch, yaw in degrees) and `scales`. For
 *   channels it may have `frames` and `mode`, where its keys are not linear ones on every frame.
 * - A curve has `name` and `keys`: [seconds, value, mode, arriving slope, leaving slope, whether weighted].
 * - `layers` names bones with layer tracks, and `tags` holds further properties, such as `bLoop`.
 */
export function sequencePackage(options) {
  const {
    engine = '5.4',
    name = 'Walk',
    skeleton = '/Game/SK_Hero',
    keyCount,
    rate = [30],
    markers = [],
  } = options;
  const b = new Builder(engine);
  const { ue5 } = b.engine;
  const layout = options.layout ?? (ue5 === 0 ? 'sequence' : ue5 < 1009 ? 'model' : 'channels');
  const seconds = options.seconds ?? ((keyCount - 1) * (rate[1] ?? 1)) / rate[0];
  const markerFields = markers.map(([marker, time]) =>
    b.fields(b.named('MarkerName', marker), when(time, b.float('Time', time))),
  );
  const tags = [
    skeleton ? b.object('Skeleton', b.import('Skeleton', skeleton)) : [],
    b.float('SequenceLength', seconds),
    b.structs('AuthoredSyncMarkers', 'AnimSyncMarker', markerFields),
    Object.entries(options.tags ?? {}).map(([key, value]) => b.any(key, value)),
  ];
  LAYOUTS[layout](b, { tracks: [], ...options, name, rate }, tags, curveData(b, options));
  return b.bytes(options);
}

const LAYOUTS = {
  sequence(b, { name, keyCount, tracks }, tags, curves) {
    const names = [i32(tracks.length), tracks.map((track) => b.name(track.name))];
    const own = [
      b.int('NumFrames', keyCount),
      b.tag('AnimationTrackNames', ['ArrayProperty', 'NameProperty'], names),
      b.struct('RawCurveData', 'RawCurveTracks', curves),
    ];
    b.export('AnimSequence', name, 0, [tags, own], zeros(18), i32(tracks.length), tracks.map(packedTrack));
  },

  model(b, { name, keyCount, rate, tracks }, tags, curves) {
    const taggedTrack = ({ positions = [], angles = [], scales = [] }) =>
      b.fields(
        b.structs(
          'PosKeys',
          'Vector3f',
          positions.map((key) => f32(key)),
        ),
        b.structs(
          'RotKeys',
          'Quat4f',
          angles.map((key) => f32(rotatorToQuat(key))),
        ),
        b.structs(
          'ScaleKeys',
          'Vector3f',
          scales.map((key) => f32(key)),
        ),
      );
    const items = tracks.map((track) =>
      b.fields(
        b.struct(
          'InternalTrackData',
          'RawAnimSequenceTrack',
          (b.engine.stream ? packedTrack : taggedTrack)(track),
        ),
        b.named('Name', track.name),
      ),
    );
    b.export('AnimSequence', name, 0, [tags, b.object('DataModel', 2)]);
    b.export('AnimDataModel', 'AnimationDataModel', 1, [
      b.structs('BoneAnimationTracks', 'BoneAnimationTrack', items),
      [b.rate('FrameRate', rate), b.int('NumberOfKeys', keyCount)],
      b.struct('CurveData', 'AnimationCurveData', curves),
    ]);
  },

  channels(b, { name, rate, tracks }, tags, curves) {
    const controls = tracks.map((track) =>
      b.fields(
        b.named('ParameterName', `${track.name}_CONTROL`),
        Object.entries({ Translation: track.positions, Rotation: track.angles, Scale: track.scales }).map(
          ([property, keys = []]) =>
            [0, 1, 2].map((axis) =>
              b.struct(
                property,
                'MovieSceneFloatChannel',
                floatChannel(
                  keys.map((key) => key[axis]),
                  track,
                ),
                axis,
              ),
            ),
        ),
      ),
    );
    b.export('AnimSequence', name, 0, [tags, b.object('DataModelInterface', 2)]);
    b.export(
      'AnimationSequencerDataModel',
      'Model',
      1,
      b.struct('LegacyCurveData', 'AnimationCurveData', curves),
    );
    b.export('MovieScene', 'MovieScene', 2, [b.rate('TickResolution', rate), b.rate('DisplayRate', rate)]);
    const section = b.structs(
      'TransformParameterNamesAndCurves',
      'TransformParameterNameAndCurves',
      controls,
    );
    b.export('MovieSceneControlRigParameterSection', 'Section', 3, section);
  },
};

function packedTrack({ positions = [], angles = [], scales = [] }) {
  const packed = (width, keys) => [i32(4 * width, keys.length), f32(keys)];
  return [packed(3, positions), packed(4, angles.map(rotatorToQuat)), packed(3, scales)];
}

/** A channel that never changes has a default value and no keys. */
function floatChannel(values, { frames, mode = 0 }) {
  const keys = new Set(values).size > 1 ? values : [];
  return [
    [u8(4, 4), i32(4, keys.length), i32(keys.map((_, key) => frames?.[key] ?? key))],
    [i32(28, keys.length), keys.map((value) => [f32(value), zeros(20), u8(mode, 0, 0, 0)])],
    [f32(values[0] ?? 0), i32(values.length > 0 && keys.length === 0 ? 1 : 0), i32(30, 1, 0)],
  ];
}

function curveData(b, { curves = [], layers = [] }) {
  const named = (name) =>
    b.engine.ue5 >= 1009 ? b.named('CurveName', name) : b.struct('Name', 'SmartName', b.name(name));
  const richKey = ([seconds, value, mode = 0, arriving = 0, leaving = 0, isWeighted = false]) =>
    join(u8(mode, 0, isWeighted ? 3 : 0), f32(seconds, value, arriving, 0, leaving, 0));
  const rich = (property, keys, index = 0) =>
    b.struct(property, 'RichCurve', b.fields(b.structs('Keys', 'RichCurveKey', keys.map(richKey))), index);
  const layer = () => b.struct('RotationCurve', 'VectorCurve', b.fields(rich('FloatCurves', [[0, 10]], 2)));
  return b.fields(
    b.structs(
      'FloatCurves',
      'FloatCurve',
      curves.map(({ name, keys }) => b.fields(rich('FloatCurve', keys), named(name))),
    ),
    b.structs(
      'TransformCurves',
      'TransformCurve',
      layers.map((name) => b.fields(layer(), named(name))),
    ),
  );
}

/** Unreal's rotator as a quaternion: Z(yaw) Y(-pitch) X(-roll), multiplied out. */
export function rotatorToQuat(degrees) {
  const [[sr, cr], [sp, cp], [sy, cy]] = degrees.map((angle) =>
    [Math.sin, Math.cos].map((f) => f((angle * Math.PI) / 360)),
  );
  return [
    cr * sp * sy - sr * cp * cy,
    -cr * sp * cy - sr * cp * sy,
    cr * cp * sy - sr * sp * cy,
    cr * cp * cy + sr * sp * sy,
  ];
}
