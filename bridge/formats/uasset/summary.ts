import { TakeForgeError } from '../../../core/errors.js';
import { Cursor, damaged } from './cursor.js';

const MAGIC = 0x9e2a83c1;
const COOKED_FLAG = 0x80000000;
/** The first word of the id of the engine's "UE5 main stream" custom version. */
const MAIN_STREAM_ID = 0xd89b5e42;

/** The `ue4` file versions at which something that is read here changed. */
const UE4 = { oldest: 511, localisationId: 516, importPackageName: 520, newest: 522 } as const;
/** The same for `ue5`, which is 0 in a UE4 package. */
export const UE5 = {
  optionalResources: 1003,
  doubles: 1004,
  noExportGuid: 1005,
  inheritedExports: 1006,
  softObjectPaths: 1008,
  scriptOffsets: 1010,
  tagExtensions: 1011,
  typeTrees: 1012,
  savedHash: 1016,
  newest: 1018,
} as const;
/** The summary's own version counts down. */
const LEGACY = { oldest: -6, withUe5: -8, newest: -9 } as const;

export interface Table {
  readonly count: number;
  readonly offset: number;
}

/** What the start of a package says: the versions that decide its layout, and where its tables lie. */
export interface Summary {
  readonly ue5: number;
  /** Whether a data model stores its tracks packed, and not as tagged arrays. */
  readonly packsTracks: boolean;
  readonly names: Table;
  readonly imports: Table & { readonly entryBytes: number };
  readonly exports: Table & { readonly entryBytes: number };
}

/** A package that is sound, but whose layout is unknown or whose source keys are gone. */
export class UnsupportedPackage extends TakeForgeError {}

export function isPackage(bytes: Buffer): boolean {
  return bytes.length >= 4 && bytes.readUInt32LE(0) === MAGIC;
}

/** @param bytes Of a file for which `isPackage` holds. */
export function readSummary(bytes: Buffer): Summary {
  const cursor = new Cursor(bytes, 4);
  const { ue4, ue5 } = readVersions(cursor);
  if (ue5 >= UE5.savedHash) cursor.skip(24);
  let mainStream = 0;
  for (let left = cursor.count(20); left > 0; left--) {
    const id = cursor.u32();
    cursor.skip(12);
    const version = cursor.i32();
    if (id === MAIN_STREAM_ID) mainStream = version;
  }
  if (ue5 < UE5.savedHash) cursor.skip(4);
  cursor.skipString();
  if (cursor.u32() & COOKED_FLAG) throw cooked();
  const names = readTable(cursor);
  if (ue5 >= UE5.softObjectPaths) cursor.skip(8);
  if (ue4 >= UE4.localisationId) cursor.skipString();
  cursor.skip(8);
  const since = (version: number, size: number): number => (ue5 >= version ? size : 0);
  const optional = since(UE5.optionalResources, 4);
  const exportBytes =
    104 +
    optional -
    since(UE5.noExportGuid, 16) +
    since(UE5.inheritedExports, 4) +
    since(UE5.scriptOffsets, 16);
  const exports = { ...readTable(cursor), entryBytes: exportBytes };
  const imports = { ...readTable(cursor), entryBytes: (ue4 >= UE4.importPackageName ? 36 : 28) + optional };
  return { ue5, packsTracks: mainStream >= 39, names, imports, exports };
}

/** How many bytes from the start of the file hold all three tables. The names come before the other two. */
export function tablesEnd({ imports, exports }: Summary): number {
  return Math.max(...[imports, exports].map(({ offset, count, entryBytes }) => offset + count * entryBytes));
}

function readVersions(cursor: Cursor): { ue4: number; ue5: number } {
  const legacy = cursor.i32();
  if (legacy > LEGACY.oldest) throw tooOld();
  if (legacy < LEGACY.newest) throw tooNew();
  cursor.skip(4);
  const ue4 = cursor.i32();
  const ue5 = legacy <= LEGACY.withUe5 ? cursor.i32() : 0;
  cursor.skip(4);
  if (ue4 === 0 && ue5 === 0) throw cooked();
  if (ue4 < UE4.oldest) throw tooOld();
  if (ue4 > UE4.newest || ue5 > UE5.newest) throw tooNew();
  return { ue4, ue5 };
}

function readTable(cursor: Cursor): Table {
  const [count, offset] = [cursor.i32(), cursor.i32()];
  if (count < 0 || offset < 0) throw damaged('a table lies outside the file');
  return { count, offset };
}

function tooOld(): UnsupportedPackage {
  return new UnsupportedPackage(
    'uasset-too-old',
    'it was last saved by an Unreal older than 4.18. Open it in the editor and save it again.',
  );
}

function tooNew(): UnsupportedPackage {
  return new UnsupportedPackage(
    'uasset-too-new',
    'it was saved by an Unreal newer than 5.7. Update TakeForge, or export it as FBX.',
  );
}

function cooked(): UnsupportedPackage {
  return new UnsupportedPackage(
    'uasset-cooked',
    "it is cooked, so its source keys are gone. Use the package in the project's Content folder.",
  );
}
