import Sequencer from '@jest/test-sequencer';

/** These take far longer than their size suggests. Started last, one would run on alone while the other cores idle. */
const SLOW = /(review.page|fuzz.quick|real-clips|packaged|recipe)\.test\.ts$/;

/** On a fresh clone Jest has no timings, and starts with the largest files. */
export default class SlowFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => SLOW.test(b.path) - SLOW.test(a.path));
  }
}
