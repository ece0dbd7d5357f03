/** The JSON files that an option can name. A program may give the document itself instead. */
export type DocumentFormat = 'bone-map' | 'follow-rules' | 'leg-controls';

/** One option of a tool. Its flag, schema, type, Python keyword and form field are all made from this. */
export type OptionSpec = {
  /** For a form: `Include hands`. */
  readonly label: string;
  /** One or two full sentences. */
  readonly help: string;
  readonly required?: boolean;
  /** Forms fold it away. */
  readonly advanced?: boolean;
  /** The flag without its dashes, where that is not the name in kebab case. A switch that is on by default gets `--no-`. */
  readonly flag?: string;
  /** The Python keyword, where that is not the name in snake case. */
  readonly python?: string;
} & (
  | { readonly type: 'boolean'; readonly default: boolean }
  | {
      readonly type: 'number';
      /** As in `--speed <cm/s>`. */
      readonly unit: string;
      readonly default?: number;
      /** Exclusive. */
      readonly above?: number;
      readonly max?: number;
    }
  | { readonly type: 'choice'; readonly choices: readonly string[]; readonly default?: string }
  | { readonly type: 'choices'; readonly choices: readonly string[]; readonly default: readonly string[] }
  /** `example` shows the shape that `pattern` asks for. */
  | { readonly type: 'text'; readonly pattern?: string; readonly example?: string }
  /** Numbers by name, each of which may be left out. On a command line: `--flag name=number`, repeated. */
  | { readonly type: 'numbers'; readonly defaults: Readonly<Record<string, NamedNumber>> }
  | { readonly type: 'document'; readonly format: DocumentFormat }
  /** Another character: a file's path, an editor's skeleton, or a file that the API has read. */
  | { readonly type: 'rig' }
);

export interface NamedNumber {
  readonly value: number;
  readonly unit: string;
  readonly help: string;
}

/** By the name that the API, the bridge and MCP use. */
export type OptionSpecs = Readonly<Record<string, OptionSpec>>;
