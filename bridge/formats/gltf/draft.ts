import type { GltfJson } from './json.js';

type ListName =
  'accessors' | 'animations' | 'buffers' | 'bufferViews' | 'images' | 'nodes' | 'scenes' | 'skins';
type Entry<Name extends ListName> = NonNullable<GltfJson[Name]>[number];

/**
 * A glTF's JSON while it is edited. Entries are replaced, never changed or renumbered: what is untouched then
 * keeps its bytes in the file, and indices held by unknown extensions stay right.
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

  /** Changes some fields of an entry. An undefined one is removed. */
  update<Name extends ListName>(name: Name, index: number, fields: Partial<Entry<Name>>): void {
    this.put(name, { ...this.list(name)[index], ...fields }, index);
  }
}
