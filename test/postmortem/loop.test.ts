import { describe, expect, test } from 'vitest';
import { recordTools } from '../../src/sources/ai.js';
import { Conversation } from '../../src/sources/mcp/conversation.js';
import { analyze } from '../../src/index.js';
import { digestOfToolUse } from '../../src/outcome/likeness.js';
import { sha256 } from '../../src/chain/hash.js';
import { scratchRecorder } from '../sources/recorded.js';

const WORDS = ['refund', 'shipping', 'warranty', 'returns', 'billing', 'privacy', 'stock', 'hours', 'gifts', 'tax'];
const times = (count, callsOf) => Array.from({ length: count }, (_, index) => callsOf(index)).flat();
const use = (tool, args, result: unknown = 'nothing found') => ({ tool, args, result });
const open = () => scratchRecorder({ durability: 'process' });

async function throughTools(recorder, uses) {
  for (const [index, { tool, args, result }] of uses.entries()) {
    const execute = async (..._given) => (result instanceof Error ? Promise.reject(result) : result);
    const tools = recordTools(recorder, { [tool]: { execute } });
    await tools[tool].execute(args, { toolCallId: `call_${index}` }).catch(() => {});
  }
}

/** The lines of `recordFetch`: each request brings the result of the tool that the reply before it asked for. */
function throughTraffic(recorder, uses, conversation = 'aaaaaaaa', answers = false) {
  for (const [index, used] of [undefined, ...uses].entries()) {
    const results = used && [
      { tool: used.tool, digest: digestOfToolUse((text) => sha256(text).slice(0, 8), used.args, used.result) },
    ];
    const calls = answers && index === uses.length ? undefined : ['next'];
    recorder.record({ tool: 'chat', ok: true, model: { conversation, messages: 1 + 2 * index, results, calls } });
  }
}

describe.each([
  ['tool adapters', throughTools],
  ['model traffic', throughTraffic],
])('from %s', (_, play) => {
  async function rootOf(uses) {
    const recorder = await open();
    await play(recorder, uses);
    return analyze(recorder.trail()).root;
  }

  test.each([
    ['one call', times(4, () => use('search', { query: 'refund' }))],
    [
      'a counter in a text that the result quotes',
      times(6, (i) => use('search', { query: `refund v${i}` }, `No "refund v${i}".`)),
    ],
    ['a counter of its own', times(6, (i) => use('search', { query: 'refund', attempt: i }))],
    ['a reason that changes', times(6, (i) => use('search', { query: 'refund', reason: WORDS[i] }))],
    ['a comment in a command', times(6, (i) => use('search', { command: `# ${WORDS[i]}\ngrep -r refund .` }))],
    [
      'a cycle whose results differ only in their timings',
      times(3, (i) => [use('search', { query: 'a b' }), use('test', {}, `1 failed in 0.${i}1s`)]),
    ],
  ])('%s is a loop', async (_, uses) => {
    expect(await rootOf([use('read', { path: 'a' }), ...uses])).toMatchObject({
      tool: 'search',
      code: 'LOOP',
      recovered: false,
    });
  });

  test.each([
    ['paging', times(10, (page) => use('list', { query: 'orders', page }, WORDS[page]))],
    ['paging past the end', times(10, (page) => use('list', { query: 'orders', page }, []))],
    ['a poll that makes progress', times(10, (i) => use('job', { id: 1 }, `${i * 10}% done`))],
    ['a poll that ends', [...times(10, () => use('job', { id: 1 }, 'pending')), use('job', { id: 1 }, 'done')]],
    ['a short wait', times(6, () => use('get_status', { id: 1 }, 'pending'))],
    ['different searches that find nothing', times(10, (i) => use('search', { query: WORDS[i] }))],
    ['searches for different years', times(10, (i) => use('search', { query: `sales ${2010 + i}` }))],
    ['one action on many things', times(10, (id) => use('remove', { id, kind: 'order' }, 'ok'))],
    ['commands on numbered files', times(10, (i) => use('bash', { command: `git checkout -- part${i}.txt` }, ''))],
    ['thinking', times(10, (i) => use('think', { thought: WORDS[i] }, ''))],
    ['editing and testing', times(6, (i) => [use('edit', { text: WORDS[i] }, 'ok'), use('test', {}, '1 failed')])],
    ['results that cannot be compared', times(10, (i) => use('read', {}, new Map([[i, i]])))],
  ])('%s is no loop', async (_, uses) => expect(await rootOf(uses)).toBeNull());
});

const stuck = (count) => times(count, () => use('search', { query: 'refund' }));

test('the root is where the loop began, also among other conversations', async () => {
  const recorder = await open();
  throughTraffic(recorder, [use('read', {}), ...stuck(5)]);
  throughTraffic(recorder, [use('read', {})], 'bbbbbbbb', true);
  const { root, repeats, verdict } = analyze(recorder.trail());
  expect([root.n, root.code, repeats, verdict.ok]).toEqual([2, 'LOOP', 4, false]);
});

test('a loop that ends in an answer is over, and the same call for each of many answers is none', async () => {
  const [looped, healthy] = [await open(), await open()];
  throughTraffic(looped, stuck(5), undefined, true);
  expect(analyze(looped.trail())).toMatchObject({
    verdict: { ok: true },
    leads: [{ text: expect.stringMatching(/circles.* over\.$/) }],
  });
  for (let turn = 0; turn < 6; turn++) throughTraffic(healthy, stuck(1), undefined, true);
  expect(analyze(healthy.trail()).root).toBeNull();
});

test('a loop is found within its run, while other runs make the same call', async () => {
  const recorder = await open();
  const run = (id, count) => recorder.run(id, () => throughTools(recorder, stuck(count)));
  await Promise.all(times(6, (id) => run(`user-${id}`, 1)));
  expect(analyze(recorder.trail()).root).toBeNull();
  await Promise.all([run('stuck', 6), run('other', 2)]);
  expect(analyze(recorder.trail())).toMatchObject({ run: 'stuck', root: { code: 'LOOP' } });
});

test('a loop stays the root when its step limit ends the process', async () => {
  const recorder = await open();
  await throughTools(recorder, stuck(6));
  recorder.record({ tool: 'agent', code: 'STEP_LIMIT', error: 'Max turns (6) exceeded' });
  recorder.record({ tool: 'unhandledRejection', kind: 'guard', ok: false, error: 'Max turns (6) exceeded' });
  const trail = { ...recorder.trail(), writer: 'dead', reason: 'crash', ending: { how: 'uncaught', code: 1 } };
  expect(analyze(trail)).toMatchObject({
    root: { code: 'LOOP' },
    verdict: { text: expect.stringMatching(/circles.* died of an uncaught error/) },
  });
});

test('retries of a failure that has a code keep that code as the root', async () => {
  const recorder = await open();
  await throughTools(
    recorder,
    times(6, () => use('move', {}, Object.assign(new Error('wait'), { code: 'RATE_LIMITED' }))),
  );
  expect(analyze(recorder.trail()).root).toMatchObject({ code: 'RATE_LIMITED' });
});

test.each([
  ['search', 'LOOP'],
  ['get_state', undefined],
])('over MCP, %s again and again gives the root %s', async (name, code) => {
  const recorder = await open();
  const conversation = new Conversation(recorder);
  for (let id = 0; id < 20; id++) {
    conversation.fromCaller({ id, method: 'tools/call', params: { name, arguments: {} } });
    conversation.toCaller({ id, result: { content: [{ type: 'text', text: 'the same' }], _meta: { id } } });
  }
  expect(analyze(recorder.trail()).root?.code).toBe(code);
});
