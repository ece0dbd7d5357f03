import { verify } from '../../core/animation/verify.js';
import { VERSION } from '../../core/version.js';
import { parseRequestSchema } from '../../schemas/generated/parse-request.js';
import type { PieceReply } from '../../schemas/generated/piece-reply.js';
import { pieceRequestSchema } from '../../schemas/generated/piece-request.js';
import type { VerifyReply } from '../../schemas/generated/verify-reply.js';
import { verifyRequestSchema } from '../../schemas/generated/verify-request.js';
import type { VersionReply } from '../../schemas/generated/version-reply.js';
import { parseDocument } from '../formats/documents.js';
import { decodeText } from '../formats/text.js';
import { takeFromWire, tracksFromWire } from '../wire/takes.js';
import { post, type Route } from './route.js';

export const VERSIONS: VersionReply = { version: VERSION, protocol: 1 };

/** The routes that serve every tool. */
export const COMMON_ROUTES: readonly Route[] = [
  { method: 'get', path: '/version', handle: () => VERSIONS },

  post('/pieces', pieceRequestSchema, ({ tracks }, pieces): PieceReply => ({ piece: pieces.add(tracks) })),

  post('/verify', verifyRequestSchema, (request, pieces): VerifyReply => {
    const take = takeFromWire(request.take, pieces);
    return verify(take, tracksFromWire(request.expected, take, ['expected']));
  }),

  post('/parse', parseRequestSchema, ({ format, base64 }) => {
    const document = parseDocument(format, decodeText(Buffer.from(base64, 'base64')));
    return Array.isArray(document) ? { version: 1, rules: document } : document;
  }),
];
