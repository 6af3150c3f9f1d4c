import { expect, test } from 'vitest';
import { load } from '../../../src/index.js';
import { isLongPoll } from '../../../src/outcome/long-polls.js';
import { DIST, runProject, WITH_SERVER } from './bots.js';

async function trailOf(context, source, env) {
  const { dir, stderr } = await runProject(context, { 'bot.mjs': source }, { env });
  expect(stderr).toBe('');
  return load(dir);
}

const rolesIn = ({ entries }) => entries.filter(({ phase }) => !phase).map(({ role }) => role);

test.for([
  ['/bot1/getUpdates', true],
  ['/_matrix/client/v3/sync?since=s1', true],
  ['/api/v1/pods?watch=true', true],
  ['/v1/kv/leader?index=12', true],
  ['/jobs?wait=30s', true],
  ['/jobs?timeout=0', false],
  ['/api/webhooks/1/a?wait=true', false],
  ['/search?index=2', false],
])('%s is a long poll: %s', ([url, expected]) => {
  expect(isLongPoll(url, url.split('?')[0], () => undefined)).toBe(expected);
});

test.concurrent('each client shows the headers that make a request a wait', async (context) => {
  const trail = await trailOf(
    context,
    `${WITH_SERVER} import axios from 'axios'; import { request } from 'undici';
    const [events, url] = [{ Accept: 'text/event-stream' }, origin + '/limited'];
    for (const headers of [events, new Headers(events), Object.entries(events)]) await fetch(url, { headers });
    await request(url, { headers: { 'X-Amz-Target': 'AmazonSQS.ReceiveMessage' } });
    await axios(url, { headers: events, proxy: false }).catch(() => {});
    await fetch(url, { headers: { accept: 'application/json, text/event-stream' } });
    await fetch(origin + '/v1/chat/completions', { method: 'POST', body: '{"messages":[]}', headers: events }).then((reply) => reply.text());
    process.exit();`,
  );
  expect(rolesIn(trail)).toEqual([...Array(5).fill('wait'), undefined, undefined]);
});

test.concurrent('a child is a wait unless it has a timeout or its output is collected', async (context) => {
  const trail = await trailOf(
    context,
    `import { exec, execFile, spawn, spawnSync } from 'node:child_process'; import { once } from 'node:events';
    for (const start of [() => spawn('true'), () => spawn('true', { timeout: 9000 }), () => exec('true'), () => execFile('true')])
      await once(start(), 'close');
    spawnSync('true');`,
  );
  expect(rolesIn(trail)).toEqual(['wait', undefined, undefined, undefined, undefined]);
});

test.concurrent('a bot gives its own calls a role', async (context) => {
  const trail = await trailOf(
    context,
    `import { recorder } from '${DIST}/register.js';
    recorder.record({ tool: 'a', role: 'connection', ok: true });
    recorder.begin({ tool: 'b', role: 'wait' }).end();
    await recorder.call('c', {}, () => {}, { role: 'background' });
    await recorder.wrap('d', () => {}, { role: 'wait' })();`,
  );
  expect(rolesIn(trail)).toEqual(['connection', 'wait', 'background', 'wait']);
});

test.concurrent.for([
  [
    'serve',
    [
      'http',
      'http2',
      'websocket',
      'child',
      'connection',
      'postgres',
      'redis',
      'log',
      'handles',
      'awaits',
      'heap',
      'fetch',
    ],
    ['connection', 'connection', undefined],
  ],
  [
    'websocket,connection,postgres,redis',
    ['http', 'http2', 'child', 'serve', 'log', 'handles', 'awaits', 'heap', 'fetch'],
    [undefined],
  ],
  ['http, http2, child, serve, connection, postgres, redis, log, handles, awaits, heap', ['fetch'], []],
])('BLACKBOX_SKIP=%s', async ([BLACKBOX_SKIP, watched, roles], context) => {
  const trail = await trailOf(
    context,
    `import { execSync } from 'node:child_process'; import { once } from 'node:events';
    import { WebSocket, WebSocketServer } from 'ws';
    import { recorder } from '${DIST}/register.js'; import { recordFetch } from '${DIST}/fetch.js';
    recordFetch(recorder, fetch);
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (socket) => socket.terminate());
    await once(server, 'listening');
    await once(new WebSocket('ws://127.0.0.1:' + server.address().port), 'close');
    server.close();
    execSync('true');`,
    { BLACKBOX_SKIP },
  );
  expect([trail.watched, rolesIn(trail)]).toEqual([watched, roles]);
});
