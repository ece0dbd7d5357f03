import { Cursor, damaged } from './cursor.js';
import { readSummary, type Summary } from './summary.js';

/** An object that the package holds. */
export interface Export {
  readonly className: string;
  readonly name: string;
  /** The reference to the object that owns it. It is 0 for the asset itself. */
  readonly outer: number;
  readonly offset: number;
  readonly size: number;
}

/** An object of another package that this one refers to. */
export interface Import {
  readonly className: string;
  readonly name: string;
  readonly outer: number;
}

/** A package's tables. `bytes` need reach no further than `tablesEnd`: `complete` takes the rest. */
export class Package {
  readonly summary: Summary;
  readonly exports: Export[] = [];
  file: Cursor;
  private readonly nameOffsets: number[] = [];
  /** Decoded on first use, since telling what a package is takes few of them. */
  private readonly names: (string | undefined)[];
  private readonly keys: (string | undefined)[];

  constructor(bytes: Buffer) {
    this.summary = readSummary(bytes);
    this.file = new Cursor(bytes);
    const { names, exports } = this.summary;
    const cursor = this.file.range(names.offset, bytes.length - names.offset);
    for (let index = 0; index < names.count; index++) {
      this.nameOffsets.push(cursor.at);
      cursor.skipString();
      cursor.skip(4);
    }
    this.names = new Array(names.count);
    this.keys = new Array(names.count);
    this.file.range(exports.offset, exports.count * exports.entryBytes);
    for (let index = 0; index < exports.count; index++) this.exports.push(this.readExport(index));
  }

  /** Takes the whole file in place of its start, so that exports can be opened. */
  complete(bytes: Buffer): this {
    this.file = new Cursor(bytes);
    return this;
  }

  /** Reads a name as it is spelt. */
  name(cursor: Cursor): string {
    const text = this.nameAt(cursor.i32());
    const number = cursor.i32();
    return number > 0 ? `${text}_${number - 1}` : text;
  }

  /** Reads a name in lower case, for comparing: Unreal keeps whichever spelling it met first. */
  key(cursor: Cursor): string {
    const index = cursor.i32();
    const key = this.keys[index] ?? (this.keys[index] = this.nameAt(index).toLowerCase());
    const number = cursor.i32();
    return number > 0 ? `${key}_${number - 1}` : key;
  }

  /** The asset itself, if it is of this class. */
  findAsset(className: string): Export | undefined {
    return this.exports.find((each) => each.outer === 0 && each.className === className);
  }

  /** The class of the asset. Empty where the package has none at its top, as with an actor of a level. */
  assetClass(): string {
    const top = this.exports.find(
      ({ outer, className }) => outer === 0 && className && className !== 'MetaData',
    );
    return (this.findAsset('AnimSequence') ?? this.findAsset('Skeleton') ?? top)?.className ?? '';
  }

  /** The `/Game/…` path of the package that holds an imported object. */
  importedPackage(reference: number): string {
    let entry = this.readImport(reference);
    for (let steps = 0; entry.outer !== 0; steps++) {
      if (steps > 64) throw damaged('its imports form a loop');
      entry = this.readImport(entry.outer);
    }
    return entry.name;
  }

  /** The paths of the packages from which an object of this class is imported. */
  importedPackages(className: string): string[] {
    const paths = [];
    for (let reference = -1; reference >= -this.summary.imports.count; reference--) {
      if (this.readImport(reference).className === className) paths.push(this.importedPackage(reference));
    }
    return paths;
  }

  private nameAt(index: number): string {
    if (!(index >= 0 && index < this.nameOffsets.length)) throw damaged('a name is not in its table');
    const offset = this.nameOffsets[index];
    return (this.names[index] ??= this.file.range(offset, this.file.end - offset).string());
  }

  /** @param reference -1 for the first import, -2 for the second, and so on. */
  private readImport(reference: number): Import {
    const { count, offset, entryBytes } = this.summary.imports;
    if (reference >= 0 || -reference > count) throw damaged('an import is not in its table');
    const cursor = this.file.range(offset + (-reference - 1) * entryBytes, entryBytes);
    cursor.skip(8);
    return { className: this.name(cursor), outer: cursor.i32(), name: this.name(cursor) };
  }

  private readExport(index: number): Export {
    const { offset, entryBytes } = this.summary.exports;
    const cursor = this.file.range(offset + index * entryBytes, entryBytes);
    const classReference = cursor.i32();
    const className = classReference < 0 ? this.readImport(classReference).name : '';
    cursor.skip(8);
    const outer = cursor.i32();
    const name = this.name(cursor);
    cursor.skip(4);
    return { className, name, outer, size: cursor.i64(), offset: cursor.i64() };
  }
}

/**
 * A guess for a package whose tables cannot be read, from the names near its start. It keeps a project's old
 * textures and montages from each being reported as an unreadable clip.
 */
export function guessClass(start: Buffer): 'AnimSequence' | 'Skeleton' | '' {
  const has = (name: string): boolean =>
    start.includes(`${String.fromCharCode(name.length + 1)}\0\0\0${name}\0`, 0, 'latin1');
  if (has('Default__Skeleton') || has('BoneTree')) return 'Skeleton';
  if (has('AnimMontage') || has('AnimComposite')) return '';
  return has('Default__AnimSequence') || (has('AnimSequence') && has('SequenceLength')) ? 'AnimSequence' : '';
}
