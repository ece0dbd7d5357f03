import type { Vec3 } from '../../../core/math/vec3.js';
import { readChildren, damaged, toNumber, type FbxRecord, type Value } from './document/records.js';
import { LARGEST_NUMBER } from './finite.js';

/** The id by which connections name the scene itself. */
const SCENE_ID = 0;

export interface FbxObject {
  readonly id: Value;
  /** Such as `Model` or `Deformer`. */
  readonly type: string;
  /** Such as `LimbNode` or `Cluster`. */
  readonly subtype: string;
  readonly name: string;
  /** The scene has none, and neither has an object that is being added. */
  readonly record?: FbxRecord;
  /** What is connected to this object or to one of its properties, in the file's order. */
  readonly sources: Connection[];
  /** What this object is connected to. */
  readonly targets: Connection[];
}

export interface Connection {
  readonly source: FbxObject;
  readonly target: FbxObject;
  readonly record?: FbxRecord;
  /** The target's property that the connection drives. */
  readonly property?: string;
}

/** The objects of a file, with their connections. */
export class Objects {
  readonly byId = new Map<Value, FbxObject>();
  readonly scene: FbxObject = {
    id: SCENE_ID,
    type: 'Scene',
    subtype: '',
    name: '',
    sources: [],
    targets: [],
  };
  private readonly templates = new Map<Value, Properties>();

  constructor(records: readonly FbxRecord[]) {
    for (const record of readChildren(records, 'Objects')) {
      const [id, name, subtype] = record.values;
      if (this.byId.has(id)) continue;
      this.byId.set(id, {
        id,
        type: record.name,
        subtype: asText(subtype),
        name: plainName(asText(name)),
        record,
        sources: [],
        targets: [],
      });
    }
    for (const record of readChildren(records, 'Connections')) {
      const { values } = record;
      const source = this.byId.get(values[1]);
      const target = this.byId.get(values[2]) ?? (values[2] === SCENE_ID ? this.scene : undefined);
      if (!source || !target || (values[0] !== 'OO' && values[0] !== 'OP')) continue;
      const connection = {
        source,
        target,
        record,
        property: values[0] === 'OP' ? asText(values[3]) : undefined,
      };
      target.sources.push(connection);
      source.targets.push(connection);
    }
    for (const definition of readChildren(records, 'Definitions')) {
      const template = readChildren(definition.children(), 'PropertyTemplate');
      this.templates.set(definition.values[0], new Properties(template, 'a template'));
    }
  }

  ofType(type: string, subtype?: string): FbxObject[] {
    return [...this.byId.values()].filter(
      (object) => object.type === type && (!subtype || object.subtype === subtype),
    );
  }

  /** Files leave out the properties that equal their type's template. */
  readProperties({ type, name, record }: FbxObject): Properties {
    return new Properties(record?.children() ?? [], JSON.stringify(name), this.templates.get(type));
  }
}

export function findSources({ sources }: Pick<FbxObject, 'sources'>, type: string): FbxObject[] {
  return [...new Set(sources.map(({ source }) => source))].filter((object) => object.type === type);
}

/** Each `P` record is a name, two words for its type, its flags, and then its values. */
const FIRST_VALUE = 4;

export class Properties {
  private readonly values = new Map<Value, readonly Value[]>();

  /** @param owner Names the owner in a message. */
  constructor(
    records: readonly FbxRecord[],
    private readonly owner: string,
    private readonly template?: Properties,
  ) {
    for (const { values } of readChildren(records, 'Properties70')) this.values.set(values[0], values);
  }

  has(name: string): boolean {
    return this.find(name) !== undefined;
  }

  /** Whether it is a custom attribute that holds one floating-point number. */
  isCustomFloat(name: string): boolean {
    const [, type, , flags] = this.find(name) ?? [];
    return asText(flags).includes('U') && /^(number|double|float)$/i.test(asText(type));
  }

  text(name: string): string {
    return asText(this.find(name)?.[FIRST_VALUE]);
  }

  number(name: string, fallback: number, index = 0): number {
    const value = this.find(name)?.[FIRST_VALUE + index];
    if (value === undefined) return fallback;
    const number = toNumber(value);
    if (!(Math.abs(number) < LARGEST_NUMBER)) throw damaged(`the ${name} of ${this.owner} is ${number}`);
    return number;
  }

  vector(name: string, fallback: Vec3): Vec3 {
    return [
      this.number(name, fallback[0], 0),
      this.number(name, fallback[1], 1),
      this.number(name, fallback[2], 2),
    ];
  }

  private find(name: string): readonly Value[] | undefined {
    return this.values.get(name) ?? this.template?.values.get(name);
  }
}

function asText(value: Value): string {
  return typeof value === 'string' ? value : '';
}

/** Binary files store `Hips\0\1Model`, and ASCII files `Model::Hips`. */
function plainName(name: string): string {
  const mark = name.indexOf('\0\x01');
  return mark >= 0 ? name.slice(0, mark) : name.replace(/^\w*::/, '');
}
