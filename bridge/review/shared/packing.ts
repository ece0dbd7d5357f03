/** JSON whose typed arrays travel as raw bytes: a length, the text, and then each array on a multiple of eight. */

const ARRAYS = { Uint8Array, Uint16Array, Uint32Array, Float32Array, Float64Array } as const;
type Kind = keyof typeof ARRAYS;

interface Reference {
  readonly $array: [kind: Kind, offset: number, length: number];
}

const LENGTH_BYTES = 4;
const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** An array that is used twice is sent once, so that tracks go on sharing their times. */
export function pack(value: unknown): Uint8Array {
  const references = new Map<ArrayBufferView, Reference>();
  let size = 0;
  const json = JSON.stringify(value, (_key, item: unknown) => {
    const kind = ArrayBuffer.isView(item) && (Reflect.get(item, Symbol.toStringTag) as Kind);
    if (!kind) return item;
    const array = item as Uint8Array;
    if (!references.has(array)) {
      references.set(array, { $array: [kind, size, array.length] });
      size += aligned(array.byteLength);
    }
    return references.get(array);
  });
  const text = new TextEncoder().encode(json);
  const start = aligned(LENGTH_BYTES + text.length);
  const bytes = new Uint8Array(start + size);
  new DataView(bytes.buffer).setUint32(0, text.length);
  bytes.set(text, LENGTH_BYTES);
  for (const [{ buffer, byteOffset, byteLength }, { $array }] of references) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start + $array[1]);
  }
  return bytes;
}

export function unpack<T>(buffer: ArrayBuffer): T {
  const textBytes = new DataView(buffer).getUint32(0);
  const start = aligned(LENGTH_BYTES + textBytes);
  const arrays = new Map<string, ArrayBufferView>();
  const text = new TextDecoder().decode(new Uint8Array(buffer, LENGTH_BYTES, textBytes));
  return JSON.parse(text, (_key, item: Partial<Reference> | null) => {
    if (!item?.$array) return item;
    const [kind, offset, length] = item.$array;
    const key = item.$array.join();
    if (!arrays.has(key)) arrays.set(key, new ARRAYS[kind](buffer, start + offset, length));
    return arrays.get(key);
  }) as T;
}
