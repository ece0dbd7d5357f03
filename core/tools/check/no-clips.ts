import type { Fault } from './fault.js';
import type { RigSubject } from './subject.js';

export function findNoClips({ clips }: RigSubject): Fault[] {
  if (clips.some(({ tracks }) => tracks.length > 0)) return [];
  const cause = clips.length === 0 ? 'The file has no clips' : 'No clip has a key on any bone';
  const says = `${cause}, so there is nothing to play. If it should move, export it again with its animation.`;
  return [{ code: 'no-clips', measured: { value: 0, unit: 'clips' }, says }];
}
