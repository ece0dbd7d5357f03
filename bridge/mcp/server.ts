import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { toFailure } from '../failure.js';
import { confineWritesTo } from '../workspace/confinement.js';
import { explained } from '../workspace/system-errors.js';
import { VERSION } from '../package.js';
import { MCP_TOOLS, type McpTool } from './tools.js';

/** Serves the tools over standard input and output. It takes the SDK's plain server, since ours are JSON Schemas. */
export async function serveMcp(folder: string): Promise<void> {
  explained(() => process.chdir(folder), `${folder}: `);
  confineWritesTo('.');
  const instructions = `Paths are relative to ${process.cwd()}. Files are written only under that folder.`;
  const server = new Server(
    { name: 'takeforge', version: VERSION },
    { capabilities: { tools: {} }, instructions },
  );

  // One call at a time: two at once could both read a file before either had written it.
  let queue: Promise<unknown> = Promise.resolve();
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: MCP_TOOLS.map((tool) => tool.declaration),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const tool = MCP_TOOLS.find(({ declaration }) => declaration.name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
    return (queue = queue.then(() => resultOf(tool, params.arguments ?? {}))) as Promise<CallToolResult>;
  });
  await server.connect(new StdioServerTransport());
}

async function resultOf(tool: McpTool, args: unknown): Promise<CallToolResult> {
  const reply = (document: object, isError: boolean): CallToolResult => ({
    content: [{ type: 'text', text: JSON.stringify(document) }],
    structuredContent: { ...document },
    isError,
  });
  try {
    const document = await tool.call(args);
    return reply(document, document.summary.failed > 0);
  } catch (error) {
    return reply({ error: toFailure(error) }, true);
  }
}
