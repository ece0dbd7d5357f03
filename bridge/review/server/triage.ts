import type { ListedFault } from '../../../schemas/generated/review-listing.js';
import { toFailure } from '../../failure.js';
import { findingsOf } from '../shared/findings.js';
import type { Subject } from '../shared/messages.js';

/** What the list needs to know of a take's findings. One that cannot be checked gets that failure's code. */
export function faultsOf(subject: Subject): ListedFault[] {
  try {
    const faults = new Map<string, ListedFault>();
    for (const { code, severity, measured } of findingsOf(subject)) {
      const cm = measured.unit === 'cm' ? Math.max(measured.value, faults.get(code)?.cm ?? 0) : undefined;
      faults.set(code, { code, severity, cm: cm ?? faults.get(code)?.cm });
    }
    return [...faults.values()];
  } catch (error) {
    return [{ code: toFailure(error).code, severity: 'error' }];
  }
}
