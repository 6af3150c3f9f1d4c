import fs from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { seal, unseal } from '../../src/chain/seal.js';
import { load, openRecorder } from '../../src/index.js';
import { endOf, tempFolder } from '../support/bots.js';
import { snapshotPaths } from '../support/recorders.js';

const STAY = 'setInterval(() => {}, 1000)';
const signalSelf = (name) => `process.kill(process.pid, '${name}'); ${STAY}`;

async function run(context, work, { before = '', options = {}, flags = [] } = {}) {
  const dir = join(tempFolder(context), 'box');
  const open = `const recorder = await openRecorder(${JSON.stringify({ dir, ...options })});`;
  const ended = await endOf(`${before}; ${open} recorder.record({ tool: 'a', ok: true }); ${work}`, flags);
  return { dir, ...ended, trail: await load(dir) };
}

const restart = async (dir) => (await openRecorder({ dir })).close();
const snapshotsOf = (dir) => Promise.all(snapshotPaths(dir).map(load));

describe.concurrent('the ending', () => {
  test.for([
    ['closes', 'await recorder.close(); process.exit(5)', { how: 'closed' }],
    ['runs out of work', '', { how: 'drained', code: 0 }],
    ['sets exitCode', 'process.exitCode = 4', { how: 'drained', code: 4 }],
    ['throws', 'setTimeout(() => null.x)', { how: 'uncaught', code: 1 }],
    ['rejects', 'Promise.reject(new Error())', { how: 'uncaught', code: 1 }],
    ['is killed', signalSelf('SIGKILL'), { how: 'killed' }],
    ['gets a signal that it does not handle', signalSelf('SIGTERM'), { how: 'killed' }],
    [
      'closes on a signal',
      `process.on('SIGINT', () => recorder.close().then(process.exit)); ${signalSelf('SIGINT')}`,
      { how: 'closed', signal: 'SIGINT' },
    ],
    [
      'is killed while it ignores a signal',
      `process.on('SIGTERM', () => process.kill(process.pid, 'SIGKILL')); ${signalSelf('SIGTERM')}`,
      { how: 'killed', signal: 'SIGTERM' },
    ],
    [
      'uses signal-exit',
      `(await import('signal-exit')).onExit(() => {}); ${signalSelf('SIGTERM')}`,
      { how: 'signal', signal: 'SIGTERM' },
    ],
  ])('of a bot that %s', async ([, work, ending], context) => {
    context.expect((await run(context, work)).trail.ending).toEqual(ending);
  });

  test('names the caller of process.exit, redacted, and outlives a restart', async (context) => {
    const options = { redact: { secrets: ['hiddenName'] } };
    const work = '(function hiddenName() { (function giveUp() { process.exit(3); })(); })()';
    const { dir, trail } = await run(context, work, { options });
    context
      .expect(trail.ending)
      .toEqual({ how: 'exit', code: 3, after: null, stack: context.expect.stringMatching(/^ +at giveUp /) });
    context.expect(trail.ending.stack).not.toContain('hiddenName');
    await restart(dir);
    context.expect((await snapshotsOf(dir)).map(({ ending }) => ending)).toEqual([trail.ending]);
  });

  test("is an exit even if the bot's own earlier exit listener closes the recorder", async (context) => {
    const before = `process.on('exit', () => recorder.close())`;
    context
      .expect((await run(context, 'process.exit(3)', { before })).trail.ending)
      .toMatchObject({ how: 'exit', code: 3 });
  });

  test.for(['on', 'once'])('has a signal whose listener was added with %s before the open', async (method, context) => {
    const before = `const stop = () => { console.log(process.listeners('SIGTERM').map((each) => each === stop)); process.exit(0); };
      process.${method}('SIGTERM', stop)`;
    const { trail, stdout } = await run(context, signalSelf('SIGTERM'), { before });
    context.expect([trail.ending.signal, stdout]).toEqual(['SIGTERM', method === 'on' ? '[ true ]\n' : '[]\n']);
  });

  test('leaves such a listener removable, and process.emit as it was after close', async (context) => {
    const before = `const { emit } = process, stop = () => {}; process.on('SIGTERM', stop)`;
    const work = `await recorder.close(); process.off('SIGTERM', stop); console.log(process.emit === emit); ${signalSelf('SIGTERM')}`;
    context.expect(await run(context, work, { before })).toMatchObject({ stdout: 'true\n', signal: 'SIGTERM' });
  });

  test.for([
    ['unhandledRejection', `Promise.reject(new Error('boom'))`],
    ['uncaughtException', `setTimeout(() => { throw new Error('boom'); })`],
  ])("keeps the %s that the bot's handler turned into an exit, in one snapshot", async ([event, work], context) => {
    const { dir } = await run(context, `process.on('${event}', () => process.exit(1)); ${work}`);
    context
      .expect(await snapshotsOf(dir))
      .toMatchObject([{ ending: { how: 'exit', code: 1 }, entries: [{}, { tool: event, error: 'boom' }] }]);
  });

  test('of a leak is out-of-memory, also if no timer ever fires', async (context) => {
    const leak = `for (const all = []; ; await recorder.wrap('a', () => {})()) {
      for (let i = 0; i < 40; i++) all.push(Array(1000).fill(0.5));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    }`;
    // By default, Node 24's young generation could hold as much as this old one.
    const flags = ['--max-old-space-size=64', '--max-semi-space-size=16'];
    const { dir, trail } = await run(context, leak, { flags });
    context.expect(trail.ending).toEqual({ how: 'out-of-memory', likely: true });
    context.expect(trail.vitals.at(-1).heapLimitBytes).toBe(64 * 2 ** 20);
    await restart(dir);
    context.expect(await snapshotsOf(dir)).toMatchObject([{ reason: 'crash', ending: trail.ending }]);
  });

  test.skipIf(process.platform !== 'linux')('is a reboot if the machine has started anew since', async (context) => {
    const { dir } = await run(context, signalSelf('SIGKILL'));
    const bytes = fs.readFileSync(join(dir, 'state'));
    const { xxh, ...state } = unseal(Buffer.from(bytes.toString('latin1', 0, 8192).trim()));
    bytes.fill(' ', 0, 8191).write(seal({ ...state, boot: 'an earlier one' }));
    fs.writeFileSync(join(dir, 'state'), bytes);
    context.expect((await load(dir)).ending).toEqual({ how: 'reboot' });
  });

  test('is never guessed from a damaged or missing state', async (context) => {
    const { dir } = await run(context, 'process.exit(3)');
    const path = join(dir, 'state');
    fs.writeFileSync(path, fs.readFileSync(path, 'latin1').replaceAll('"code":3', '"code":4'), 'latin1');
    context.expect((await load(dir)).ending).toBeUndefined();
    fs.rmSync(path);
    context.expect((await load(dir)).ending).toBeUndefined();
  });

  test("is not that of the folder's earlier writer", async (context) => {
    const { dir } = await run(context, 'process.exit(3)');
    await endOf(`await openRecorder({ dir: '${dir}' }); ${signalSelf('SIGKILL')}`);
    context.expect((await load(dir)).ending).toEqual({ how: 'killed' });
  });

  test('after a block and a kill comes with the function that spun, also after a restart', async (context) => {
    const work = `(function spin() {
      while (!fs.existsSync(recorder.dir + '/snapshots') || !fs.readdirSync(recorder.dir + '/snapshots').some((name) => name.endsWith('.jsonl')))
        for (let i = 0; i < 1e8; i++);
      process.kill(process.pid, 'SIGKILL');
    })()`;
    const { dir, trail } = await run(context, work, {
      before: `import fs from 'node:fs'`,
      options: { watchdog: { blockedMs: 200 } },
    });
    const known = { ending: { how: 'killed' }, block: { n: 1, stack: context.expect.stringMatching(/at spin /) } };
    context.expect(trail).toMatchObject(known);
    await restart(dir);
    context.expect((await snapshotsOf(dir)).at(-1)).toMatchObject({ reason: 'crash', ...known });
  });
});
