import { DRIVERS } from '../support/rigs.js';
import { describeWithData, sharedData } from '../support/shared.js';
import { importRig, largestGap, playBone, playInEditor, measureTravel } from './editor.js';

describeWithData('real clips through the plugin, the bridge and the core', () => {
  test.each([
    ['library', 46],
    ['gestures', 8],
    ['jog', 1],
    ['mocap-walk', 1],
    ['mocap-run', 1],
  ])('sync_ik_bones repairs every clip of %s, and changes nothing else', async (name, count) => {
    const rig = await importRig(sharedData(`parked/${name}.glb`), '/Game/Takes');
    const on = rig.takes.map((take) => [take.package]);
    const [before, after] = playInEditor([rig], [{ call: 'sync_ik_bones', on }]);

    expect(after.result).toEqual(Array(count).fill([true, '']));
    for (const [asset] of on) {
      const tracks = after.tracks[asset];
      const gap = largestGap(rig, tracks);
      expect(gap.cm).toBeLessThan(0.01);
      expect(gap.degrees).toBeLessThan(0.01);
      const [ikFoot, foot] = ['ik_foot_l', 'foot_l'].map((bone) =>
        measureTravel(playBone(rig, tracks, bone)),
      );
      expect(ikFoot).toBeCloseTo(foot, 1);
      const others = (all) => JSON.stringify(Object.entries(all).filter(([bone]) => !(bone in DRIVERS)));
      expect(others(tracks) === others(before.tracks[asset])).toBe(true);
    }
  });

  test('foot_lock and retarget keep left on the left and the IK bones on their drivers', async () => {
    const walk = await importRig(sharedData('parked/mocap-walk.glb'), '/Game/Walk');
    const mannequin = await importRig(sharedData('parked/mannequin.glb'), '/Game/Mannequin');
    const source = walk.takes[0].package;
    const [, locked, moved] = playInEditor(
      [walk, mannequin],
      [
        { call: 'foot_lock', on: [[source]] },
        { call: 'retarget', on: [[source, mannequin.package]] },
      ],
    );

    expect(locked.result).toEqual([[`${source}_FootLock`, '']]);
    expect(largestGap(walk, locked.tracks[`${source}_FootLock`]).cm).toBeLessThan(0.01);
    const [[made, error]] = moved.result;
    expect(error).toBe('');
    expect(largestGap(mannequin, moved.tracks[made]).cm).toBeLessThan(0.01);
    const direction = (rig, tracks, from, to) => {
      const starts = playBone(rig, tracks, from);
      return playBone(rig, tracks, to).map(({ position }, key) => position.sub(starts[key].position));
    };
    for (const limb of [
      ['upperarm_l', 'lowerarm_l'],
      ['lowerarm_r', 'hand_r'],
      ['thigh_l', 'thigh_r'],
    ] as const) {
      const wanted = direction(walk, moved.tracks[source], ...limb);
      const angles = direction(mannequin, moved.tracks[made], ...limb).map((each, key) =>
        each.angleTo(wanted[key]),
      );
      expect(Math.max(...angles) * (180 / Math.PI)).toBeLessThan(5);
    }
  });
});
