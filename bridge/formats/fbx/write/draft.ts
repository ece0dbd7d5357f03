import { sum } from '../../../../core/math/scalar.js';
import { block, int, leaf, long, RecordEdits, type NewRecord } from '../document/edits.js';
import {
  readChildren,
  damaged,
  named,
  toNumber,
  type FbxFile,
  type FbxRecord,
  type Value,
} from '../document/records.js';
import { writeAscii } from '../document/write-ascii.js';
import { writeBinary } from '../document/write-binary.js';
import type { Connection, FbxObject, Objects } from '../objects.js';
import { propertyBlock } from './properties.js';

/** The class that goes with an object's name, where it is not its type. */
const CLASS_NAMES: Partial<Record<string, string>> = {
  AnimationStack: 'AnimStack',
  AnimationLayer: 'AnimLayer',
  AnimationCurveNode: 'AnimCurveNode',
  AnimationCurve: 'AnimCurve',
};
const FIRST_NEW_ID = 1_000_000;

type Fields = NonNullable<NewRecord['children']>;

/** The objects and connections of a file while it is being changed. The opened file stays as it is. */
export class Draft {
  readonly edits: RecordEdits;
  private readonly added = new Map<FbxObject, Fields>();
  private readonly removed = new Set<FbxObject>();
  private readonly connected: Connection[] = [];
  private readonly disconnected = new Set<Connection>();
  private readonly newConnections = new Map<FbxObject, Connection[]>();
  /** By owner, then by name. */
  private readonly properties = new Map<FbxObject | FbxRecord, Map<unknown, NewRecord>>();
  private readonly documentIds: Set<Value>;
  private lastId = FIRST_NEW_ID;

  constructor(
    readonly file: FbxFile,
    private readonly objects: Objects,
  ) {
    this.edits = new RecordEdits(file);
    this.documentIds = new Set(readChildren(file.records, 'Documents').map(({ values }) => values[0]));
  }

  /** The connections into the object. */
  sources(object: FbxObject, type?: string): Connection[] {
    return [...object.sources, ...(this.newConnections.get(object) ?? [])].filter(
      (link) =>
        link.target === object && !this.disconnected.has(link) && (!type || link.source.type === type),
    );
  }

  /** The connections out of the object. */
  targets(object: FbxObject, type?: string): Connection[] {
    return [...object.targets, ...(this.newConnections.get(object) ?? [])].filter(
      (link) =>
        link.source === object && !this.disconnected.has(link) && (!type || link.target.type === type),
    );
  }

  /** Ids count up from a fixed number, so the same edit gives the same bytes. */
  add(type: string, name: string, subtype: string, fields: Fields): FbxObject {
    do this.lastId++;
    while (this.objects.byId.has(this.lastId) || this.documentIds.has(this.lastId));
    const object = { id: this.lastId, type, subtype, name, sources: [], targets: [] };
    this.added.set(object, fields);
    return object;
  }

  /** A copy under a new id, with no connections. */
  clone(object: FbxObject): FbxObject {
    return this.add(
      object.type,
      object.name,
      object.subtype,
      this.added.get(object) ?? object.record?.children() ?? [],
    );
  }

  /** Gives the object other fields. It keeps its id, its name and its place in the file. */
  rewrite(object: FbxObject, fields: Fields, subtype = object.subtype): void {
    if (object.record) this.edits.replace(object.record, toRecord({ ...object, subtype }, fields));
    else this.added.set(object, fields);
  }

  /** Removes the object with its connections. */
  remove(object: FbxObject): void {
    for (const link of [...this.sources(object), ...this.targets(object)]) this.disconnect(link);
    if (!object.record) return void this.added.delete(object);
    this.edits.replace(object.record);
    this.removed.add(object);
  }

  connect(source: FbxObject, target: FbxObject, property?: string): void {
    const link = { source, target, property };
    this.connected.push(link);
    for (const end of [source, target]) {
      if (!this.newConnections.has(end)) this.newConnections.set(end, []);
      this.newConnections.get(end)?.push(link);
    }
  }

  disconnect(link: Connection): void {
    this.disconnected.add(link);
    if (link.record) this.edits.replace(link.record);
  }

  /** Each `P` record takes the place of the owner's property of that name, or is added. */
  setProperties(owner: FbxObject | FbxRecord, ...properties: NewRecord[]): void {
    const known = this.properties.get(owner) ?? new Map<unknown, NewRecord>();
    for (const property of properties) known.set(property.values[0], property);
    this.properties.set(owner, known);
  }

  /** Sets a child record that there is one of. */
  setField(parent: FbxRecord, field: NewRecord): void {
    const old = named(parent.children(), field.name);
    if (old) this.edits.replace(old, field);
    else this.edits.append(parent, [field]);
  }

  /** The changed file. Call it once. */
  encode(): Uint8Array[] {
    const { edits, file } = this;
    for (const [owner, properties] of this.properties) this.storeProperties(owner, properties);
    edits.append(
      named(file.records, 'Objects')!,
      Array.from(this.added, ([object, fields]) => toRecord(object, fields)),
    );
    const links = this.connected.filter((link) => !this.disconnected.has(link));
    edits.append(
      named(file.records, 'Connections')!,
      links.map(({ source, target, property }) =>
        property === undefined
          ? leaf('C', 'OO', toId(source), toId(target))
          : leaf('C', 'OP', toId(source), toId(target), property),
      ),
    );
    this.updateDefinitions();
    return file.encoding === 'binary' ? writeBinary(edits) : writeAscii(edits);
  }

  private storeProperties(owner: FbxObject | FbxRecord, properties: ReadonlyMap<unknown, NewRecord>): void {
    if ('id' in owner && !owner.record) {
      const extend = (field: Fields[number]): Fields[number] =>
        field.name === 'Properties70'
          ? propertyBlock([...((field as NewRecord).children ?? []), ...properties.values()])
          : field;
      const fields = this.added.get(owner);
      if (fields) this.added.set(owner, fields.map(extend));
      return;
    }
    const record = 'id' in owner ? owner.record! : owner;
    const list = named(record.children(), 'Properties70');
    if (!list) return this.edits.append(record, [propertyBlock([...properties.values()])]);
    const old = new Map<unknown, FbxRecord>(
      list.children().map((property) => [property.values[0], property]),
    );
    for (const [name, property] of properties) {
      if (old.has(name)) this.edits.replace(old.get(name)!, property);
      else this.edits.append(list, [property]);
    }
  }

  /** The FBX SDK loads no object whose type is not declared here. */
  private updateDefinitions(): void {
    const definitions = named(this.file.records, 'Definitions');
    const netAdded = new Map<string, number>();
    for (const { type } of this.added.keys()) netAdded.set(type, (netAdded.get(type) ?? 0) + 1);
    for (const { type } of this.removed) netAdded.set(type, (netAdded.get(type) ?? 0) - 1);
    const count = (record: FbxRecord, more: number): void => {
      const stated = toNumber(named(record.children(), 'Count')?.values[0]) || 0;
      if (more !== 0) this.setField(record, leaf('Count', int(Math.max(stated + more, 0) | 0)));
    };
    if (!definitions) return;
    const declared = definitions.children().filter(({ name }) => name === 'ObjectType');
    for (const [type, more] of netAdded) {
      const record = declared.find(({ values }) => values[0] === type);
      if (record) count(record, more);
      else if (more > 0)
        this.edits.append(definitions, [block('ObjectType', [leaf('Count', int(more))], type)]);
    }
    count(definitions, sum([...netAdded.values()]));
  }
}

export function toId({ id }: FbxObject): NewRecord['values'][number] {
  if (typeof id === 'bigint' ? BigInt.asIntN(64, id) === id : Number.isSafeInteger(id))
    return long(id as number | bigint);
  throw damaged(`an object has the id ${typeof id === 'object' ? 'of a list' : JSON.stringify(String(id))}`);
}

function toRecord(object: FbxObject, fields: Fields): NewRecord {
  const { type, name, subtype } = object;
  return block(
    type,
    fields,
    toId(object),
    { type: 'name', name, className: CLASS_NAMES[type] ?? type },
    subtype,
  );
}
