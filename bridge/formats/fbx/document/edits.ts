import type { FbxFile, FbxRecord } from './records.js';

/** A value with the type that a binary file states for it. Text needs none. */
export type NewValue =
  | string
  /** An object's name, which each encoding joins to its class in its own way. */
  | { readonly type: 'name'; readonly name: string; readonly className: string }
  | { readonly type: 'I' | 'D'; readonly value: number }
  | { readonly type: 'L'; readonly value: number | bigint }
  | { readonly type: 'R'; readonly value: Uint8Array }
  /** `bits` are floats that an ASCII file writes as the integers with the same bits. */
  | { readonly type: 'i' | 'l' | 'f' | 'd' | 'bits'; readonly value: ArrayLike<number> };

export interface NewRecord {
  readonly name: string;
  readonly values: readonly NewValue[];
  /** Even an empty list makes a block. Records of the file itself are copied. */
  readonly children?: readonly (NewRecord | FbxRecord)[];
}

export const int = (value: number): NewValue => ({ type: 'I', value });
export const long = (value: number | bigint): NewValue => ({ type: 'L', value });
export const double = (value: number): NewValue => ({ type: 'D', value });

export function leaf(name: string, ...values: NewValue[]): NewRecord {
  return { name, values };
}

export function block(name: string, children: NewRecord['children'], ...values: NewValue[]): NewRecord {
  return { name, values, children };
}

export function isFromFile(record: NewRecord | FbxRecord): record is FbxRecord {
  return 'start' in record;
}

export interface RecordEdit {
  readonly record: FbxRecord;
  /** What stands in the record's place. Edits inside it are then dropped. */
  replacement?: readonly NewRecord[];
  /** Children to put after its own. */
  readonly appended: NewRecord[];
}

/** Changes to the records of a file. All that they do not name is copied as bytes. */
export class RecordEdits {
  /** Records are parsed anew on each visit, so their place is their identity. */
  private readonly byStart = new Map<number, RecordEdit>();

  constructor(readonly file: FbxFile) {}

  /** With no replacement, removes the record. */
  replace(record: FbxRecord, ...replacement: NewRecord[]): void {
    this.edit(record).replacement = replacement;
  }

  append(parent: FbxRecord, children: readonly NewRecord[]): void {
    for (const child of children) this.edit(parent).appended.push(child);
  }

  /** In the order of the file. */
  list(): RecordEdit[] {
    return [...this.byStart.values()].sort((a, b) => a.record.start - b.record.start);
  }

  private edit(record: FbxRecord): RecordEdit {
    if (!this.byStart.has(record.start)) this.byStart.set(record.start, { record, appended: [] });
    return this.byStart.get(record.start)!;
  }
}
