export type Side = 'left' | 'right';

export const SIDES: readonly Side[] = ['left', 'right'];

/** What the body's left axis is multiplied by to point outward on each side. */
export const OUTWARD = { left: 1, right: -1 } as const;
