import type { Allowance } from './allowance.js';
import { readCurve, type Curve } from './curve.js';
import type { FbxObject } from './objects.js';

/** Enough for the bones that a tool needs in one clip of a usual length, at a few megabytes. */
const CAPACITY = { curves: 1024, keys: 200_000 };

/** Unpacks curves, and keeps the latest: a write needs again those that the tool has just used. */
export class CurveCache {
  private readonly curves = new Map<FbxObject, Curve>();
  private keys = 0;

  constructor(private readonly ticksPerSecond: number) {}

  /** Undefined for a curve without keys. `subject` names it in a message. */
  read(object: FbxObject, subject: string, allowance: Allowance): Curve | undefined {
    const known = this.curves.get(object);
    if (known) return known;
    const curve = readCurve(object, subject, this.ticksPerSecond, allowance);
    if (!curve) return undefined;
    this.keys += curve.times.length;
    if (this.keys > CAPACITY.keys || this.curves.size >= CAPACITY.curves) {
      this.curves.clear();
      this.keys = curve.times.length;
    }
    this.curves.set(object, curve);
    return curve;
  }
}
