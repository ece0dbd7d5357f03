import { statSync } from 'node:fs';
import { fingerprintOf } from '../read-bytes.js';
import { explained } from '../system-errors.js';

/** What was worked out from the files or folders that were used last. One that has changed is read again. */
export class FileCache<Value> {
  private readonly entries = new Map<string, { fingerprint: string; value: Value }>();

  constructor(
    private readonly capacity: number,
    private readonly read: (path: string, outdated?: Value) => Value,
  ) {}

  get(path: string): Value {
    const fingerprint = fingerprintOf(explained(() => statSync(path)));
    let entry = this.entries.get(path);
    this.entries.delete(path);
    if (entry?.fingerprint !== fingerprint) entry = { fingerprint, value: this.read(path, entry?.value) };
    // A Map keeps the order of insertion, so its first entry is the one used longest ago.
    this.entries.set(path, entry);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value!);
    return entry.value;
  }
}
