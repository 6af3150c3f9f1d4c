import { realpathSync } from 'node:fs';
import { scratchFolder } from '../../support/folders.js';
import { callEach, FILESYSTEM_SERVER } from '../bots/mcp.js';

export const FILE_TEXT = 'what only the file holds';

export const RECORDED_CALLS = [
  { tool: 'write_file', kind: 'write', ok: true },
  { tool: 'read_text_file', kind: 'read', ok: true },
  { tool: 'read_text_file', kind: 'read', ok: false, code: 'ENOENT' },
  { tool: 'read_text_file', code: 'DENIED' },
  { tool: 'read_text_file', code: -32602 },
];

/** The same calls to the official filesystem server, through whatever transport is made of its command line. */
export function filesystemSession() {
  const [folder, outside] = [scratchFolder(), scratchFolder()].map((path) => realpathSync(path));
  return async (client, transportOf) => {
    await client.connect(
      transportOf({ command: process.execPath, args: [FILESYSTEM_SERVER, folder], stderr: 'ignore' }),
    );
    const endings = await callEach(client, [
      ['write_file', { path: `${folder}/a.txt`, content: FILE_TEXT }],
      ['read_text_file', { path: `${folder}/a.txt` }],
      ['read_text_file', { path: `${folder}/absent.txt` }],
      ['read_text_file', { path: `${outside}/a.txt` }],
      ['read_text_file', { path: 5 }],
    ]);
    await client.close();
    return endings;
  };
}
