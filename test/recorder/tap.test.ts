import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { follow } from '../../src/recorder/tap/follow.js';
import { tapOf } from '../../src/recorder/tap/tap.js';
import { rerun } from '../../src/rerun/index.js';
import { startModelCall } from '../../src/sources/agent.js';
import { recordFetch } from '../../src/sources/fetch.js';
import { callsIn, scratchRecorder } from '../sources/recorded.js';
import { callsOfBot, DIST, WITH_SERVER } from '../sources/register/bots.js';

const MODEL_REQUEST = ['http://127.0.0.1:9/v1/chat/completions', { method: 'POST', body: '{"model":"m"}' }] as const;

test("a source's codec keeps a call, and a rerun answers it without running it or writing a line", async () => {
  let path;
  const recorder = await scratchRecorder({ onSnapshot: (saved) => (path = saved.path) });
  const codec = { keep: ({ rows }) => rows, answer: (call) => call.answer.then((rows) => ({ rows })) };
  let queries = 0;
  async function job() {
    const call = tapOf(recorder).call({ tool: 'query', args: { table: 'orders' } }, codec);
    const query = async () => ({ rows: [++queries], release() {} });
    const { rows } = await follow(call, query, () => ({ ok: true }));
    throw new Error(`got ${rows}`);
  }
  await expect(recorder.run('job', job, { results: true })).rejects.toThrow('got 1');
  const lines = recorder.trail().entries.length;
  await expect(rerun(path, job)).rejects.toThrow('got 1');
  expect([queries, recorder.trail().entries.length]).toEqual([1, lines]);
});

test('an adapter takes an object that has only begin and record', async () => {
  const recorder = await scratchRecorder();
  const send = recordFetch({ begin: recorder.begin, record: recorder.record }, async () =>
    Response.json({}, { status: 503 }),
  );
  await (await send('http://127.0.0.1:9/orders')).json();
  expect(callsIn(recorder.trail())).toMatchObject([{ tool: 'GET 127.0.0.1:9/orders', code: 'HTTP_503' }]);
});

test('in a run, a request takes over the model call that it is inside, and not the oldest', async () => {
  const recorder = await scratchRecorder();
  function ask(messages, status, delayMs) {
    const send = recordFetch(recorder, async () => Response.json({}, { status }));
    const request = () => sleep(delayMs).then(async () => (await send(...MODEL_REQUEST)).text());
    return follow(startModelCall(tapOf(recorder), 'm', messages), request, () => ({ ok: true }));
  }
  await recorder.run('turn', () => Promise.all([ask(1, 200, 30), ask(2, 500, 0)]));
  expect(callsIn(recorder.trail())).toMatchObject([{ ok: true }, { status: 500 }]);
});

test("a framework's error names the failure of the request that took its call over", async () => {
  const recorder = await scratchRecorder();
  const send = recordFetch(recorder, async () => Response.json({}, { status: 500 }));
  const request = async () => Promise.reject(new Error(await (await send(...MODEL_REQUEST)).text()));
  const error = await follow(startModelCall(tapOf(recorder), 'm'), request, () => ({})).catch((thrown) => thrown);
  recorder.record({ tool: 'turn', error });
  const [, failed, turn] = recorder.trail().entries;
  expect([failed.status, turn.sameError]).toEqual([500, failed.n]);
});

test('a request that a wrapper sends elsewhere is one call', async (context) => {
  const calls = await callsOfBot(
    context,
    `${WITH_SERVER} import { recordFetch } from '${DIST}/fetch.js'; import { recorder } from '${DIST}/register.js';
    const send = () => fetch(origin + '/limited');
    await recordFetch(recorder, send, { tool: 'at once' })(origin + '/other');
    await recorder.run('job', () => recordFetch(recorder, async () => (await null, send()), { tool: 'later' })(origin + '/other'));
    stop();`,
  );
  expect(calls.map(({ tool }) => tool)).toEqual(['at once', 'later']);
});
