import fs from 'node:fs';
import { join } from 'node:path';
import { analyze, load } from '../../../src/index.js';
import { ROOT } from '../../support/processes.js';
import { runProject } from '../register/bots.js';

const PRELUDE = `
import net from 'node:net';
import { once } from 'node:events';
import { createRequire } from 'node:module';
const { recorder } = createRequire(import.meta.url)('${ROOT}dist/register.cjs');
const { analyze, load } = await import('${ROOT}dist/index.js');
const host = '127.0.0.1', ignore = () => {};
const next = (emitter, event) => new Promise((resolve) => emitter.once(event, resolve));
async function listen(onSocket, port = 0) {
  const server = net.createServer((socket) => onSocket(socket.on('error', ignore))).listen(port, host).unref();
  await once(server, 'listening');
  return Object.assign(server, { port: server.address().port });
}
async function closedPort() {
  const server = await listen(ignore);
  await once(server.close(), 'close');
  return server.port;
}
async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}
const untilTrail = (condition) => until(async () => condition(await load(recorder.dir)));
const untilOpen = (tool) => untilTrail(({ entries }) => entries.some((line) => line.phase === 'start' && line.tool.startsWith(tool)));
/** Leaves the trail as it is now, with a stop on request. */
function stop() {
  process.on('SIGTERM', () => process.exit()).kill(process.pid, 'SIGTERM');
  return new Promise(() => setInterval(ignore, 1000));
}
`;

/** Runs a recorded bot with a few helpers in scope. `told` lists its connections and commands as `tool: code`, with no address. */
export async function runBot(context, source, options) {
  const ended = await runProject(context, { 'bot.mjs': PRELUDE + source }, options);
  const trail = await load(ended.dir).catch(() => Promise.reject(new Error(ended.stderr)));
  const calls = await ended.calls();
  const files = fs.readdirSync(ended.dir, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const ending = ({ state, code }) => (state === 'failed' ? code : state);
  return {
    ...{ ...ended, trail, calls, report: analyze(trail) },
    told: calls
      .filter(({ tool }) => /^(?:connect|redis) /.test(tool))
      .map((call) => `${call.tool.trim()}: ${ending(call)}`),
    stored: files.map((file) => fs.readFileSync(join(file.parentPath, file.name), 'latin1')).join(''),
  };
}
