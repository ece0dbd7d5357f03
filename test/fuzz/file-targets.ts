import assert from 'node:assert';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { runOnFile } from '../../bench/run-tool.js';
import { readAsset } from '../../bridge/workspace/read.js';
import { TakeForgeError } from '../../core/errors.js';
import { targetOption } from '../../core/pipeline/tool.js';
import { TOOLS } from '../../core/tools/index.js';
import { writeTree } from '../support/cli.js';
import { packGlb } from '../support/gltf-file.js';
import { validatorErrors } from '../support/oracle.js';
import { sampleOptions } from '../support/tool-options.js';
import { checkFigures, checkScene } from './expectations.js';
import { mutateBytes, mutateRecords, mutateText, mutateTree } from './mutations.js';
import { bvhSample, fbxSample, gltfSample } from './samples.js';

/** Those that write, and need no file of their own. */
const OTHER_TOOLS = TOOLS.filter(
  ({ output, options }) =>
    output.mode !== 'none' &&
    !Object.values(options).some(({ type, required }) => required && type === 'document'),
);

/** For each format, a function that runs one case in an empty folder. Without `random` it runs the sound sample. */
export async function fileTargets() {
  const { json, binary } = await gltfSample();
  const withUri = (uri) => ({ ...json, buffers: [{ ...json.buffers[0], uri }] });
  const embedded = withUri(`data:application/octet-stream;base64,${binary.toString('base64')}`);
  const [bvh, narrowFbx, wideFbx] = [bvhSample(), fbxSample(7400), fbxSample(7700)];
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
      (random) => mutateRecords(random, narrowFbx, 'binary'),
      (random) => mutateBytes(random, wideFbx.binary()),
    ]),
    'fbx-ascii': target('take.fbx', narrowFbx.ascii(), [
      (random) => mutateRecords(random, narrowFbx, 'ascii'),
      mutateText,
    ]),
    bvh: target('take.bvh', bvh, [mutateText, mutateText]),
  };
}

/** A real file, of which only the bytes are changed. */
export const realFileTarget = (path) => target(`take${extname(path)}`, readFileSync(path), []);

function target(name, sound, mutators, sideFiles = {}) {
  return (folder, random?) => {
    const content = random ? random.pick([mutateBytes, ...mutators])(random, sound) : sound;
    const files = { ...sideFiles, [name]: Buffer.from(content) };
    writeTree(folder, files);
    const isInPlace = !name.endsWith('.bvh') && !random?.oneIn(3);
    const output = isInPlace ? name : (random?.pick(['copy.glb', 'copy.gltf', 'copy.fbx']) ?? 'copy.glb');
    return syncAndReadAgain(
      folder,
      files,
      name,
      output,
      random?.oneIn(4) ?? true,
      random?.pick(OTHER_TOOLS) ?? OTHER_TOOLS[0],
    );
  };
}

/** Says how the case ended, or throws if that is no sound way to end. */
async function syncAndReadAgain(folder, files, name, output, validates, otherTool) {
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
  if (wasValid && !/\.fbx$/i.test(output)) assert.deepEqual(await validatorErrors(out), []);
  await checkOtherEdit(otherTool, out, join(folder, `edited${extname(output)}`));
  return 'done';
}

/** Other tools retime a take, add curves or bones, or rewrite every key, where a sync rewrites a few. */
async function checkOtherEdit(tool, path, out) {
  try {
    const target = targetOption(tool) && { [targetOption(tool)]: path };
    const clip = (await readAsset(path)).clips[0]?.name;
    checkFigures(
      await runOnFile(tool.id, path, { ...sampleOptions(tool, { frames: '1-' }), ...target, clip, out }),
    );
  } catch (error) {
    if (error instanceof TakeForgeError) return assert(!existsSync(out), `a refused ${tool.id} left a file`);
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
