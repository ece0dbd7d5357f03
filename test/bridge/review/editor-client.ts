import { join } from 'node:path';
import { runCycle } from '../../../bridge/demo/run-cycle.js';
import { FIGURE } from '../../../bridge/demo/figure.js';
import { GLTF_SPACE } from '../../../bridge/formats/gltf/read.js';
import { tracksToWire } from '../../../bridge/wire/edits.js';
import { PROJECT } from '../../support/shared.js';
import { started } from './programs.js';

/** The plugin's one-file core, and a way to call it as the plugin does. */
export async function startCore() {
  const { line, stop } = await started([join(PROJECT, 'dist', 'core.cjs'), 'serve', '--until-stdin-closes']);
  const { url, token } = JSON.parse(line);
  const post = async (path, body = {}) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, ...((await response.json()) as any) };
  };
  return { url, token, post, stop };
}

/** The generated runner as Unreal would send it: left-handed, Z up, in centimetres. */
export function unrealRunner(name = 'Run') {
  const clip = runCycle();
  const { times } = clip.tracks[0];
  const take = { space: GLTF_SPACE, skeleton: FIGURE, clip };
  const regroup = (values, width, map) =>
    Array.from({ length: values.length / width }, (_, key) => map(values.slice(key * width))).flat();
  const converted = ({ translation, rotation, scale }) => ({
    translation: regroup(translation, 3, ([x, y, z]) => [100 * x, 100 * z, 100 * y]),
    rotation: regroup(rotation, 4, ([x, y, z, w]) => [-x, -z, -y, w]),
    scale,
  });
  const bones = clip.tracks.map(({ bone }) => bone);
  return {
    fingerprint: 'first',
    space: { up: 'z', handedness: 'left', cmPerUnit: 1, scaling: 'per-axis' },
    skeleton: FIGURE.map(({ name, parent, rest }) => ({ name, parent, ...converted(rest) })),
    clip: {
      name,
      frameRate: Math.round(1 / (times[1] - times[0])),
      keyCount: times.length,
      tracks: tracksToWire(take, bones, times).map((track) => ({ bone: track.bone, ...converted(track) })),
    },
  };
}

/** The take as the editor would read it back after an order. */
export function afterOrder(take, { edits }) {
  const written = edits.flatMap(({ tracks }) => tracks);
  const kept = take.clip.tracks.filter(({ bone }) => !written.some((track) => track.bone === bone));
  return { ...take, fingerprint: 'second', clip: { ...take.clip, tracks: [...kept, ...written] } };
}

/** Opens a review of one take, as the plugin does. */
export async function openReview(core, sent) {
  const { review, url } = await core.post('/review/editor', { title: '/Game' });
  const tell = (route, body?) => core.post(`/review/editor/${review}/${route}`, body);
  await tell('take', sent);
  const pollUntil = async (isDone) => {
    for (;;) {
      const reply = await tell('poll');
      if (isDone(reply)) return reply;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  };
  const nextOrder = async () => (await pollUntil(({ orders }) => orders.length > 0)).orders[0];
  return { review, url, tell, pollUntil, nextOrder };
}
