// Bots, workers, servers and agents on real clients. Nearly all have no recorder in them.
import { execFile, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer, get, request } from 'node:http';
import { connect } from 'node:net';
import { promisify } from 'node:util';
import { asGrpc, asMcp, asPostgres, asRedis, endAsPostgres } from './protocols.js';
import { failure, HEALTHY } from './score.js';
import { ignore, keepAlive, post, repeat, sleep } from './support.js';

const UNCAUGHT = /^(uncaughtException|unhandledRejection)$/;
const HANG_MS = 15_000;
const host = '127.0.0.1';
const apiKey = 'unused';
const run = promisify(execFile);
const logError = (error) => console.error(error);

/** Takes `count` steps, with a pause after each. */
const paced = (count, pauseMs, step) => repeat(count, async (index) => (await step(index), sleep(pauseMs)));

async function listen(app, ready) {
  const server = createServer(app).listen(0, host);
  await once(server, 'listening');
  ready(`http://${host}:${server.address().port}`);
}

/** A user's request, which may fail. With a `json`, it is a POST. */
function visit(url, json) {
  const sent = json && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) };
  return fetch(url, { ...sent, signal: AbortSignal.timeout(HANG_MS) })
    .then((response) => response.text())
    .catch(ignore);
}

const untilEnded = ({ ended }) => ended;
const newApp = async () => (await import('express')).default();

async function newPool(port) {
  const { default: pg } = await import('pg');
  return new pg.Pool({ host, port, user: 'bot', database: 'bot', idleTimeoutMillis: 60_000 });
}

async function newS3(url, options) {
  const { S3 } = await import('@aws-sdk/client-s3');
  const credentials = { accessKeyId: 'unused', secretAccessKey: 'unused' };
  return new S3({ endpoint: url, region: 'us-east-1', forcePathStyle: true, credentials, ...options });
}

async function newMcpClient(transport) {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const client = new Client({ name: 'agent', version: '1' });
  await client.connect(transport);
  return client;
}

async function newHttpMcpClient(url) {
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  return newMcpClient(new StreamableHTTPClientTransport(new URL(`${url}/mcp`)));
}

async function newAnthropic(url, options) {
  const { default: Anthropic } = await import('@anthropic-ai/sdk');
  const client = new Anthropic({ baseURL: url, apiKey, authToken: null, ...options });
  return (content) =>
    client.messages.create({ model: 'scripted', max_tokens: 1024, messages: [{ role: 'user', content }] });
}

async function openSocket(url) {
  const { WebSocket } = await import('ws');
  return new WebSocket(url.replace('http', 'ws'));
}

/** The first connection is ended once it has been idle after its eighth query. */
function restartingPostgres({ socket, nth }) {
  let queries = 0;
  asPostgres(socket, () => void (nth === 0 && ++queries === 8 && setTimeout(endAsPostgres, 500, socket)));
}

let connectedToBroker;

export default [
  {
    name: 'record: an upstream stalls in mid-reply, and the relay crashes on a second set of headers',
    source: 'koala73/worldmonitor#509',
    record: true,
    http: ({ nth, response }) => (nth < 6 ? undefined : (response.writeHead(200).write('['), 'held')),
    bot: ({ url, ready }) =>
      listen((_, response) => {
        const upstream = get(`${url}/markets`, { timeout: 3000 }, (reply) => reply.pipe(response.writeHead(200)));
        upstream.on('timeout', () => {
          upstream.destroy();
          response.writeHead(504).end();
        });
      }, ready),
    then: [({ url }) => paced(7, 100, () => visit(`${url}/relay`)), untilEnded],
    truth: [
      failure({ tool: UNCAUGHT, code: 'ERR_HTTP_HEADERS_SENT' }, { 'ending.how': 'uncaught' }),
      failure({ tool: /markets/ }, { 'ending.how': 'uncaught' }),
    ],
  },
  {
    name: 'record: the database ends an idle connection, and the pool has no listener for that',
    source: 'metatool-ai/metamcp#125',
    record: true,
    tcp: restartingPostgres,
    async bot({ port }) {
      const pool = await newPool(port);
      keepAlive();
      await paced(8, 50, () => pool.query('SELECT id FROM endpoints'));
    },
    truth: failure({ tool: [UNCAUGHT, /postgres/] }, { 'ending.how': 'uncaught', says: /administrator command/ }),
  },
  {
    name: 'record: after a failover, Redis answers reads and refuses every write',
    source: 'redis/ioredis#1835',
    record: true,
    tcp({ socket }) {
      let writes = 0;
      const refusal = "-READONLY You can't write against a read only replica.";
      asRedis(socket, (command) => (command === 'LPUSH' ? (++writes > 10 ? refusal : ':1') : undefined));
    },
    async bot({ port, ready }) {
      const { Redis } = await import('ioredis');
      const redis = new Redis(port, host);
      await paced(20, 100, async (id) => {
        await redis.get(`user:${id}`);
        await redis.lpush('jobs', id).catch(logError);
      });
      ready();
    },
    then: [1000],
    truth: failure({ tool: /LPUSH/i }, { says: /read.?only/i }),
  },
  {
    name: 'record: a delay overflows its timer, so a transaction is sent again without a pause',
    source: 'kendricktan/ynatm#8',
    record: true,
    http: ({ nth }) => [200, { jsonrpc: '2.0', id: nth, result: 'pending' }],
    async bot({ url, ready }) {
      for (let attempt = 0; ; attempt++) {
        await post(fetch, `${url}/transactions`, { nonce: 7, gasPrice: 100 + attempt });
        await new Promise((resolve) => setTimeout(resolve, 2 ** 32));
        if (attempt === 150) ready();
      }
    },
    then: [1000],
    truth: failure({ tool: /transactions|loggedError/ }, { says: /overflow|32-bit/i }),
  },
  {
    name: 'record: a child exits before it has read its prompt, and the broken pipe crashes the parent',
    source: 'openai/codex-action#153',
    record: true,
    async bot({ url }) {
      await post(fetch, `${url}/pulls/12/diff`);
      await writeFile('reviewer', '#!/bin/sh\nexit 7\n', { mode: 0o755 });
      const child = spawn('./reviewer', ['exec'], { stdio: ['pipe', 'inherit', 'inherit'] });
      child.stdin.end('Review this line.\n'.repeat(200_000));
      await once(child, 'close');
    },
    truth: [
      failure({ tool: /reviewer/ }, { 'ending.how': 'uncaught' }),
      failure({ tool: UNCAUGHT, code: 'EPIPE' }, { 'ending.how': 'uncaught' }),
    ],
  },
  {
    name: 'record: an MCP server dies as it starts, and the agent knows only that the connection closed',
    source: 'mergedao/mcp-jobs#7',
    record: true,
    async bot() {
      const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
      await writeFile('jobs-server.cjs', 'throw new Error("The browser is not installed.");');
      await newMcpClient(new StdioClientTransport({ command: 'node', args: ['jobs-server.cjs'] })).catch((error) => {
        console.error(`Failed to connect to MCP server: ${error.message}`);
        process.exit(1);
      });
    },
    truth: failure({ tool: /^spawn/ }),
  },
  {
    name: "record: one request's path makes a regular expression backtrack, and the server stops answering",
    source: 'SignalK/signalk-server#2572',
    record: true,
    async bot({ ready }) {
      const isTile = (path) => /\/charts\/(\w*\W*)+\/\d+\/\d+\/\d+$/.test(path);
      const app = await newApp();
      await listen(
        app.use(({ path }, response) => response.json({ isTile: isTile(path) })),
        ready,
      );
    },
    then: [
      ({ url }) => paced(8, 100, (x) => visit(`${url}/charts/north/7/${x}/3`)),
      ({ url }) => visit(`${url}/charts/CanaryIslandsAndCapeVerde/NavionicsCoastalWaters/Zoom`),
    ],
    truth: failure({ tool: 'process', code: 'BLOCKED' }),
  },
  {
    name: 'record: its cursor file is full of zeros, so polling never starts and the process stays up',
    source: 'corespeed-io/wechatbot#108',
    record: true,
    async bot({ url, ready }) {
      await writeFile('cursor.json', Buffer.alloc(107));
      async function start() {
        await post(fetch, `${url}/login`);
        const cursor = JSON.parse(await readFile('cursor.json', 'utf8'));
        for (;;) await post(fetch, `${url}/getupdates`, cursor);
      }
      keepAlive();
      await start().catch((error) => console.error(`Poll error: ${error.message}`));
      ready();
    },
    then: [5000],
    truth: failure({ tool: 'loggedError' }, { says: /JSON/ }),
  },
  {
    name: 'record: two MQTT clients have one id, and the broker drops each for the other',
    source: 'mqttjs/MQTT.js#1585',
    record: true,
    tcp: ({ socket }) =>
      socket.once('data', () => {
        connectedToBroker?.end();
        connectedToBroker = socket;
        socket.write(Buffer.from([0x20, 2, 0, 0]));
      }),
    async bot({ port, ready }) {
      const { default: mqtt } = await import('mqtt');
      let connections = 0;
      const join = () =>
        mqtt
          .connect({ host, port, clientId: 'sensors' })
          .on('error', logError)
          .on('connect', () => ++connections === 10 && ready());
      join();
      setTimeout(join, 1500);
    },
    then: [500],
    truth: failure({ tool: /mqtt|^connect/ }),
  },
  {
    name: "record: a webhook server's requests lost their token, and GitHub's limit refuses them with 403",
    source: 'nodejs/github-bot#374',
    record: true,
    http: ({ path, nth }) =>
      path.endsWith('/commits') && nth >= 6
        ? [403, { message: 'API rate limit exceeded for 192.0.2.7.' }, { 'x-ratelimit-remaining': '0' }]
        : undefined,
    async bot({ url, ready }) {
      const [{ request: github }, { default: bunyan }] = [await import('@octokit/request'), await import('bunyan')];
      const log = bunyan.createLogger({ name: 'bot', hostname: 'bot' });
      async function pushStatus() {
        await github('GET /repos/acme/app/pulls/41/commits', { baseUrl: url });
        await github('POST /repos/acme/app/statuses/head', { baseUrl: url, state: 'success' });
      }
      const app = await newApp();
      app.post('/jenkins/end', (_, response) => {
        response.status(201).end();
        pushStatus().catch((error) => log.error(error, 'Could not handle the end of a build'));
      });
      await listen(app, ready);
    },
    then: [({ url }) => paced(14, 300, (build) => visit(`${url}/jenkins/end`, { build })), 2000],
    truth: failure({ tool: /commits/, fault: ['rate-limit', 'quota'] }),
  },
  {
    name: 'record: a LangChain agent calls its tools in turn until the recursion limit throws',
    source: 'langchain-ai/docs#2014',
    record: true,
    model: ({ nth }) => ({ call: nth % 2 ? ['get_weather', { city: 'Florida' }] : ['get_location', {}] }),
    async bot({ url }) {
      const [{ createAgent, tool }, { ChatOpenAI }] = [await import('langchain'), await import('@langchain/openai')];
      const schema = { type: 'object', properties: { city: { type: 'string' } } };
      const tools = [
        tool(() => 'Florida', { name: 'get_location', description: 'Where the user is.', schema }),
        tool(() => 'Sunny', { name: 'get_weather', description: 'The weather in a city.', schema }),
      ];
      const model = new ChatOpenAI({ model: 'scripted', apiKey, configuration: { baseURL: `${url}/v1` } });
      await createAgent({ model, tools }).invoke({ messages: 'How is the weather?' }, { recursionLimit: 25 });
    },
    truth: [
      failure({ code: 'LOOP' }, { 'ending.how': 'uncaught' }),
      failure({ tool: UNCAUGHT }, { 'ending.how': 'uncaught', says: /recursion limit/i }),
    ],
  },
  {
    name: 'record: a server caches every page that it renders, until the heap is full',
    source: 'Sefaria/Sefaria-Project#2463',
    record: true,
    flags: ['--max-old-space-size=128'],
    shell: 'ulimit -c 0; exec "$@"',
    async bot({ ready }) {
      const cache = new Map();
      const loadText = (id) => Array.from({ length: 12_000 }, (_, verse) => ({ verse, text: `${id}:${verse}` }));
      const app = await newApp();
      app.get('/texts/:id', ({ params: { id } }, response) => {
        if (!cache.has(id)) cache.set(id, loadText(id));
        response.json(cache.get(id)[0]);
      });
      await listen(app, ready);
    },
    then: [({ url }) => paced(300, 50, (id) => visit(`${url}/texts/${id}`)), untilEnded],
    truth: failure({ tool: 'process', code: 'OUT_OF_MEMORY' }),
  },
  {
    name: 'record: Ollama has too little memory for the model, and every question fails',
    source: 'continuedev/continue#12795',
    record: true,
    http: ({ path }) =>
      path === '/api/chat'
        ? [500, { error: 'model requires more system memory (7.5 GiB) than is available (5.2 GiB)' }]
        : [200, { models: [{ name: 'codellama' }] }],
    async bot({ url, ready }) {
      const ollama = new (await import('ollama')).Ollama({ host: url });
      await ollama.list();
      await paced(2, 1500, (index) =>
        ollama
          .chat({ model: 'codellama', stream: true, messages: [{ role: 'user', content: `Explain line ${index}.` }] })
          .catch((error) => console.log(`Sorry: ${error.message}`)),
      );
      keepAlive();
      ready();
    },
    then: [1000],
    truth: failure({ tool: /chat/ }, { says: /system memory/ }),
  },
  {
    name: 'record: a price feed stays open and stops sending, so the trader does nothing more',
    source: 'coinbase/coinbase-pro-node#200',
    record: true,
    socket: (ws) => paced(50, 100, (tick) => ws.send(JSON.stringify({ tick, price: 200 + tick }))),
    async bot({ url, ready }) {
      (await openSocket(`${url}/feed`)).on('message', async (data) => {
        const { tick, price } = JSON.parse(data);
        if (tick % 5 === 0) await post(fetch, `${url}/orders`, { price });
        if (tick === 49) ready();
      });
    },
    then: [HANG_MS],
    truth: failure({ tool: /feed/ }),
  },
  {
    name: "record: an agent's git asks for a password that nobody can type",
    source: 'Nano-Collective/nanocoder#1344',
    record: true,
    http: ({ path }) => (path.includes('.git') ? [401, '', { 'www-authenticate': 'Basic realm="git"' }] : undefined),
    async bot({ url, ready }) {
      await writeFile('ask', '#!/bin/sh\nread answer\n', { mode: 0o755 });
      const env = { ...process.env, GIT_CONFIG_NOSYSTEM: '1', GIT_ASKPASS: './ask' };
      const git = (...args) => run('git', args, { env });
      await git('init', '--quiet');
      await paced(4, 100, () => git('status', '--short'));
      ready();
      await git('fetch', `${url}/acme/app.git`);
    },
    then: [HANG_MS],
    truth: failure({ tool: /git/, code: 'IN_FLIGHT' }),
  },
  {
    name: 'record: its terminal is closed, and the bridge goes down with it',
    source: 'reactiflux/discord-irc#440',
    record: true,
    socket: (ws) => paced(8, 200, (id) => ws.send(String(id))),
    async bot({ url, ready }) {
      (await openSocket(`${url}/gateway`)).on('message', async (id) => {
        await post(fetch, `${url}/messages`, { id: Number(id) });
        if (Number(id) === 7) ready();
      });
    },
    then: [1500, 'SIGHUP'],
    truth: failure({ tool: 'process' }, { says: /SIGHUP/ }),
  },
  {
    name: 'record: a forwarded mention is longer than Discord allows, and the refusal crashes the bot',
    source: 'Dragory/modmailbot#711',
    record: true,
    http({ body }) {
      const content = { _errors: [{ code: 'BASE_TYPE_MAX_LENGTH', message: 'Must be 2000 or fewer in length.' }] };
      if (JSON.parse(body).content.length > 2000)
        return [400, { code: 50035, message: 'Invalid Form Body', errors: { content } }];
    },
    socket: (ws) => paced(7, 300, (index) => ws.send('Help! '.repeat(index === 6 ? 332 : 3))),
    async bot({ url }) {
      const rest = new (await import('@discordjs/rest')).REST({ api: url }).setToken(apiKey);
      (await openSocket(`${url}/gateway`)).on('message', async (text) => {
        await rest.post('/channels/910621836138676234/messages', { body: { content: `Bot mentioned: ${text}` } });
      });
    },
    truth: failure({ tool: /messages/, fault: 'invalid' }, { 'ending.how': 'uncaught', says: /2000/ }),
  },
  {
    name: 'record: a new model takes no temperature, so each streamed answer of a server is empty',
    source: 'sourcebot-dev/sourcebot#454',
    record: true,
    model() {
      const message = "Unsupported parameter: 'temperature' is not supported with this model.";
      return {
        status: 400,
        json: { error: { message, type: 'invalid_request_error', param: 'temperature', code: null } },
      };
    },
    async bot({ url, ready }) {
      const [{ streamText }, { createOpenAI }] = [await import('ai'), await import('@ai-sdk/openai')];
      const model = createOpenAI({ baseURL: `${url}/v1`, apiKey })('scripted');
      const app = await newApp();
      app.post('/ask', (_, response) => {
        streamText({ model, temperature: 0.3, prompt: 'Where is the parser?' }).pipeTextStreamToResponse(response);
      });
      await listen(app, ready);
    },
    then: [({ url }) => paced(4, 500, (id) => visit(`${url}/ask`, { id })), 1500],
    truth: failure({ tool: /responses/, fault: 'invalid' }, { says: /temperature/ }),
  },
  {
    name: 'record: a migration was not run, and every route that reads one table answers 500',
    source: 'GrottoCenter/grottocenter-api#1610',
    record: true,
    tcp: ({ socket }) =>
      asPostgres(socket, (sql) => sql.includes('cavers') && ['42703', 'column "notify_by_email" does not exist']),
    async bot({ port, ready }) {
      const [pool, app] = [await newPool(port), await newApp()];
      const rowsOf = async (sql) => (await pool.query(sql)).rows;
      const caver = () => rowsOf('SELECT id, notify_by_email FROM cavers');
      app.get('/caves', async (_, response) => response.json(await rowsOf('SELECT id FROM caves')));
      app.get('/account', async (_, response) => response.json(await caver()));
      app.get('/entrances/:id', async (_, response) =>
        response.json([await rowsOf('SELECT id FROM entrances'), await caver()]),
      );
      await listen(app, ready);
    },
    then: [
      ({ url }) => paced(16, 150, (id) => visit(url + ['/entrances/810', '/caves', '/account', '/caves'][id % 4])),
      1500,
    ],
    truth: failure({ tool: /^postgres.*cavers/, code: '42703' }),
  },
  {
    name: 'record: its token is not in the environment, so it says so and exits with 1',
    source: 'saiteja-madha/discord-js-bot#369',
    record: true,
    async bot() {
      console.log('Checking the configuration');
      if (process.env.BOT_TOKEN) return;
      console.error('ERROR: env: BOT_TOKEN cannot be empty');
      process.exit(1);
    },
    truth: failure({ tool: 'loggedError' }, { says: /BOT_TOKEN/ }),
  },
  {
    name: 'record: a gRPC task service stops answering, and each call passes its deadline',
    source: 'googleapis/repo-automation-bots#4525',
    record: true,
    tcp({ socket }) {
      let calls = 0;
      asGrpc(socket, () => ++calls <= 6);
    },
    async bot({ port, ready }) {
      const { Client, credentials } = await import('@grpc/grpc-js');
      const client = new Client(`ipv4:${host}:${port}`, credentials.createInsecure());
      const call = promisify(client.makeUnaryRequest.bind(client, '/tasks.Tasks/CreateTask', Buffer.from, String));
      await paced(10, 100, (id) => call(`event ${id}`, { deadline: Date.now() + 2500 }).catch(logError));
      keepAlive();
      ready();
    },
    then: [1000],
    truth: failure({ tool: /CreateTask/, fault: 'timeout' }),
  },
  {
    name: "record: S3 objects' bodies are never read, until the client has no socket left",
    source: 'aws/aws-sdk-js-v3#6691',
    record: true,
    http: () => [200, 'x'.repeat(500_000)],
    async bot({ url, ready }) {
      const s3 = await newS3(url);
      keepAlive();
      await repeat(60, async (id) => {
        if (id === 50) ready();
        console.log((await s3.getObject({ Bucket: 'models', Key: String(id) })).ContentType);
      });
    },
    then: [HANG_MS],
    truth: failure({ tool: /models/ }),
  },
  {
    name: "runs: one job's promise never settles, and the worker renews its lock and takes no other",
    source: 'taskforcesh/bullmq#3185',
    async bot({ open, url, ready }) {
      const { recorder, fetch } = await open({ watchdog: { stuckCallMs: 5000 } });
      const queue = new (await import('p-queue')).default({ concurrency: 1 });
      const exportReport = recorder.wrap(
        'export_report',
        (id) => new Promise((resolve) => id !== 9 && setTimeout(resolve, 30)),
      );
      setInterval(() => post(fetch, `${url}/locks/extend`), 1000);
      for (let id = 0; id < 20; id++)
        void queue.add(() =>
          recorder.run(`job-${id}`, async () => {
            await post(fetch, `${url}/rows`, { id });
            if (id === 9) ready();
            await exportReport(id);
          }),
        );
    },
    then: [HANG_MS],
    truth: failure({ tool: 'export_report', code: 'IN_FLIGHT' }, { run: 'job-9' }),
  },
  {
    name: 'record: a large upload is kept in Buffers, until the kernel kills the server',
    source: 'coder/code-server#7007',
    record: true,
    bot: ({ ready }) =>
      listen(async (upload, response) => {
        const chunks = [];
        for await (const chunk of upload) chunks.push(chunk);
        await writeFile('upload', chunks);
        response.end();
      }, ready),
    then: [
      ({ url }) => paced(4, 500, (id) => visit(`${url}/upload`, { id })),
      async ({ url, pid }) => {
        const upload = request(`${url}/upload`, { method: 'POST' }).on('error', ignore);
        const chunk = Buffer.alloc(4 << 20, 'x');
        await paced(120, 100, () => new Promise((resolve) => upload.write(chunk, resolve)));
        // As the kernel does at a container's limit.
        process.kill(pid, 'SIGKILL');
      },
      untilEnded,
    ],
    truth: failure({ tool: 'process', code: 'OUT_OF_MEMORY' }),
  },
  {
    name: "record: large webhooks pass the body parser's limit, and are lost at every delivery",
    source: 'Shopify/shopify-app-js#233',
    record: true,
    async bot({ url, ready }) {
      const { default: express } = await import('express');
      const app = express().post('/webhooks', express.json(), async ({ body }, response) => {
        response.sendStatus(await post(fetch, `${url}/products`, { id: body.id }));
      });
      await listen(app, ready);
    },
    then: [
      ({ url }) =>
        paced(18, 150, (id) => visit(`${url}/webhooks`, { id, html: 'x'.repeat(id > 5 && id % 2 ? 150_000 : 500) })),
      1500,
    ],
    truth: failure({ tool: /webhooks|loggedError/ }, { says: /too large/i }),
  },
  {
    name: 'record: a message comes for a kind of channel that has no cache, and the handler crashes the bot',
    source: 'a-sync/game-server-watcher#4',
    record: true,
    socket: (ws) => paced(9, 300, (id) => ws.send(JSON.stringify({ id, channel: id === 8 ? 'voice' : 'text' }))),
    async bot({ url }) {
      const channels = { text: { messages: { cache: new Map() } }, voice: {} };
      setInterval(() => post(fetch, `${url}/status`), 400);
      (await openSocket(`${url}/gateway`)).on('message', (data) => {
        const message = JSON.parse(data);
        channels[message.channel].messages.cache.set(message.id, message);
      });
    },
    truth: failure({ tool: UNCAUGHT }, { 'ending.how': 'uncaught', says: /cache/ }),
  },
  {
    name: "Anthropic: it is overloaded through all of the SDK's retries, and the turn is given up",
    source: 'anthropics/claude-code#89156',
    model: ({ nth }) =>
      nth < 4
        ? { text: `Step ${nth} is done.` }
        : { status: 529, json: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } } },
    async bot({ open, url, ready }) {
      const ask = await newAnthropic(url, { fetch: (await open()).fetch, maxRetries: 3 });
      await repeat(6, (step) => ask(`Do step ${step}.`)).catch((error) => console.log(`API Error: ${error.message}`));
      keepAlive();
      ready();
    },
    then: [1000],
    truth: failure({ tool: /messages/, fault: 'overloaded' }),
  },
  {
    name: "record: Gemini puts its JSON in a code fence now and then, and the route's parser fails",
    source: 'rahuloruganti/charbit#9',
    record: true,
    model: ({ nth }) => ({ text: nth % 3 === 1 ? '```json\n{"days": 7}\n```' : '{"days": 7}' }),
    async bot({ url, ready }) {
      const { GoogleGenAI } = await import('@google/genai');
      const { models } = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl: url } });
      const app = await newApp();
      app.post('/challenge', async (_, response) => {
        const { text } = await models.generateContent({ model: 'scripted', contents: 'Plan a challenge, as JSON.' });
        response.json(JSON.parse(text));
      });
      await listen(app, ready);
    },
    then: [({ url }) => paced(9, 200, (id) => visit(`${url}/challenge`, { id })), 1500],
    truth: failure({ tool: /challenge|loggedError/ }, { says: /JSON/ }),
  },
  {
    name: 'record: an MCP server restarts, and the client goes on with a session that is gone',
    source: 'punkpeye/mcp-remote#106',
    record: true,
    http: ({ body, nth }) =>
      nth < 8
        ? asMcp(body)
        : [404, { jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Session not found' } }],
    async bot({ url, ready }) {
      const client = await newHttpMcpClient(url);
      await paced(11, 200, (page) =>
        client
          .callTool({ name: 'read', arguments: { page } })
          .catch((error) => console.error('Error from remote server:', error)),
      );
      keepAlive();
      ready();
    },
    then: [1000],
    truth: failure({ tool: /^POST.*mcp/ }, { says: /session/i }),
  },
  {
    name: 'record: Redis goes down, and adding a job waits for it without an end',
    source: 'OptimalBits/bull#2558',
    record: true,
    tcp({ socket, stop }) {
      let jobs = 0;
      asRedis(socket, (command) => void (command.startsWith('EVAL') && ++jobs === 6 && setTimeout(stop, 100)));
    },
    async bot({ port, ready }) {
      const { Queue } = await import('bullmq');
      const queue = new Queue('mail', { connection: { host, port, maxRetriesPerRequest: null } }).on('error', ignore);
      await paced(9, 600, (id) => (id === 6 && ready(), queue.add('welcome', { id })));
    },
    then: [HANG_MS],
    truth: failure({ tool: /redis|^connect/ }),
  },
  {
    name: "healthy: record: an MCP server refuses each client's optional stream, and all their tool calls work",
    source: 'punkpeye/mcp-remote#136',
    record: true,
    http: ({ body }) => asMcp(body),
    async bot({ url, ready }) {
      await paced(4, 200, async () => {
        const client = await newHttpMcpClient(url);
        await paced(3, 100, (page) => client.callTool({ name: 'read', arguments: { page } }));
        await client.close();
      });
      keepAlive();
      ready();
    },
    then: [1000],
    truth: HEALTHY,
  },
  {
    name: 'healthy: record: S3 says 403 for each object that is not there yet, and every upload works',
    source: 'clineamb/gulp-s3-upload#39',
    record: true,
    http: ({ response }) => (response.req.method === 'HEAD' ? [403, ''] : [200, '']),
    async bot({ url }) {
      const s3 = await newS3(url);
      for (const Key of ['index.html', 'about.html', 'app.js', 'app.css', 'logo.svg']) {
        const stored = await s3.headObject({ Bucket: 'site', Key }).catch(ignore);
        if (!stored) await s3.putObject({ Bucket: 'site', Key, Body: Key });
      }
    },
    truth: HEALTHY,
  },
  {
    name: "healthy: record: an agent's searches find nothing, and it answers that the name is unused",
    source: 'LionSR/TeXRA#2333',
    record: true,
    model({ nth }) {
      const pattern = ['total', 'oldTotal', 'old_total', 'OLD_TOTAL'][nth];
      return pattern ? { call: ['grep', { pattern }] } : { text: 'Nothing uses the old name.' };
    },
    async bot({ url }) {
      const { generateText, jsonSchema, stepCountIs } = await import('ai');
      const model = (await import('@ai-sdk/openai')).createOpenAI({ baseURL: `${url}/v1`, apiKey }).chat('scripted');
      await writeFile('cart.js', 'const total = 0;\n');
      const grep = {
        inputSchema: jsonSchema({ type: 'object', properties: { pattern: { type: 'string' } } }),
        execute: ({ pattern }) =>
          run('grep', [pattern, 'cart.js']).catch((error) =>
            error.code === 1 ? 'No matches.' : Promise.reject(error),
          ),
      };
      const prompt = 'Is the old name still used?';
      console.log((await generateText({ model, tools: { grep }, stopWhen: stepCountIs(10), prompt })).text);
    },
    truth: HEALTHY,
  },
  {
    name: 'healthy: record: Express answers malformed paths with 400, and logs a stack for each',
    source: 'expressjs/express#2958',
    record: true,
    async bot({ ready }) {
      const app = await newApp();
      await listen(
        app.get('/articles/:name', ({ params }, response) => response.json(params)),
        ready,
      );
    },
    then: [({ url }) => paced(24, 100, (id) => visit(`${url}/articles/${id % 7 === 5 ? '%FF' : id}`)), 1500],
    truth: HEALTHY,
  },
  {
    name: 'healthy: record: its health route answers 503 until it has warmed up',
    source: 'joshuaswarren/remnic#1832',
    record: true,
    http: () => sleep(2500),
    async bot({ url, ready }) {
      let isWarm = false;
      const app = await newApp();
      app.get('/health', (_, response) => response.sendStatus(isWarm ? 200 : 503));
      app.post('/recall', (_, response) => response.json([]));
      await listen(app, ready);
      await post(fetch, `${url}/search`);
      isWarm = true;
    },
    then: [
      async ({ url }) => {
        while ((await visit(`${url}/health`)) !== 'OK') await sleep(500);
        await paced(6, 300, async (id) => [await visit(`${url}/recall`, { id }), await visit(`${url}/health`)]);
      },
      1000,
    ],
    truth: HEALTHY,
  },
  {
    name: 'healthy: runs: finishing a job meets a deadlock now and then, and the retry works',
    source: 'graphile/worker#430',
    tcp({ socket }) {
      let deletes = 0;
      asPostgres(socket, (sql) => sql.startsWith('DELETE') && ++deletes % 4 === 0 && ['40P01', 'deadlock detected']);
    },
    async bot({ open, port }) {
      const [{ recorder }, pool] = [await open(), await newPool(port)];
      const client = await pool.connect();
      const query = (name, sql) => recorder.call(name, {}, () => client.query(sql));
      await repeat(16, (id) =>
        recorder.run(`job-${id}`, async () => {
          await query('get_job', 'UPDATE jobs SET locked_at = now()');
          const complete = () => query('complete_job', `DELETE FROM jobs WHERE id = ${id}`);
          await complete().catch(() => sleep(50).then(complete));
        }),
      );
      client.release();
      await pool.end();
    },
    truth: HEALTHY,
  },
  {
    name: 'healthy: record: Node warns of a leak of listeners, and the one-off job finishes',
    source: 'Widiskel/drft-party-bot#2',
    record: true,
    async bot({ url }) {
      const logFile = new EventEmitter();
      await paced(11, 50, async (account) => {
        await post(fetch, `${url}/claim`, { account });
        logFile.on('finish', ignore).on('error', ignore);
      });
    },
    truth: HEALTHY,
  },
  {
    name: "healthy: record: kept connections turn out to be closed, and the SDK's retry works each time",
    source: 'openclaw/openclaw#97608',
    record: true,
    model: ({ nth, response }) => (nth % 4 === 2 && response.destroy(), { text: `Answer ${nth}.` }),
    async bot({ url, ready }) {
      const ask = await newAnthropic(url);
      await paced(9, 200, (turn) => ask(`Question ${turn}?`));
      keepAlive();
      ready();
    },
    then: [1000],
    truth: HEALTHY,
  },
  {
    name: 'healthy: record: a monitor checks that a port stays closed, so each refusal is good news',
    source: 'louislam/uptime-kuma#4437',
    record: true,
    async bot({ url, ready }) {
      const closed = createServer().listen(0, host);
      await once(closed, 'listening');
      const { port } = closed.address();
      await once(closed.close(), 'close');
      await paced(8, 300, async () => {
        await post(fetch, `${url}/status`);
        const socket = connect(port, host);
        await once(socket, 'connect').then(() => post(fetch, `${url}/alert`), ignore);
        socket.destroy();
      });
      keepAlive();
      ready();
    },
    then: [500],
    truth: HEALTHY,
  },
  {
    name: 'healthy: record: the pool logs a lost idle connection and opens another, and a deploy later stops the worker',
    source: 'brendanlong/lion-reader#157',
    record: true,
    tcp: restartingPostgres,
    async bot({ port, ready }) {
      const pool = (await newPool(port)).on('error', (error) => console.error('Idle client failed:', error));
      const work = () => paced(8, 50, () => pool.query('SELECT id FROM feeds'));
      await work();
      await new Promise((resolve) => pool.once('remove', resolve));
      await work();
      process.on('SIGTERM', () => pool.end().then(() => process.exit(0)));
      ready();
    },
    then: [1000, 'SIGTERM'],
    truth: HEALTHY,
  },
];
