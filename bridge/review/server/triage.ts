import { syncIk } from '../../../core/tools/sync-ik.js';
import type { ListedFault } from '../../../schemas/generated/review-listing.js';
import { failureOf } from '../../failure.js';
import type { Subject } from '../shared/messages.js';

/** What the list needs to know of a take's findings. */
export function faultsOf({ take }: Subject): ListedFault[] {
  try {
    const count = syncIk(take).report.bones.filter(({ state }) => state === 'parked').length;
    return count > 0 ? [{ code: 'ik-parked', severity: 'error', count }] : [];
  } catch (error) {
    return [{ code: failureOf(error).code, severity: 'error', count: 1 }];
  }
}
