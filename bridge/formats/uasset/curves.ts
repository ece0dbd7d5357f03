import type { FloatCurve, Keys } from '../../../core/animation/clip.js';
import { damaged, finite } from './cursor.js';
import type { Properties } from './properties.js';

/** How a key leads to the next. */
export const INTERPOLATION = { linear: 0, constant: 1, cubic: 2 } as const;

const RICH_KEY_BYTES = 27;
/** The default value of a curve that has none: the largest float. */
const UNSET = 3e38;
/** How long the jump takes where a curve mixes held keys with others. */
const JUMP_SECONDS = 1e-4;

interface RichKey {
  readonly mode: number;
  readonly isWeighted: boolean;
  readonly seconds: number;
  readonly value: number;
  /** Slopes, per second. */
  readonly arriving: number;
  readonly leaving: number;
}

/** A sequence's float curves, and sentences on what of its curve data is not applied. */
export function readCurves(curveData: Properties | undefined): { curves: FloatCurve[]; notes: string[] } {
  const curves = new Map<string, FloatCurve>();
  const weighted = [];
  for (const curve of curveData?.structs('floatcurves') ?? []) {
    const name = readCurveName(curve);
    const keys = readRichKeys(curve.struct('floatcurve'));
    if (keys.some(({ mode, isWeighted }) => isWeighted && mode === INTERPOLATION.cubic)) weighted.push(name);
    if (!curves.has(name)) curves.set(name, { name, ...toKeys(keys) });
  }
  const layered = (curveData?.structs('transformcurves') ?? []).filter(hasLayerKeys).map(readCurveName);
  const notes = [];
  if (layered.length > 0)
    notes.push(
      `Its layer tracks on ${layered.join(', ')} were not applied, so the editor may show another pose.`,
    );
  if (weighted.length > 0) notes.push(`The tangent weights of ${weighted.join(', ')} were not applied.`);
  return { curves: [...curves.values()], notes };
}

/** `Name` is a smart name, up to 5.2. */
function readCurveName(curve: Properties): string {
  return curve.name('curvename') ?? curve.name('name') ?? curve.name('lastobservedname') ?? 'None';
}

function hasLayerKeys(layer: Properties): boolean {
  return ['translationcurve', 'rotationcurve', 'scalecurve'].some((property) => {
    const vector = layer.struct(property);
    return [0, 1, 2].some(
      (axis) => vector?.struct('floatcurves', axis)?.structArray('keys', RICH_KEY_BYTES)?.count,
    );
  });
}

/** At least one key, in order of time. */
function readRichKeys(curve: Properties | undefined): RichKey[] {
  const array = curve?.structArray('keys', RICH_KEY_BYTES);
  if (!array?.count) {
    const stated = curve?.number('defaultvalue') ?? UNSET;
    const value = stated < UNSET ? stated : 0;
    return [{ mode: INTERPOLATION.linear, isWeighted: false, seconds: 0, value, arriving: 0, leaving: 0 }];
  }
  const { count, items } = array;
  // The editor leaves slopes that it does not use unset, and those between two keys at one time infinite.
  const slope = (): number => {
    const value = items.view.getFloat32(items.skip(8), true);
    return Number.isFinite(value) ? value : 0;
  };
  const keys: RichKey[] = [];
  for (let key = 0; key < count; key++) {
    const mode = items.u8();
    items.skip(1);
    const isWeighted = items.u8() !== 0;
    keys.push({
      mode,
      isWeighted,
      seconds: items.f32(),
      value: items.f32(),
      arriving: slope(),
      leaving: slope(),
    });
  }
  if (items.at !== items.end) throw damaged("a curve's keys do not fill their list");
  return keys.sort((a, b) => a.seconds - b.seconds);
}

/** Unreal has a mode for each key, and a clip has one for each curve: the simplest that gives the same values. */
function toKeys(keys: readonly RichKey[]): Keys {
  const modes = new Set(keys.slice(0, -1).map(({ mode }) => mode));
  const isStep = modes.size === 1 && modes.has(INTERPOLATION.constant);
  const kept = !isStep && modes.has(INTERPOLATION.constant) ? keys.flatMap(withHoldKey) : keys;
  const times = new Float32Array(kept.map(({ seconds }) => seconds));
  if (!modes.has(INTERPOLATION.cubic)) {
    return {
      interpolation: isStep ? 'step' : 'linear',
      times,
      values: new Float32Array(kept.map(({ value }) => value)),
    };
  }
  const values = kept.flatMap((key, at) => {
    const [before, after] = [kept[at - 1], kept[at + 1]];
    const arriving = !before || before.mode === INTERPOLATION.cubic ? key.arriving : chordSlope(before, key);
    const leaving = !after || key.mode === INTERPOLATION.cubic ? key.leaving : chordSlope(key, after);
    return [arriving, key.value, leaving];
  });
  return { interpolation: 'cubic', times, values: new Float32Array(values) };
}

/** A held key is repeated just before the next, so that blending between them holds the value too. */
function withHoldKey(key: RichKey, at: number, keys: readonly RichKey[]): RichKey[] {
  const seconds = (keys[at + 1]?.seconds ?? -Infinity) - JUMP_SECONDS;
  return key.mode === INTERPOLATION.constant && seconds > key.seconds ? [key, { ...key, seconds }] : [key];
}

function chordSlope(from: RichKey, to: RichKey): number {
  return to.seconds > from.seconds ? finite((to.value - from.value) / (to.seconds - from.seconds)) : 0;
}
