// Both generations of the MCP SDK behind the same names, and a game server for either.
import * as client2 from '@modelcontextprotocol/client';
import * as stdio2 from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as server2 from '@modelcontextprotocol/server';
import { fileURLToPath } from 'node:url';
import { MOVE, move, OUTPUT } from './game.js';

export const INFO = { name: 'test', version: '1.0.0' };
export const FILESYSTEM_SERVER = fileURLToPath(
  new URL('../../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js', import.meta.url),
);

export const SDKS = {
  1: { Client, StdioClientTransport, InMemoryTransport, McpServer, optionsOf: (options) => [undefined, options] },
  2: { ...client2, ...stdio2, McpServer: server2.McpServer, optionsOf: (options) => [options] },
};

export function gameServer({ McpServer }, onMove = move) {
  const server = new McpServer(INFO);
  const content = [{ type: 'text', text: OUTPUT }];
  server.registerTool('state', { annotations: { readOnlyHint: true } }, () => ({ content }));
  server.registerTool('hang', {}, () => new Promise(() => {}));
  server.registerTool('move', { inputSchema: MOVE }, (args) => {
    const structuredContent = onMove(args);
    return { content, structuredContent, isError: structuredContent.ok === false };
  });
  return server;
}

/** What each call gave, be it a result or an error. */
export async function callEach(client, calls) {
  const endings = [await client.listTools()];
  for (const [name, args] of calls)
    endings.push(await client.callTool({ name, arguments: args }).catch(({ code, message }) => ({ code, message })));
  return endings;
}
