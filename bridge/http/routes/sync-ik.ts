import { syncIk, syncIkBones } from '../../../core/solvers/follow/sync-ik.js';
import type { BonesReply } from '../../../schemas/generated/bones-reply.js';
import { syncIkBonesRequestSchema } from '../../../schemas/generated/sync-ik-bones-request.js';
import type { SyncIkReply } from '../../../schemas/generated/sync-ik-reply.js';
import { syncIkRequestSchema } from '../../../schemas/generated/sync-ik-request.js';
import { post, type Route } from '../route.js';
import { skeletonFromWire, takeFromWire, transactionToWire } from '../../wire/wire.js';

export const SYNC_IK_ROUTES: readonly Route[] = [
  post('/sync-ik/bones', syncIkBonesRequestSchema, ({ skeleton, options }): BonesReply => {
    const { reads, writes } = syncIkBones(skeletonFromWire(skeleton, ['skeleton']), options);
    const nameOf = (bone: number): string => skeleton[bone].name;
    return { reads: reads.map(nameOf), writes: writes.map(nameOf) };
  }),

  post('/sync-ik', syncIkRequestSchema, (request, { pieces }): SyncIkReply => {
    const take = takeFromWire(request.take, pieces);
    return transactionToWire(take, syncIk(take, request.options));
  }),
];
