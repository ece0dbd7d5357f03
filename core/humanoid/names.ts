import type { Skeleton } from '../animation/skeleton.js';
import type { Side } from './body.js';
import { translateMmd } from './mmd.js';

/** What a bone's name says about it. The hierarchy has the last word. */
export interface Label {
  /** In lower case, without the namespace and the side. Numbers are words too. */
  readonly words: readonly string[];
  readonly side?: Side;
  /** An IK target, a control, a twist bone, a socket or a mesh: never a limb. */
  readonly isHelper: boolean;
  readonly isTwist: boolean;
  /** A marker at the far end of a chain. */
  readonly isEnd: boolean;
}

const TWIST = /twist|^(roll|part|twst)$/;
const HELPER =
  /^(ik|fk|vb|mch|vis|wgt|ctrl|ctl|control|controller|pole|target|effector|tweak|helper|corrective|share|socket|slot|handslot|attach|weapon|prop|footsteps|platform|adj|sec|pv)$/;
const END = /^(end|nub|leaf|tip|top|site|endsite|null)$/;

/** Words that names without capitals or separators run together with a side or with each other. */
const STEM =
  '(?:up|upper|low|lower|fore)?(?:leg|arm)|thigh|femur|calf|shin|tibia|knee|foot|ankle|toes?|ball|hip|' +
  'collar|clavicle|shoulder|humerus|radius|elbow|wrist|hand|thumb|index|middle|ring|pinky|fingers?';
const SIDE_BEFORE = new RegExp(`^([lr])((?:${STEM})(?:joint|base)?)$`);
const SIDE_AFTER = new RegExp(`^(${STEM})([lr])$`);
const COMPOUND =
  /^(up|upper|low|lower|fore|in|hand|toe|hip|head|finger)(leg|arm|hand|thumb|index|middle|ring|pinky|base|joint|top|end)$/;

const known = new WeakMap<Skeleton, Label[]>();

export function labelBones(skeleton: Skeleton): readonly Label[] {
  if (!known.has(skeleton)) known.set(skeleton, readLabels(skeleton));
  return known.get(skeleton)!;
}

function readLabels(skeleton: Skeleton): Label[] {
  const names = skeleton.map(({ name }) => splitWords(name));
  const prefix = sharedPrefix(names.filter((_, bone) => skeleton[bone].kind !== 'mesh'));
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  // Of a whole Rigify rig only the `DEF-` bones are the body. Its controls have names as plain as `chest`.
  const hasWord = (word: string): boolean => names.some((name) => name[0] === word);
  const isControlRig =
    hasWord('def') && hasWord('org') && names.some((name) => /^def,(thigh|shin)/.test(name.join()));
  return names.map((name, bone) => {
    const all = name[0] === prefix ? name.slice(1) : name;
    const words = all.filter((word) => !readSide(word));
    const isTwist = words.some((word) => TWIST.test(word));
    const { kind } = skeleton[bone];
    const isScenery = kind === 'object' || (kind === 'mesh' && hasJoints);
    const isControl = isControlRig && name[0] !== 'def';
    return {
      words,
      side: all.map(readSide).findLast((side) => side),
      isHelper: isTwist || isScenery || isControl || words.some((word) => HELPER.test(word)),
      isTwist,
      isEnd: words.some((word) => END.test(word)),
    };
  });
}

export function says(label: Label, ...words: string[]): boolean {
  return label.words.some((word) => words.includes(word));
}

export function splitWords(name: string): string[] {
  const base = name.slice(Math.max(name.lastIndexOf('|'), name.lastIndexOf(':')) + 1);
  return translateMmd(base)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1 $2')
    .toLowerCase()
    .replace(/left|(?<!up|b)right|\d+/g, ' $& ')
    .split(/[^\p{L}\d]+/u)
    .flatMap((word) => (SIDE_BEFORE.exec(word) ?? SIDE_AFTER.exec(word))?.slice(1) ?? word)
    .flatMap((word) => COMPOUND.exec(word)?.slice(1) ?? word)
    .filter((word) => word !== '');
}

/** A first word that nearly every bone has is the character's name, even if it is `Target` or `Hand`. */
function sharedPrefix(names: readonly string[][]): string | undefined {
  const first = names[names.length >> 1]?.[0];
  const isShared = names.filter((name) => name[0] === first).length > 0.8 * names.length;
  return isShared && first !== 'def' ? first : undefined;
}

function readSide(word: string): Side | undefined {
  if (/^(l|lf|lt|lft|left)$/.test(word)) return 'left';
  return /^(r|rt|rgt|right)$/.test(word) ? 'right' : undefined;
}
