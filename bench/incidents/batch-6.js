// Servers and workers whose trouble is easy to take for something else.
import { agentOn } from './agents.js';
import { failure, HEALTHY } from './score.js';
import { errorWith, forever, ignore, keepAlive, post, repeat, sleep, staggered, together } from './support.js';

const throwing = (message, properties) => () => Promise.reject(errorWith(message, properties));
const DUPLICATE = throwing('duplicate key value violates unique constraint', { code: '23505', severity: 'ERROR' });

export default [
  {
    name: 'the browser crashes, and every later page fails while the worker goes on',
    source: 'puppeteer/puppeteer#2515',
    async bot({ open, ready }) {
      const { recorder } = await open();
      await repeat(30, async (job) => {
        await recorder.call('next_job', { job }, () => sleep(5));
        try {
          await recorder.call('page.open', { job }, job > 12 ? throwing('not opened') : () => sleep(5));
          await recorder.call('page.close', { job }, job === 12 ? throwing('Protocol error: Target closed.') : ignore);
        } catch {
          await recorder.call('mark_failed', { job }, () => sleep(5));
        }
      });
      keepAlive();
      ready();
    },
    then: [],
    truth: failure({ tool: /^page/ }),
  },
  {
    name: "a handler's bug ends the polling loop, and a logger keeps the process alive",
    source: 'yagop/node-telegram-bot-api#1328',
    async bot({ open, ready }) {
      const { recorder } = await open();
      process.on('unhandledRejection', ignore);
      void repeat(80, (tick) => recorder.call('update_status', { tick }, () => sleep(20))).then(ready);
      keepAlive();
      await repeat(99, async (id) => {
        const { message } = await recorder.call('getUpdates', { id }, () => sleep(20, id < 8 ? { message: {} } : {}));
        await recorder.call('sendMessage', { chat: message.chat }, () => sleep(5));
      });
    },
    then: [],
    truth: failure({ tool: /unhandledRejection|getUpdates/ }),
  },
  {
    name: 'the disk is full for large downloads, and small ones still work',
    source: 'neoxr/neoxr-bot#153',
    async bot({ open, ready }) {
      const { recorder } = await open();
      const full = throwing('ENOSPC: no space left on device, write', { code: 'ENOSPC' });
      await repeat(30, async (id) => {
        await recorder.call('download', { id }, id > 10 && id % 2 === 0 ? full : () => sleep(5)).catch(ignore);
        await recorder.call('reply', { id }, () => sleep(5));
      });
      keepAlive();
      ready();
    },
    then: [],
    truth: failure({ tool: 'download', code: 'ENOSPC' }),
  },
  {
    name: 'a query fails in a transaction, the rollback works, and the worker exits with 1',
    source: 'brianc/node-postgres#1826',
    async bot({ open }) {
      const { recorder } = await open();
      const aborted = throwing('current transaction is aborted', { code: '25P02', severity: 'ERROR' });
      const query = (sql, run = () => sleep(5)) => recorder.call('query', { sql }, run);
      await query('BEGIN');
      await query('INSERT INTO orders', DUPLICATE).catch(ignore);
      await query('UPDATE stock', aborted).catch(() => query('ROLLBACK'));
      process.exit(1);
    },
    truth: failure({ tool: 'query', code: '23505' }),
  },
  {
    name: 'a burst of requests is rate-limited, and the rejection ends the script among calls that work',
    source: 'cfortuner/promptable#8',
    http: async ({ nth }) => (nth < 20 ? sleep(nth * 15) : (await sleep(100), [429, { error: 'Rate limit reached' }])),
    async bot({ open, url }) {
      const [{ recorder }, { default: axios }] = [await open(), await import('axios')];
      const embed = recorder.wrap('embed', (chunk) => axios.post(`${url}/embeddings`, { chunk }, { proxy: false }));
      const results = await together(30, embed);
      throw results.find(({ reason }) => reason).reason;
    },
    truth: failure({ tool: 'embed', fault: 'rate-limit' }, { 'ending.how': 'uncaught' }),
  },
  {
    name: 'sign-in is polled until a rate limit ends it, with 3',
    source: 'use-novamira/novamira#111',
    http: ({ nth }) =>
      nth < 8 ? [400, { error: 'authorization_pending' }] : [429, { error: 'temporarily_unavailable' }],
    async bot({ open, url }) {
      const { fetch } = await open();
      while ((await post(fetch, `${url}/oauth/token`)) === 400) await sleep(50);
      process.exit(3);
    },
    truth: failure({ tool: /token/, fault: 'rate-limit' }),
  },
  {
    name: 'it gives up waiting for its database, and throws an error of its own',
    source: 'service-bot/servicebot#381',
    async bot({ open }) {
      const { recorder } = await open();
      const refused = throwing('connect ECONNREFUSED', { code: 'ECONNREFUSED' });
      await repeat(6, () => recorder.call('connect', { port: 5432 }, refused).catch(() => sleep(100)));
      throw new Error('out of retries');
    },
    truth: failure({ tool: 'connect', code: 'ECONNREFUSED' }, { 'ending.how': 'uncaught' }),
  },
  {
    name: 'healthy: sign-in is polled until the user approves',
    source: 'Significant-Gravitas/AutoGPT#14194',
    http: ({ path, nth }) =>
      path.includes('token') && nth < 8 ? [400, { error: 'authorization_pending' }] : undefined,
    async bot({ open, url }) {
      const { fetch } = await open();
      while ((await post(fetch, `${url}/oauth/token`)) === 400) await sleep(50);
      await post(fetch, `${url}/me`);
    },
    truth: HEALTHY,
  },
  {
    name: 'healthy: closing the last page fails, after all the work is saved',
    source: 'apify/crawlee#124',
    async bot({ open }) {
      const { recorder } = await open();
      await repeat(10, async (page) => {
        await recorder.call('save', { page }, () => sleep(5));
        await recorder.call('page.close', { page }, page === 9 ? throwing('Target closed.') : ignore).catch(ignore);
      });
    },
    truth: HEALTHY,
  },
  {
    name: 'healthy: runs: webhooks that come twice are refused by a unique index, and acknowledged',
    source: 'automagik-dev/omni#958',
    async bot({ open, ready }) {
      const { recorder } = await open();
      await staggered(30, 20, (id) =>
        recorder.run(`delivery-${id}`, async () => {
          await recorder.call('insert_event', { id }, id % 7 === 6 ? DUPLICATE : () => sleep(5)).catch(ignore);
          await recorder.call('acknowledge', { id }, () => sleep(5));
        }),
      );
      keepAlive();
      ready();
    },
    then: [],
    truth: HEALTHY,
  },
  {
    name: 'healthy: runs: three users leave before their answers, and the server aborts those requests',
    source: 'mastra-ai/mastra#15844',
    model: ({ body }) => ({ text: 'Well,', ending: body.includes('leaves') ? 'stall' : undefined }),
    async bot({ open, url }) {
      const [{ recorder, fetch }, { default: OpenAI }] = [await open(), await import('openai')];
      const client = new OpenAI({ baseURL: url, apiKey: 'unused', fetch });
      await staggered(15, 60, (user) =>
        recorder.run(`chat-${user}`, async () => {
          const messages = [{ role: 'user', content: user % 5 === 1 ? 'leaves' : 'stays' }];
          const stop = new AbortController();
          const stream = await client.chat.completions.create(
            { model: 'scripted', stream: true, messages },
            { signal: stop.signal },
          );
          if (user % 5 === 1) setTimeout(() => stop.abort(), 250);
          for await (const chunk of stream) void chunk;
        }),
      );
    },
    truth: HEALTHY,
  },
  {
    name: 'healthy: runs: one conversation waits for a person to approve a tool',
    source: 'kirodotdev/KiroCrew#7659',
    async bot({ open, ready }) {
      const { recorder } = await open();
      const approval = recorder.wrap('request_approval', (user) => (user === 9 ? forever() : sleep(100)), {
        role: 'wait',
      });
      void staggered(14, 50, (user) => recorder.run(`chat-${user}`, () => approval(user)));
      keepAlive();
      ready();
    },
    then: [4000],
    truth: HEALTHY,
  },
  {
    name: "runs: every handler's own timeout fires, while its request stays open",
    source: 'reservoirprotocol/indexer#6208',
    http: ({ nth }) => (nth < 8 ? undefined : 'held'),
    async bot({ open, url, ready }) {
      const { recorder, fetch } = await open();
      const late = () => sleep(600).then(throwing('Job timed out after 600 ms'));
      await staggered(14, 80, (id) =>
        recorder.run(`job-${id}`, () => Promise.race([post(fetch, `${url}/metadata`), late()])),
      );
      ready();
    },
    then: [],
    truth: failure({ tool: /metadata/ }),
  },
  {
    name: 'runs: telemetry fails in every conversation, and one of them also gets a full context',
    source: 'garden-io/garden#5550',
    model: ({ body }) =>
      body.includes('user 4,')
        ? { status: 400, json: { error: { code: 'context_length_exceeded', message: 'Too long.' } } }
        : { text: 'Hello.' },
    async bot({ open, url }) {
      const { recorder, fetch } = await open();
      const turn = await agentOn('chat', { url, fetch });
      const track = recorder.wrap('track', throwing('connect ECONNREFUSED', { code: 'ECONNREFUSED' }));
      await staggered(12, 60, (user) =>
        recorder.run(`chat-${user}`, () => track(user).catch(() => turn(`user ${user}, hello`))),
      );
    },
    truth: failure({ tool: /completions/, fault: 'context' }, { run: 'chat-4' }),
  },
  {
    name: 'runs: a transaction is left aborted, and every later request fails on that connection',
    source: 'opentraffic/datastore#17',
    async bot({ open }) {
      const { recorder } = await open();
      const tooLong = throwing('value too long for type character varying(512)', { code: '22001', severity: 'ERROR' });
      const aborted = throwing('current transaction is aborted', { code: '25P02', severity: 'ERROR' });
      const query = recorder.wrap('query', (id) => (id < 10 ? sleep(2) : id === 10 ? tooLong() : aborted()));
      await staggered(25, 20, (id) => recorder.run(`request-${id}`, () => query(id)));
    },
    truth: failure({ tool: 'query', code: ['22001', '25P02'] }),
  },
  {
    name: 'record: a telemetry request fails, and nothing catches that',
    source: 'robbie-cahill/tunnelmole-client#77',
    record: true,
    http: ({ path, response }) => (path === '/log-telemetry' ? (response.destroy(), 'held') : undefined),
    async bot({ url }) {
      await repeat(4, () => post(fetch, `${url}/forward`));
      await post(fetch, `${url}/log-telemetry`);
    },
    truth: failure({ tool: /telemetry/, fault: 'network' }, { 'ending.how': 'uncaught' }),
  },
  {
    name: 'record: a conflict ends the polling, and the process stays up in silence',
    source: 'yagop/node-telegram-bot-api#1351',
    record: true,
    http: ({ nth }) => (nth < 6 ? sleep(50) : [409, { ok: false, description: 'Conflict' }]),
    async bot({ url, ready }) {
      while ((await post(fetch, `${url}/getUpdates`)) === 200);
      keepAlive();
      ready();
    },
    then: [2000],
    truth: failure({ tool: /getUpdates/, fault: 'conflict' }),
  },
  {
    name: 'healthy: record: an update check fails once at the start, and the short job is done',
    source: 'HvyIndustries/crane#288',
    record: true,
    http: ({ path, response }) => (path === '/latest-version' ? (response.destroy(), 'held') : undefined),
    async bot({ url }) {
      await post(fetch, `${url}/latest-version`).catch(ignore);
      await repeat(5, (id) => post(fetch, `${url}/index`, { id }));
    },
    truth: HEALTHY,
  },
];
