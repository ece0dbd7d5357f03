import { TakeForgeError } from '../../../../core/errors.js';

/** A list of numbers that is decoded only when asked for, since most of them describe meshes. */
export interface NumberList {
  /** As the file claims it. `read` refuses a list that has another length. */
  readonly length: number;
  /** Whether the numbers were written as whole numbers. */
  isIntegral(): boolean;
  read(): Float32Array | Float64Array | Int32Array;
  /** Where it lies in the file's bytes, with its type and length. Lists with the same bytes have the same numbers. */
  readonly start: number;
  readonly end: number;
}

/** A bigint is an id too long for a number. */
export type Value = string | number | bigint | NumberList | undefined;

/** What both encodings of FBX are made of. Children are parsed on demand, so nesting costs nothing. */
export interface FbxRecord {
  readonly name: string;
  readonly values: readonly Value[];
  children(): FbxRecord[];
  /** Where it lies in the file's bytes, so that a record which does not change is copied as it is. */
  readonly start: number;
  readonly end: number;
  /** Where its children begin: after the values, or after the `{`. It is `end` if there is no such block. */
  readonly bodyStart: number;
}

export interface FbxFile {
  readonly encoding: 'binary' | 'ascii' | 'utf-16';
  /** What the records' offsets count in. UTF-16 text has been converted to UTF-8. */
  readonly bytes: Buffer;
  /** Such as 7400. */
  readonly version: number;
  readonly records: FbxRecord[];
}

/** Under one parent. A library of 300 takes on 300 bones has about a third as many. */
const MOST_RECORDS = 5_000_000;

export function checkRecordCount(count: number): void {
  if (count <= MOST_RECORDS) return;
  throw new TakeForgeError(
    'limit',
    `the file has a list of over ${MOST_RECORDS} entries. If it is not damaged, export it in smaller parts.`,
  );
}

export function named(records: readonly FbxRecord[], name: string): FbxRecord | undefined {
  return records.find((record) => record.name === name);
}

export function readChildren(records: readonly FbxRecord[], name: string): FbxRecord[] {
  return named(records, name)?.children() ?? [];
}

export function listOf(records: readonly FbxRecord[], name: string): NumberList | undefined {
  const value = named(records, name)?.values[0];
  return typeof value === 'object' ? value : undefined;
}

/** NaN for anything that is no number. */
export function toNumber(value: Value): number {
  return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : NaN;
}

/** One spelling for each whole number, so that ids can be compared. */
export function narrow(whole: bigint): number | bigint {
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
}

export function damaged(cause: string): TakeForgeError {
  return new TakeForgeError('fbx', `${cause}. The file is damaged: export it again.`);
}
