import fs from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, runScript } from '../support/processes.js';
import { newDir, openFresh, snapshotPaths } from '../support/recorders.js';

function shipTo(arrived, refuses = () => false) {
  return async ({ path, reason }) => {
    if (refuses(reason)) throw new Error('the bucket is away');
    arrived.push([reason, fs.existsSync(path)]);
  };
}

const marks = (dir) => (fs.existsSync(join(dir, 'shipped')) ? fs.readdirSync(join(dir, 'shipped')) : []);

test("ship is called outside the bot's call, and tried again until it resolves", async () => {
  const arrived = [];
  let tries = 0;
  const { recorder, errors } = await openFresh({ ship: shipTo(arrived, () => ++tries < 3) });
  recorder.snapshot('one');
  expect(tries).toBe(0);
  await eventually(() => arrived.length > 0);
  expect([arrived, tries]).toEqual([[['one', true]], 3]);
  expect(errors).toMatchObject([{ code: 'BLACKBOX_SHIP', cause: { message: 'the bucket is away' } }]);
});

test('a snapshot that always fails holds up no other, and a restart ships only what is left', async () => {
  const [first, second] = [[], []];
  const { recorder, dir } = await openFresh({ ship: shipTo(first, (reason) => reason === 'bad') });
  for (const reason of ['bad', 'good']) recorder.snapshot(reason);
  await eventually(() => marks(dir).length === 1);
  await recorder.close();
  await openFresh({ dir, ship: shipTo(second) });
  await eventually(() => marks(dir).length === 2);
  expect([first, second]).toEqual([[['good', true]], [['bad', true]]]);
});

test('maxSnapshots evicts shipped snapshots first', async () => {
  const { recorder, dir } = await openFresh({ maxSnapshots: 2, ship: shipTo([], (reason) => reason !== 'b frozen') });
  for (const guard of ['a', 'b']) recorder.guard(guard, 'frozen');
  await eventually(() => marks(dir).length === 1);
  recorder.guard('c', 'frozen');
  expect(snapshotPaths(dir).map((path) => basename(path).slice(-14))).toEqual(['a-frozen.jsonl', 'c-frozen.jsonl']);
});

test.for(['Promise.reject(new Error())', 'new Promise(() => {})'])(
  'a ship that gives %s keeps no process alive',
  (result) => {
    const { status, stdout } = runScript(`
    const ship = () => (console.log('called'), ${result});
    (await openRecorder({ dir: '${newDir()}', ship, onError() {} })).snapshot('one');`);
    expect([status, stdout]).toEqual([0, 'called\n']);
  },
);

test.for([
  ['its folder works', newDir],
  ['its folder cannot be made', () => `${process.execPath}/box`],
])('printReport prints the verdict and the report as the process dies, if %s', ([, dirOf]) => {
  const { stdout, stderr } = runScript(`
    const recorder = await openRecorder({ dir: '${dirOf()}', printReport: true, onError() {} });
    recorder.snapshot('asked for');
    recorder.record({ tool: 'move', code: 'RATE_LIMITED' });
    recorder.guard('pacing', 'RED');
    process.kill(process.pid, 'SIGKILL');`);
  expect(stdout).toBe('');
  expect(stderr).toMatch(/^move failed [^]*\n\n(BLACKBOX v1 [^\n]*\n){4}$/);
});
