import { check } from '../../../core/checks/check.js';
import { footLock, footLockBones } from '../../../core/solvers/foot-lock/foot-lock.js';
import { boneMapSchema } from '../../../schemas/generated/bone-map.js';
import type { BonesReply } from '../../../schemas/generated/bones-reply.js';
import type { CheckReport } from '../../../schemas/generated/check-report.js';
import { checkRequestSchema } from '../../../schemas/generated/check-request.js';
import { followRulesFileSchema } from '../../../schemas/generated/follow-rules.js';
import { footLockBonesRequestSchema } from '../../../schemas/generated/foot-lock-bones-request.js';
import type { FootLockReply } from '../../../schemas/generated/foot-lock-reply.js';
import { footLockRequestSchema } from '../../../schemas/generated/foot-lock-request.js';
import { parseRequestSchema } from '../../../schemas/generated/parse-request.js';
import { parseJson } from '../../workspace/json-file.js';
import { decodeText } from '../../formats/text.js';
import { post, type Route } from '../route.js';
import { skeletonFromWire, takeFromWire, transactionToWire } from '../../wire/wire.js';
import { RETARGET_ROUTE } from './retarget.js';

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

  RETARGET_ROUTE,

  post('/check', checkRequestSchema, ({ take, options }, { pieces }): CheckReport =>
    check(takeFromWire(take, pieces), options),
  ),

  post('/parse', parseRequestSchema, ({ format, base64 }) => {
    const text = decodeText(Buffer.from(base64, 'base64'));
    return format === 'bone-map'
      ? parseJson(text, boneMapSchema)
      : parseJson(text, followRulesFileSchema, { bareList: 'rules' });
  }),
];
