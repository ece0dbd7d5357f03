// The replies that carry typed arrays, and so travel packed. Those in plain JSON are in schemas/review-*.
import type { Take } from '../../../core/animation/take.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { CheckReport } from '../../../schemas/generated/check-report.js';

/** A take, with all that the tools need to give in the browser what they give in the bridge. */
export interface Subject {
  readonly take: Take;
  readonly map?: BoneMap;
  /** The rig is judged against all the clips of its source, which the page does not have. */
  readonly rigReport: Pick<CheckReport, 'findings' | 'skipped'>;
  /** The take stands in for the clips that its source lacks. */
  readonly isRestPose: boolean;
}

/** What there is to draw of a source besides its bones. */
export interface Model {
  /** Absent where there is no mesh. */
  readonly gltf?: {
    /** The file's JSON without its clips. Each `uri` is an index into `resources`. */
    readonly json: string;
    readonly resources: readonly Uint8Array[];
    readonly nodeOfBone: readonly number[];
  };
  /** Sentences on what was left out. */
  readonly notes: readonly string[];
}
