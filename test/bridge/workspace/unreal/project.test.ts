import { readFileSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { FileCache } from '../../../../bridge/workspace/unreal/file-cache.js';
import { openPackage } from '../../../../bridge/workspace/unreal/open-package.js';
import {
  contentFolders,
  findProject,
  isGeneratedFolder,
  toAssetPath,
  toFile,
} from '../../../../bridge/workspace/unreal/project.js';
import { scratchFolder, writeTree } from '../../../support/cli.js';
import { refusal } from '../../../support/matchers.js';
import { otherPackage, sequencePackage, skeletonPackage } from '../../../support/uasset-file.js';

const rig = (name = 'root', options = {}) => skeletonPackage([{ name, parent: -1 }], options);
const clip = (skeleton = '/Game/SK_Hero', options = {}) =>
  sequencePackage({ keyCount: 2, skeleton, ...options });
const redirector = (to) => otherPackage('ObjectRedirector', { imports: [['Skeleton', to]] });
const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n';

function layOut(files) {
  const root = scratchFolder();
  writeTree(root, files);
  const at = (path = '') => join(root, path);
  return { at, open: (path, options?): any => openPackage(at(path), options) };
}

test("a clip's neighbours are the walks and runs in its folder, with their markers", () => {
  const { open } = layOut({
    'Content/SK_Hero.uasset': rig(),
    'Content/Walk.uasset': clip(),
    'Content/Run.uasset': clip(undefined, { name: 'Run', markers: [['L', 0]] }),
    'Content/Wave.uasset': clip(undefined, { name: 'Wave' }),
    'Content/Jog.uasset': LFS_POINTER,
  });
  const neighbours = open('Content/Walk.uasset').neighbours();
  expect(neighbours.map(({ name, markers = [] }) => [name, markers.length])).toEqual([
    ['Run', 1],
    ['Walk', 0],
  ]);
});

describe('a project', () => {
  let at, open;
  beforeAll(() => {
    ({ at, open } = layOut({
      'My/My.uproject': '\ufeff{"AdditionalPluginDirectories": ["..\\\\Shared"]}',
      'My/Content/SK_Hero.uasset': rig(),
      'My/Content/Anims/Walk.uasset': clip(),
      'My/Content/Pack/Content/Saved/Run.uasset': clip('/game/sk_hero'),
      'My/Content/Anims/Trot.uasset': clip('/Horses/Rigs/SK_Horse'),
      'My/Plugins/Features/HorsePack/Horses.uplugin': '{}',
      'My/Plugins/Features/HorsePack/Content/Rigs/SK_Horse.uasset': rig('horse'),
      'My/Plugins/Features/HorsePack/Content/Ride.uasset': clip(),
      'My/Plugins/CodeOnly/CodeOnly.uplugin': '{}',
      'Shared/Birds/Birds.uplugin': '{}',
      'Shared/Birds/Content/SK_Bird.uasset': rig('bird'),
    }));
  });

  test.each([
    'My',
    'My/My.uproject',
    'My/Content',
    'My/Content/Anims/Walk.uasset',
    'My/Plugins/Features/HorsePack',
  ])('is found from %s, with its plugins', (path) => {
    const project = findProject(at(path));
    expect(project.descriptor).toBe(at('My/My.uproject'));
    expect(contentFolders(project)).toEqual(
      ['My/Content', 'My/Plugins/Features/HorsePack/Content', 'Shared/Birds/Content'].map(at),
    );
  });

  test.each([
    ['My/Content/Anims/Walk.uasset', '/Game/Anims/Walk'],
    ['My/Content/Pack/Content/Saved/Run.uasset', '/Game/Pack/Content/Saved/Run'],
    ['My/Plugins/Features/HorsePack/Content/Ride.uasset', '/Horses/Ride'],
    ['Shared/Birds/Content/SK_Bird.uasset', '/Birds/SK_Bird'],
  ])('maps %s to %s and back', (file, assetPath) => {
    expect([toAssetPath(at(file)), open(file).assetPath]).toEqual([assetPath, assetPath]);
    expect(toFile(findProject(at('My')), assetPath)).toBe(at(file));
  });

  test.each(['/Game/Gone', '/Engine/SK_Hero', '/Game', '/Game/../../Shared/Birds/Content/SK_Bird'])(
    'has no file for %s',
    (path) => {
      expect(toFile(findProject(at('My')), path)).toBeUndefined();
    },
  );

  test('gives the clips of one skeleton the same object, across plugins and letter case', () => {
    const { skeleton } = open('My/Content/Anims/Walk.uasset');
    expect(open('My/Plugins/Features/HorsePack/Content/Ride.uasset').skeleton).toBe(skeleton);
    expect(open('My/Content/Pack/Content/Saved/Run.uasset').skeleton).toEqual(skeleton);
    expect(open('My/Content/Anims/Trot.uasset')).toMatchObject({ skeleton: [{ name: 'horse' }], notes: [] });
  });

  test("tells the editor's own folders from the user's", () => {
    const generated = [
      'My/Saved',
      'My/DerivedDataCache',
      'My/Plugins/CodeOnly/Intermediate',
      'My/Content/__ExternalActors__',
    ];
    const others = [
      'My/Content',
      'My/Content/Anims/Saved',
      'My/Content/Intermediate',
      'My/Content/Pack/Content/Saved',
    ];
    expect([...generated, ...others].filter((path) => isGeneratedFolder(at(path)))).toEqual(generated);
  });
});

test('a plugin or a Content folder stands as a project by itself', () => {
  const { at } = layOut({
    'A/Als.uplugin': '{}',
    'A/Content/X.uasset': '',
    'B/Content/X.uasset': '',
    'C/X.uasset': '',
  });
  expect(findProject(at('A'))).toMatchObject({ descriptor: at('A/Als.uplugin'), mounts: [{ name: 'Als' }] });
  for (const path of ['B', 'B/Content/X.uasset'])
    expect(findProject(at(path))).toEqual({
      root: at('B'),
      mounts: [{ name: 'Game', folder: at('B/Content') }],
    });
  expect(findProject(at('C/X.uasset'))).toBeUndefined();
});

describe('a skeleton', () => {
  test('opens as a rig with no clips, unless only clips are wanted', () => {
    const { open } = layOut({ 'SK_Hero.uasset': rig() });
    expect(open('SK_Hero.uasset')).toMatchObject({
      space: { up: 'z', handedness: 'left', cmPerUnit: 1, scaling: 'per-axis' },
      skeleton: [{ name: 'root' }],
      clips: [],
    });
    expect(open('SK_Hero.uasset', { skeletons: false })).toEqual({
      passedOver: expect.stringContaining('Skeleton'),
    });
  });

  test.each([
    ['Anims/SK_Hero.uasset', []],
    ['Rigs/SK_Hero.uasset', [expect.stringContaining(`${join('..', 'Rigs', 'SK_Hero.uasset')} was taken`)]],
  ])('is found at %s for a clip that lies loose', (path, notes) => {
    const { open } = layOut({ 'Anims/Walk.uasset': clip('/Game/Hero/Rigs/SK_Hero'), [path]: rig('near') });
    expect(open('Anims/Walk.uasset')).toMatchObject({
      skeleton: [{ name: 'near' }],
      assetPath: undefined,
      notes,
    });
  });

  test('that is not where a project has it is named as a guess', () => {
    const { open } = layOut({
      'Content/A/Walk.uasset': clip('/Game/B/SK_Hero'),
      'Content/A/SK_Hero.uasset': rig(),
    });
    expect(open('Content/A/Walk.uasset').notes).toEqual([expect.stringContaining('not at /Game/B/SK_Hero')]);
  });

  test('is followed through the redirector that a move leaves', () => {
    const { open } = layOut({
      'Content/Walk.uasset': clip(),
      'Content/SK_Hero.uasset': redirector('/Game/New/SK_Moved'),
      'Content/New/SK_Moved.uasset': rig('moved'),
    });
    expect(open('Content/Walk.uasset').skeleton[0].name).toBe('moved');
  });

  test('is read again once it has changed', () => {
    const { at, open } = layOut({ 'Content/Walk.uasset': clip(), 'Content/SK_Hero.uasset': rig('old') });
    expect(open('Content/Walk.uasset').skeleton[0].name).toBe('old');
    writeTree(at(), { 'Content/SK_Hero.uasset': rig('renamed') });
    expect(open('Content/Walk.uasset').skeleton[0].name).toBe('renamed');
  });
});

test('the cache drops what was used longest ago', () => {
  const { at } = layOut({ a: 'a', b: 'b', c: 'c' });
  const reads = [];
  const cache = new FileCache(2, (path) => reads.push(readFileSync(path, 'utf8')));
  for (const name of 'abacab') cache.get(at(name));
  expect(reads.join('')).toBe('abcb');
});

test('a clip is a pose source if a pose asset in its folder was made from it', () => {
  const { open } = layOut({
    'Content/SK_Hero.uasset': rig(),
    'Content/Face_anim.uasset': clip(),
    'Content/Walk.uasset': clip(),
    'Content/Broken.uasset': 'junk',
    'Content/Face_pose.uasset': otherPackage('PoseAsset', { imports: [['AnimSequence', '/Game/Face_anim']] }),
    'Content/Walk_montage.uasset': otherPackage('AnimMontage', { imports: [['AnimSequence', '/Game/Walk']] }),
  });
  expect(
    ['Face_anim', 'Walk'].map((name) => open(`Content/${name}.uasset`).clips[0].settings.poseSource),
  ).toEqual([true, false]);
});

test('a pose asset that is saved later is noticed', () => {
  const { at, open } = layOut({ 'SK_Hero.uasset': rig(), 'Face.uasset': clip() });
  utimesSync(at(), 0, 0);
  expect(open('Face.uasset').clips[0].settings.poseSource).toBe(false);
  writeTree(at(), {
    'Pose.uasset': otherPackage('PoseAsset', { imports: [['AnimSequence', '/Game/Face']] }),
  });
  expect(open('Face.uasset').clips[0].settings.poseSource).toBe(true);
});

describe('a package that is no clip', () => {
  test('is passed over after its tables, however large the rest', () => {
    const { at, open } = layOut({ 'T.uasset': otherPackage('Texture2D') });
    // Past what could be read whole. Windows would fill it with real zeros.
    if (process.platform !== 'win32') truncateSync(at('T.uasset'), 2 ** 31 + 1);
    expect(open('T.uasset')).toEqual({
      passedOver: 'it is not an animation sequence (its class is Texture2D)',
    });
  });

  test.each([{ engine: '4.8' }, { engine: 'next' }, { cooked: true }])(
    'is passed over with %j too',
    (options) => {
      const { open } = layOut({
        'M.uasset': otherPackage('AnimMontage', { ...options, imports: [['AnimSequence', '/Game/Walk']] }),
      });
      expect(open('M.uasset')).toEqual({ passedOver: 'it is not an animation sequence' });
    },
  );
});

test.each([
  ['uasset-too-old', 'save it again', clip(undefined, { engine: '4.8' }), rig()],
  ['uasset-too-new', 'newer than 5.7', clip(undefined, { engine: 'next' }), rig()],
  ['uasset-cooked', 'cooked', clip(undefined, { cooked: true }), rig()],
  ['lfs-pointer', 'git lfs pull', LFS_POINTER, rig()],
  ['uasset', 'does not begin', '', rig()],
  ['missing-skeleton', '/Game/Gone was not found', clip('/Game/Gone'), rig()],
  ['missing-skeleton', 'names no skeleton', clip(null), rig()],
  ['missing-skeleton', 'not found', clip(), redirector('/Game/SK_Hero')],
  ['lfs-pointer', 'its skeleton /Game/SK_Hero cannot be read', clip(), LFS_POINTER],
  ['uasset-too-old', 'its skeleton /Game/SK_Hero cannot be read', clip(), rig('root', { engine: '4.8' })],
])('%s says "%s"', (code, words, walk, skeleton) => {
  const { open } = layOut({ 'Content/Walk.uasset': walk, 'Content/SK_Hero.uasset': skeleton });
  expect(() => open('Content/Walk.uasset')).toThrow(refusal(code, words));
});
