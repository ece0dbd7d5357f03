import { Ajv, type ErrorObject } from 'ajv';
import type { Schema } from '../schemas/schema.js';
import { FieldError } from '../core/errors.js';
import { quotedList } from '../core/words.js';

const ajv = new Ajv({ verbose: true, validateSchema: false, allowUnionTypes: true, strictTypes: false });

/** Returns `value`, typed, or throws a FieldError for its first fault. `path` is where the value lies in a larger one. */
export function validate<T>(schema: Schema<T>, value: unknown, path: readonly string[] = []): T {
  const check = ajv.compile(schema);
  if (check(value)) return value as T;
  // Among alternatives, the one that got furthest is most likely the one that was meant.
  const deepest = check.errors!.reduce((a, b) => (pathOf(b).length > pathOf(a).length ? b : a));
  throw new FieldError([...path, ...pathOf(deepest)], problemOf(deepest));
}

function pathOf({ instancePath, params, propertyName }: ErrorObject): (string | number)[] {
  const steps = instancePath
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~')));
  const key = (params.missingProperty ?? params.additionalProperty ?? propertyName) as string | undefined;
  return key === undefined ? steps : [...steps, key];
}

function problemOf({ keyword, params, message, parentSchema }: ErrorObject): string {
  if (keyword === 'required') return 'is missing';
  if (keyword === 'enum') return `must be one of ${quotedList(params.allowedValues as unknown[])}`;
  if (keyword === 'const') return `must be ${quotedList([params.allowedValue])}`;
  if (keyword !== 'additionalProperties') return message ?? 'is not valid';
  return `is not a known field; use ${quotedList(Object.keys((parentSchema?.properties as object | undefined) ?? {}))}`;
}
