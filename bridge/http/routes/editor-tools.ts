import { check } from '../../../core/tools/check/check.js';
import { footLock, footLockBones } from '../../../core/tools/foot-lock.js';
import type { BonesReply } from '../../../schemas/generated/bones-reply.js';
import type { CheckReport } from '../../../schemas/generated/check-report.js';
import { checkRequestSchema } from '../../../schemas/generated/check-request.js';
import { footLockBonesRequestSchema } from '../../../schemas/generated/foot-lock-bones-request.js';
import type { FootLockReply } from '../../../schemas/generated/foot-lock-reply.js';
import { footLockRequestSchema } from '../../../schemas/generated/foot-lock-request.js';
import { post, type Route } from '../route.js';
import { skeletonFromWire, takeFromWire, transactionToWire } from '../wire.js';

export const EDITOR_TOOL_ROUTES: readonly Route[] = [
  post('/foot-lock/bones', footLockBonesRequestSchema, ({ space, skeleton, options }): BonesReply => {
    const rig = { space, skeleton: skeletonFromWire(skeleton, ['skeleton']) };
    const { reads, writes } = footLockBones(rig, options);
    const nameOf = (bone: number): string => skeleton[bone].name;
    return { reads: reads.map(nameOf), writes: writes.map(nameOf) };
  }),

  post('/foot-lock', footLockRequestSchema, (request, { pieces }): FootLockReply => {
    const take = takeFromWire(request.take, pieces);
    return transactionToWire(take, footLock(take, request.options));
  }),

  post('/check', checkRequestSchema, ({ take, options }, { pieces }): CheckReport =>
    check(takeFromWire(take, pieces), options),
  ),
];
