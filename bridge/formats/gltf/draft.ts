import { unlessEmpty, type GltfJson } from './json.js';

type ListName =
  'accessors' | 'animations' | 'buffers' | 'bufferViews' | 'images' | 'nodes' | 'scenes' | 'skins';
export type Entry<Name extends ListName> = NonNullable<GltfJson[Name]>[number];

/**
 * A glTF's JSON while it is edited. Entries are replaced, never changed in place, so that `patchJson` can tell
 * what is untouched and keep its bytes.
 */
export class Draft {
  readonly json: GltfJson;

  constructor(readonly original: GltfJson) {
    this.json = { ...original };
  }

  list<Name extends ListName>(name: Name): readonly Entry<Name>[] {
    return this.json[name] ?? [];
  }

  /** Sets the entry at `index`, or appends it. Returns its index. */
  put<Name extends ListName>(name: Name, entry: Entry<Name>, index = this.list(name).length): number {
    if (this.json[name] === this.original[name]) Object.assign(this.json, { [name]: [...this.list(name)] });
    (this.json[name] as Entry<Name>[])[index] = entry;
    return index;
  }

  /** Replaces a whole list. An empty one is removed, as glTF demands. */
  set<Name extends ListName>(name: Name, entries: Entry<Name>[]): void {
    Object.assign(this.json, { [name]: unlessEmpty(entries) });
  }

  /** Changes some fields of an entry. An undefined one is removed. */
  update<Name extends ListName>(name: Name, index: number, fields: Partial<Entry<Name>>): void {
    this.put(name, { ...this.list(name)[index], ...fields }, index);
  }
}
