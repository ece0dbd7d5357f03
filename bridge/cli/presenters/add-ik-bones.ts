import type { AddIkBonesResult } from '../../../schemas/generated/add-ik-bones-run.js';
import type { Presenter } from '../report-run.js';
import { counted, plain, styled } from '../terminal.js';

export const addIkBonesPresenter: Presenter<AddIkBonesResult> = {
  file({ output, added, clips, notes }) {
    const said = notes.map((note) => styled(note, 'yellow'));
    if (output === undefined) return ['It has its IK bones already, so there is nothing to add.', ...said];
    const gapCm = clips
      .flatMap(({ bones }) => bones)
      .reduce((most, bone) => Math.max(most, bone.gapCm.after), 0);
    const baked = `Baked them in ${counted(clips.length, 'clip')}, within ${gapCm.toFixed(2)} cm of the feet and hands.`;
    return [
      `Added ${added.join(', ')}.`,
      ...(clips.length > 0 ? [baked] : []),
      ...said,
      `Wrote ${plain(output)}`,
    ];
  },
  summary: ({ files, written, failed }) => [
    `${counted(files, 'file')}: ${written} written${failed > 0 ? `, ${failed} failed` : ''}.`,
  ],
};
