import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { snakeCase } from '../../core/names.js';
import { VERSION } from '../../core/version.js';
import { toFailure } from '../failure.js';
import { FILE_TOOLS } from '../operations/arguments.js';
import { confineWritesTo } from '../workspace/confinement.js';
import { explained } from '../workspace/system-errors.js';
import { callTool, declareTool } from './tools.js';

/** Serves the tools over standard input and output. It takes the SDK's plain server, since ours are JSON Schemas. */
export async function serveMcp(folder: string): Promise<void> {
  explained(() => process.chdir(folder), `${folder}: `);
  confineWritesTo('.');
  const instructions = `Paths are relative to ${process.cwd()}. Files are written only under that folder.`;
  const server = new Server(
    { name: 'takeforge', version: VERSION },
    { capabilities: { tools: {} }, instructions },
  );

  // One call at a time, so that a call sees what the one before it wrote.
  let queue: Promise<unknown> = Promise.resolve();
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: FILE_TOOLS.map(declareTool) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const tool = FILE_TOOLS.find(({ id }) => snakeCase(id) === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
    const progressToken = params._meta?.progressToken;
    const onProgress = (progress: number, total: number): void => {
      if (progressToken !== undefined)
        void sendNotification({
          method: 'notifications/progress',
          params: { progressToken, progress, total },
        });
    };
    const result = queue
      .then(() => callTool(tool, params.arguments ?? {}, signal, onProgress))
      .then(
        (document) => toResult(document, document.summary.failed > 0 || document.error !== undefined),
        (error: unknown) => toResult({ error: toFailure(error) }, true),
      );
    queue = result;
    return result;
  });
  await server.connect(new StdioServerTransport());
}

function toResult(document: object, isError: boolean): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(document) }],
    structuredContent: { ...document },
    isError,
  };
}
