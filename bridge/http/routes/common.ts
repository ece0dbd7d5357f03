import { verify } from '../../../core/animation/verify.js';
import type { PieceReply } from '../../../schemas/generated/piece-reply.js';
import { pieceRequestSchema } from '../../../schemas/generated/piece-request.js';
import type { VerifyReply } from '../../../schemas/generated/verify-reply.js';
import { verifyRequestSchema } from '../../../schemas/generated/verify-request.js';
import type { VersionReply } from '../../../schemas/generated/version-reply.js';
import { VERSION } from '../../package.js';
import { post, type Route } from '../route.js';
import { takeFromWire, tracksFromWire } from '../../wire/wire.js';

export const VERSIONS: VersionReply = { version: VERSION, protocol: 1 };

/** The routes that serve every tool. */
export const COMMON_ROUTES: readonly Route[] = [
  { method: 'get', path: '/version', handle: () => VERSIONS },

  post('/pieces', pieceRequestSchema, ({ tracks }, { pieces }): PieceReply => ({
    piece: pieces.add(tracks),
  })),

  post('/verify', verifyRequestSchema, (request, { pieces }): VerifyReply => {
    const take = takeFromWire(request.take, pieces);
    return verify(take, tracksFromWire(request.expected, take, ['expected']));
  }),
];
