import { damaged, type Cursor } from './cursor.js';
import type { Export, Package } from './package.js';
import { UE5 } from './summary.js';

/** Where one property's value lies. Its name and type are in lower case. */
interface Tag {
  name: string;
  type: string;
  /** Its place in a fixed array. */
  index: number;
  isTrue: boolean;
  start: number;
  size: number;
}

const TAG_FLAGS = { index: 1, guid: 2, extensions: 4, isTrue: 16 } as const;
/** Before type trees: the bytes that follow the array index in a tag of each type. */
const TYPE_DETAIL_BYTES = new Map([
  ['structproperty', 24],
  ['byteproperty', 8],
  ['enumproperty', 8],
  ['arrayproperty', 8],
  ['setproperty', 8],
  ['optionalproperty', 8],
  ['mapproperty', 16],
]);

/**
 * The tagged properties of an object or a struct, asked for in lower case. A value is decoded only when it is
 * asked for, so unknown properties do no harm. One that has its default value is absent.
 */
export class Properties {
  private readonly tags: Tag[] = [];

  /** Reads tags up to `None`, and leaves the cursor after it. */
  constructor(
    readonly pack: Package,
    cursor: Cursor,
  ) {
    for (let tag; (tag = readTag(pack, cursor)); cursor.skip(tag.size)) this.tags.push(tag);
  }

  /** The bytes of a value, for a struct that has a native layout. */
  value(name: string, index = 0): Cursor | undefined {
    const tag = this.find(name, index);
    return tag && this.pack.file.range(tag.start, tag.size);
  }

  bool(name: string): boolean {
    return this.find(name)?.isTrue ?? false;
  }

  /** An integer, a float, or the reference of an object property. */
  number(name: string): number | undefined {
    const type = this.find(name)?.type;
    const value = this.value(name);
    if (type === 'floatproperty') return value!.f32();
    return type === 'doubleproperty' ? value!.f64() : value?.i32();
  }

  /** A name property, or a struct that begins with a name. */
  name(name: string): string | undefined {
    const value = this.value(name);
    return value && this.pack.name(value);
  }

  /** The enumerator in lower case, without `Type::` before it. @param order The enumerators, for one saved as a number. */
  enumerator(name: string, order: readonly string[]): string {
    const value = this.value(name);
    if (!value) return order[0];
    return value.end - value.at === 1 ? order[value.u8()] : this.pack.key(value).replace(/^.*::/, '');
  }

  struct(name: string, index = 0): Properties | undefined {
    const value = this.value(name, index);
    return value && new Properties(this.pack, value);
  }

  names(name: string): string[] {
    const value = this.value(name);
    return value ? Array.from({ length: value.count(8) }, () => this.pack.name(value)) : [];
  }

  /** An array of tagged structs. */
  structs(name: string): Properties[] {
    const array = this.structArray(name, 8);
    const structs = [];
    for (let left = array?.count ?? 0; left > 0; left--)
      structs.push(new Properties(this.pack, array!.items));
    return structs;
  }

  /** The items of an array of structs, each of at least `itemBytes`. */
  structArray(name: string, itemBytes: number): { count: number; items: Cursor } | undefined {
    const items = this.value(name);
    if (!items) return undefined;
    const count = items.count(itemBytes);
    if (count > 0 && this.pack.summary.ue5 < UE5.typeTrees) readTag(this.pack, items);
    return { count, items };
  }

  private find(name: string, index = 0): Tag | undefined {
    for (const tag of this.tags) if (tag.name === name && tag.index === index) return tag;
    return undefined;
  }
}

/** An export's properties, and a cursor on the native data that its class writes after them. */
export function openExport(
  pack: Package,
  { offset, size }: Export,
): { properties: Properties; native: Cursor } {
  const cursor = pack.file.range(offset, size);
  if (pack.summary.ue5 >= UE5.tagExtensions && cursor.u8() & 2) cursor.skip(1);
  const properties = new Properties(pack, cursor);
  if (cursor.i32() !== 0) cursor.skip(16);
  return { properties, native: cursor };
}

/** Leaves the cursor on the value. Undefined at the end of the list. */
function readTag(pack: Package, cursor: Cursor): Tag | undefined {
  const name = pack.key(cursor);
  if (name === 'none') return undefined;
  const tag = { name, type: pack.key(cursor), index: 0, isTrue: false, start: 0, size: 0 };
  if (pack.summary.ue5 >= UE5.typeTrees) readTreeTag(cursor, tag);
  else readFlatTag(cursor, tag, pack.summary.ue5);
  tag.start = cursor.at;
  return tag;
}

function readTreeTag(cursor: Cursor, tag: Tag): void {
  for (let nodes = cursor.count(12); nodes > 0; nodes += cursor.count(12) - 1) cursor.skip(8);
  tag.size = cursor.i32();
  const flags = cursor.u8();
  tag.isTrue = (flags & TAG_FLAGS.isTrue) !== 0;
  if (flags & TAG_FLAGS.index) tag.index = cursor.i32();
  if (flags & TAG_FLAGS.guid) cursor.skip(16);
  if (flags & TAG_FLAGS.extensions) skipExtensions(cursor);
}

function readFlatTag(cursor: Cursor, tag: Tag, ue5: number): void {
  tag.size = cursor.i32();
  tag.index = cursor.i32();
  if (tag.type === 'boolproperty') tag.isTrue = cursor.u8() !== 0;
  else cursor.skip(TYPE_DETAIL_BYTES.get(tag.type) ?? 0);
  if (cursor.u8() !== 0) cursor.skip(16);
  if (ue5 >= UE5.tagExtensions) skipExtensions(cursor);
}

function skipExtensions(cursor: Cursor): void {
  if (cursor.u8() & 2) cursor.skip(5);
}

/** For a property or an export that every sound package has. */
export function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw damaged(`it has no ${what}`);
  return value;
}
