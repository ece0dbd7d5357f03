import type { DocumentFormat, Documents, Options, OptionSpecs } from '../../core/options.js';
import { checkControls } from '../../core/solvers/leg/check-controls.js';
import { boneMapSchema } from '../../schemas/generated/bone-map.js';
import { followRulesFileSchema } from '../../schemas/generated/follow-rules.js';
import { controlsFileSchema } from '../../schemas/generated/leg-controls.js';
import type { Schema } from '../../schemas/schema.js';
import { validate } from '../validate.js';
import { parseJson } from './json-file.js';

interface DocumentKind<Value> {
  /** Of the value of an option, which for rules is the file's list alone. */
  readonly schema: Schema<Value>;
  parse(text: string): Value;
}

const KINDS: { [Format in DocumentFormat]: DocumentKind<Documents[Format]> } = {
  'bone-map': { schema: boneMapSchema, parse: (text) => parseJson(text, boneMapSchema) },
  'follow-rules': {
    schema: (followRulesFileSchema as { properties: { rules: Schema<Documents['follow-rules']> } }).properties
      .rules,
    parse: (text) => parseJson(text, followRulesFileSchema, { bareList: 'rules' }).rules,
  },
  'leg-controls': {
    schema: controlsFileSchema,
    parse(text) {
      const controls = parseJson(text, controlsFileSchema);
      checkControls(controls);
      return controls;
    },
  },
};

/** Reads the text of a file that a person may have edited. */
export function parseDocument<Format extends DocumentFormat>(
  format: Format,
  text: string,
): Documents[Format] {
  return KINDS[format].parse(text);
}

/** Checks the documents that a program gave among its options. */
export function checkDocuments(specs: OptionSpecs, options: Options, path: readonly string[] = []): void {
  for (const [name, spec] of Object.entries(specs)) {
    if (spec.type === 'document' && options[name] !== undefined)
      validate<unknown>(KINDS[spec.format].schema, options[name], [...path, name]);
  }
}
