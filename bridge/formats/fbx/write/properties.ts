import { block, double, int, leaf, long, type NewRecord, type NewValue } from '../document/edits.js';

/** A `P` record, with the type words and flags that the FBX SDK gives such a property. */
function property(
  name: string,
  type: string,
  label: string,
  flags: string,
  ...values: NewValue[]
): NewRecord {
  return leaf('P', name, type, label, flags, ...values);
}

export const intProperty = (name: string, value: number): NewRecord =>
  property(name, 'int', 'Integer', '', int(value));
export const enumProperty = (name: string, value: number): NewRecord =>
  property(name, 'enum', '', '', int(value));
export const doubleProperty = (name: string, value: number): NewRecord =>
  property(name, 'double', 'Number', '', double(value));
export const timeProperty = (name: string, ticks: number): NewRecord =>
  property(name, 'KTime', 'Time', '', long(ticks));
export const textProperty = (name: string, text: string, flags = ''): NewRecord =>
  property(name, 'KString', '', flags, text);
/** The flag A makes it animatable, + says that it is animated, and U that it is a custom attribute. */
export const numberProperty = (name: string, value: number, flags: string): NewRecord =>
  property(name, 'Number', '', flags, double(value));
export const transformProperty = (name: string, values: readonly number[]): NewRecord =>
  property(name, name, '', 'A', ...values.map(double));

export function propertyBlock(properties: NewRecord['children']): NewRecord {
  return block('Properties70', properties);
}
