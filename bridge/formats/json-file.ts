import { findNodeAtLocation, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { FieldError, TakeForgeError } from '../../core/errors.js';
import type { Schema } from '../../schemas/schema.js';
import { validate } from '../validate.js';

/** The part of JSON Schema that says how names are spelled. */
interface Shape {
  readonly properties?: Record<string, Shape>;
  readonly additionalProperties?: Shape | boolean;
  readonly propertyNames?: Shape;
  readonly items?: Shape;
  readonly enum?: readonly unknown[];
  readonly const?: unknown;
  readonly anyOf?: readonly Shape[];
  readonly oneOf?: readonly Shape[];
  readonly allOf?: readonly Shape[];
  readonly then?: Shape;
  readonly else?: Shape;
}

type Refuse = (offset: number, problem: string) => never;

export interface JsonFileOptions {
  /** For a format whose file may hold only the list that belongs under this field. It is read as version 1. */
  readonly bareList?: string;
}

/**
 * Parses JSON that a person may have edited: comments, trailing commas, and field names or choices in another letter
 * case. Errors name the line.
 */
export function parseJson<T>(source: string, schema: Schema<T>, { bareList }: JsonFileOptions = {}): T {
  const isBare =
    bareList !== undefined &&
    /^(?:\s|\/\/[^\r\n]*[\r\n]|\/\*(?:(?!\*\/)[^])*\*\/)*\[/.test(source.slice(0, 10_000));
  const text = isBare ? `{"version":1,"${bareList}":${source}\n}` : source;
  const refuse: Refuse = (offset, problem) => {
    const line = text.slice(0, Math.min(offset, text.length - (isBare ? 2 : 0))).split(/\r\n?|\n/).length;
    throw new TakeForgeError('invalid-file', `line ${line}: ${problem} Correct it and try again.`);
  };
  const tree = parseOrRefuse(text, refuse);
  const value = valueOf(tree, [schema as Shape], refuse);
  refuseNewerVersion(value, schema as Shape);
  try {
    return validate(schema, value);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    const nodes = error.path.map((_, depth) => findNodeAtLocation(tree, error.path.slice(0, depth + 1)));
    return refuse((nodes.findLast(Boolean) ?? tree).offset, error.message);
  }
}

function parseOrRefuse(text: string, refuse: Refuse): Node {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    refuse(0, 'it is nested too deeply.');
  }
  if (errors.length === 0 && tree) return tree;
  if (text.trim() === '') refuse(0, 'it is empty.');
  const { error, offset, length } = errors[0];
  const cause = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const found = text.slice(offset, offset + Math.min(length, 20));
  const hint = /['‘’“”]/.test(found) ? ' Text needs straight double quotes.' : '';
  return refuse(offset, `it is not valid JSON (${cause}${found.trim() && ` at ${found}`}).${hint}`);
}

/** The node's value, with names spelled as the schema has them. Keys in the tree are respelled too. */
function valueOf(node: Node, candidates: readonly Shape[], refuse: Refuse, depth = 0): unknown {
  if (depth > 100) refuse(node.offset, 'it is nested too deeply.');
  const shapes = candidates.flatMap(alternativesOf);
  if (node.type === 'string')
    return respell(
      node.value as string,
      shapes.flatMap((shape) => shape.enum ?? []),
    );
  if (node.type === 'array') {
    const items = shapes.flatMap((shape) => shape.items ?? []);
    return node.children!.map((child) => valueOf(child, items, refuse, depth + 1));
  }
  if (node.type !== 'object') return node.value;

  const names = shapes.flatMap((shape) => [
    ...Object.keys(shape.properties ?? {}),
    ...(shape.propertyNames?.enum ?? []),
  ]);
  const entries = new Map<string, unknown>();
  for (const [keyNode, child] of node.children!.map((property) => property.children!)) {
    const key = respell(keyNode.value as string, names);
    if (entries.has(key)) refuse(keyNode.offset, `"${key}" is given twice.`);
    Object.assign(keyNode, { value: key });
    const inner = shapes.map(({ properties = {}, additionalProperties }) =>
      Object.hasOwn(properties, key) ? properties[key] : additionalProperties,
    );
    if (key !== '$schema')
      entries.set(
        key,
        valueOf(
          child,
          inner.filter((shape) => typeof shape === 'object'),
          refuse,
          depth + 1,
        ),
      );
  }
  return Object.fromEntries(entries);
}

function alternativesOf(shape: Shape): Shape[] {
  return [
    shape,
    ...[shape.anyOf, shape.oneOf, shape.allOf, [shape.then ?? [], shape.else ?? []].flat()].flatMap(
      (list) => list?.flatMap(alternativesOf) ?? [],
    ),
  ];
}

/** `Keep_Offset` means `keepOffset`. */
function respell(word: string, known: readonly unknown[]): string {
  const fold = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  if (known.length === 0 || known.includes(word)) return word;
  return known.find((each): each is string => typeof each === 'string' && fold(each) === fold(word)) ?? word;
}

function refuseNewerVersion(value: unknown, { properties }: Shape): void {
  const version = (value as { version?: unknown } | null)?.version;
  const known = properties?.version?.const ?? properties?.version?.enum?.at(-1);
  if (typeof version !== 'number' || typeof known !== 'number' || version <= known) return;
  throw new TakeForgeError(
    'newer-format',
    `it is version ${version} of its format, and this TakeForge reads version ${known}. Upgrade TakeForge.`,
  );
}
