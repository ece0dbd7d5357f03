const NUMBERS = [
  0,
  1,
  -1,
  2,
  3,
  0.5,
  -0.5,
  255,
  65536,
  2 ** 31,
  2 ** 32,
  1e4,
  1e9,
  1e19,
  3e38,
  -3e38,
  1e300,
  1e-7,
  1e-40,
];
const STRINGS = [
  '',
  ' ',
  'x',
  '__proto__',
  'constructor',
  'length',
  'ü😀',
  'a\nb',
  '%',
  '\0',
  'x'.repeat(5000),
];
const WORDS = [...NUMBERS.map(String), 'NaN', '-inf', '1e999', '{', '}', '"', ',', ':', ';', '*', '\n', ''];
const ODD_VALUES = [null, true, [], {}, [[]], [null], [0], { length: 1e9 }];

/** Mostly once, since a file with one fault gets furthest into a reader. */
function repeat(random, start, change) {
  let value = change(start);
  while (random.oneIn(3)) value = change(value);
  return value;
}

export const mutateBytes = (random, original) =>
  repeat(random, Buffer.from(original), (bytes) => {
    const at = random.below(random.oneIn(10) ? Math.min(64, bytes.length) : bytes.length);
    const span = 1 + random.below(random.pick([4, 64, 1024]));
    const splice = (removed, added) =>
      Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
    const overwrite = (numbers) => splice(numbers.byteLength, Buffer.from(numbers.buffer));
    const number = () => random.pick([...NUMBERS, NaN, Infinity]);
    return random.pick([
      () => overwrite(Uint8Array.of(bytes[at] ^ (1 << random.below(8)))),
      () => overwrite(Uint8Array.of(random.below(256))),
      () => overwrite(Uint32Array.of(number())),
      () => overwrite(Float32Array.of(number())),
      () => overwrite(Float64Array.of(number())),
      () => overwrite(new Uint8Array(span)),
      () => splice(span, Buffer.alloc(0)),
      () => splice(0, bytes.subarray(at, at + span)),
      () => bytes.subarray(0, at),
    ])();
  });

/** Changes whole words and lines, as a hand edit or a faulty exporter does. */
export const mutateText = (random, original) =>
  repeat(random, original.toString(), (text) => {
    const parts = text.split(random.oneIn(3) ? /(?<=\n)/ : /([\w.-]+)/);
    const at = random.below(parts.length);
    const other = random.pick([
      random.pick(WORDS),
      random.pick(parts),
      '',
      parts[at].slice(0, 500).repeat(random.pick([2, 2, 200])),
    ]);
    return parts.with(at, other).join('');
  });

/** Changes a tree of arrays and objects, and leaves the rest well-formed. `keepsTypes` is for typed formats. */
export const mutateTree = (random, original, { keepsTypes = false } = {}) =>
  repeat(random, structuredClone(original), (tree) => {
    const slots = slotsOf(tree);
    if (slots.length === 0) return tree;
    // Choosing a kind of slot first keeps long lists of numbers from drawing every mutation.
    const kind = random.pick([...new Set(slots.map((slot) => slot.kind))]);
    const { parent, key, value } = random.pick(
      random.oneIn(3) ? slots : slots.filter((slot) => slot.kind === kind),
    );
    const alike = slots.filter(
      (slot) => (random.oneIn(20) || slot.kind === kind) && typeof slot.value === typeof value,
    );
    const changes = [
      () => (Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key]),
      () => (parent[key] = structuredClone(random.pick(alike)?.value ?? value)),
    ];
    const set = (choices) => () => (parent[key] = structuredClone(random.pick(choices)));
    if (Array.isArray(parent)) changes.push(() => parent.push(structuredClone(value)));
    if (Array.isArray(value)) changes.push(() => value.reverse(), set([[], value.map(() => value[0])]));
    if (typeof value === 'number')
      changes.push(set(NUMBERS), set(NUMBERS), set([value + 1, value - 1, -value, value * 1000]));
    if (typeof value === 'string')
      changes.push(set([...STRINGS, value.toUpperCase(), value.slice(0, value.length / 2)]));
    if (!keepsTypes) changes.push(set([...ODD_VALUES, 1, '1']));
    random.pick(changes)();
    return tree;
  });

/** Changes the records of an `FbxBuilder`, and gives the file in that encoding. */
export function mutateRecords(random, fbx, encoding) {
  for (;;) {
    try {
      return fbx[encoding](mutateTree(random, fbx.records(), { keepsTypes: true }));
    } catch {
      // The change left a tree that FBX has no way to spell.
    }
  }
}

function slotsOf(parent, path = '', slots = []) {
  for (const [key, value] of Object.entries(parent)) {
    const kind = Array.isArray(parent) ? `${path}[]` : `${path}.${key}`;
    slots.push({ parent, key, value, kind });
    if (value && typeof value === 'object') slotsOf(value, kind, slots);
  }
  return slots;
}
