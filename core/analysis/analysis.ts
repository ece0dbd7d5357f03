import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { Take } from '../animation/take.js';
import { applyEdits, type ClipEdit } from '../animation/transaction.js';
import type { Body } from '../humanoid/body.js';
import { describeBody } from '../humanoid/describe.js';

/** The values of `ANALYSIS_OPTIONS`. */
export interface AnalysisOverrides {
  readonly map?: BoneMap;
}

/** The one answer to what a take leaves unsaid. Each answer is worked out when it is first asked for. */
export class Analysis {
  private knownBody?: Body;

  constructor(
    readonly take: Take,
    readonly overrides: AnalysisOverrides = {},
  ) {}

  /** Throws `not-humanoid` for a rig that has none. */
  get body(): Body {
    return (this.knownBody ??= describeBody(this.take, this.overrides.map));
  }

  /** The analysis of the take after these edits. It keeps the answers that they do not outdate. */
  after(edits: readonly ClipEdit[]): Analysis {
    if (edits.length === 0) return this;
    const next = new Analysis(applyEdits(this.take, edits), this.overrides);
    next.knownBody = this.knownBody;
    return next;
  }
}
