import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { load } from '../../../src/index.js';
import { callsIn } from '../recorded.js';
import { tempFolder } from '../../support/bots.js';
import { ENV, LIBRARY, ROOT } from '../../support/processes.js';

const REGISTER = `${ROOT}dist/register.cjs`;
export const DIST = dirname(LIBRARY);
/** Opens a bot that has a server of its own at `origin`. */
export const WITH_SERVER = `import { startServer } from '${pathToFileURL(ROOT)}test/differential/bots/server.js';
const { server, origin, stop } = await startServer(() => ({ tools: [['search', { q: 'x' }]] }));`;

/** Writes `files` to a new project, and runs `command` there with `register` in NODE_OPTIONS. The bots' own servers are not recorded. */
export async function runProject(context, files, { command = [process.execPath, 'bot.mjs'], env } = {}) {
  const cwd = tempFolder(context);
  symlinkSync(`${ROOT}node_modules`, join(cwd, 'node_modules'));
  for (const [name, source] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), source);
  }
  const options = {
    cwd,
    timeout: 50_000,
    env: { ...ENV, NODE_OPTIONS: `--require ${JSON.stringify(REGISTER)}`, BLACKBOX_SKIP: 'serve', ...env },
  };
  const ended = await new Promise((resolve) =>
    execFile(command[0], command.slice(1), options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  );
  const dir = join(cwd, '.blackbox');
  const short = (call) => ({ ...call, tool: call.tool.replace(/127\.0\.0\.1:\d+/, '') });
  return { ...ended, dir, calls: async (slot = '') => callsIn(await load(join(dir, slot))).map(short) };
}

export async function callsOfBot(context, source, options) {
  const { status, stderr, calls } = await runProject(context, { 'bot.mjs': source }, options);
  if (stderr || ![0, 'SIGKILL'].includes(status)) throw new Error(`The bot ended with ${status}: ${stderr}`);
  return calls();
}
