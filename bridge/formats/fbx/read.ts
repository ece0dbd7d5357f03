import type { Bone } from '../../../core/animation/skeleton.js';
import { TakeForgeError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import type { Scene } from '../../../core/animation/take.js';
import { Allowance } from './allowance.js';
import { parseAscii } from './ascii.js';
import { bakeTake } from './bake.js';
import { isBinary, parseBinary } from './binary.js';
import { foldInheritance } from './inheritance.js';
import { readModels, stillTransform } from './models.js';
import { Objects } from './objects.js';
import { damaged, named, type FbxFile } from './records.js';
import { readSettings, reverseAxes } from './settings.js';
import { readBindings } from './skins.js';
import { readTakes } from './takes.js';

const OLDEST_VERSION = 7000;

/** Reads the nodes and takes of an FBX file, binary or ASCII. Meshes and materials are not read. */
export function readFbx(bytes: Uint8Array): Scene {
  checkLimit('fileBytes', bytes.length, 'the file');
  const file = isBinary(bytes) ? parseBinary(bytes) : parseAscii(bytes);
  checkReadable(file);
  const settings = readSettings(file);
  const objects = new Objects(file.records);
  const models = readModels(objects);
  const bindings = readBindings(objects, models);
  const skeleton = models.map((model, bone): Bone => {
    const { object, parent, kind } = model;
    return {
      name: object.name,
      parent,
      rest: stillTransform(model),
      ...(kind && { kind }),
      ...bindings[bone],
    };
  });
  const reading = { objects, models, settings, allowance: new Allowance(bytes.length) };
  const clips = Array.from(readTakes(reading), (take) => bakeTake(reading, take) ?? []).flat();
  const scene = foldInheritance({ space: settings.space, skeleton, clips }, models, reading.allowance);
  return checkFinite(reverseAxes(scene, settings.axisSigns));
}

function checkReadable({ version, records }: FbxFile): void {
  if (version < OLDEST_VERSION) {
    throw new TakeForgeError(
      'fbx-version',
      `the file is FBX ${(version / 1000).toFixed(1)}, and only FBX 7 (2011 or later) can be read. Export it ` +
        "again in a newer version, or convert it with Maya, MotionBuilder, 3ds Max or Autodesk's FBX Converter.",
    );
  }
  // Text that is cut between two sections would otherwise pass for a scene without hierarchy or motion.
  const missing = ['Objects', 'Connections'].find((name) => !named(records, name));
  if (missing)
    throw new TakeForgeError(
      'fbx',
      `the file has no ${missing} section. It may be cut short: copy or export it again.`,
    );
}

/** Numbers that are each in range can still overflow once they are multiplied. */
function checkFinite(scene: Scene): Scene {
  const { skeleton, clips } = scene;
  const overflow = (bone: number): TakeForgeError =>
    damaged(`the transform of ${JSON.stringify(skeleton[bone].name)} is out of range`);
  skeleton.forEach(({ rest }, bone) => {
    if (
      ![...rest.translation, ...rest.rotation, ...rest.scale].every((value) =>
        Number.isFinite(Math.fround(value)),
      )
    )
      throw overflow(bone);
  });
  for (const { bone, values } of clips.flatMap(({ tracks }) => tracks)) {
    for (let at = 0; at < values.length; at++) if (!Number.isFinite(values[at])) throw overflow(bone);
  }
  return scene;
}
