import type { GLTF } from '@gltf-transform/core';
import { TakeForgeError } from '../../../core/errors.js';
import { align, type Container } from './container.js';
import { damaged, entryAt, isCount, isObject } from './json.js';

export const FLOAT = 5126;
export const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;
export type AccessorType = keyof typeof WIDTHS;

interface ComponentType {
  readonly bytes: number;
  /** The value that stands for 1 when the accessor is normalised. */
  readonly one: number;
  readonly read: (data: DataView, at: number) => number;
}

const COMPONENT_TYPES = new Map<number, ComponentType>([
  [5120, { bytes: 1, one: 127, read: (data, at) => data.getInt8(at) }],
  [5121, { bytes: 1, one: 255, read: (data, at) => data.getUint8(at) }],
  [5122, { bytes: 2, one: 32767, read: (data, at) => data.getInt16(at, true) }],
  [5123, { bytes: 2, one: 65535, read: (data, at) => data.getUint16(at, true) }],
  [5125, { bytes: 4, one: 1, read: (data, at) => data.getUint32(at, true) }],
  [FLOAT, { bytes: 4, one: 1, read: (data, at) => data.getFloat32(at, true) }],
]);

export interface ByteRange {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

interface Compression extends ByteRange {
  readonly count: number;
  readonly byteStride: number;
  readonly mode: string;
  readonly filter?: string;
}

type Decompress = (
  out: Uint8Array,
  count: number,
  size: number,
  source: Uint8Array,
  mode: string,
  filter?: string,
) => void;

/** The bytes of one element. NaN where the accessor's type is unknown. */
export function elementBytes({ type, componentType }: GLTF.IAccessor): number {
  const bytes = COMPONENT_TYPES.get(componentType)?.bytes ?? NaN;
  const columns = /^MAT[234]$/.test(type) ? Number(type[3]) : 0;
  return columns > 0 ? columns * align(columns * bytes) : WIDTHS[type] * bytes;
}

export const COMPRESSION_EXTENSIONS = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

export function findCompression(view: GLTF.IBufferView): Compression | undefined {
  return (
    view.extensions &&
    (COMPRESSION_EXTENSIONS.map((name) => view.extensions?.[name]).find(isObject) as Compression | undefined)
  );
}

/** Decodes accessors to floats on demand. Plain float data is viewed in place, not copied. */
export class Accessors {
  private readonly buffers: (Uint8Array | undefined)[];
  private readonly decoded = new Map<number, Float32Array>();
  private readonly indices = new Map<ArrayLike<number>, number>();
  private readonly decompressed = new Map<number, Uint8Array>();
  /** Bytes that may still be allocated. It stops a small file from claiming a huge accessor. */
  private allowance = 16 * 2 ** 20;

  static async open(container: Container, readSideFile: (uri: string) => Uint8Array): Promise<Accessors> {
    if (!container.json.bufferViews?.some(findCompression)) return new Accessors(container, readSideFile);
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    return new Accessors(container, readSideFile, MeshoptDecoder.decodeGltfBuffer);
  }

  private constructor(
    private readonly container: Container,
    private readonly readSideFile: (uri: string) => Uint8Array,
    private readonly decompress?: Decompress,
  ) {
    this.buffers = [...container.embedded];
    for (const bytes of this.buffers) this.allow(bytes);
  }

  /** The accessor whose decoded array this is, if any. */
  indexOf(values: ArrayLike<number>): number | undefined {
    return this.indices.get(values);
  }

  /** @param user Names what refers to the accessor, for error messages: `skin 0`. */
  read(index: unknown, type: AccessorType, user: () => string): Float32Array {
    const { accessors } = this.container.json;
    const accessor = (isCount(index) && accessors?.[index]) || entryAt(accessors, index, 'accessor', user());
    if (accessor.type !== type)
      throw damaged(`${user()} needs ${type} data, which accessor ${index} does not hold`);
    let values = this.decoded.get(index as number);
    if (!values) {
      values = this.decode(accessor, WIDTHS[type], index as number);
      this.decoded.set(index as number, values);
      this.indices.set(values, index as number);
    }
    return values;
  }

  buffer(index: number): Uint8Array {
    let bytes = this.buffers[index];
    if (!isCount(index) || !bytes) {
      const { uri } = entryAt(this.container.json.buffers, index, 'buffer', 'a buffer view');
      if (typeof uri !== 'string' || !uri) throw damaged(`buffer ${index} has no data`);
      this.allow((bytes = this.buffers[index] = this.readSideFile(uri)));
    }
    return bytes;
  }

  private decode(accessor: GLTF.IAccessor, width: number, index: number): Float32Array {
    const { count, sparse, bufferView, componentType, normalized } = accessor;
    if (!isCount(count)) throw damaged(`accessor ${index} has no valid count`);
    const stored = bufferView === undefined ? undefined : this.elements(accessor, width, index);
    if (sparse === undefined) return stored ?? this.allocate(count * width, index);

    if (!isObject(sparse?.indices) || !isObject(sparse.values) || !isCount(sparse.count)) {
      throw damaged(`accessor ${index} has broken sparse data`);
    }
    const values = this.allocate(count * width, index);
    if (stored) values.set(stored);
    const changes = this.elements(
      { ...sparse.values, count: sparse.count, componentType, normalized },
      width,
      index,
    );
    this.elements({ ...sparse.indices, count: sparse.count }, 1, index).forEach((element, change) => {
      if (!isCount(element) || element >= count)
        throw damaged(`accessor ${index} has a sparse index out of range`);
      values.set(changes.subarray(change * width, (change + 1) * width), element * width);
    });
    return values;
  }

  private elements(layout: Omit<GLTF.IAccessor, 'type'>, width: number, index: number): Float32Array {
    const { bufferView, byteOffset = 0, count, componentType, normalized } = layout;
    const component = COMPONENT_TYPES.get(componentType);
    if (!component) throw damaged(`accessor ${index} has an unknown component type`);
    const { bufferViews } = this.container.json;
    const view =
      (isCount(bufferView) && bufferViews?.[bufferView]) ||
      entryAt(bufferViews, bufferView, 'buffer view', `accessor ${index}`);
    const compression = findCompression(view);
    const bytes = compression ? this.inflate(bufferView!, compression) : this.bufferHolding(view);
    const [start, length] = compression ? [0, bytes.length] : [view.byteOffset ?? 0, view.byteLength];
    const size = width * component.bytes;
    const stride = view.byteStride || size;
    if (
      !isCount(byteOffset) ||
      !isCount(stride) ||
      stride < size ||
      byteOffset + (count - 1) * stride + size > length
    ) {
      throw damaged(`accessor ${index} claims ${count} elements, more than its buffer view holds`);
    }

    const first = bytes.byteOffset + start + byteOffset;
    if (count === 0) return new Float32Array(0);
    if (componentType === FLOAT && stride === size && first % 4 === 0)
      return new Float32Array(bytes.buffer, first, count * width);
    const [values, data] = [this.allocate(count * width, index), new DataView(bytes.buffer, first)];
    for (let element = 0; element < count; element++) {
      for (let i = 0; i < width; i++) {
        const value = component.read(data, element * stride + i * component.bytes);
        values[element * width + i] =
          normalized && componentType !== FLOAT ? Math.max(value / component.one, -1) : value;
      }
    }
    return values;
  }

  private bufferHolding({ buffer, byteOffset = 0, byteLength }: ByteRange): Uint8Array {
    const bytes = this.buffer(buffer);
    if (isCount(byteOffset) && isCount(byteLength) && byteOffset + byteLength <= bytes.length) return bytes;
    throw damaged(`buffer ${buffer} is truncated: a buffer view lies outside its ${bytes.length} bytes`);
  }

  private inflate(index: number, compression: Compression): Uint8Array {
    let bytes = this.decompressed.get(index);
    if (bytes) return bytes;
    const { byteOffset = 0, byteLength, count, byteStride, mode, filter } = compression;
    const source = this.bufferHolding(compression).subarray(byteOffset, byteOffset + byteLength);
    const broken = (): Error => damaged(`the compressed data of buffer view ${index} is broken`);
    if (!isCount(count) || !isCount(byteStride) || byteStride === 0 || byteStride > 256) throw broken();
    if (mode === 'ATTRIBUTES' && byteStride % 4 !== 0) throw broken();
    this.spend(count * byteStride, `buffer view ${index}`);
    bytes = new Uint8Array(count * byteStride);
    try {
      this.decompress?.(bytes, count, byteStride, source, mode, filter);
    } catch {
      throw broken();
    }
    this.decompressed.set(index, bytes);
    return bytes;
  }

  private allocate(length: number, index: number): Float32Array {
    this.spend(length * 4, `accessor ${index}`);
    return new Float32Array(length);
  }

  /** Constant channels compress about 64 times, and grow 4 times more as floats. */
  private allow(stored: Uint8Array | undefined): void {
    this.allowance = Math.min(this.allowance + 400 * (stored?.length ?? 0), 2 ** 32);
  }

  private spend(bytes: number, subject: string): void {
    if ((this.allowance -= bytes) >= 0) return;
    throw new TakeForgeError(
      'limit',
      `${subject} claims far more data than the file could hold. Export the file again.`,
    );
  }
}
