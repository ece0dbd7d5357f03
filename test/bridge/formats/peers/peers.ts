import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { scratchFolder } from '../../../support/cli.js';
import { PROJECT } from '../../../support/shared.js';

export const reasonToSkip = (program) =>
  spawnSync(program, ['--version']).error && `${program} is not installed`;

/** For each job, Blender's joints by frame. A job is `{ path }` to read, or `{ path, write: options }`. */
export function blenderJoints(jobs) {
  const folder = scratchFolder();
  const [input, output] = [join(folder, 'jobs.json'), join(folder, 'joints.json')];
  writeFileSync(input, JSON.stringify(jobs));
  const script = join(PROJECT, 'test/bridge/formats/peers/blender_joints.py');
  const options = ['--background', '--factory-startup', '--python-exit-code', '1', '--python', script];
  execFileSync('blender', [...options, '--', input, output], { stdio: 'pipe' });
  return JSON.parse(readFileSync(output, 'utf8'));
}

/** For each clip, assimp's joints at some of its keys, timed from its start, in the file's own axes and unit. */
export function assimpJoints(path) {
  const output = join(scratchFolder(), 'scene.json');
  execFileSync('assimp', ['export', path, output, '-fassjson'], { stdio: 'pipe' });
  const { rootnode, animations = [] } = JSON.parse(readFileSync(output, 'utf8'));
  // For an FBX, assimp adds a root of its own.
  const tops = path.endsWith('.fbx') ? rootnode.children : [rootnode];
  return animations.map(({ name, channels, tickspersecond }) => {
    const densest = channels.reduce((a, b) => (b.rotationkeys.length > a.rotationkeys.length ? b : a));
    const step = Math.ceil(densest.rotationkeys.length / 12);
    const ticks = densest.rotationkeys.map(([tick]) => tick).filter((_, key) => key % step === 0);
    const poses = ticks.map((tick) => {
      const joints = {};
      const place = (node, above) => {
        const channel = channels.find(({ name }) => name === node.name);
        const local = channel
          ? keyedMatrix(channel, tick)
          : new Matrix4().fromArray(node.transformation).transpose();
        // assimp splits a node into helpers, and leaves them in even where one channel then drives it whole.
        const [, owner] = /^(.*)_\$AssimpFbx\$_/.exec(node.name) ?? [];
        const world = channels.some(({ name }) => name === owner) ? above : above.clone().multiply(local);
        joints[node.name] = new Vector3().setFromMatrixPosition(world).toArray();
        node.children?.forEach((child) => place(child, world));
      };
      tops.forEach((top) => place(top, new Matrix4()));
      return { seconds: tick / tickspersecond, joints };
    });
    return { name, poses };
  });
}

function keyedMatrix({ positionkeys, rotationkeys, scalingkeys }, tick) {
  const around = (keys) => {
    const next = keys.findIndex(([at]) => at > tick);
    const [before, after] = next < 0 ? [keys.at(-1), keys.at(-1)] : [keys[Math.max(next - 1, 0)], keys[next]];
    return [before[1], after[1], before === after ? 0 : (tick - before[0]) / (after[0] - before[0])];
  };
  const vector = ([from, to, share]) => new Vector3(...from).lerp(new Vector3(...to), share);
  const turn = ([w, x, y, z]) => new Quaternion(x, y, z, w);
  const [from, to, share] = around(rotationkeys);
  return new Matrix4().compose(
    vector(around(positionkeys)),
    turn(from).slerp(turn(to), share),
    vector(around(scalingkeys)),
  );
}
