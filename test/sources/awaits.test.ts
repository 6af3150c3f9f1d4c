import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { tempFolder } from '../support/bots.js';
import { blackbox, eventually, ROOT, start } from '../support/processes.js';
import { runProject } from './register/bots.js';

const NEVER = 'const never = () => new Promise(() => {});';
const OVER_BUDGET = 'for (let i = 0; i < 500_000; i++) await i;';

/** `2 bot.mjs:7` for two awaits on line 7. */
const gist = ({ waits = [] }) =>
  waits.filter(({ kind }) => kind === 'await').map(({ count, place }) => `${count} ${/bot\.mjs:\d+/.exec(place)}`);

async function drained(context, rows, options) {
  const ended = await runProject(context, { 'bot.mjs': [NEVER, ...rows].join('\n') }, options);
  return { ...ended, trail: await load(ended.dir) };
}

function startBot(context, rows) {
  const cwd = tempFolder(context);
  symlinkSync(`${ROOT}node_modules`, join(cwd, 'node_modules'));
  writeFileSync(join(cwd, 'bot.mjs'), [NEVER, ...rows].join('\n'));
  const bot = start(process.execPath, ['--require', `${ROOT}dist/register.cjs`, 'bot.mjs'], { cwd });
  context.onTestFinished(() => void bot.child.kill('SIGKILL'));
  const until = (holds) => eventually(() => load(join(cwd, '.blackbox')).then(holds, () => false));
  return { ...bot, until, report: () => JSON.parse(blackbox(['report', '--json'], { cwd }).stdout) };
}

test.concurrent('a job that ends with 0 in mid-work names its innermost await, as a lead', async (context) => {
  const { status, trail } = await drained(context, [
    'const save = (rows) => new Promise((done) => rows.forEach(() => setTimeout(done, 1)));',
    'async function page(n) { await null; await save(n < 3 ? [1] : []); }',
    'async function main() { for (let n = 0; n < 9; n++) await page(n); }',
    'main();',
  ]);
  const { verdict, leads, waiting } = analyze(trail);
  expect([status, verdict.ok, gist(trail)]).toEqual([0, true, ['1 bot.mjs:3', '1 bot.mjs:4']]);
  expect(verdict.text).not.toContain('Nothing went wrong');
  expect(leads).toEqual([{ text: expect.stringMatching(/status 0 while the await at page .*bot\.mjs:3:/), lines: [] }]);
  expect(waiting[0]).toEqual({ kind: 'await', text: expect.stringMatching(/bot\.mjs:3:/), ms: expect.any(Number) });
});

test.concurrent('a top-level await that never settles is the site of status 13', async (context) => {
  const { status, trail } = await drained(context, ['async function main() { await never(); }', 'await main();']);
  const { root, verdict } = analyze(trail);
  expect([status, root.code]).toEqual([13, 'EXIT_13']);
  expect(root.site).toMatch(/bot\.mjs:2:\d+$/);
  expect(verdict.text).toMatch(/waiting at main .*bot\.mjs:2:/);
});

test.concurrent.for([false, true])(
  'awaits that ended leave nothing behind; async context: %s',
  async (isOn, context) => {
    const { trail, stdout } = await drained(context, [
      `import { AsyncLocalStorage } from 'node:async_hooks'; if (${isOn}) new AsyncLocalStorage().enterWith(1);`,
      'await 1; await { then: (resolve) => resolve() }; await import("node:os");',
      'try { await Promise.reject(1); } catch {} try { await { then: (_, reject) => reject() }; } catch {}',
      'for await (const item of [1, Promise.resolve(2)]) await item;',
      'for await (const item of (async function* () { yield 1; yield 2; })()) if (item) break;',
      'never().then(never).catch(never).finally(never); Promise.all([never()]); await Promise.race([never(), 1]);',
      'for (const thenable of [never(), never(), { then() {} }]) (async () => { await thenable; })();',
      'console.log("done");',
    ]);
    expect([stdout, gist(trail)]).toEqual(['done\n', ['3 bot.mjs:8']]);
  },
);

const NESTED = [
  'async function stuck() { await null;',
  '  await never(); }',
  'async function all() { await Promise.all([',
  '  stuck(), 1]); }',
  'async function kept() { const promise = all();',
  '  await promise; }',
  'async function main() { await kept(); }',
  'main();',
];

test.concurrent.for(['\n', ' '])('the innermost await comes first, in rows joined by %j', async (gap, context) => {
  const { trail } = await drained(context, [NESTED.join(gap)]);
  const inner = trail.waits.filter(({ isOuter }) => !isOuter);
  expect(inner.map(({ place }) => place)).toEqual([expect.stringMatching(/^at stuck /)]);
});

test.concurrent('on one long line, an await is not outer to a function that was only started', async (context) => {
  const files = { 'poll.mjs': 'export async function poll() { await new Promise(() => {}); }' };
  const bot = `import { poll } from "./poll.mjs"; ${' '.repeat(200)} (async () => { poll(); await new Promise(() => {}); })();`;
  const { waits } = await load((await runProject(context, { ...files, 'bot.mjs': bot })).dir);
  expect(waits.map(({ isOuter }) => isOuter)).toEqual([undefined, undefined]);
});

test.concurrent('an await is outer to the callback that is written in it', async (context) => {
  const { trail } = await drained(context, [
    'const lock = (work) => new Promise((done) => setTimeout(() => work().then(done)));',
    '(async () => { await lock(async () => {',
    '  await never(); }); })();',
  ]);
  expect(gist(trail)).toEqual(['1 bot.mjs:4', '1 bot.mjs:3']);
});

test.concurrent("a vm timeout that strikes in a hook leaves the bot's stacks as they were", async (context) => {
  const { stdout } = await drained(context, [
    'import vm from "node:vm"; const { prepareStackTrace } = Error; const pending = never();',
    'for (let i = 0; i < 20; i++) try { vm.runInNewContext("for (;;) pending.then()", { pending }, { timeout: 1 }); } catch {}',
    'console.log(Error.prepareStackTrace === prepareStackTrace, Error.stackTraceLimit);',
  ]);
  expect(stdout).toBe('true 10\n');
});

test.concurrent('calls that never end let go of those who made them', async (context) => {
  const rows = [
    `import { recorder } from ${JSON.stringify(`${ROOT}dist/register.js`)};`,
    'class Job { start() { recorder.begin({ tool: "work" }); return new WeakRef(this); } }',
    'const refs = Array.from({ length: 20 }, () => new Job().start());',
    'const timer = setInterval(() => { gc(); if (!refs.some((ref) => ref.deref())) clearInterval(timer); }, 200);',
  ];
  const { status } = await drained(context, rows, { command: [process.execPath, '--expose-gc', 'bot.mjs'] });
  expect(status).toBe(0);
});

test.concurrent("a library's awaits are not the bot's", async (context) => {
  const files = { 'lib/node_modules/queue/index.mjs': 'export async function take() { await new Promise(() => {}); }' };
  const bot = 'import { take } from "./lib/node_modules/queue/index.mjs";\ntake();\n(async () => { await take(); })();';
  const { dir } = await runProject(context, { ...files, 'bot.mjs': bot });
  expect(gist(await load(dir))).toEqual(['1 bot.mjs:3']);
});

test.concurrent('no promise, value or receiver is kept alive', async (context) => {
  const rows = [
    'class Job { async run(value) { await Object.assign(never(), { value }); return [this, value]; } }',
    'const refs = (() => { const [job, value] = [new Job(), {}]; return [job, value, job.run(value)].map((each) => new WeakRef(each)); })();',
    'await new Promise((done) => setTimeout(done)); gc(); console.log(refs.filter((ref) => ref.deref()).length);',
  ];
  const { stdout, trail } = await drained(context, rows, { command: [process.execPath, '--expose-gc', 'bot.mjs'] });
  expect([stdout, gist(trail)]).toEqual(['0\n', ['1 bot.mjs:2']]);
});

test.concurrent(
  'past its budget it pauses, still knows which awaits have ended, and hides no rejection',
  async (context) => {
    const { trail, stdout } = await drained(context, [
      'process.on("unhandledRejection", (reason) => console.log("unhandled", reason));',
      '(async () => { await never(); })();',
      'let settle; const gate = new Promise((done) => (settle = done)); (async () => { await gate; throw "a"; })();',
      'gate.then(() => { throw "b"; });',
      `${OVER_BUDGET} settle();`,
    ]);
    expect(trail.watched).toContain('awaits (paused)');
    expect([stdout, gist(trail)]).toEqual(['unhandled a\nunhandled b\n', ['1 bot.mjs:3']]);
  },
);

test.concurrent('it tries again after a pause', async (context) => {
  const bot = startBot(context, [OVER_BUDGET, 'setInterval(async () => { await never(); }, 100);']);
  await bot.until(({ watched }) => watched.includes('awaits (paused)'));
  await bot.until((trail) => trail.watched.includes('awaits') && /bot\.mjs:3/.test(gist(trail)));
});

test.concurrent(
  'a stack that overflows in async recursion is still an error that the bot can catch',
  async (context) => {
    const { status, stdout } = await drained(context, [
      'const below = (depth, fn) => (depth ? below(depth - 1, fn) : fn());',
      'async function again() { return await below(40, again); }',
      'await again().catch((error) => console.log(error.name));',
    ]);
    expect([status, stdout]).toEqual([0, 'RangeError\n']);
  },
);

test.concurrent("the bot's stack limit and formatter stay its own", async (context) => {
  const { stdout, trail } = await drained(context, [
    'const format = (Error.prepareStackTrace = () => { throw new Error("no"); }); Error.stackTraceLimit = 3;',
    'await 1; (async () => { await never(); })(); console.log(Error.prepareStackTrace === format, Error.stackTraceLimit);',
  ]);
  expect([stdout, analyze(trail).verdict.ok]).toEqual(['true 3\n', true]);
});

test.concurrent.for(['SIGTERM', 'SIGKILL'])(
  'a late await comes first, while it runs and after %s',
  async (signal, context) => {
    const bot = startBot(context, [
      'import { setTimeout as sleep } from "node:timers/promises"; const stop = new AbortController();',
      '(async () => { for (;;) await sleep(50, null, stop); })().catch(() => {});',
      '(async () => { await never(); })();',
      '(async () => { for (let n = 0; ; n++) await (n < 3 ? null : never()); })();',
      'process.on("SIGTERM", () => stop.abort());',
    ]);
    await bot.until((trail) => gist(trail)[0] === '1 bot.mjs:5');
    const lines = ({ waiting }) => waiting.slice(0, 2).map(({ text }) => /bot\.mjs:(\d+)/.exec(text)[1]);
    const live = bot.report();
    expect([live.verdict.ok, live.leads, lines(live)]).toEqual([null, [], ['5', '4']]);
    bot.child.kill(signal);
    await bot.ended;
    expect([lines(bot.report()), bot.report().leads]).toEqual([['5', '4'], []]);
  },
);

test.concurrent('the report on an earlier snapshot of a running bot has the waits of now', async (context) => {
  const bot = startBot(context, [
    `import { recorder } from ${JSON.stringify(`${ROOT}dist/register.js`)}; recorder.guard('pacing', 'RED');`,
    'setInterval(() => {}, 1000); await never();',
  ]);
  await bot.until((trail) => gist(trail).length > 0);
  const { path, waiting } = bot.report();
  expect([path, waiting[0].text]).toEqual([expect.stringContaining('snapshots'), expect.stringMatching(/bot\.mjs:3/)]);
});
