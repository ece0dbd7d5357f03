import type { PassedOver } from '../../schemas/generated/run.js';

/** Why a run leaves out something that a folder or a wildcard holds. Each follows a count. */
const REASONS = {
  'other-type': 'of other types',
  excluded: 'excluded by takeforge.json',
  'no-recipe': 'in no recipe',
  hidden: 'hidden',
  generated: "among Unreal's generated folders",
  'not-a-clip': 'holding no clip',
  'not-editable': 'in a format that cannot be edited in place (--out writes copies)',
  'own-output': "named as this tool's own output (name one by itself to take it)",
  'output-folder': 'the output folder',
  'same-format': 'in that format already',
} as const;

export type PassOverCode = keyof typeof REASONS;

export class PassedOverCounts {
  private readonly counts = new Map<PassOverCode, number>();

  add(code: PassOverCode): void {
    this.counts.set(code, (this.counts.get(code) ?? 0) + 1);
  }

  list(): PassedOver[] {
    return [...this.counts].map(([code, count]) => ({ code, reason: REASONS[code], count }));
  }
}
