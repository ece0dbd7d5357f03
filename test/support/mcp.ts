import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { PROGRAM } from './cli.js';

/** Starts the built MCP server on a folder. */
export async function connectMcp(folder, env = {}) {
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [PROGRAM, 'mcp', folder],
      env: { ...process.env, ...env },
    }),
  );
  const call = async (name, args, options?): Promise<any> => {
    const { isError, structuredContent } = await client.callTool(
      { name, arguments: args },
      undefined,
      options,
    );
    return { isError, ...(structuredContent as object) };
  };
  return { client, call };
}
