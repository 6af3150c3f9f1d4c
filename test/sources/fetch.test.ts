import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { recordFetch } from '../../src/sources/fetch.js';
import { analyze } from '../../src/index.js';
import { serve } from './http.js';
import { callsIn, refusingRecorder, rootAfterKill, scratchRecorder } from './recorded.js';

async function setUp(options) {
  const seen = [];
  const server = await serve(async (request, response) => {
    seen.push(request.url);
    const { status = 200, ...headers } = Object.fromEntries(new URL(request.url, 'http://x').searchParams);
    if (request.url === '/hang') return;
    if (request.url === '/drop') return request.socket.destroy();
    response.writeHead(Number(status), headers).write(`${request.method} ${await text(request)}`);
    if (request.url !== '/endless') response.end();
  });
  const recorder = await scratchRecorder();
  return {
    ...server,
    seen,
    recorder,
    recorded: recordFetch(recorder, fetch, options),
    calls: () => callsIn(recorder.trail()),
  };
}

test('responses are the same as without the adapter, and no body is used', async () => {
  const { origin, host, recorded, calls } = await setUp();
  async function exchange(send) {
    const responses = [
      await send(`${origin}/state`),
      await send(new Request(`${origin}/move`, { method: 'POST', body: 'e4' })),
      await send(new URL(`${origin}/move?status=500`), {
        method: 'put',
        body: new Blob(['e5']).stream(),
        duplex: 'half',
      }),
      await send(`${origin}/old?status=302&location=/state`, { redirect: 'manual' }),
    ];
    return Promise.all(responses.map(async (each) => [each.status, each.bodyUsed, await each.text()]));
  }
  expect(await exchange(recorded)).toEqual(await exchange(fetch));
  expect(calls()).toMatchObject([
    { tool: `GET ${host}/state`, kind: 'read', args: { method: 'GET', url: `${origin}/state` }, ok: true },
    { tool: `POST ${host}/move`, kind: 'write', ok: true },
    { tool: `PUT ${host}/move`, ok: false, code: 'HTTP_500', error: 'PUT e5' },
    { ok: true },
  ]);
});

test('a response whose body never ends is handed over at once', async () => {
  const { origin, recorded, calls } = await setUp();
  expect((await recorded(`${origin}/endless`)).body.locked).toBe(false);
  expect(calls()).toMatchObject([{ ok: true }]);
});

test('Retry-After is read as seconds and as a date', async () => {
  const { origin, recorded, calls } = await setUp();
  await recorded(`${origin}/move?status=429&retry-after=7`);
  await recorded(`${origin}/move?status=503&retry-after=${new Date(Date.now() + 3_600_000).toUTCString()}`);
  const [seconds, date] = calls();
  expect(seconds).toMatchObject({ code: 'HTTP_429', retry_after_ms: 7000 });
  expect(date.retry_after_ms).toBeGreaterThan(3_500_000);
  expect(date.retry_after_ms).toBeLessThanOrEqual(3_600_000);
});

test("a network error is passed on, and recorded with its cause's code", async () => {
  const { origin, recorded, calls } = await setUp();
  const closed = await serve();
  closed.close();
  await expect(recorded(closed.origin)).rejects.toMatchObject({ name: 'TypeError', cause: { code: 'ECONNREFUSED' } });
  await expect(recorded(`${origin}/drop`)).rejects.toThrow('fetch failed');
  await expect(recorded(`${origin}/hang`, { signal: AbortSignal.timeout(20) })).rejects.toThrow('timeout');
  await expect(recorded('http://')).rejects.toThrow('Failed to parse URL');
  expect(calls().map(({ code }) => code)).toEqual([
    'ECONNREFUSED',
    'UND_ERR_SOCKET',
    'TimeoutError',
    'ERR_INVALID_URL',
  ]);
});

test('a URL that the caller changes right after the call is sent as it was', async () => {
  const { origin, recorded, seen } = await setUp();
  const url = new URL(origin);
  await Promise.all(['/a', '/b'].map((pathname) => recorded(Object.assign(url, { pathname }))));
  expect(seen.sort()).toEqual(['/a', '/b']);
});

test('only a success of the same endpoint, whatever its id, is a recovery', async () => {
  const { origin, host, recorded, recorder } = await setUp();
  await recorded(`${origin}/v1/matches/12/getState?status=429`);
  await recorded(`${origin}/v1/health`);
  expect(analyze(recorder.trail())).toMatchObject({
    root: { tool: `GET ${host}/v1/matches/:id/getState` },
    then: 'recovered by moving on',
  });
  await recorded(`${origin}/v1/matches/m-13/getState`);
  expect(analyze(recorder.trail()).root.recovered).toBe(true);
});

test('the user names the tool, and a namer that throws is passed over', async () => {
  const { origin, host, recorded, recorder, calls } = await setUp({ tool: ({ url }) => /op=(\w+)/.exec(url)[1] });
  await recorded(`${origin}/rpc?op=move`);
  await recorded(`${origin}/rpc`);
  await recordFetch(recorder, fetch, { tool: 'arena' })(origin);
  expect(calls().map(({ tool }) => tool)).toEqual(['move', `GET ${host}/rpc`, 'arena']);
});

test('no secret of a URL, a header or a body is recorded', async () => {
  const { origin, host, recorded, recorder } = await setUp();
  const secret = `x9${randomBytes(24).toString('base64url').replace(/[-_]/g, 'Q')}`;
  await recorded(`${origin}/state?api_key=${secret}`, { method: 'POST', headers: { x: secret }, body: secret });
  await recorded(`${origin}/bot123456789:AA${secret.slice(0, 33)}/sendMessage`);
  await expect(recorded(`http://me:${secret}@${host}/`)).rejects.toThrow('credentials');
  await recorded(`data:text/plain,${secret}`);
  expect(recorder.trail().entries).toHaveLength(8);
  expect(JSON.stringify(recorder.trail())).not.toContain(secret.slice(4, 20));
});

test('a strict recorder that refuses the start line rejects, and nothing is sent', async () => {
  const { origin, seen } = await setUp();
  await expect(recordFetch(await refusingRecorder(), fetch)(origin)).rejects.toMatchObject({ code: 'BLACKBOX_DISK' });
  expect(seen).toEqual([]);
});

test('a kill -9 during a request leaves it in flight', async () => {
  const root = await rootAfterKill(`
    const { recordFetch } = await import('black-box-recorder/fetch');
    const { createServer } = await import('node:http');
    globalThis.fetch = recordFetch(recorder, fetch, { tool: 'move' });
    const server = createServer(() => process.kill(process.pid, 'SIGKILL'));
    server.listen(0, '127.0.0.1', () => fetch('http://127.0.0.1:' + server.address().port));`);
  expect(root).toMatchObject({ tool: 'move', code: 'IN_FLIGHT' });
});
