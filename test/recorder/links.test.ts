import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { DIST, runProject } from '../sources/register/bots.js';
import { openFresh, recordSteps } from '../support/recorders.js';

/** `/<status>/<name>` answers with that status, and sends its body a moment after its head. */
const OPENING = `import http from 'node:http';
  import zlib from 'node:zlib';
  import { setTimeout as sleep } from 'node:timers/promises';
  import { recorder } from '${DIST}/register.js';
  const server = http.createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://server');
    const encoding = searchParams.get('encoding');
    const text = JSON.stringify({ error: { message: 'no' } });
    const body = encoding ? { gzip: zlib.gzipSync, br: zlib.brotliCompressSync }[encoding](text) : text;
    const headers = { 'content-type': 'application/json', ...(encoding && { 'content-encoding': encoding }) };
    response.writeHead(Number(pathname.split('/')[1]), headers).flushHeaders();
    setTimeout(() => response.end(body), 5);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  server.unref();
  const origin = 'http://127.0.0.1:' + server.address().port;
  const closed = http.createServer();
  await new Promise((resolve) => closed.listen(0, '127.0.0.1', resolve));
  const refusing = 'http://127.0.0.1:' + closed.address().port;
  closed.close();
  const fail = (message = 'no') => Promise.reject(new Error(message));`;

async function trailOf(context, source) {
  const { dir, stderr } = await runProject(context, { 'bot.mjs': `${OPENING}\n${source}` });
  const trail = await load(dir);
  const toolOf = (n) => n && trail.entries.find((line) => line.n === n).tool.replace(/127\.0\.0\.1:\d+/, '');
  const thrown = trail.entries.filter((line) => 'after' in line && line.of === undefined);
  const links = thrown.map(({ sameError, after }) => ({ sameError: toolOf(sameError), after: toolOf(after) }));
  return { ...trail, stderr, toolOf, thrown, links };
}

test('a wrapped function that throws right after its own call has failed is linked to that call', async (context) => {
  const trail = await trailOf(
    context,
    `await recorder.wrap('step', () => recorder.wrap('quote', fail)().catch(() => null.x))();`,
  );
  expect(analyze(trail)).toMatchObject({
    root: { tool: 'quote' },
    cause: [{ link: 'right-after' }, { link: 'same-error' }],
  });
});

test('failures keep their count and their last message after they have left the ring', async () => {
  const { recorder, dir } = await openFresh({ capacity: 8 });
  for (const status of [404, 503, 401, 404, 401]) recorder.record({ tool: 'api', status });
  const { verdict } = analyze(recorder.trail());
  recordSteps(recorder, 30);
  expect(verdict.text).toMatch(/failed 3 times with a server error .* most recently .*401/);
  expect(analyze(await load(dir)).verdict).toEqual(verdict);
});

const OPENAI = `import OpenAI from 'openai';
  const ask = (baseURL) => new OpenAI({ baseURL, apiKey: 'none', maxRetries: 0 }).models.list();`;
const [GET, MODELS] = ['GET /:id/orders', 'GET /:id/models'];

/** Each bot dies of one error. The tools of the lines that it must name follow: `sameError`, then `after`. */
const CRASHES = {
  'the error of a wrapped function': [`await recorder.wrap('pay', fail)();`, 'pay', 'pay'],
  'an error with that one as its cause, thrown later': [
    `const cause = await recorder.call('pay', {}, fail).catch((error) => error);
    await sleep(20);
    throw new Error('outer', { cause: new AggregateError([new Error('other'), cause]) });`,
    'pay',
    null,
  ],
  'a new error after a call that was synced': [
    `import { openRecorder } from '${DIST}/index.js';
    await (await openRecorder()).call('pay', {}, fail).catch(() => fail('other'));`,
    undefined,
    'pay',
  ],
  'a throw after a plain record': [`recorder.record({ tool: 'pay', ok: false }); null.x;`, undefined, 'pay'],
  'a throw after other work in the same turn': [
    `recorder.record({ tool: 'pay', ok: false }); await recorder.wrap('count', () => 1)(); null.x;`,
    undefined,
    'pay',
  ],
  'a throw after the same call has worked': [
    `for (const ok of [false, true]) recorder.record({ tool: 'pay', ok }); null.x;`,
    undefined,
    null,
  ],
  'a refused fetch': [`await fetch(refusing + '/0/orders');`, GET, GET],
  'a refused request of undici': [`await (await import('undici')).fetch(refusing + '/0/orders');`, GET, GET],
  'a refused request of node:http': [`http.get(refusing + '/0/orders');`, GET, GET],
  'a throw at the head of a failed reply': [`await fetch(origin + '/429/orders'); null.x;`, undefined, GET],
  'a bug in reading a failed reply': [
    `(await (await fetch(origin + '/429/orders?encoding=gzip')).json()).orders.length;`,
    undefined,
    GET,
  ],
  "the OpenAI SDK's connection error": [`${OPENAI} await ask(refusing + '/0');`, MODELS, MODELS],
  "the OpenAI SDK's error for a status": [`${OPENAI} await ask(origin + '/429');`, MODELS, MODELS],
  'a throw at the head of a failed model call': [
    `await fetch(origin + '/429/chat/completions', { method: 'POST', body: '{}' }); null.x;`,
    undefined,
    'POST /:id/chat/completions',
  ],
  ...Object.fromEntries(
    ['', 'gzip', 'br'].map((encoding) => [
      `axios, with the encoding "${encoding}"`,
      [
        `await (await import('axios')).default(origin + '/429/orders?encoding=${encoding}', { proxy: false });`,
        GET,
        GET,
      ],
    ]),
  ),
  execSync: [`(await import('node:child_process')).execSync('false');`, 'spawn false', 'spawn false'],
  exec: [`(await import('node:child_process')).exec('false', () => null.x);`, undefined, 'spawn false'],
  'a program that is missing': [
    `(await import('node:child_process')).spawn('absent');`,
    'spawn absent',
    'spawn absent',
  ],
  'a new error from around a failed request': [
    `await recorder.wrap('buy', () => fetch(origin + '/429/orders').then(() => fail()))().catch(() => null.x);`,
    undefined,
    'buy',
  ],
  'a handled 404, and a bug in a later timer': [
    `await (await fetch(origin + '/404/orders')).text(); setTimeout(() => null.x, 1500);`,
    undefined,
    null,
  ],
  'a 429, a successful metric and a throw': [
    `await fetch(origin + '/429/orders'); await fetch(origin + '/200/metric'); null.x;`,
    undefined,
    null,
  ],
  'the next timer of the same iteration': [
    `setTimeout(() => recorder.record({ tool: 'pay', ok: false }), 5); setTimeout(() => null.x, 5);`,
    undefined,
    null,
  ],
  'a sleep after the failure': [
    `await new Promise(setImmediate); recorder.record({ tool: 'pay', ok: false }); await sleep(0); null.x;`,
    undefined,
    null,
  ],
  // A timer of the same length that is due first lets the later one run ahead of all shorter timers.
  ...Object.fromEntries(
    Object.entries({ "a module's code": 'await late();', 'a function that nobody awaits': 'late();' }).map(
      ([name, start]) => [
        `a sleep that is overdue when it begins, in ${name}`,
        [
          `async function late() {
            setTimeout(() => {}, 30);
            const until = performance.now() + 60;
            while (performance.now() < until);
            recorder.record({ tool: 'pay', ok: false });
            const slept = sleep(30);
            while (performance.now() < until + 120);
            await slept;
            null.x;
          }
          await new Promise(setImmediate);
          ${start}`,
          undefined,
          null,
        ],
      ],
    ),
  ),
  'a rejection in an immediate that was already waiting': [
    `await (await import('node:fs/promises')).stat('.');
    setImmediate(async () => null.x);
    recorder.record({ tool: 'pay', ok: false });`,
    undefined,
    null,
  ],
  'a rejection in a timer that has others after it': [
    `setTimeout(async () => (recorder.record({ tool: 'pay', ok: false }), null.x), 5);
    setTimeout(() => {}, 5);
    for (const until = performance.now() + 20; performance.now() < until; );`,
    undefined,
    'pay',
  ],
  'two calls that one event ends': [
    `const both = sleep(5);
    recorder.wrap('read', () => both)().then(() => null.x);
    recorder.wrap('pay', () => both.then(() => null.y))().catch(() => {});`,
    undefined,
    null,
  ],
  'an error whose getter must not run': [
    `const cause = await recorder.wrap('pay', fail)().catch((error) => error);
    await sleep(20);
    throw Object.defineProperty(new Error('outer'), 'cause', { get: () => cause });`,
    undefined,
    null,
  ],
};

test.concurrent.for(Object.keys(CRASHES))('links of a crash: %s', async (name, context) => {
  const [source, sameError, after] = CRASHES[name];
  const { links, stderr } = await trailOf(context, source);
  expect(links, stderr).toEqual([{ sameError, after }]);
});

test.concurrent('a result and a record name the latest line that failed with their error', async (context) => {
  const { entries } = await trailOf(
    context,
    `const error = await recorder.call('buy', {}, () => fetch(refusing)).catch((error) => error);
    recorder.record({ tool: 'job', error });
    recorder.begin({ tool: 'other' }).end({ error: new Error(error.message) });`,
  );
  const [request, buy, job, other] = entries.filter(({ ok }) => ok === false);
  expect([request, buy, job, other].map(({ sameError }) => sameError)).toEqual([
    undefined,
    request.n,
    buy.n,
    undefined,
  ]);
});

test.concurrent.for([
  [`await fetch(origin + '/401/orders'); process.exit(1);`, GET],
  [`await fetch(origin + '/401/orders'); await sleep(20); process.exit(1);`, null],
])('an exit names the call that it came right after: %s', async ([source, after], context) => {
  const { ending, toolOf } = await trailOf(context, source);
  expect([ending.how, toolOf(ending.after)]).toEqual(['exit', after]);
});

const TASKS = {
  fetch: `(url) => fetch(url).then((reply) => reply.json())`,
  axios: `(url) => axios(url + '&encoding=gzip', { proxy: false }).catch(() => {})`,
  call: `(url) => own.call('pay', { url }, () => sleep(5).then(fail)).catch(() => {})`,
};

test.concurrent.for(Object.keys(TASKS))(
  'of 20 tasks at once, none names the call of another: %s',
  async (name, context) => {
    const { thrown, entries } = await trailOf(
      context,
      `import axios from 'axios';
    import { openRecorder } from '${DIST}/index.js';
    const [own, send] = [await openRecorder(), ${TASKS[name]}];
    process.on('unhandledRejection', () => {});
    for (let task = 0; task < 20; task++) send(origin + '/429/orders?task=' + task).then(() => fail(String(task)));`,
    );
    const linked = thrown.filter(({ after }) => after !== null);
    const taskOf = (n) => /task=(\d+)/.exec(entries.find((line) => line.n === n).args.url)[1];
    expect(thrown).toHaveLength(20);
    expect(linked.map(({ after }) => taskOf(after))).toEqual(linked.map(({ error }) => error));
    // Calls that share a sync end together.
    if (name !== 'call') expect(linked).toHaveLength(20);
  },
);

test.concurrent('a run that throws has both links, and none to the call of another run', async (context) => {
  const { links } = await trailOf(
    context,
    `await recorder.run(1, recorder.wrap('pay', fail)).catch(() => {});
    await recorder.run(2, () => null.x).catch(() => {});`,
  );
  expect(links).toEqual([
    { sameError: 'pay', after: 'pay' },
    { sameError: undefined, after: null },
  ]);
});
