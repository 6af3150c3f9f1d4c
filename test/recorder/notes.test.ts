import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { tapOf } from '../../src/recorder/tap/tap.js';
import { createRandom } from '../support/random.js';
import { scratchRecorder } from '../sources/recorded.js';

async function open(options) {
  const recorder = await scratchRecorder({ durability: 'process', ...options });
  const saved = () => load(recorder.snapshot('look').path);
  return { recorder, tap: tapOf(recorder), saved, report: async () => analyze(await saved()) };
}

const errorAt = (name, message, ...frames) => ({
  message,
  stack: [`${name}: ${message}`, ...frames.map((frame) => `    at ${frame}`)].join('\n'),
});
const OWN = 'total (/app/billing.js:17:9)';
const BUG = errorAt('TypeError', 'price is undefined', OWN);

test('repeats are one line and a count, whatever ids they quote', async () => {
  const { tap, recorder, report } = await open();
  for (let id = 0; id < 5000; id++) tap.note({ message: `could not bill customer ${id}` });
  expect(recorder.trail().entries).toHaveLength(1);
  const { verdict, leads } = await report();
  expect([verdict.ok, leads[0].text]).toEqual([true, expect.stringMatching(/could not bill.* logged 5000 times/)]);
});

test('a flood of different errors pushes out no call, and keeps out no bug', async () => {
  const { tap, recorder, report } = await open();
  const random = createRandom(7);
  const word = () => Array.from({ length: 8 }, () => random.pick('abcdefghij')).join('');
  for (let call = 0; call < 150; call++) recorder.record({ tool: 'work', ok: true });
  for (let count = 0; count < 10_000; count++)
    tap.note(count % 2 ? { message: word() } : errorAt('Error', word(), OWN));
  tap.note(BUG);
  expect(recorder.trail().entries.filter(({ tool }) => tool === 'work')).toHaveLength(150);
  expect((await report()).verdict).toMatchObject({ ok: false, text: expect.stringContaining('billing.js:17') });
});

test('a logged bug stays known after its line has left the ring, and gets a new line when it comes again', async () => {
  const { tap, recorder, report } = await open({ capacity: 10 });
  tap.note(BUG);
  for (let call = 0; call < 50; call++) recorder.record({ tool: 'work', ok: true });
  expect((await report()).verdict.text).toMatch(/price is undefined.*billing\.js:17:9\) was logged\./);
  tap.note(BUG);
  expect(recorder.trail().entries.at(-1).tool).toBe('loggedError');
  expect((await report()).verdict.text).toContain('logged twice');
});

test.for([
  [false, BUG],
  [false, errorAt('TypeError', 'Cannot convert undefined or null to object', 'Function.keys (<anonymous>)', OWN)],
  [true, errorAt('SyntaxError', 'Unexpected end of JSON input', 'JSON.parse (<anonymous>)', OWN)],
  [true, errorAt('TypeError', 'Invalid URL', 'new URL (node:internal/url:806:29)', OWN)],
  [true, errorAt('TypeError', 'bad option', 'check (/app/node_modules/kit/index.js:1:1)', OWN)],
  [true, errorAt('Error', 'no such order', OWN)],
])('the verdict is %s for a logged %j', async ([ok, note]) => {
  const { tap, report } = await open();
  tap.note(note);
  const { verdict, leads } = await report();
  expect([verdict.ok, leads.length]).toEqual([ok, Number(ok)]);
});

test('a logged error is tied to its run, and to the call that failed with it', async () => {
  const { tap, recorder, report } = await open();
  await recorder.run('job', async () => {
    const error = await recorder
      .call('charge', {}, () => Promise.reject(new Error('declined')))
      .catch((thrown) => thrown);
    await recorder.call('audit', {}, () => {});
    tap.note({ message: error.message, stack: error.stack, error });
  });
  expect(recorder.trail().entries.at(-1)).toMatchObject({ tool: 'loggedError', run: 'job', sameError: 2 });
  expect((await report()).leads.map(({ text }) => text)).toEqual([expect.stringContaining('charge in run job failed')]);
});

test('text is cut to 200 characters only after it has been redacted', async () => {
  const { tap, recorder } = await open();
  const token = ['ghp', 'Zq3'.repeat(12)].join('_');
  tap.note({ message: `${'word '.repeat(38)}${token} ${'more '.repeat(50)}` });
  const [{ error }] = recorder.trail().entries;
  expect([error.length, error.includes('Zq3Zq')]).toEqual([200, false]);
});

test("the parameters that an ORM's error lists are in no line, and its frames are", async () => {
  const { recorder } = await open();
  await recorder
    .run('job', () => Promise.reject(new Error('Failed query: select $1\nparams: plum,\nquince')))
    .catch(() => {});
  const [{ error, stack }] = recorder.trail().entries;
  expect([error, stack]).toEqual(['Failed query: select $1', expect.stringMatching(/select \$1\n {4}at /)]);
});
