import { TakeForgeError } from '../../core/errors.js';
import { checkOptions } from '../../core/options.js';
import { statusOf } from '../../core/pipeline/tool.js';
import { findTool, TOOLS } from '../../core/tools/index.js';
import {
  editorFileRequestSchema,
  type EditorFileRequest,
} from '../../schemas/generated/editor-file-request.js';
import { editorSampleRequestSchema } from '../../schemas/generated/editor-sample-request.js';
import { toolBonesRequestSchema } from '../../schemas/generated/tool-bones-request.js';
import { toolRequestSchema } from '../../schemas/generated/tool-request.js';
import { loadFormat } from '../formats/index.js';
import { FILE_OPTIONS, fileArguments } from '../operations/arguments.js';
import { hasFailed, type Outcome } from '../operations/operation.js';
import { execute } from '../operations/run.js';
import type { ToolResult } from '../operations/tool-operation.js';
import { prepareToolRun } from '../operations/tool-run.js';
import { takeFromWire } from '../wire/takes.js';
import { loadRepairOnImport } from './repair-on-import.js';
import { post, type Route } from './route.js';
import { listBones, runOnWire } from './tool-routes.js';

/** What only the Unreal plugin asks. These routes are internal: they change with it. */
export const EDITOR_ROUTES: readonly Route[] = [
  post('/file', editorFileRequestSchema, runOnFile),

  post('/steps/bones', toolBonesRequestSchema, async (request) =>
    listBones(await loadRepairOnImport(request.source), request),
  ),
  post('/steps', toolRequestSchema, async (request, pieces) =>
    runOnWire(await loadRepairOnImport(request.source), request, pieces),
  ),

  post('/sample', editorSampleRequestSchema, async (request, pieces) => {
    if (!request.take) return toBase64([await (await import('../demo/runner.js')).runnerGlb()]);
    const { clip, ...rig } = takeFromWire(request.take, pieces);
    const fbx = await loadFormat('fbx');
    return toBase64((await fbx.create!({ ...rig, clips: [clip] }, { extension: '.fbx' })).parts);
  }),
];

async function runOnFile({ tool: id, path, options = {} }: EditorFileRequest): Promise<object> {
  const tool = findTool(
    id,
    TOOLS.filter(({ output }) => output.mode !== 'copy'),
  );
  const given = checkOptions({ ...tool.options, dryRun: FILE_OPTIONS.dryRun }, options, ['options']);
  const run = await prepareToolRun(tool, [path], { ...checkOptions(fileArguments(tool), {}), ...given });
  let outcome = undefined as Outcome<ToolResult> | undefined;
  const { passedOver, undo } = await execute(run, { threads: 1, onOutcome: (each) => (outcome = each) });
  if (!outcome) {
    const { code = 'not-found', reason = 'missing' } = passedOver[0] ?? {};
    throw new TakeForgeError(code, `the file was passed over as ${reason}.`);
  }
  if (hasFailed(outcome)) throw new TakeForgeError(outcome.error.code, outcome.error.message);

  const code = await tool.load();
  // A file's rig has findings of its own, which the report on a take includes.
  const { findings: ofRig, fileNotes = [] } = outcome as ToolResult & { findings?: object[] };
  const clips = outcome.clips.map((clip: { findings?: object[] }) => {
    const report = ofRig ? { ...clip, findings: [...ofRig, ...(clip.findings ?? [])] } : clip;
    return { report, description: { status: statusOf(tool, code, report), blocks: code.describe(report) } };
  });
  return { clips, notes: fileNotes, undo };
}

function toBase64(parts: readonly Uint8Array[]): { base64: string } {
  return { base64: Buffer.concat(parts).toString('base64') };
}
