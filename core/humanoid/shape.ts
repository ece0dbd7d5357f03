import { restPose } from '../animation/playback.js';
import type { Rig } from '../animation/take.js';
import * as vec3 from '../math/vec3.js';
import { labelBones } from './names.js';
import { between, type Pose } from './pose.js';

/** The bones that may be part of a body, as a tree with lengths. */
export class Shape {
  readonly pose: Pose;
  readonly children: number[][];
  /** For each bone, the longest way from it to a leaf, and the number of bones below it. */
  readonly reach: number[];
  readonly size: number[];

  constructor(rig: Rig) {
    const { skeleton } = rig;
    const labels = labelBones(skeleton);
    this.pose = restPose(rig);
    this.children = skeleton.map(() => []);
    [this.reach, this.size] = [skeleton.map(() => 0), skeleton.map(() => 0)];
    for (let bone = skeleton.length - 1; bone >= 0; bone--) {
      const { parent } = skeleton[bone];
      if (parent < 0 || labels[bone].isEnd || (labels[bone].isHelper && this.size[bone] === 0)) continue;
      this.children[parent].unshift(bone);
      this.reach[parent] = Math.max(this.reach[parent], this.reachVia(parent, bone));
      this.size[parent] += this.size[bone] + 1;
    }
  }

  distance(a: number, b: number): number {
    return vec3.length(between(this.pose, a, b));
  }

  reachVia(bone: number, child: number): number {
    return this.distance(bone, child) + this.reach[child];
  }

  /** From a bone to its furthest leaf. */
  longestChain(bone: number): number[] {
    const next = this.children[bone].find((child) => this.reachVia(bone, child) === this.reach[bone]);
    return next === undefined ? [bone] : [bone, ...this.longestChain(next)];
  }

  /** The children that have children of their own. */
  branches(bone: number): number[] {
    return this.children[bone].filter((child) => this.size[child] > 0);
  }
}
