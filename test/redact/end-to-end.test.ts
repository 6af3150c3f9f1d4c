// A real process meets a value that no rule knows. Then every file of its folder and every output is searched for it.
import { randomBytes, randomUUID } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { call, failure, fakeSession, post, pre } from '../claude-code/client.js';
import { command, freshFolder } from '../cli/concurrent.js';
import { runProject } from '../sources/register/bots.js';
import { BIN, LIBRARY } from '../support/processes.js';

const freshKey = () => randomBytes(16).toString('hex');

async function expectOnlyEvidence(dir, key, evidence, printed = '') {
  const page = join(freshFolder(), 'page.html');
  const outputs = await Promise.all([command(['report', dir, '--markdown']), command(['replay', dir, '--html', page])]);
  const files = readdirSync(dir, { recursive: true }).map((name) => join(dir, name));
  const stored = files.filter((path) => statSync(path).isFile()).map((path) => path + readFileSync(path, 'utf8'));
  expect(stored.join()).toMatch(evidence);
  const all = [...stored, ...outputs.flatMap(Object.values), readFileSync(page, 'utf8'), printed].join();
  for (const part of [key.slice(0, 12), key.slice(-12)])
    expect(
      all
        .split('\n')
        .filter((line) => line.includes(part))
        .map((line) => line.slice(0, 400)),
    ).toEqual([]);
}

/** The bot reads its key from a file, and its server refuses every request in words that quote the key. */
const PRELUDE = `import { once } from 'node:events'; import fs from 'node:fs'; import http from 'node:http';
const key = fs.readFileSync('key', 'utf8');
const server = http.createServer((_, response) => response.writeHead(403).end('consumer ' + key + ' is suspended'));
await once(server.listen(0, '127.0.0.1').unref(), 'listening');
const origin = 'http://127.0.0.1:' + server.address().port;
const viaHttp = (options, send = (request) => request.end()) => new Promise((resolve, reject) =>
  send(http.request(origin, options, (response) => resolve(response.toArray())).on('error', reject)));
const viaFetch = async (...args) => (await fetch(...args)).text();`;

function webSocketBot(client, options, frames) {
  return `const { WebSocketServer } = await import('ws');
    new WebSocketServer({ server, perMessageDeflate: true }).on('connection', (peer) =>
      peer.on('message', (data) => String(data) === 'last' && peer.close(4004, key + ' is suspended')));
    const socket = new (${client})(origin.replace('http', 'ws'), ${options});
    socket.onopen = () => { ${frames}; socket.send('last'); };
    await new Promise((resolve) => (socket.onclose = resolve));
    throw new Error('closed for ' + key);`;
}
const WS = `(await import('ws')).WebSocket`;
const LOGIN = `socket.send('{"op":"hello"}'); socket.send(JSON.stringify({ op: 'auth', d: { token: key }, pad: 'x'.repeat(200) }))`;

const BOTS = {
  'the path of a URL': [`throw new Error(await viaFetch(origin + '/eth/' + key));`],
  'a query with a harmless name': [`throw new Error(await viaHttp({ path: '/eth?x=' + key }));`],
  'a header of fetch': [`throw new Error(await viaFetch(origin, { headers: { 'x-api-key': key } }));`],
  'a header of a Request': [`throw new Error(await viaFetch(new Request(origin, { headers: { apikey: key } })));`],
  'a header that Headers refuses': [`new Headers({ 'x-api-key': key + '\\n# suspended' });`, /invalid header value/],
  'a cookie of undici': [
    `const { request } = await import('undici');
    throw new Error(await (await request(origin, { headers: { cookie: 'sid=' + key } })).body.text());`,
  ],
  'a header that is set late': [
    `throw new Error(await viaHttp({}, (request) => request.setHeader('authorization', 'Bearer ' + key).end()));`,
  ],
  'a list of headers': [`throw new Error(await viaHttp({ headers: ['Host', 'a', 'X-Auth-Token', key] }));`],
  'a request that never connects': [
    `server.close(); await viaHttp({ auth: 'bot:' + key }).catch(() => { throw new Error(key + ' is suspended'); });`,
  ],
  'the password of a URL, through axios': [
    `const { default: axios } = await import('axios');
    await axios(origin.replace('//', '//bot:' + key + '@'), { proxy: false }).catch(({ response }) => { throw new Error(response.data); });`,
  ],
  'the key of an SDK': [
    `const { default: Anthropic } = await import('@anthropic-ai/sdk');
    await new Anthropic({ apiKey: key, baseURL: origin }).messages.create({ model: 'm', max_tokens: 1, messages: [] });`,
  ],
  'a handshake of ws': [webSocketBot(WS, `{ headers: { authorization: 'Bearer ' + key } }`, '')],
  'a frame of ws': [webSocketBot(WS, '{ perMessageDeflate: false }', LOGIN)],
  'a compressed frame of ws': [webSocketBot(WS, '{}', LOGIN)],
  'a frame in pieces': [
    webSocketBot(
      WS,
      '{}',
      `socket.send('40{"token":"' + key.slice(0, 9), { fin: false }); socket.ping(); socket.send(key.slice(9) + '"}')`,
    ),
  ],
  'a login with no named field': [webSocketBot(WS, '{}', `socket.send(JSON.stringify({ op: 'auth', args: [key] }))`)],
  'a frame of undici': [webSocketBot(`(await import('undici')).WebSocket`, '[]', LOGIN)],
  ...(globalThis.WebSocket && { 'a frame of Node’s WebSocket': [webSocketBot('WebSocket', '[]', LOGIN)] }),
  'a variable that was just set': [
    `for (let i = 0; i < 20; i++) await viaFetch(origin);
    process.env.API_KEY = key;
    throw new Error(key + ' is suspended');`,
  ],
};

/** Gives the folder, and what `record` itself printed after Node's own words. */
async function record(context, key, source, { args = [], env } = {}) {
  const { dir, stderr } = await runProject(
    context,
    { key, 'bot.mjs': `${PRELUDE}\n${source}` },
    {
      command: [process.execPath, BIN, 'record', '--', process.execPath, 'bot.mjs', ...args],
      env: { NODE_OPTIONS: '', ...env },
    },
  );
  const report = stderr.split(/^Node\.js v.*/m)[1];
  expect(report).toContain('BLACKBOX v1');
  return { dir, report };
}

describe('under `record`', () => {
  test.concurrent.for(Object.keys(BOTS))('a key in %s is stored and printed nowhere', async (name, context) => {
    const [key, [source, evidence = /suspended/]] = [freshKey(), BOTS[name]];
    const { dir, report } = await record(context, key, source);
    await expectOnlyEvidence(dir, key, evidence, report);
  });

  test.concurrent.for([
    ['its flags', (key) => ({ args: ['--token', key] })],
    ['a URL of its environment', (key) => ({ env: { NODE_URL: `https://rpc.example/eth/${key}` } })],
  ])('a key in %s is stored and printed nowhere', async ([, given], context) => {
    const key = randomUUID();
    const { dir, report } = await record(context, key, `throw new Error(key + ' is suspended');`, given(key));
    await expectOnlySuspended(dir, key, report);
  });
});

async function expectOnlySuspended(dir, key, report) {
  expect(report).toContain('suspended');
  await expectOnlyEvidence(dir, key, /suspended/, report);
}

test.concurrent.for([
  `origin, { headers: { authorization: 'Bearer ' + key } }`,
  `origin + '/eth/' + key`,
  `origin + '/?api_key=' + key`,
])('a recorder in code learns from fetch(%s), which it does not record', async (request, context) => {
  const key = freshKey();
  const source = `${PRELUDE}
    const recorder = await (await import(${JSON.stringify(LIBRARY)})).openRecorder({ printReport: true });
    const pay = async () => { throw new Error(await viaFetch(${request})); };
    await recorder.call('pay', {}, pay).catch(() => process.exit(1));`;
  const { dir, stderr } = await runProject(context, { key, 'bot.mjs': source }, { env: { NODE_OPTIONS: '' } });
  await expectOnlySuspended(dir, key, stderr);
});

describe('behind the MCP proxy', () => {
  /** Its tool `read` gives a .env file, and any other fails in words that quote the key. */
  const SERVER = `const key = require('fs').readFileSync(process.argv[2], 'utf8');
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, params } = JSON.parse(line), isError = params.name !== 'read';
      const text = isError ? key + ' is suspended' : 'PORT=1\\nACME_API_KEY=' + key;
      console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { isError, content: [{ type: 'text', text }] } }));
    });`;

  test.concurrent.for([
    ['the server’s flags', (key) => ({ flags: ['--api-key', key] })],
    ['a header among the server’s flags', (key) => ({ flags: ['--header', `Authorization: Bearer ${key}`] })],
    ['the environment', (key) => ({ env: { ACME_URL: `https://acme.example/${key}/mcp` } })],
    ['an earlier result', () => ({ first: { name: 'read' } })],
    ['an earlier call', (key) => ({ first: { name: 'login', arguments: { password: key } } })],
  ])('a key in %s is stored nowhere, and the host still gets it', async ([, given]) => {
    const [key, dir, project] = [freshKey(), freshFolder(), freshFolder()];
    const { flags = [], env, first } = given(key);
    writeFileSync(join(project, 'server.cjs'), SERVER);
    writeFileSync(join(project, 'key'), key);
    const requests = [first, { name: 'pay' }].flatMap((params, id) =>
      params ? [`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`] : [],
    );
    const server = [process.execPath, 'server.cjs', 'key', ...flags];
    const { stdout, stderr } = await command(['mcp', '--dir', dir, '--', ...server], {
      cwd: project,
      env,
      input: requests.join(''),
    });
    expect(stdout).toContain(`${key} is suspended`);
    await expectOnlyEvidence(dir, key, /suspended/, stderr);
  });
});

describe('in a session of Claude Code', () => {
  const read = call('a', 'Read', { file_path: '.env' });
  const WAYS = {
    'the environment': (key) => ({ env: { ACME_TOKEN: key } }),
    'a file that the agent has read': (key) => ({
      first: [
        pre(read),
        post(read, { tool_response: { type: 'text', file: { content: `A=1\nACME_API_KEY=${key}\n` } } }),
      ],
    }),
    'a URL in a file': (key) => ({ first: [post(read, { tool_response: `DB_URL=redis://:${key}@db\n` })] }),
    'an earlier command': (key) => ({ first: [pre(call('a', 'Bash', { command: `export DB_PASSWORD='${key}'` }))] }),
  };

  test.concurrent.for(
    Object.keys(WAYS).flatMap((way) => [
      [way, freshKey()],
      [way, 'Mango4821!river-stone'],
    ]),
  )('a key in %s is stored nowhere', async ([way, key]) => {
    const { env, first = [] } = WAYS[way](key);
    const session = fakeSession({ env });
    const check = call('b', 'Bash', { command: `node check.js -w${key},2` });
    await session.send(...first, pre(check), failure(check, `Exit code 1\n'${key}' is suspended.`));
    await expectOnlyEvidence(session.dir, key, /-w•••\w{8},2[^]*suspended/);
  });

  test.concurrent('a key is stored nowhere beside, or inside, a text that is too long to check', async () => {
    const [key, session] = [freshKey(), fakeSession()];
    const others = Array.from(
      { length: 30 },
      (_, more) => `S${more}_TOKEN=${(freshKey() + freshKey() + freshKey()).slice(0, 16 + more)}`,
    );
    await session.send(pre(read), post(read, { tool_response: [`DB_PASSWORD=${key}`, ...others].join('\n') }));
    const rows = Array.from({ length: 1500 }, (_, id) => id).join();
    await session.send(
      pre(call('b', 'Bash', { command: `./load ${rows} ${key} && ./check ${rows},${key},1 --dry-run` })),
    );
    await expectOnlyEvidence(session.dir, key, /load[^]*dry-run/);
  });

  test.concurrent('a key in the URL of an earlier command is not stored where a failure quotes it', async () => {
    const [key, session] = [freshKey(), fakeSession()];
    await session.send(pre(call('a', 'Bash', { command: `curl https://rpc.example/eth/${key}` })));
    await session.send(failure(call('b'), `${key} is suspended`));
    await expectOnlyEvidence(session.dir, key, /suspended/);
  });

  test.concurrent.each([
    ["an object's key", (key) => ({ balances: { [key]: 5 } })],
    ['the deepest value that a line shows', (key) => JSON.parse(`${'{"a":'.repeat(12)}"${key}"${'}'.repeat(12)}`)],
  ])('a key of an earlier call is not stored as %s', async (_, inputOf) => {
    const [key, session] = [freshKey(), fakeSession()];
    await session.send(pre(call('a', 'mcp__db__login', { password: key })));
    await session.send(pre(call('b', 'mcp__db__update', inputOf(key))));
    await expectOnlyEvidence(session.dir, key, /"•••\w{8}":5|"a":"•••/);
  });

  test.concurrent('a key that the agent has read is not in the import of its transcript', async () => {
    const [key, dir, transcript] = [freshKey(), freshFolder(), join(freshFolder(), 'session.jsonl')];
    const line = (type, block) =>
      JSON.stringify({
        type,
        sessionId: 's',
        uuid: randomUUID(),
        timestamp: '2026-12-25T10:00:00Z',
        message: { role: type, content: [block] },
      });
    const lines = [
      line('assistant', { type: 'tool_use', id: 'a', name: 'Read', input: { file_path: '.env' } }),
      line('user', { type: 'tool_result', tool_use_id: 'a', content: `     1\tA=1\n     2\tACME_API_KEY=${key}\n` }),
      line('assistant', { type: 'tool_use', id: 'b', name: 'Bash', input: { command: `node check.js ${key}` } }),
    ];
    writeFileSync(transcript, lines.join('\n'));
    await command(['import', transcript, '--dir', dir]);
    await expectOnlyEvidence(dir, key, /node check\.js •••/);
  });
});

test.skipIf(process.platform === 'win32')(
  'a page has the permissions of a snapshot, also in the place of an older page',
  async () => {
    const [session, page] = [fakeSession(), join(freshFolder(), 'page.html')];
    await session.send(pre(call('a')));
    const snapshot = (await command(['snapshot', 'asked', session.dir])).stdout.trim();
    for (let times = 0; times < 2; times++) {
      await command(['replay', snapshot, '--html', page]);
      expect(statSync(page).mode).toBe(statSync(snapshot).mode);
      chmodSync(page, 0o644);
    }
  },
);
