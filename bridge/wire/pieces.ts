import { randomUUID } from 'node:crypto';
import { TakeForgeError } from '../../core/errors.js';
import { CHANNELS, type Channel } from '../../core/animation/clip.js';
import type { WireTrack } from '../../schemas/generated/take.js';

const MOST_BYTES = 4 * 2 ** 30;
/** A client that gave up never claims its pieces. */
const ABANDONED_AFTER_MS = 15 * 60_000;

export type PieceTrack = { readonly bone: string } & Record<Channel, ArrayLike<number>>;

/** Holds the pieces of a long take until the request that names them arrives. */
export class Pieces {
  private readonly held = new Map<string, { tracks: PieceTrack[]; bytes: number }>();
  private expiry?: NodeJS.Timeout;

  add(tracks: readonly WireTrack[]): string {
    const bytes = tracks.reduce(
      (sum, track) => CHANNELS.reduce((all, channel) => all + 4 * track[channel].length, sum),
      0,
    );
    if ([...this.held.values()].reduce((sum, piece) => sum + piece.bytes, bytes) > MOST_BYTES) {
      throw new TakeForgeError(
        'limit',
        `the bridge holds at most ${MOST_BYTES} bytes of pieces. Split the take.`,
      );
    }
    const id = randomUUID();
    const packed = tracks.map(({ bone, translation, rotation, scale }) => ({
      bone,
      translation: Float32Array.from(translation),
      rotation: Float32Array.from(rotation),
      scale: Float32Array.from(scale),
    }));
    this.held.set(id, { tracks: packed, bytes });
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.held.clear(), ABANDONED_AFTER_MS).unref();
    return id;
  }

  /** Hands a piece over, once. */
  claim(id: string): readonly PieceTrack[] | undefined {
    const piece = this.held.get(id);
    this.held.delete(id);
    return piece?.tracks;
  }
}
