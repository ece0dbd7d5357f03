import type { Vec3 } from '../../../core/math/vec3.js';
import { childrenOf, damaged, numberOf, type FbxRecord, type Value } from './records.js';

/** Far past any real length, angle or tick count, and small enough to fit single precision. */
export const LARGEST_NUMBER = 1e20;

export interface FbxObject {
  /** Such as `Model` or `Deformer`. */
  readonly type: string;
  /** Such as `LimbNode` or `Cluster`. */
  readonly subtype: string;
  readonly name: string;
  readonly record: FbxRecord;
  /** What is connected to this object or to one of its properties, in the file's order. */
  readonly sources: Link[];
  /** What this object is connected to. */
  readonly targets: Link[];
}

export interface Link {
  readonly object: FbxObject;
  /** The target's property that the connection drives. */
  readonly property?: string;
}

/** The objects of a file, with their connections. */
export class Objects {
  readonly byId = new Map<Value, FbxObject>();
  private readonly templates = new Map<Value, Properties>();

  constructor(records: readonly FbxRecord[]) {
    for (const record of childrenOf(records, 'Objects')) {
      const [id, name, subtype] = record.values;
      if (this.byId.has(id)) continue;
      this.byId.set(id, {
        type: record.name,
        subtype: textOf(subtype),
        name: plainName(textOf(name)),
        record,
        sources: [],
        targets: [],
      });
    }
    for (const { values } of childrenOf(records, 'Connections')) {
      const [source, target] = [this.byId.get(values[1]), this.byId.get(values[2])];
      if (!source || !target || (values[0] !== 'OO' && values[0] !== 'OP')) continue;
      const property = values[0] === 'OP' ? textOf(values[3]) : undefined;
      target.sources.push({ object: source, property });
      source.targets.push({ object: target, property });
    }
    for (const definition of childrenOf(records, 'Definitions')) {
      const template = childrenOf(definition.children(), 'PropertyTemplate');
      this.templates.set(definition.values[0], new Properties(template, 'a template'));
    }
  }

  ofType(type: string, subtype?: string): FbxObject[] {
    return [...this.byId.values()].filter(
      (object) => object.type === type && (!subtype || object.subtype === subtype),
    );
  }

  /** Files leave out the properties that equal their type's template. */
  propertiesOf({ type, name, record }: FbxObject): Properties {
    return new Properties(record.children(), JSON.stringify(name), this.templates.get(type));
  }
}

export function sourcesOf({ sources }: FbxObject, type: string): FbxObject[] {
  return [...new Set(sources.map(({ object }) => object))].filter((object) => object.type === type);
}

export class Properties {
  private readonly values = new Map<Value, readonly Value[]>();

  /** @param owner Names the owner in a message. */
  constructor(
    records: readonly FbxRecord[],
    private readonly owner: string,
    private readonly template?: Properties,
  ) {
    // Each is a name, two words for its type, its flags, and then its numbers.
    for (const { values } of childrenOf(records, 'Properties70')) this.values.set(values[0], values.slice(4));
  }

  number(name: string, fallback: number, index = 0): number {
    const value = (this.values.get(name) ?? this.template?.values.get(name))?.[index];
    if (value === undefined) return fallback;
    const number = numberOf(value);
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
}

function textOf(value: Value): string {
  return typeof value === 'string' ? value : '';
}

/** Binary files store `Hips\0\1Model`, and ASCII files `Model::Hips`. */
function plainName(name: string): string {
  const mark = name.indexOf('\0\x01');
  return mark >= 0 ? name.slice(0, mark) : name.replace(/^\w*::/, '');
}
