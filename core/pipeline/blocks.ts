/** What a report looks like to a person. The terminal, the Review page and the editor's log each lay these out. */
export type Block = Content & {
  /** It is shown only to a user who asks for more. */
  readonly isDetail?: boolean;
};

type Content =
  | { readonly kind: 'text'; readonly text: string; readonly tone?: Tone }
  /** Something that the user should know or act on. */
  | { readonly kind: 'note'; readonly text: string }
  | {
      readonly kind: 'section';
      readonly title: string;
      readonly blocks: readonly Block[];
      /** Many files of a run have this very section, so it is shown only when it differs from the last. */
      readonly isShared?: boolean;
    }
  | {
      readonly kind: 'table';
      /** Left out for a list of names and values. */
      readonly header?: readonly string[];
      readonly rows: readonly (readonly Cell[])[];
      /** Columns from this one on hold figures, and are aligned right. */
      readonly firstNumeric?: number;
    };

export type Tone = 'error' | 'warning' | 'good' | 'dim';

export type Cell = string | { readonly text: string; readonly tone: Tone };

export function text(sentence: string, tone?: Tone): Block {
  return { kind: 'text', text: sentence, ...(tone && { tone }) };
}

export function notes(sentences: readonly string[]): Block[] {
  return sentences.map((sentence) => ({ kind: 'note', text: sentence }));
}

/** The line of a tool that brings IK bones along. No bones give no block. */
export function ikBonesLine(names: readonly string[]): Block[] {
  return names.length > 0 ? [text(`IK bones that went along: ${names.join(', ')}.`)] : [];
}

/** No rows give no block. */
export function table(
  header: readonly string[] | undefined,
  rows: readonly (readonly Cell[])[],
  firstNumeric?: number,
): Block[] {
  return rows.length > 0 ? [{ kind: 'table', header, rows, firstNumeric }] : [];
}

export function details(blocks: readonly Block[]): Block[] {
  return blocks.map((block) => ({ ...block, isDetail: true }));
}

/** A section that has only details goes with them. */
export function withoutDetails(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) => {
    if (block.isDetail) return [];
    if (block.kind !== 'section' || block.blocks.length === 0) return block;
    const kept = withoutDetails(block.blocks);
    return kept.length > 0 ? { ...block, blocks: kept } : [];
  });
}
