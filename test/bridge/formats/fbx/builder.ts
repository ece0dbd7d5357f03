// Writes small FBX files in both encodings. A record is `[name, values, children]`.
import { deflateSync } from 'node:zlib';

export const TICKS_PER_SECOND = 46186158000;
const LIST_TYPES = { i: Int32Array, f: Float32Array, d: Float64Array, l: BigInt64Array };

/** `claimed` and `stored` let a test lie about the length and the bytes. */
export const list = (type, numbers, lies = {}) => ({ type, numbers, ...lies });

const CLASSES = {
  AnimationStack: 'AnimStack',
  AnimationLayer: 'AnimLayer',
  AnimationCurveNode: 'AnimCurveNode',
  AnimationCurve: 'AnimCurve',
};
export const int = (value) => ({ int: value });

/** A keyable custom attribute, as a value among an object's properties. */
export const custom = (value, type = 'Number') => ({ custom: value, type });

/** The FBX SDK goes by the type words and by the type of each value. */
function property([name, value]: any) {
  if (value.custom !== undefined) return [name, value.type, '', 'A+U', ...[value.custom].flat()];
  if (name.startsWith('Lcl ')) return [name, name, '', 'A', ...value];
  if (Array.isArray(value)) return [name, 'Vector3D', 'Vector', '', ...value];
  if (/(Start|Stop)$/.test(name)) return [name, 'KTime', 'Time', '', BigInt(Math.round(value))];
  if (/^(d\||Weight|DeformPercent)/.test(name)) return [name, 'Number', '', 'A', value];
  if (/Factor|Rate/.test(name) || !Number.isInteger(value)) return [name, 'double', 'Number', '', value];
  const type = /Active|Mute|Solo|M(in|ax)[XYZ]/.test(name)
    ? 'bool'
    : /Axis|Index/.test(name)
      ? 'int'
      : 'enum';
  return [name, type, type === 'int' ? 'Integer' : '', '', int(value)];
}

const properties = (values = {}) => [
  'Properties70',
  [],
  Object.entries(values).map((entry) => ['P', property(entry)]),
];

export class FbxBuilder {
  private readonly objects = [];
  private readonly connections = [];

  constructor(
    private readonly settings = {},
    private readonly version = 7400,
    private readonly header = [['FBXHeaderVersion', [int(1003)]]],
  ) {}

  object(type, name, subtype, values = {}, fields = []) {
    // Ids past 2^53 that differ only in their last digits, as exporters make them.
    const id = 4_611_686_018_427_387_904n + BigInt(this.objects.length);
    this.objects.push([
      type,
      [id, { name, type: CLASSES[type] ?? type }, subtype],
      [properties(values), ...fields],
    ]);
    return id;
  }

  connect(source, target, property?) {
    this.connections.push(['C', property ? ['OP', source, target, property] : ['OO', source, target]]);
    return source;
  }

  disconnect(source, target) {
    this.connections.splice(
      this.connections.findIndex(([, values]) => values[1] === source && values[2] === target),
      1,
    );
  }

  model(name, parent = 0n, values = {}, subtype = 'LimbNode') {
    return this.connect(this.object('Model', name, subtype, values, [['Version', [int(232)]]]), parent);
  }

  /** Returns the take's base layer. `span` is in seconds. */
  take(name, span?) {
    const ticks = span && { LocalStart: span[0] * TICKS_PER_SECOND, LocalStop: span[1] * TICKS_PER_SECOND };
    return this.layer(this.object('AnimationStack', name, '', ticks));
  }

  layer(stack, values = {}) {
    return { stack, id: this.connect(this.object('AnimationLayer', 'Layer', '', values), stack) };
  }

  /** `curves` holds, by axis, `{ times, values, flags, data, fields }`, the fields of the curve's record, or a curve's id. The FBX SDK needs `defaults` for each axis. */
  animate(layer, model, property, curves, defaults = {}) {
    const values = Object.fromEntries(Object.entries(defaults).map(([axis, value]) => [`d|${axis}`, value]));
    const node = this.connect(this.object('AnimationCurveNode', property, '', values), layer.id);
    this.connect(node, model, property);
    for (const [axis, curve] of Object.entries<any>(curves)) {
      this.connect(typeof curve === 'bigint' ? curve : this.curve(curve), node, `d|${axis}`);
    }
    return node;
  }

  curve(curve) {
    return this.object('AnimationCurve', '', '', {}, Array.isArray(curve) ? curve : curveFields(curve));
  }

  records() {
    return [
      ['FBXHeaderExtension', [], [...this.header, ['FBXVersion', [int(this.version)]]]],
      ['GlobalSettings', [], [['Version', [int(1000)]], properties(this.settings)]],
      [
        'Definitions',
        [],
        [...new Set(['GlobalSettings', ...this.objects.map(([type]) => type)])].map((type) => [
          'ObjectType',
          [type],
          [['Count', [int(1)]]],
        ]),
      ],
      ['Objects', [], this.objects],
      ['Connections', [], this.connections],
    ];
  }

  ascii(records = this.records()) {
    return Buffer.from(`; FBX 7.4.0 project file\n${records.map(asciiRecord).join('')}`);
  }

  binary(records = this.records()) {
    const header = Buffer.concat([
      Buffer.from('Kaydara FBX Binary  \0\x1a\0', 'latin1'),
      uint(this.version, 4),
    ]);
    return Buffer.concat([header, binaryRecords(records, header.length, this.version >= 7500 ? 8 : 4)]);
  }
}

function curveFields({ times, values, flags = 0x4, data = [0, 0, 0, 0], fields = [] }) {
  return [
    ['Default', [0]],
    ['KeyVer', [int(4009)]],
    [
      'KeyTime',
      [
        list(
          'l',
          times.map((time) => BigInt(Math.round(time * TICKS_PER_SECOND))),
        ),
      ],
    ],
    ['KeyValueFloat', [list('f', values)]],
    ['KeyAttrFlags', [list('i', [flags])]],
    ['KeyAttrDataFloat', [list('f', data, { asBits: true })]],
    ['KeyAttrRefCount', [list('i', [times.length])]],
    ...fields,
  ];
}

function asciiRecord([name, values, children]: any) {
  const text = values.map((value) => {
    if (typeof value === 'string') return `"${value}"`;
    if (typeof value !== 'object') return value;
    if (value.int !== undefined) return value.int;
    if (!value.numbers) return `"${value.type}::${value.name.replaceAll('"', '&quot;')}"`;
    const numbers = value.asBits ? new Int32Array(Float32Array.from(value.numbers).buffer) : value.numbers;
    return `*${value.claimed ?? numbers.length} {\n\ta: ${numbers.join(',')}\n}`;
  });
  return `${name}: ${text.join(', ')}${children ? ` {\n${children.map(asciiRecord).join('')}}` : ''}\n`;
}

function binaryRecords(records, start, sizeBytes) {
  let at = start;
  const parts = records.map(([name, values, children]) => {
    const data = Buffer.concat(values.map(binaryValue));
    at += 3 * sizeBytes + 1 + name.length + data.length;
    const nested = children ? binaryRecords(children, at, sizeBytes) : Buffer.alloc(0);
    at += nested.length;
    const sizes = [at, values.length, data.length].map((size) => uint(size, sizeBytes));
    return Buffer.concat([...sizes, Buffer.of(name.length), Buffer.from(name), data, nested]);
  });
  return Buffer.concat([...parts, Buffer.alloc(3 * sizeBytes + 1)]);
}

function binaryValue(value) {
  const tagged = (tag, ...parts) => Buffer.concat([Buffer.from(tag), ...parts]);
  if (typeof value === 'number') return tagged('D', Buffer.from(Float64Array.of(value).buffer));
  if (typeof value === 'bigint') return tagged('L', Buffer.from(BigInt64Array.of(value).buffer));
  if (value.int !== undefined) return tagged('I', Buffer.from(Int32Array.of(value.int).buffer));
  if (value.numbers) {
    const stored = value.stored ?? deflateSync(LIST_TYPES[value.type].from(value.numbers));
    return tagged(
      value.type,
      uint(value.claimed ?? value.numbers.length, 4),
      uint(1, 4),
      uint(stored.length, 4),
      stored,
    );
  }
  const text = Buffer.from(typeof value === 'string' ? value : `${value.name}\0\x01${value.type}`);
  return tagged('S', uint(text.length, 4), text);
}

function uint(value, bytes) {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, bytes);
}
