import type { Channel } from '../../../core/animation/clip.js';
import { TakeForgeError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import { ZERO, type Vec3 } from '../../../core/math/vec3.js';
import type { Scanner } from '../scanner.js';
import {
  acceptKeyword,
  expectKeyword,
  hasNumberNext,
  readKeyword,
  readValue,
  skipToWord,
  unexpected,
} from './words.js';

export interface Joint {
  readonly name: string;
  readonly parent: number;
  offset: Vec3;
}

/** What one of a frame's numbers sets. */
export interface Column {
  readonly joint: number;
  readonly channel: Channel;
  /** 0 to 2 for X to Z. */
  readonly axis: number;
}

export interface Hierarchy {
  readonly joints: Joint[];
  readonly columns: Column[];
}

const CHANNEL_OF_WORD: Record<string, Channel> = {
  position: 'translation',
  rotation: 'rotation',
  scale: 'scale',
};
const MOST_CHANNELS = 9;

/** Reads from the top of the file to the end of its last ROOT. */
export function readHierarchy(text: Scanner): Hierarchy {
  skipToWord(text);
  if (text.isAtEnd) throw new TakeForgeError('bvh', 'the file is empty. Export it again.');
  if (!acceptKeyword(text, 'HIERARCHY')) {
    throw text.fault(
      `a BVH file starts with HIERARCHY, not ${text.quote()}. Export the motion as BVH again.`,
    );
  }
  const hierarchy: Hierarchy = { joints: [], columns: [] };
  expectKeyword(text, 'ROOT');
  do readJoint(text, hierarchy, readName(text), -1, 1);
  while (acceptKeyword(text, 'ROOT'));
  return hierarchy;
}

function readJoint(text: Scanner, hierarchy: Hierarchy, name: string, parent: number, depth: number): void {
  const { joints, columns } = hierarchy;
  checkLimit('depth', depth, 'the hierarchy');
  checkLimit('bones', joints.length + 1, 'the hierarchy');
  const joint = joints.push({ name, parent, offset: ZERO }) - 1;
  let hasChannels = false;
  expectKeyword(text, '{');
  for (;;) {
    const start = text.at;
    const keyword = readKeyword(text);
    if (keyword === '}') return;
    if (keyword === 'offset') {
      const coordinate = (): number => readValue(text, 'a number of the OFFSET');
      joints[joint].offset = [coordinate(), coordinate(), coordinate()];
      // Some exporters add the joint's orientation, which the frames' rotations already include.
      if (hasNumberNext(text)) [0, 1, 2].forEach(coordinate);
    } else if (!hasChannels && keyword === 'channels') {
      columns.push(...readChannels(text, joint));
      hasChannels = true;
    } else if (keyword === 'joint') {
      readJoint(text, hierarchy, readName(text), joint, depth + 1);
    } else if (keyword === 'end' || keyword === 'endsite') {
      text.skipUntil('{');
      readJoint(text, hierarchy, `${name}_end`, joint, depth + 1);
    } else {
      text.at = start;
      throw unexpected(text, `JOINT, End Site or the } that closes ${JSON.stringify(name)}`);
    }
  }
}

/** The rest of the line, for names may have spaces. */
function readName(text: Scanner): string {
  return text
    .readUntil('{')
    .trim()
    .replace(/^"(.*)"$/, '$1');
}

function readChannels(text: Scanner, joint: number): Column[] {
  const start = text.at;
  const count = readValue(text, 'the number of CHANNELS');
  if (!Number.isInteger(count) || count < 0 || count > MOST_CHANNELS) {
    throw text.fault(`a joint has 0 to ${MOST_CHANNELS} CHANNELS, not ${count}. Correct the line.`, start);
  }
  return Array.from({ length: count }, () => {
    const before = text.at;
    const [, letter, word] = /^([xyz])(position|rotation|scale)$/.exec(readKeyword(text)) ?? [];
    if (letter) return { joint, channel: CHANNEL_OF_WORD[word], axis: 'xyz'.indexOf(letter) };
    text.at = before;
    throw unexpected(text, `${count} channels such as Xposition or Zrotation`);
  });
}
