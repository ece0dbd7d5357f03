import assert from 'node:assert';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAsset } from '../../bridge/workspace/read.js';
import { runOnFile } from '../../bench/on-file.js';
import { widthOf } from '../../core/animation/clip.js';
import { TakeForgeError } from '../../core/errors.js';
import { packGlb } from '../support/gltf-file.js';
import { validatorErrors } from '../support/oracle.js';
import { mutateBytes, mutateText, mutateTree } from './mutations.js';
import { bvhSample, fbxSample, gltfSample } from './samples.js';

/** For each format, a function that runs one case in an empty folder. Without `random` it runs the sound sample. */
export async function fileTargets() {
  const { json, binary } = await gltfSample();
  const withUri = (uri) => ({ ...json, buffers: [{ ...json.buffers[0], uri }] });
  const embedded = withUri(`data:application/octet-stream;base64,${binary.toString('base64')}`);
  const [bvh, narrowFbx, wideFbx] = [bvhSample(), fbxSample(7400), fbxSample(7700)];
  const mutatedRecords = (random, fbx, encoding) => {
    for (;;) {
      try {
        return fbx[encoding](mutateTree(random, fbx.records(), { keepsTypes: true }));
      } catch {
        // The change left a tree that FBX has no way to spell.
      }
    }
  };
  // Keys are changed in place, so that the damage gets past the checks of lengths.
  const mutatedKeys = (random) => Buffer.concat([mutateBytes(random, binary), binary], binary.length);

  return {
    glb: target('take.glb', packGlb(json, binary), [
      (random) => packGlb(mutateTree(random, json), binary),
      (random) => packGlb(json, mutatedKeys(random)),
    ]),
    gltf: target('take.gltf', JSON.stringify(embedded), [
      (random) => JSON.stringify(mutateTree(random, embedded)),
      mutateText,
    ]),
    'gltf-with-bin': target(
      'take.gltf',
      JSON.stringify(withUri('take.bin')),
      [(random) => JSON.stringify(mutateTree(random, withUri('take.bin'))), mutateText],
      { 'take.bin': binary },
    ),
    'fbx-binary': target('take.fbx', narrowFbx.binary(), [
      (random) => mutatedRecords(random, narrowFbx, 'binary'),
      (random) => mutateBytes(random, wideFbx.binary()),
    ]),
    'fbx-ascii': target('take.fbx', narrowFbx.ascii(), [
      (random) => mutatedRecords(random, narrowFbx, 'ascii'),
      mutateText,
    ]),
    bvh: target('take.bvh', bvh, [mutateText, mutateText]),
  };
}

/** A real file, of which only the bytes are changed. */
export const realFileTarget = (path) =>
  target(`take${path.slice(path.lastIndexOf('.'))}`, readFileSync(path), []);

function target(name, sound, mutators, sideFiles = {}) {
  return (folder, random?) => {
    const content = random ? random.pick([mutateBytes, ...mutators])(random, sound) : sound;
    const files = { ...sideFiles, [name]: Buffer.from(content) };
    for (const [each, bytes] of Object.entries(files)) writeFileSync(join(folder, each), bytes);
    const isInPlace = !name.endsWith('.bvh') && !random?.oneIn(3);
    const output = isInPlace ? name : (random?.pick(['copy.glb', 'copy.gltf', 'copy.fbx']) ?? 'copy.glb');
    return syncAndReadAgain(folder, files, name, output, random?.oneIn(4) ?? true);
  };
}

/** Says how the case ended, or throws if that is no sound way to end. */
async function syncAndReadAgain(folder, files, name, output, validates) {
  const [path, out] = [join(folder, name), join(folder, output)];
  const checkFolder = (written?) => {
    assert.deepEqual(
      new Set(readdirSync(folder)),
      new Set([...Object.keys(files), written ?? name]),
      'a stray or lost file',
    );
    for (const [each, bytes] of Object.entries(files)) {
      assert(each === written || readFileSync(join(folder, each)).equals(bytes), `${each} was changed`);
    }
  };
  let wasValid;
  try {
    const asset = await readAsset(path);
    checkScene(asset);
    checkFigures(await runOnFile('check', path));
    wasValid = validates && (asset.format !== 'gltf' || (await isValid(path, asset.document.container.json)));
    await runOnFile('sync-ik', path, output === name ? {} : { out });
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    checkFolder();
    return 'refused';
  }
  checkFolder(output);
  checkScene(await readAsset(out));
  if (/\.fbx$/i.test(output)) await checkOtherEdit(out, join(folder, 'trimmed.fbx'));
  else if (wasValid) assert.deepEqual(await validatorErrors(out), []);
  return 'done';
}

/** A trim rewrites every curve of a take, where a sync rewrites a few. */
async function checkOtherEdit(path, out) {
  try {
    await runOnFile('trim', path, { frames: '1-', out });
  } catch (error) {
    if (error instanceof TakeForgeError) return assert(!existsSync(out), 'a refused trim left a file');
    throw error;
  }
  if (existsSync(out)) checkScene(await readAsset(out));
}

/** The validator throws past its own promise on a number that overflows, so it is not shown one. */
async function isValid(path, json) {
  const isFinite = (value) =>
    value instanceof Object ? Object.values(value).every(isFinite) : Math.abs(value) !== Infinity;
  return isFinite(json) && (await validatorErrors(path).catch(() => ['unreadable'])).length === 0;
}

function checkScene({ space, skeleton, clips }) {
  assert(space.cmPerUnit > 0 && space.cmPerUnit < Infinity, 'no unit');
  skeleton.forEach(({ name, parent, rest }, bone) => {
    assert(
      typeof name === 'string' && parent >= -1 && parent < bone,
      'a bone without a name or an earlier parent',
    );
    assert(Object.values(rest).flat().every(Number.isFinite), 'a rest that is not finite');
  });
  for (const { bone, channel, interpolation, times, values } of clips.flatMap(({ tracks }) => tracks)) {
    assert(skeleton[bone] && times.length > 0, 'a track without a bone or keys');
    assert.equal(
      values.length,
      times.length * widthOf(channel) * (interpolation === 'cubic' ? 3 : 1),
      'keys are missing',
    );
    assert(
      times.every((time, key) => Number.isFinite(time) && !(time < times[key - 1])),
      'times that do not rise',
    );
    assert(values.every(Number.isFinite), 'a key that is not finite');
  }
}

function checkFigures(report) {
  JSON.stringify(report, (field, value) => {
    assert(typeof value !== 'number' || Number.isFinite(value), `the check reports ${value} as ${field}`);
    assert(
      !/\b(NaN|Infinity) (cm|°)/.test(typeof value === 'string' ? value : ''),
      `the check says "${value}"`,
    );
    return value;
  });
}
