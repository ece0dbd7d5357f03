import { dirname, parse } from 'node:path';
import { Analysis } from '../../core/analysis/analysis.js';
import type { Edit } from '../../core/animation/transaction.js';
import { FieldError, TakeForgeError } from '../../core/errors.js';
import { joinRig } from '../../core/humanoid/joined-rig.js';
import { checkOptions, type Options, type TargetRig } from '../../core/options.js';
import { isClipEdit, runTool } from '../../core/pipeline/pipeline.js';
import { withSettings, type HostOptions } from '../../core/pipeline/settings.js';
import { statusOf, targetOption, type Tool } from '../../core/pipeline/tool.js';
import { conformRate } from '../../core/solvers/frame-rate.js';
import { TOOLS } from '../../core/tools/index.js';
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { BonesReply } from '../../schemas/generated/bones-reply.js';
import { toolBonesRequestSchema, type ToolBonesRequest } from '../../schemas/generated/tool-bones-request.js';
import { toolRequestSchema, type ToolRequest } from '../../schemas/generated/tool-request.js';
import { checkDocuments } from '../formats/documents.js';
import { formatByName } from '../formats/index.js';
import { UNREAL_SPACE } from '../formats/uasset/skeleton.js';
import { refuseUnknownEdits, transactionToWire } from '../wire/edits.js';
import type { Pieces } from '../wire/pieces.js';
import { skeletonFromWire, takeFromWire } from '../wire/takes.js';
import { findSettings } from '../workspace/project/find.js';
import { listGaits } from '../workspace/unreal/open-package.js';
import { post, type Route } from './route.js';

/** These routes are older than `accepts`, so a client that does not send it may know only the edits of that time. */
const OLDER_ROUTES: Readonly<Record<string, readonly Edit['kind'][]>> = {
  'sync-ik': ['replace-tracks'],
  'foot-lock': ['replace-tracks'],
  retarget: ['add-clip'],
};

export const TOOL_ROUTES: readonly Route[] = TOOLS.flatMap((tool) => [
  post(`/${tool.id}/bones`, toolBonesRequestSchema, (request) => listBones(tool, request)),
  post(`/${tool.id}`, toolRequestSchema, (request, pieces) => runOnWire(tool, request, pieces)),
]);

export async function listBones(tool: Tool, request: ToolBonesRequest): Promise<BonesReply> {
  const rig = {
    space: request.space ?? UNREAL_SPACE,
    skeleton: skeletonFromWire(request.skeleton, ['skeleton']),
  };
  const options = await readOptions(tool, request);
  const all = rig.skeleton.map((_, bone) => bone);
  const editsTake = tool.output.mode !== 'none' && targetOption(tool) === undefined;
  const { bones } = await tool.load();
  // Loose parts of a body go along with whatever a tool moves.
  const some = bones && !joinRig(rig, options.map as BoneMap | undefined) ? bones(rig, options) : undefined;
  const { reads, writes } = some ?? {
    reads: all,
    writes: editsTake ? all : [],
  };
  const names = (bones: readonly number[]): string[] => bones.map((bone) => rig.skeleton[bone].name);
  return { reads: names(reads), writes: names(writes) };
}

export async function runOnWire(tool: Tool, request: ToolRequest, pieces: Pieces): Promise<object> {
  const take = takeFromWire(request.take, pieces);
  const rigOption = targetOption(tool);
  const target = rigOption === undefined ? undefined : readTarget(request);
  const options: Options = {
    ...(await readOptions(tool, request, take.clip.name)),
    stores: request.accepts,
    neighbours: findNeighbours(request),
    ...(rigOption && { [rigOption]: target }),
  };
  const code = await tool.load();
  const { report, edits, ...transaction } = runTool(code, take, options);
  const description = request.describe && {
    description: {
      status: statusOf(tool, code, report),
      blocks: code.describe(report),
      confirm: code.confirm?.(report),
    },
  };
  if (tool.output.mode === 'none') return { ...report, ...description };

  const { frameRate } = request;
  const isRetimed = frameRate !== undefined && edits.some(({ kind }) => kind === 'retime');
  const conformed = isRetimed
    ? conformRate(new Analysis(take, options).after(edits.filter(isClipEdit)), frameRate, options)
    : [];
  const reply = transactionToWire(take, { ...transaction, report, edits: [...edits, ...conformed] }, target);
  refuseUnknownEdits(reply.edits, request.accepts ?? OLDER_ROUTES[tool.id]);
  return { ...reply, ...description };
}

async function readOptions(
  tool: Tool,
  { options: given = {}, source }: ToolBonesRequest | ToolRequest,
  clip?: string,
): Promise<Options> {
  const specs = Object.fromEntries(Object.entries(tool.options).filter(([, { type }]) => type !== 'rig'));
  const options = checkOptions(specs, given, ['options']);
  checkDocuments(specs, options, ['options']);
  const settings = source === undefined ? undefined : await findSettings(source);
  // An asset has one clip, which is named after it.
  const name = clip ?? parse(source ?? '').name;
  if (settings?.isExcluded(name)) throw new TakeForgeError('excluded', 'takeforge.json excludes it.');
  return withSettings(specs, options, settings?.optionsFor(name));
}

/** An asset's set is the packages in its folder, as they were last saved. */
function findNeighbours({ source }: ToolRequest): HostOptions['neighbours'] {
  return source && formatByName(source) === 'uasset' ? () => listGaits(dirname(source)) : undefined;
}

function readTarget({ take, target, frameRate = take.clip.frameRate }: ToolRequest): TargetRig {
  if (!target) throw new FieldError(['target'], 'is missing');
  const skeleton = skeletonFromWire(target.skeleton, ['target', 'skeleton']);
  return { space: take.space, skeleton, clips: [], origin: { name: target.name }, frameRate };
}
