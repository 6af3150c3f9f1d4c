import { expect, test } from 'vitest';
import { analyze, load } from '../../../src/index.js';
import { DIST, runProject } from './bots.js';

const node = (...flags) => ({ command: [process.execPath, '--max-old-space-size=160', ...flags, 'bot.mjs'] });
/** `grow` runs its steps until the condition holds. Only a profiler that is running has a profile. */
const TOOLS = `import { Session } from 'node:inspector/promises'; import { setTimeout as sleep } from 'node:timers/promises';
import { recorder } from '${DIST}/register.js';
const [kept, session] = [[], new Session()]; session.connect();
const isSampling = () => session.post('HeapProfiler.getSamplingProfile').then(() => true, () => false);
const found = () => recorder.trail().heapGrowth?.place;
function remember() { kept.push(Array(100_000).fill(0.5)); }
async function grow(step, isDone) { while (!(await isDone())) await sleep(50, step()); }`;
const run = (context, source, options = node(), files = {}) =>
  runProject(context, { 'bot.mjs': `${TOOLS}\n${source}`, ...files }, options);

test.concurrent('a heap that fills is blamed on the function that allocated it', async (context) => {
  const { dir } = await run(context, 'setInterval(remember, 25);');
  const { verdict, root, fix } = analyze(await load(dir));
  expect(root).toMatchObject({ code: 'OUT_OF_MEMORY', site: expect.stringMatching(/bot\.mjs:6:\d+$/) });
  for (const text of [verdict.text, fix]) expect(text).toMatch(/remember \(.*bot\.mjs:6:/);
});

test.concurrent("a dependency's frame comes before that of the bot's function that called it", async (context) => {
  const files = {
    'lib/node_modules/cache/index.mjs': 'const all = []; export const put = () => all.push(Array(1e5).fill(0.5));',
  };
  const source = `import { put } from './lib/node_modules/cache/index.mjs';
    await grow(function onMessage() { put(); }, found); process.exit(3);`;
  const { dir, status, stderr } = await run(context, source, node(), files);
  expect({ status, stderr }).toEqual({ status: 3, stderr: '' });
  expect((await load(dir)).heapGrowth.place).toMatch(
    /^at put \(.*cache.index\.mjs:1:\d+\)\nat onMessage \(.*bot\.mjs:/,
  );
});

test.concurrent('a bot that fills a cache is never stopped for a reading, and sampling ends', async (context) => {
  const source = `const { prototype } = process.getBuiltinModule('node:inspector').Session, { post } = prototype;
    prototype.post = function (method, params, done) {
      post.call(this, method, params, (error, result) => (result?.profile && console.log('read'), done(error, result)));
    };
    await grow(() => (remember(), remember(), remember(), gc()), () => recorder.trail().heapGrowth?.count >= 3);
    await grow(() => {}, () => !recorder.trail().heapGrowth);
    console.log(await isSampling());`;
  const { dir, ...ended } = await run(context, source, node('--max-old-space-size=1000', '--expose-gc'));
  expect(ended).toMatchObject({ status: 0, stdout: 'false\n', stderr: '' });
  expect(await load(dir)).not.toHaveProperty('heapGrowth');
});

test.concurrent('the profiler is handed to a bot that starts its own', async (context) => {
  const source = `await grow(remember, found);
    await session.post('HeapProfiler.startSampling');
    const { profile } = await session.post('HeapProfiler.stopSampling');
    console.log(JSON.stringify(profile).includes('remember'));`;
  expect(await run(context, source)).toMatchObject({ status: 0, stdout: 'false\n', stderr: '' });
});

test.concurrent.for([
  ['a profiler that is running already', node('--heap-prof'), true],
  ['a debugger', node('--inspect=127.0.0.1:0'), false],
  ['BLACKBOX_SKIP=heap', { ...node(), env: { BLACKBOX_SKIP: 'heap' } }, false],
])('nothing is sampled with %s', async ([, options, isSampling], context) => {
  const source = `await grow(remember, () => kept.length > 40); console.log(recorder.trail().heapGrowth, await isSampling());`;
  expect(await run(context, source, options)).toMatchObject({ status: 0, stdout: `undefined ${isSampling}\n` });
});
