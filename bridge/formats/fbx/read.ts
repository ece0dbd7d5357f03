import type { Bone } from '../../../core/animation/skeleton.js';
import type { Rig } from '../../../core/animation/take.js';
import { TakeForgeError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import type { Opened } from '../format.js';
import { Allowance } from './allowance.js';
import { AxisChange } from './axis-change.js';
import { bakeTake, type BakedTake } from './bake.js';
import { CurveReader } from './curve-reader.js';
import { parseAscii } from './document/parse-ascii.js';
import { isBinary, parseBinary } from './document/parse-binary.js';
import { named, type FbxFile } from './document/records.js';
import { readDriverMark } from './driver-mark.js';
import { areFinite, outOfRange } from './finite.js';
import { findScaling, foldClip, foldSkeleton } from './folding.js';
import { readModels, stillTransform, type Model } from './models.js';
import { Objects } from './objects.js';
import { listOtherContent } from './other-content.js';
import { readSettings } from './settings.js';
import { readBindings } from './skins.js';
import { readTakes, type Reading } from './takes.js';

const OLDEST_VERSION = 7000;

/** The file itself, and what ties the scene to its records. */
export interface FbxDocument extends Omit<Reading, 'allowance'> {
  readonly file: FbxFile;
  /** In the file's own axes, and under its own inherit types. */
  readonly rig: Rig;
  /** One for each of the scene's clips. */
  readonly takes: readonly BakedTake[];
}

/** Reads the nodes and takes of an FBX file, binary or ASCII. Curves are unpacked when their keys are first used. */
export function readFbx(bytes: Uint8Array): Opened<FbxDocument> {
  checkLimit('fileBytes', bytes.length, 'the file');
  const file = isBinary(bytes) ? parseBinary(bytes) : parseAscii(bytes);
  checkReadable(file);
  const settings = readSettings(file);
  const objects = new Objects(file.records);
  const models = readModels(objects);
  const bindings = readBindings(objects, models);
  const space = { ...settings.space, scaling: findScaling(models) };
  const rig = { space, skeleton: models.map((model, bone) => ({ ...toBone(model), ...bindings[bone] })) };
  const skeleton = foldSkeleton(models, rig);
  for (const { name, rest } of skeleton)
    if (![rest.translation, rest.rotation, rest.scale].every(areFinite)) throw outOfRange(name);

  const curves = new CurveReader(file.bytes, settings.ticksPerSecond);
  const reading = { objects, models, settings, curves, allowance: new Allowance(bytes.length) };
  const takes = readTakes(reading).flatMap((take) => bakeTake(reading, take) ?? []);
  const axes = new AxisChange(settings.axisSigns);
  const document = { file, objects, models, settings, curves, rig, takes };
  return {
    space,
    skeleton: skeleton.map((bone) => axes.convertBone(bone)),
    clips: takes.map(({ clip }) =>
      axes.convertClip(foldClip(models, rig, skeleton, clip, reading.allowance)),
    ),
    document,
    otherContent: () => listOtherContent(reading, takes),
  };
}

function toBone(model: Model): Bone {
  const { object, parent, kind, properties } = model;
  const declaredDriver = readDriverMark(properties);
  return {
    name: object.name,
    parent,
    rest: stillTransform(model),
    ...(kind && { kind }),
    ...(declaredDriver !== undefined && { declaredDriver }),
  };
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
