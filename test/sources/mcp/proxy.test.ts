import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { analyze, load } from '../../../src/index.js';
import { scratchFolder } from '../../support/folders.js';
import { BIN, blackbox, eventually, start } from '../../support/processes.js';
import { INFO, SDKS } from '../bots/mcp.js';
import { callsIn } from '../recorded.js';
import { filesystemSession, RECORDED_CALLS } from './filesystem.js';

const ECHO = 'process.stdin.pipe(process.stdout)';
const SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, params: { name } } = JSON.parse(line);
  if (name === 'die') process.kill(process.pid, 'SIGKILL');
  console.log(name === 'hang' ? 'hanging' : JSON.stringify({ id, result: { isError: name === 'fail' } }));
})`;

const call = (id, name, args) => `${JSON.stringify({ id, method: 'tools/call', params: { name, arguments: args } })}\n`;
const argsOf = (dir, source, ...flags) => ['mcp', '--dir', dir, ...flags, '--', process.execPath, '-e', source];

function startProxy(source, dir = scratchFolder(), ...flags) {
  const proxy = start(process.execPath, [BIN, ...argsOf(dir, source, ...flags)]);
  return { ...proxy, dir, send: (text) => proxy.child.stdin.write(text) };
}

function snapshotsIn(dir) {
  const folder = join(dir, 'snapshots');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

test.each(['1', '2'])('a client of SDK %s gets the same from the filesystem server as directly', async (generation) => {
  const { Client, StdioClientTransport } = SDKS[generation];
  const dir = scratchFolder();
  const session = filesystemSession();
  const proxied = ({ command, args, stderr }) =>
    new StdioClientTransport({ command, args: [BIN, 'mcp', '--dir', dir, '--', command, ...args], stderr });
  const plain = await session(new Client(INFO), (server) => new StdioClientTransport(server));
  expect(await session(new Client(INFO), proxied)).toEqual(plain);
  expect(callsIn(await load(dir))).toMatchObject(RECORDED_CALLS);
  expect(snapshotsIn(dir)).toEqual([]);
});

test('bytes pass unchanged: 10 MiB messages, lines that are not JSON, and a last line with no end', async () => {
  const dir = scratchFolder();
  const big = 'é '.repeat((10 * 2 ** 20) / 3);
  const response = `{"id":1,"result":{"content":[{"text":"${big}"}]}}\r\n`;
  const parts = [call(1, 'upload', { big }), randomBytes(100_000), '\nnot JSON\n\nnull\n', response, '{"id":'];
  const input = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { stdout, stderr, status } = blackbox(argsOf(dir, ECHO), { input, encoding: 'buffer' });
  expect([stdout.equals(input), stderr.toString(), status]).toEqual([true, '', 0]);
  const calls = callsIn(await load(dir)).filter(({ fault }) => fault !== 'protocol');
  expect(calls).toMatchObject([{ tool: 'upload', ok: true }]);
});

test("a server's log on stdout is a protocol failure, redacted, and a flood of it does not fill the ring", async () => {
  const dir = scratchFolder();
  const password = `pw${randomBytes(4).toString('hex')}`;
  const input = `connecting with password=${password}\n`.repeat(1000);
  expect(blackbox(argsOf(dir, ECHO), { input }).stdout).toBe(input);
  const trail = await load(dir);
  expect(trail.entries.map(({ meta }) => meta.count)).toEqual([1, 2, 3, 4, 5, 10, 100, 1000]);
  expect(trail.entries[0]).toMatchObject({ fault: 'protocol', error: expect.stringMatching(/^connecting with /) });
  expect(JSON.stringify(trail)).not.toContain(password);
  expect(analyze(trail).fix).toContain('stderr');
});

test('a host that does not read holds the server back, is still heard, and loses nothing', async () => {
  const MIB = 32;
  const source = `process.stdout.write(Buffer.alloc(${MIB} * 2 ** 20, 10).fill(120, 1), () => process.kill(process.pid));
    process.stdin.on('data', (text) => console.error(String(text), process.stdout.writableLength > 0));`;
  const child = spawn(process.execPath, [BIN, ...argsOf(scratchFolder(), source)]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  // Each round trip gives a proxy that buffers without bound another chance to swallow it all.
  for (let round = 0; round < 300; round++) {
    child.stdin.write('held');
    expect(String(await once(child.stderr, 'data'))).toBe('held true\n');
  }
  expect((await buffer(child.stdout)).length).toBe(MIB * 2 ** 20);
  expect(await exited).toEqual([null, 'SIGTERM']);
});

test("the server's stderr, flags and exit status pass, and its command line is not recorded", () => {
  const dir = scratchFolder();
  const source = 'console.error(process.argv.slice(1).join()); process.exit(7)';
  const ran = blackbox([...argsOf(dir, source), '--', '--dir', '--help', 'hunter-two']);
  expect(ran).toMatchObject({ stdout: '', stderr: '--dir,--help,hunter-two\n', status: 7 });
  const [snapshot] = snapshotsIn(dir).map((path) => readFileSync(path, 'utf8'));
  expect(snapshot).toContain('server exited with 7');
  expect(snapshot).not.toContain('hunter-two');
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s reaches the server, and the proxy ends as it does', async (signal) => {
  const handles = startProxy(`process.on('${signal}', () => process.exit(42)); ${ECHO}`);
  const dies = startProxy(ECHO);
  for (const proxy of [handles, dies]) proxy.send('ready');
  await Promise.all([handles.printed('ready'), dies.printed('ready')]);
  expect(await handles.kill(signal)).toMatchObject({ status: 42, signal: null });
  expect(await dies.kill(signal)).toMatchObject({ status: null, signal, stderr: '' });
  expect(snapshotsIn(dies.dir)).toEqual([]);
});

test('a server that dies leaves a snapshot that names the open call, even after an earlier failure', async () => {
  const proxy = startProxy(SERVER);
  proxy.send(call(0, 'fail'));
  await proxy.printed('isError');
  proxy.send(call(1, 'die'));
  expect(await proxy.ended).toMatchObject({ signal: 'SIGKILL', stderr: '' });
  const { stdout, stderr } = blackbox(['report', proxy.dir]);
  expect(stderr).toContain('snapshot');
  expect(stdout).toContain('root: n 3 tool die code IN_FLIGHT');
  expect(stdout).toContain('server killed by SIGKILL');
});

test("a crash loop's snapshots are bounded", () => {
  const dir = scratchFolder();
  blackbox(argsOf(dir, 'process.exit(1)'));
  const [first] = snapshotsIn(dir);
  for (let copy = 0; copy < 105; copy++) writeFileSync(first.replace('.jsonl', `-${copy}.jsonl`), readFileSync(first));
  blackbox(argsOf(dir, 'process.exit(1)'));
  expect(snapshotsIn(dir)).toHaveLength(100);
});

test('a server that hangs leaves a snapshot that names the call, and another when the host gives up', async () => {
  const proxy = startProxy(SERVER, scratchFolder(), '--stuck-call-ms', '50');
  proxy.send(call(0, 'hang'));
  await eventually(() => snapshotsIn(proxy.dir).length === 1);
  proxy.child.stdin.end();
  expect(await proxy.ended).toMatchObject({ status: 0, stdout: 'hanging\n' });
  const analyses = await Promise.all(snapshotsIn(proxy.dir).map(async (path) => analyze(await load(path))));
  const root = { tool: 'hang', code: 'IN_FLIGHT' };
  expect(analyses).toMatchObject([
    { reason: 'stuck hang', root },
    { reason: 'host left', root },
  ]);
});

test('calls that the host times out early leave one snapshot, taken while the first was open', async () => {
  const proxy = startProxy(
    SERVER.replace(
      'const { id, params: { name } } = JSON.parse(line);',
      "const { id, params: { name = 'hang' } } = JSON.parse(line);",
    ),
  );
  const timeout = (requestId) =>
    `${JSON.stringify({ method: 'notifications/cancelled', params: { requestId, reason: 'Request timed out' } })}\n`;
  proxy.child.stdin.end([0, 1].map((id) => call(id, 'hang') + timeout(id)).join(''));
  await proxy.ended;
  const analyses = await Promise.all(snapshotsIn(proxy.dir).map(async (path) => analyze(await load(path))));
  expect(analyses).toMatchObject([{ reason: 'stuck hang', root: { n: 1, code: 'IN_FLIGHT' } }]);
});

test('a kill -9 of the proxy reaches a server that is blocked', async () => {
  const proxy = startProxy(`console.log('spinning'); for (const end = Date.now() + 90_000; Date.now() < end; );`);
  await proxy.printed('spinning');
  // The server shares the proxy's stderr, which closes only once both are gone.
  expect(await proxy.kill()).toMatchObject({ signal: 'SIGKILL' });
});

test('a kill -9 of the proxy leaves the call in flight', async () => {
  const proxy = startProxy(SERVER);
  proxy.send(call(0, 'hang'));
  await proxy.printed('hanging');
  await proxy.kill();
  expect(analyze(await load(proxy.dir))).toMatchObject({ inFlight: [{ n: 1, tool: 'hang' }], leads: [{ lines: [1] }] });
});

test('a process that the server leaves behind does not keep the proxy alive', async () => {
  const proxy = startProxy(`
    const left = require('child_process').spawn('sleep', ['100'], { stdio: ['ignore', 'inherit', 'ignore'] });
    process.stdout.write(String(left.pid), () => process.exit(3));`);
  const { status, stdout } = await proxy.ended;
  process.kill(Number(stdout));
  expect(status).toBe(3);
});

test('a host that stops reading is felt by the server', async () => {
  const proxy = startProxy(
    `process.stdout.on('error', () => process.exit(9)); setInterval(() => console.log('on'), 5)`,
  );
  await proxy.printed('on');
  proxy.child.stdout.destroy();
  expect(await proxy.ended).toMatchObject({ status: 9, stderr: '' });
});

test.each([
  ['is a file', ''],
  ['cannot be made', 'box'],
])('traffic flows, with one line on stderr, when the folder %s', (_, below) => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const { stdout, stderr, status } = blackbox(argsOf(join(file, below), SERVER), {
    input: call(0, 'a') + call(1, 'hang'),
  });
  expect([stdout, status]).toEqual(['{"id":0,"result":{"isError":false}}\nhanging\n', 0]);
  expect(stderr).toMatch(/^blackbox: .*unrecorded.*\n$/);
});

test('two copies on one folder take slots', async () => {
  const dir = scratchFolder();
  for (const name of ['first', 'second']) {
    const proxy = startProxy(SERVER, dir);
    proxy.send(call(0, name));
    await proxy.printed('result');
  }
  expect(callsIn(await load(dir))).toMatchObject([{ tool: 'first' }]);
  expect(callsIn(await load(join(dir, '1')))).toMatchObject([{ tool: 'second' }]);
});

test('a command that cannot be started is named', () => {
  const dir = scratchFolder();
  const absent = join(dir, 'absent');
  const ran = blackbox(['mcp', '--dir', dir, '--', absent]);
  expect(ran).toMatchObject({ status: 2, stdout: '', stderr: `blackbox: Cannot start ${absent}: ENOENT.\n` });
});
