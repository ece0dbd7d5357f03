import type { LegBakeResult } from '../../../schemas/generated/leg-bake-run.js';
import type { LegExtractResult } from '../../../schemas/generated/leg-extract-run.js';
import type { Presenter } from '../report-run.js';
import { counted, indent, plain, styled } from '../terminal.js';

export const legExtractPresenter: Presenter<LegExtractResult> = {
  file: ({ clip, keyed, output }) => [
    `${plain(clip)}: ${counted(keyed.length, 'control')} keyed, and the rest constant`,
    `Wrote ${plain(output)}`,
  ],
  summary: () => ['Edit the controls, then apply them with takeforge leg bake.'],
};

export const legBakePresenter: Presenter<LegBakeResult> = {
  file: ({ clips, output }) => [
    ...clips.flatMap(({ clip, keys, bones, ikBones, notes }) => [
      bones.length > 0
        ? `${plain(clip)}: baked ${counted(keys, 'key')} on ${plain(bones.join(', '))}`
        : `${plain(clip)}: the controls give the legs as they already are`,
      ...indent([
        ...(ikBones.length > 0 ? [`Synced ${plain(ikBones.join(', '))}.`] : []),
        ...notes.map((note) => styled(note, 'yellow')),
      ]),
    ]),
    `Wrote ${plain(output)}`,
  ],
  summary: () => [],
};
