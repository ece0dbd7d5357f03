// A user's program, written against the release. It names every export and passes every option.
import { check, footLock, read, retarget, syncIk, TakeForgeError, write } from 'takeforge';
import type {
  AnimationFile,
  BoneMap,
  CheckCode,
  CheckOptions,
  CheckResult,
  FollowRule,
  FootLockOptions,
  FootLockReport,
  HumanoidOptions,
  RetargetOptions,
  RetargetReport,
  SyncIkOptions,
  SyncIkReport,
  ToolResult,
} from 'takeforge';

const rules: FollowRule[] = [{ bone: 'ik_foot_l', driver: 'foot_r', follow: 'transform', keepOffset: false }];
const map: BoneMap = {
  version: 1,
  bones: { hips: 'pelvis', spine: ['spine_01', 'spine_02'], leftClavicle: null },
};
const ignore: readonly CheckCode[] = ['foot-slide', 'root-scale'];
const humanoid: HumanoidOptions = { clip: 'Walk', map };
const syncOptions: SyncIkOptions = { clip: 'Walk', includeHands: true, onlyParked: true, rules };
const lockOptions: FootLockOptions = { ...humanoid, stretch: true };
const checkOptions: CheckOptions = { ...humanoid, ignore };
const then = ['foot-lock', 'sync-ik'] as const;
const retargetOptions: RetargetOptions = {
  ...humanoid,
  name: 'New',
  then,
  rootMotion: 'keep',
  dropReferencePose: true,
};

const slide: AnimationFile = await read('slide.glb');
const { path, bones, clips }: { path: string; bones: readonly string[]; clips: readonly string[] } = slide;

const synced: ToolResult<SyncIkReport> = syncIk(slide, syncOptions);
const locked: ToolResult<FootLockReport> = footLock(slide, lockOptions);
const retargeted: ToolResult<RetargetReport> = retarget(await read('hero.glb'), slide, retargetOptions);
const checked: CheckResult = check(slide, checkOptions);

await write(synced.file, 'ruled.glb');
await write(retargeted.file, 'hero.glb', { force: true });
await write(syncIk(footLock(slide).file).file);

async function catchCode(action: () => unknown): Promise<string | undefined> {
  try {
    await action();
  } catch (error) {
    if (error instanceof TakeForgeError && error.name === 'TakeForgeError') return error.code;
    throw error;
  }
}
const numbered = await read('numbered.glb');
const codes = [
  await catchCode(() => read('missing.glb')),
  await catchCode(() => check(slide, { clip: 'Run' })),
  await catchCode(() => retarget(numbered, slide)),
  await catchCode(() => write(numbered, 'walk.glb')),
  new TakeForgeError('own', 'A program may throw one too.').code,
];

const reports = {
  syncIk: synced.reports[0],
  footLock: locked.reports[0],
  retarget: retargeted.reports[0],
  check: checked,
};
console.log(
  JSON.stringify({ file: { path, bones, clips }, newClips: retargeted.file.clips, reports, codes }),
);
